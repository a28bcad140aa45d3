"""The grader's input and result types."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from core.engine.wording import phrase


class Verdict(StrEnum):
    """How a typed answer compares with the card's."""

    RIGHT = "right"
    CLOSE = "close"
    WRONG = "wrong"


@dataclass(frozen=True, slots=True)
class Grade:
    """A verdict. `exact` means a whole listed answer with no typo; `reason` is for the learner.

    If it is not `sure`, the rules cannot tell, as with a paraphrase. The verdict is then wrong, but
    it should not be recorded: the learner compares the two answers instead.
    """

    verdict: Verdict
    exact: bool = False
    reason: str = ""
    sure: bool = True


@dataclass(frozen=True, slots=True)
class DeckContext:
    """What the deck knows beyond the card.

    `is_other_answer` gets an `answer_key` and says whether another card has that answer. It is
    asked at most once, and only before a slip is forgiven or an answer is called close or unsure.
    `readings` are those that the card shows beside its word.
    """

    accepted: tuple[str, ...] = ()
    strict_spelling: bool = False
    is_other_answer: Callable[[str], bool] = lambda _key: False
    question: str = ""
    readings: tuple[str, ...] = ()
    require_articles: bool = False


EXACT = Grade(Verdict.RIGHT, exact=True)
RIGHT = Grade(Verdict.RIGHT)
SLIP = Grade(Verdict.RIGHT, reason=phrase("mind the spelling"))
ACCENT = Grade(Verdict.CLOSE, reason=phrase("check the accent"))
MISSPELT = Grade(Verdict.CLOSE, reason=phrase("check the spelling"))
MISORDERED = Grade(Verdict.CLOSE, reason=phrase("check the order"))
INCOMPLETE = Grade(Verdict.CLOSE, reason=phrase("part of the answer is missing"))
NO_ARTICLE = Grade(Verdict.CLOSE, reason=phrase("the article is missing"))
NO_UNIT = Grade(Verdict.CLOSE, reason=phrase("the unit is missing"))
WRONG = Grade(Verdict.WRONG)
UNSURE = Grade(Verdict.WRONG, sure=False)

_BEST_FIRST = (
    EXACT,
    RIGHT,
    SLIP,
    ACCENT,
    MISSPELT,
    MISORDERED,
    NO_ARTICLE,
    NO_UNIT,
    INCOMPLETE,
    UNSURE,
    WRONG,
)


def best(grades: Iterable[Grade]) -> Grade:
    return min(grades, key=_BEST_FIRST.index, default=WRONG)


def worst(grades: Iterable[Grade]) -> Grade:
    return max(grades, key=_BEST_FIRST.index, default=WRONG)
