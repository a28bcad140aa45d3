"""XP for an answer, the calibration bonus, levels and titles.

The confidence given with an answer never changes that answer's XP. It is a forecast, and the
card's next review settles it. `benchmarks/honesty.py` measures that these figures reward honesty.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import isqrt
from typing import NamedTuple

from core.engine.wording import phrase
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Confidence, Quality

BASE_XP = {
    Quality.PERFECT: 12,
    Quality.CORRECT: 10,
    Quality.PARTIAL: 6,
    Quality.WRONG: 4,
    Quality.TIMEOUT: 0,
}
REPEAT_XP = 3


class Stake(NamedTuple):
    """The calibration bonus, by how the card's next review goes."""

    right: int
    wrong: int


STAKES = {
    Confidence.GUESS: Stake(right=6, wrong=12),
    Confidence.KNEW: Stake(right=10, wrong=0),
    Confidence.INSTANT: Stake(right=11, wrong=-4),
}

# A guessed card comes back soon, so unlimited XP for guesses would reward never learning it.
PAID_GUESSES = 1
RATINGS_JUDGED = 50
ONE_BUTTON_SHARE = 0.9

LEVEL_STEP = 100
TITLES = {
    1: phrase("Novice"),
    3: phrase("Page Turner"),
    5: phrase("Apprentice"),
    8: phrase("Scribe"),
    12: phrase("Adept"),
    16: phrase("Chronicler"),
    20: phrase("Scholar"),
    30: phrase("Sage"),
    40: phrase("Archivist"),
    50: phrase("Lorekeeper"),
    75: phrase("Living Library"),
    100: phrase("Lorebound", context="hero's title"),
}


class Earned(NamedTuple):
    """An answer's XP. The sum is never negative."""

    base: int = 0
    bonus: int = 0

    @property
    def total(self) -> int:
        return self.base + self.bonus


def answer_xp(quality: Quality, before: Memory, day: date, discerning: bool = True) -> Earned:
    schedule, marks = before.schedule, before.marks
    if marks.guesses > PAID_GUESSES or quality is Quality.TIMEOUT:
        return Earned()
    if schedule.last_day and schedule.last_day >= day:
        return Earned(REPEAT_XP)
    if not (discerning and marks.last_confidence) or quality is Quality.PARTIAL:
        return Earned(BASE_XP[quality])
    stake = STAKES[marks.last_confidence]
    return Earned(BASE_XP[quality], stake.right if quality.right else stake.wrong)


def is_discerning(latest: Sequence[Confidence]) -> bool:
    """Whether the latest ratings are varied enough to earn the calibration bonus."""
    counts = Counter(latest[-RATINGS_JUDGED:])
    return max(counts.values(), default=0) <= ONE_BUTTON_SHARE * RATINGS_JUDGED


@dataclass(frozen=True, slots=True)
class Level:
    """A level, and the XP gathered towards the next. Level n takes 100n XP to leave."""

    number: int
    progress: int

    @classmethod
    def at(cls, xp: int) -> "Level":
        passed = (isqrt(8 * (xp // LEVEL_STEP) + 1) - 1) // 2
        return cls(passed + 1, xp - LEVEL_STEP * passed * (passed + 1) // 2)

    @property
    def needed(self) -> int:
        return LEVEL_STEP * self.number

    @property
    def title(self) -> str:
        return TITLES[max(level for level in TITLES if level <= self.number)]
