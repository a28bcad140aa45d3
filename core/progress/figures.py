"""The figures of `/stats`. A figure with too little data behind it is None."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from itertools import groupby
from statistics import median

from core.progress.store import Answered, Day, Outcomes
from core.study.scheduling.ratings import Confidence

SITTINGS = 7
BREAK = timedelta(minutes=30)  # a longer pause starts a new sitting
AWAY_MILLIS = 120_000  # an answer that took longer says nothing about speed
MIN_FOR_CALIBRATION, MIN_FOR_A_LEVEL = 20, 10
NOTABLE_GAP = 0.05
MIN_FOR_RETENTION = 20


@dataclass(frozen=True, slots=True)
class Form:
    """The accuracy and speed of a series of answers."""

    answers: int
    accuracy: float
    seconds: float | None  # the median


class Lean(StrEnum):
    """Whether a level of confidence turned out too high, too low or about right."""

    OVER = "overconfident"
    UNDER = "underconfident"
    TRUE = "about right"


@dataclass(frozen=True, slots=True)
class LevelCheck:
    """How often cards given this confidence were right the next time, beside FSRS's prediction."""

    level: Confidence
    reviews: int
    actual: float
    predicted: float

    @property
    def lean(self) -> Lean | None:
        if self.reviews < MIN_FOR_A_LEVEL:
            return None
        if abs(self.actual - self.predicted) < NOTABLE_GAP:
            return Lean.TRUE
        return Lean.OVER if self.actual < self.predicted else Lean.UNDER


def form(answers: Sequence[Answered]) -> Form | None:
    if not answers:
        return None
    times = [answer.millis for answer in answers if 0 < answer.millis <= AWAY_MILLIS]
    accuracy = sum(answer.right for answer in answers) / len(answers)
    return Form(len(answers), accuracy, median(times) / 1000 if times else None)


def sittings(answers: Sequence[Answered]) -> list[list[Answered]]:
    """Group answers into sittings, oldest first.

    Imported reviews belong to no activity, so only pauses divide them.
    """
    runs: list[list[Answered]] = []
    for answer in sorted(answers):
        last = runs[-1][-1] if runs else None
        if last is None or answer.sitting != last.sitting or answer.at - last.at > BREAK:
            runs.append([])
        runs[-1].append(answer)
    return runs


def level_checks(outcomes: Mapping[Confidence, Outcomes]) -> tuple[LevelCheck, ...]:
    return tuple(
        LevelCheck(level, sums.reviews, sums.right / sums.reviews, sums.predicted / sums.reviews)
        for level in Confidence
        if (sums := outcomes.get(level))
    )


def calibration(checks: Sequence[LevelCheck]) -> float | None:
    """Calibration: 1 − mean of |actual − predicted recall|, weighted by each level's count."""
    reviews = sum(check.reviews for check in checks)
    if reviews < MIN_FOR_CALIBRATION:
        return None
    return 1 - sum(c.reviews * abs(c.actual - c.predicted) for c in checks) / reviews


def projected(mastered: int, this_week: int, cards: int) -> int:
    """The cards mastered in 30 days at this week's pace, capped at the number of cards."""
    return min(mastered + round(this_week * 30 / 7), cards)


def retention_by_month(days: Sequence[Day]) -> tuple[tuple[date, float], ...]:
    months = []
    for month, group in groupby(sorted(days), lambda day: day.day.replace(day=1)):
        within = list(group)
        if (mature := sum(day.mature for day in within)) >= MIN_FOR_RETENTION:
            months.append((month, sum(day.retained for day in within) / mature))
    return tuple(months)
