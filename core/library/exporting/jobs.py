"""The slow part of an export in chat."""

from dataclasses import dataclass

from core.engine.work import Job, Lane
from core.library.exporting.order import Order, Tally

MB = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Written:
    """A file in the media store."""

    tally: Tally
    digest: str


@dataclass(frozen=True, slots=True)
class Oversize:
    """A file that the platform would refuse. Sizes are in bytes."""

    tally: Tally
    size: int
    limit: int


EXPORT: Job[Order, Written | Oversize] = Job("export", Lane.FILES, Order, Written | Oversize)
