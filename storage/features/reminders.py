"""The past and coming reviews that reminders speak of."""

from collections import Counter
from datetime import date, datetime
from typing import Any

from sqlalchemy import and_, bindparam, false, func, select

from core.reminders.history import Tally
from core.study.scheduling.fsrs_state import Schedule
from core.study.scheduling.health import Tier
from core.study.scheduling.queue import Pool
from core.study.scheduling.ratings import Rating
from storage.db.prepared import Prepared
from storage.db.sql import Store
from storage.study.queue import IN_POOL, IN_REVIEW
from storage.study.rows import memory_from
from storage.tables.memory import MEMORY, REVIEW

_THEIRS = and_(REVIEW.c.learner_id == bindparam("learner"), REVIEW.c.voided == false())
_IN_SPAN = and_(_THEIRS, REVIEW.c.day.between(bindparam("first"), bindparam("last")))
_LATEST = Prepared(
    select(REVIEW.c.at)
    .where(_THEIRS)
    .order_by(REVIEW.c.day.desc(), REVIEW.c.id.desc())
    .limit(bindparam("limit"))
)
_LAST_DAY = Prepared(
    select(func.max(REVIEW.c.day)).where(_THEIRS, REVIEW.c.day <= bindparam("until"))
)
_TALLY = select(
    func.count(REVIEW.c.day.distinct()),
    func.count(),
    func.count().filter(REVIEW.c.rating != Rating.AGAIN.value),
).where(_IN_SPAN)
_EVOLVED = (
    select(REVIEW.c.card_id, func.max(REVIEW.c.evolved))
    .where(_IN_SPAN, REVIEW.c.evolved.is_not(None))
    .group_by(REVIEW.c.card_id)
)

_DUE = and_(IN_POOL, MEMORY.c.line.in_(IN_REVIEW), MEMORY.c.rank <= bindparam("until"))
_BY_DAY = select(MEMORY.c.rank, func.count()).where(_DUE).group_by(MEMORY.c.line, MEMORY.c.rank)
_SCATTERED = (
    select(MEMORY.c.card_id)
    .where(_DUE)
    .order_by(MEMORY.c.card_id * 6_181 % 10_007, MEMORY.c.card_id)  # a shuffle with no seed
    .limit(bindparam("limit"))
)
_SAMPLE = select(MEMORY).where(
    MEMORY.c.learner_id == bindparam("learner"), MEMORY.c.card_id.in_(_SCATTERED.correlate(None))
)


class SqlHistory(Store):
    """Implements `HistoryStore`."""

    def latest_reviews(self, learner_id: int, limit: int) -> list[datetime]:
        return self.sql.scalars(_LATEST, learner=learner_id, limit=limit)

    def last_day(self, learner_id: int, until: date) -> date | None:
        day: date | None = self.sql.scalar(_LAST_DAY, learner=learner_id, until=until)
        return day

    def tally(self, learner_id: int, first: date, last: date) -> Tally:
        return Tally(*self.sql.all(_TALLY, learner=learner_id, first=first, last=last)[0])

    def evolved(self, learner_id: int, first: date, last: date) -> dict[int, Tier]:
        rows = self.sql.all(_EVOLVED, learner=learner_id, first=first, last=last)
        return {card_id: Tier(tier) for card_id, tier in rows}

    def due_by_day(self, pool: Pool, last: date) -> dict[date, int]:
        days: Counter[date] = Counter()
        for rank, cards in self.sql.all(_BY_DAY, **_due(pool, last)):
            days[max(date.fromordinal(rank), pool.today)] += cards
        return days

    def sample_due(self, pool: Pool, limit: int) -> list[Schedule]:
        rows = self.sql.all(_SAMPLE, limit=limit, **_due(pool, pool.today))
        return [memory_from(row).schedule for row in rows]


def _due(pool: Pool, last: date) -> dict[str, Any]:
    return {"learner": pool.learner_id, "decks": pool.deck_ids, "until": last.toordinal()}
