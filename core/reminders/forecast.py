"""How long a backlog takes to clear, while cleared cards come back and others fall due."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import Scheduler

HORIZON = 180
GROWTH = 1.7  # of an interval with each later review: less than a success gives, as some lapse


@dataclass(frozen=True, slots=True)
class Forecast:
    """`arrivals` are cards by the day they fall due, today being 0. `echo` is how many further
    reviews one card asks for, by the days since it was caught up with."""

    arrivals: Mapping[int, int]
    echo: Mapping[int, float]

    def days_to_clear(self, per_day: int, done_today: int = 0) -> int | None:
        """Days until the backlog is cleared: 0 for today, or None if beyond the horizon."""
        untouched, returning = 0.0, 0.0
        returns = [0.0] * (2 * HORIZON)
        for day in range(HORIZON):
            room = per_day if day else max(per_day - done_today, 0)
            untouched += self.arrivals.get(day, 0)
            returning += returns[day]
            if untouched + returning <= room:
                return day
            caught_up = max(room - returning, 0)
            untouched, returning = untouched - caught_up, max(returning - room, 0)
            for later, share in self.echo.items():
                returns[day + later] += caught_up * share
        return None


def echo_of(sample: Sequence[Schedule], scheduler: Scheduler, today: date) -> dict[int, float]:
    """The expected further reviews of one caught-up card, by days after it was answered.

    Each sampled card is recalled with the chance that FSRS gives it, and otherwise relearned.
    """
    at, echo = scheduler.calendar.start_of(today), defaultdict[int, float](float)
    for schedule in sample:
        recall = scheduler.recall(schedule, today) or 0
        for rating, chance in ((Rating.GOOD, recall), (Rating.AGAIN, 1 - recall)):
            after = scheduler.after(schedule, rating, at, today)
            while after.phase is not Phase.REVIEW:
                after = scheduler.after(after, Rating.GOOD, at, today)
            day = interval = float(((after.due_day or today) - today) // timedelta(1) or 1)
            while day < HORIZON:
                echo[int(day)] += chance / len(sample)
                interval *= GROWTH
                day += interval
    return echo
