"""Slow and scheduled work. Each piece is a row, written in the transaction that asked for it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from core.engine.delivery import Delivery, Priority
from core.engine.documents import Codec
from core.engine.events import Place, Platform
from core.engine.inputs import JobDone

if TYPE_CHECKING:
    from core.engine.turn import Turn

P = TypeVar("P")
R = TypeVar("R")
T = TypeVar("T")


class Lane(StrEnum):
    """Work that waits together, and that any process can do.

    A platform has two lanes of its own: one of its name for messages, and its `timer_lane`.
    """

    TASKS = "tasks"
    FILES = "files"  # imports, exports and fitting
    PREVIEWS = "previews"  # a first look at a file or a paste, which somebody is waiting for
    QUICK = "quick"  # seconds at most: charts and statistics
    MODEL = "model"


def timer_lane(platform: str) -> str:
    """Only a process that serves the platform knows whether it was away while a timer ran."""
    return f"{platform}-timers"


def shard_key(place: Place) -> int | None:
    """Discord's rule: a server is on the shard of this number modulo their count, and a DM on 0."""
    if place.platform is not Platform.DISCORD:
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
    first_tried: datetime | None = None


@dataclass(frozen=True, slots=True)
class Outgoing:
    """The payload of a SEND."""

    delivery: Delivery
    nonce: str
    expires: datetime


OUTGOING = Codec(Outgoing)


class Workbench(Protocol):
    """What slow work has in place of a turn: short transactions, with none open in between."""

    @property
    def place(self) -> Place | None: ...

    async def write(self, change: Callable[["Turn"], T]) -> T: ...

    async def read(self, query: Callable[["Turn"], T]) -> T:
        """Runs on a connection of its own, so a long one delays no turn."""

    async def progress(self, note: str) -> None: ...


class Job(Generic[P, R]):
    """Slow work whose result goes back to the activity that started it.

    A crash runs it again from the start. It fails by raising `Refusal`. The result is dropped if
    the activity has advanced since, unless the job is `patient`.
    """

    def __init__(
        self,
        name: str,
        lane: Lane,
        payload: type[P] | UnionType,
        result: type[R] | UnionType,
        *,
        patient: bool = False,
    ) -> None:
        self.name, self.lane, self.patient = name, lane, patient
        self.payloads: Codec[P] = Codec(payload)
        self.results: Codec[R] = Codec(result)

    def result(self, done: JobDone) -> R:
        return self.results.load(done.document)

    def run_by(self, run: Callable[[P, Workbench], Awaitable[R]]) -> "Runner":
        return Runner(self, run)


@dataclass(frozen=True)
class Runner:
    """A job and the coroutine that does it."""

    job: Job[Any, Any]
    run: Callable[[Any, Workbench], Awaitable[Any]]


class Task(Generic[P]):
    """A turn that the clock starts. It happens exactly once, and belongs to no activity."""

    def __init__(self, name: str, payload: type[P], run: Callable[[P, "Turn"], None]) -> None:
        self.name, self.run = name, run
        self.payloads = Codec(payload)
