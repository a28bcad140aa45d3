"""The grader's input and result types."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    """How a typed answer compares with the card's."""

    RIGHT = "right"
    CLOSE = "close"
    WRONG = "wrong"


@dataclass(frozen=True, slots=True)
class Grade:
    """A verdict. `exact` means a whole listed answer with no typo; `reason` is for the learner."""

    verdict: Verdict
    exact: bool = False
    reason: str = ""


@dataclass(frozen=True, slots=True)
class DeckContext:
    """What the deck knows beyond the card.

    `is_other_answer` gets an `answer_key` and says whether another card has that answer. It is
    asked at most once, and only before a slip is forgiven or an answer is called close.
    """

    accepted: tuple[str, ...] = ()
    strict_spelling: bool = False
    is_other_answer: Callable[[str], bool] = lambda _key: False
    question: str = ""


EXACT = Grade(Verdict.RIGHT, exact=True)
RIGHT = Grade(Verdict.RIGHT)
SLIP = Grade(Verdict.RIGHT, reason="mind the spelling")
ACCENT = Grade(Verdict.CLOSE, reason="check the accent")
MISSPELT = Grade(Verdict.CLOSE, reason="check the spelling")
MISORDERED = Grade(Verdict.CLOSE, reason="check the order")
INCOMPLETE = Grade(Verdict.CLOSE, reason="part of the answer is missing")
WRONG = Grade(Verdict.WRONG)

_BEST_FIRST = (EXACT, RIGHT, SLIP, ACCENT, MISSPELT, MISORDERED, INCOMPLETE, WRONG)


def best(grades: Iterable[Grade]) -> Grade:
    return min(grades, key=_BEST_FIRST.index, default=WRONG)


def worst(grades: Iterable[Grade]) -> Grade:
    return max(grades, key=_BEST_FIRST.index, default=WRONG)
