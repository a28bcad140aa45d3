"""A run, and one type for each phase of it."""

from dataclasses import dataclass
from typing import TypeAlias

from core.engine.screen import Button
from core.engine.text import Text
from core.feed.concepts import Quiz
from core.feed.exercises.board import Board
from core.feed.exercises.marking import Doubt
from core.feed.lessons import Item, Lesson
from core.feed.placement import Brief, Placement
from core.study.reflection.journal import Question
from core.study.scheduling.ratings import Rating


@dataclass(frozen=True, slots=True)
class Tally:
    """A run's results so far."""

    quizzes: int = 0
    right: int = 0
    exercises: int = 0
    passed: int = 0
    xp: int = 0
    missed: str = ""


@dataclass(frozen=True, slots=True)
class Run:
    """A run in progress.

    `done` counts finished items, and `placements` are the exercises to come, or None until they are
    chosen.
    """

    id: int
    args: str  # the source as the learner chose it, perhaps by a chapter
    source: str  # the arguments that start another run on it
    title: str
    brief: Brief
    done: int = 0
    placements: tuple[Placement, ...] | None = None
    tally: Tally = Tally()

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return self.brief.lessons

    @property
    def item(self) -> Item:
        return self.brief.items[self.done]

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.item.lessons[0]]


@dataclass(frozen=True, slots=True)
class Choosing:
    """A button for each reading and deck, and the page of them that is showing."""

    options: tuple[Button, ...]
    page: int = 0


@dataclass(frozen=True, slots=True)
class Preparing:
    """A chapter is being analysed. `args` name the source as the learner chose it."""

    args: str
    title: str
    by_model: bool
    note: str = ""


@dataclass(frozen=True, slots=True)
class Probe:
    """A question of the prerequisites check."""

    quiz: Quiz
    refresher: Text


@dataclass(frozen=True, slots=True)
class Checking:
    """The prerequisites check, at one of its questions."""

    run: Run
    probes: tuple[Probe, ...]
    at: int = 0


@dataclass(frozen=True, slots=True)
class Refreshing:
    """The refresher shown after a miss in the prerequisites check."""

    run: Run
    probes: tuple[Probe, ...]
    at: int


@dataclass(frozen=True, slots=True)
class Showing:
    """The run's current item."""

    run: Run


@dataclass(frozen=True, slots=True)
class Revealed:
    """The answer to a quiz with no options, or the key points of a synthesis."""

    run: Run


@dataclass(frozen=True, slots=True)
class Answered:
    """A quiz's verdict."""

    run: Run
    right: bool
    xp: int


@dataclass(frozen=True, slots=True)
class Previewing:
    """An exercise on offer."""

    run: Run
    placement: Placement
    explained: bool = False


@dataclass(frozen=True, slots=True)
class Studying:
    """The worked example."""

    run: Run
    board: Board


@dataclass(frozen=True, slots=True)
class Working:
    """The exercise itself. `selects` is for a platform that has drop-downs."""

    run: Run
    board: Board
    selects: bool


@dataclass(frozen=True, slots=True)
class ModelMarking:
    """The model is marking typed gaps."""

    run: Run
    board: Board
    accepted: tuple[int, ...]
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True, slots=True)
class SelfMarking:
    """The learner marks the first typed gap that the rules could not."""

    run: Run
    board: Board
    accepted: tuple[int, ...]
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True, slots=True)
class FellShort:
    """An attempt that did not pass, before the learner tries again or gives up."""

    run: Run
    board: Board
    remarks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Settled:
    """An exercise that is over and rated."""

    run: Run
    board: Board
    rating: Rating
    xp: int
    remarks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Summary:
    """The end of a run. There is no reflection on one in which nothing was answered."""

    source: str
    title: str
    met: tuple[str, ...]
    revisited: int
    tally: Tally
    question: Question | None


@dataclass(frozen=True, slots=True)
class Closed:
    """The run was cancelled before its first screen."""


Exercising: TypeAlias = (
    Previewing | Studying | Working | ModelMarking | SelfMarking | FellShort | Settled
)
Running: TypeAlias = Checking | Refreshing | Showing | Revealed | Answered | Exercising
State: TypeAlias = Choosing | Preparing | Running | Summary | Closed
