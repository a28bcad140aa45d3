"""The rows of the work table. Each is written in the transaction that asked for it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from core.engine.capabilities import capabilities
from core.engine.delivery import Delivery, Priority
from core.engine.documents import Codec
from core.engine.events import Place


def timer_lane(platform: str) -> str:
    """Only a process that serves the platform knows whether it was away while a timer ran."""
    return f"{platform}-timers"


def shard_key(place: Place) -> int | None:
    """Discord's rule: a server is on the shard of this number modulo their count, and a DM on 0."""
    if not capabilities(place.platform).sharded:
        return None
    return int(place.group) >> 22 if place.group.isdecimal() else 0


@dataclass(frozen=True, slots=True)
class Shards:
    """Those that one process serves, out of `count`."""

    ids: tuple[int, ...]
    count: int


class WorkKind(StrEnum):
    """What a row of work is."""

    TIMER = "timer"
    TASK = "task"
    JOB = "job"
    SEND = "send"


@dataclass(frozen=True, slots=True)
class Work:
    """A row of work. Queueing a `key` again replaces the row and raises its `revision`."""

    kind: WorkKind
    lane: str
    name: str
    payload: str
    due: datetime
    key: str | None = None
    priority: int = Priority.NORMAL
    learner_id: int | None = None
    activity_id: int | None = None
    step: int | None = None  # its result counts only while the activity is at this step
    shard_key: int | None = None  # only the process that serves that shard may claim it
    id: int = 0
    revision: int = 0
    attempts: int = 0  # claims whose outcome is unknown, this one included
    first_tried: datetime | None = (
        None  # when a `once` send left, unless it is known to have failed
    )


@dataclass(frozen=True, slots=True)
class Outgoing:
    """The payload of a SEND."""

    delivery: Delivery
    nonce: str
    expires: datetime


OUTGOING = Codec(Outgoing)
