"""What reminders need to know of a learner's past and coming reviews."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.wording import tr, tr_n
from core.study.scheduling.fsrs_state import Schedule
from core.study.scheduling.health import Tier
from core.study.scheduling.queue import Pool

PACE_SAMPLE, FEWEST_FOR_PACE = 60, 5
USUAL_SECONDS = 10.0
A_BREAK = timedelta(minutes=2)


class Tally(NamedTuple):
    """The reviews of some days."""

    days: int
    reviews: int
    right: int


class HistoryStore(Protocol):
    """Read-only queries over a learner's reviews. A span of days includes both ends."""

    def latest_reviews(self, learner_id: int, limit: int) -> list[datetime]: ...

    def last_day(self, learner_id: int, until: date) -> date | None:
        """The last day of study up to then."""

    def tally(self, learner_id: int, first: date, last: date) -> Tally: ...

    def evolved(self, learner_id: int, first: date, last: date) -> dict[int, Tier]:
        """The highest tier that each card reached, by its id."""

    def due_by_day(self, pool: Pool, last: date) -> dict[date, int]:
        """How many review cards fall due on each day. Overdue ones count for today."""

    def sample_due(self, pool: Pool, limit: int) -> list[Schedule]:
        """An even spread of the cards that are due, and the same one each time."""


HISTORY: Port[HistoryStore] = Port("reminder history")


@dataclass(frozen=True, slots=True)
class Habits:
    """When the learner last studied anything, and the seconds that an answer takes them."""

    last_studied: datetime | None
    pace: float

    def time_for(self, answers: int) -> str:
        minutes = max(round(answers * self.pace / 60), 1)
        if minutes >= 120:
            return tr("about {hours:g} hours", hours=round(minutes / 30) / 2)
        return tr_n("about {n} minute", "about {n} minutes", minutes)


def habits_of(turn: Turn, learner_id: int) -> Habits:
    """The learner's habits.

    The pace is from one answer to the next, so it includes reading the back.
    """
    latest = turn.use(HISTORY).latest_reviews(learner_id, PACE_SAMPLE)
    moments = sorted(moment for moment in latest if moment <= turn.now)
    gaps = [(b - a).total_seconds() for a, b in pairwise(moments) if timedelta() < b - a < A_BREAK]
    touched = [saved.touched for saved in turn.activities.unfinished(learner_id)]
    pace = fmean(gaps) if len(gaps) >= FEWEST_FOR_PACE else USUAL_SECONDS
    return Habits(max((*moments, *touched), default=None), pace)
