"""Questions whose cost grows with the collection."""

from collections.abc import Callable
from dataclasses import dataclass
from types import UnionType
from typing import Generic, TypeVar

from core.engine.activity import Advance, Leave, Move, Stay
from core.engine.inputs import Input, JobDone, JobFailed
from core.engine.screen import HOME, Go, Screen, row
from core.engine.text import dim
from core.engine.turn import Turn
from core.engine.work import Job, Lane, Workbench
from core.library.cards.store import CARE
from core.study.cards.store import decks_of

Q = TypeVar("Q")
R = TypeVar("R")

SMALL_COLLECTION = 3_000
FEW_DECKS = 200

LOOKING = Screen(dim("Looking…"), (row(HOME),))


@dataclass(frozen=True, slots=True)
class Looking:
    """The answer is on its way."""


class Lookup(Generic[Q, R]):
    """Answered at once for a small collection. A large one must not hold the write lock."""

    def __init__(
        self,
        name: str,
        question: type[Q],
        result: type[R] | UnionType,
        find: Callable[[Q, Turn], R],
    ) -> None:
        self._job, self._find = Job(name, Lane.QUICK, question, result), find
        self.runner = self._job.run_by(self._run)

    def ask(self, question: Q, turn: Turn) -> R | Looking:
        is_large = turn.use(CARE).has_more_than(turn.learner_id, SMALL_COLLECTION)
        if not is_large and len(decks_of(turn)) <= FEW_DECKS:
            return self._find(question, turn)
        turn.start(self._job, question)
        return Looking()

    def step(self, given: Input, turn: Turn) -> Move[R | Looking]:
        """The step of an activity that is `Looking`."""
        match given:
            case JobDone():
                return Advance(self._job.result(given))
            case JobFailed(_, reason):
                turn.note(f"⚠️ {reason}")
                return Leave(Looking(), Go("start"))
        return Stay(Looking())

    async def _run(self, question: Q, bench: Workbench) -> R:
        return await bench.read(lambda turn: self._find(question, turn))
