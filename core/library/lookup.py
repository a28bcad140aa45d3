"""Questions whose cost grows with the collection."""

from collections.abc import Callable
from dataclasses import dataclass
from types import UnionType
from typing import TypeVar

from core.dialogs import waiting
from core.engine.screen import Go, Screen
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Job, Lane
from core.library.cards.store import CARE
from core.study.cards.store import decks_of

Q = TypeVar("Q")
R = TypeVar("R")

SMALL_COLLECTION = 3_000
FEW_DECKS = 200


def looking() -> Screen:
    return waiting.working(tr("Looking"))


LOOKING = looking()


@dataclass(frozen=True, slots=True)
class Looking:
    """The answer is on its way."""


class Lookup(waiting.Lookup[Q, R, Looking]):
    """Answered at once for a small collection. A large one must not hold the write lock."""

    def __init__(
        self,
        name: str,
        question: type[Q],
        result: type[R] | UnionType,
        find: Callable[[Q, Turn], R],
        command: str = "start",
    ) -> None:
        job: Job[Q, R] = Job(name, Lane.QUICK, question, result)
        super().__init__(job, find, _is_large, Looking(), Go(command))


def _is_large(turn: Turn) -> bool:
    has_many_cards = turn.use(CARE).has_more_than(turn.learner_id, SMALL_COLLECTION)
    return has_many_cards or len(decks_of(turn)) > FEW_DECKS
