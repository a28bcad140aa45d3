"""The buttons with which the learner rates an answer, row by row."""

from typing import NamedTuple

from core.engine.wording import phrase
from core.review.states import Judging
from core.study.scheduling.ratings import (
    CONFIDENCE_LABELS,
    Confidence,
    Quality,
    Rating,
    RecallStyle,
    rating_for,
)


class Choice(NamedTuple):
    """A label, and the answer that it stands for."""

    label: str
    quality: Quality
    confidence: Confidence | None = None

    @property
    def key(self) -> str:
        return self.confidence or self.quality

    @property
    def rating(self) -> Rating:
        return rating_for(self.quality, self.confidence)


MISSES = (
    Choice(phrase("Missed", context="rating"), Quality.WRONG),
    Choice(phrase("Partly", context="rating"), Quality.PARTIAL),
)
SELF_RATINGS = {
    RecallStyle.LECTURE: (
        (
            Choice(phrase("Wrong", context="rating"), Quality.WRONG),
            Choice(phrase("Weak", context="rating"), Quality.PARTIAL),
        ),
        (Choice(phrase("Decent"), Quality.CORRECT), Choice(phrase("Nailed it"), Quality.PERFECT)),
    ),
    RecallStyle.COMBO: (
        (
            Choice(phrase("Missed", context="rating"), Quality.WRONG),
            Choice(phrase("Partial", context="rating"), Quality.PARTIAL),
        ),
        (Choice(phrase("Strong", context="rating"), Quality.CORRECT),),
    ),
}


def choices(state: Judging) -> tuple[tuple[Choice, ...], ...]:
    if state.hand.style.self_rated:
        return SELF_RATINGS[state.hand.style]
    sure = tuple(Choice(label, state.quality, level) for level, label in CONFIDENCE_LABELS.items())
    return (sure,) if state.typed else (MISSES, sure)


def chosen(state: Judging, key: str) -> Choice:
    return next(choice for row in choices(state) for choice in row if choice.key == key)
