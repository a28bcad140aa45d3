"""The daily streak, worked out from the days alone so that undo and imports need no repair."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from core.engine.wording import tr_n

DAYS_PER_FREEZE = 7
MAX_FREEZES = 2


@dataclass(frozen=True, slots=True)
class Streak:
    """`days` counts days of study. A frozen or rested day keeps the run and adds nothing."""

    days: int = 0
    freezes: int = 0
    best: int = 0


def streak(studied: Iterable[date], rested: Iterable[date], today: date) -> Streak:
    """The streak as of `today`. Every seventh day earns a freeze, and a missed day spends one."""
    active = set(studied)
    excused = sorted(set(rested))
    days = freezes = best = 0
    previous = None
    for day in sorted(active | {today}):
        if previous:
            rests = bisect_left(excused, day) - bisect_right(excused, previous)
            freezes -= (day - previous).days - 1 - rests
            if freezes < 0:
                days = freezes = 0
        if day in active:
            days += 1
            best = max(best, days)
            if days % DAYS_PER_FREEZE == 0:
                freezes = min(freezes + 1, MAX_FREEZES)
        previous = day
    return Streak(days, freezes, best)


def streak_label(days: int) -> str:
    return tr_n("🔥 {n:d}-day streak", "🔥 {n:d}-day streak", days)


def freezes_label(freezes: int) -> str:
    return tr_n("❄️ {n} freeze", "❄️ {n} freezes", freezes)
