"""Jobs and tasks: the slow and scheduled work that a feature declares."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from types import UnionType
from typing import Any, Generic, Protocol, TypeVar

from core.engine.documents import Codec
from core.engine.events import Place
from core.engine.inputs import JobDone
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
    SPEECH = "speech"  # a second or two each, so it must not wait behind a paper
    SYNC = "sync"  # an Anki collection that has arrived, which its next sync waits for
    AHEAD = "ahead"  # what a learner may want later, which nobody waits for


class Workbench(Protocol):
    """What slow work has in place of a turn: short transactions, with none open in between."""

    @property
    def place(self) -> Place | None: ...

    async def write(self, change: Callable[[Turn], T]) -> T: ...

    async def read(self, query: Callable[[Turn], T]) -> T:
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

    lane = Lane.TASKS

    def __init__(self, name: str, payload: type[P], run: Callable[[P, Turn], None]) -> None:
        self.name, self.run = name, run
        self.payloads = Codec(payload)
