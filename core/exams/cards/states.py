"""The phases of `/make`."""

from dataclasses import dataclass
from typing import TypeAlias

from core.exams.cards.drafting import Draft
from core.exams.jobs import CardOrder
from core.exams.paper import Source


@dataclass(frozen=True, slots=True)
class Batch:
    """The drafts that are still to be decided. With no sources they are unsourced."""

    drafts: tuple[Draft, ...]
    deck: str
    sources: tuple[Source, ...]
    kept: int = 0
    chapter_id: int | None = None


@dataclass(frozen=True, slots=True)
class Inviting:
    """Waiting for text or a topic."""

    has_model: bool
    has_readings: bool


@dataclass(frozen=True, slots=True)
class Drafting:
    """The job is running."""

    order: CardOrder
    note: str = ""


@dataclass(frozen=True, slots=True)
class Stalled:
    """The job failed."""

    order: CardOrder
    reason: str


@dataclass(frozen=True, slots=True)
class Offering:
    """Showing all the drafts at once."""

    batch: Batch


@dataclass(frozen=True, slots=True)
class Sorting:
    """Going through the drafts one by one."""

    batch: Batch


@dataclass(frozen=True, slots=True)
class EditingFront:
    """Editing a draft's front."""

    batch: Batch


@dataclass(frozen=True, slots=True)
class EditingBack:
    """Editing a draft's back."""

    batch: Batch


@dataclass(frozen=True, slots=True)
class Sorted:
    """Nothing is left to decide."""

    deck: str = ""
    kept: int = 0


Deciding: TypeAlias = Offering | Sorting | EditingFront | EditingBack
State: TypeAlias = Inviting | Drafting | Stalled | Deciding | Sorted
