"""What the members have done with a group's decks, read from their reviews."""

from datetime import date

from sqlalchemy import case, false, func, select

from core.groups.weeks import Effort, Trouble
from core.study.scheduling.ratings import Rating, RecallStyle
from storage.db.sql import AnySelect, Store
from storage.study.decks import LIVE
from storage.tables.cards import CARD, DECK
from storage.tables.groups import MEMBER
from storage.tables.memory import REVIEW


class SqlEfforts(Store):
    """Implements `EffortStore`."""

    def efforts(self, group_id: int, since: date) -> list[Effort]:
        who_and_when = REVIEW.c.learner_id, REVIEW.c.day
        daily = _reviews(group_id, since).group_by(*who_and_when)
        cards = func.count(REVIEW.c.card_id.distinct())
        return [Effort(*row) for row in self.sql.all(daily.add_columns(*who_and_when, cards))]

    def troubles(self, group_id: int, since: date, limit: int) -> list[Trouble]:
        again = REVIEW.c.rating == Rating.AGAIN.value
        missed = func.count(case((again, REVIEW.c.learner_id)).distinct())
        in_public = func.count(case((again & (REVIEW.c.style == RecallStyle.ROUND.value), 1)))
        tried = func.count(REVIEW.c.learner_id.distinct())
        worst = (
            _reviews(group_id, since)
            .add_columns(REVIEW.c.card_id, missed, tried)
            .where(LIVE)
            .group_by(REVIEW.c.card_id)
            .having((missed > 1) | (in_public > 0))
            .order_by(missed.desc(), tried, REVIEW.c.card_id)
        )
        return [Trouble(*row) for row in self.sql.all(worst.limit(limit))]


def _reviews(group_id: int, since: date) -> AnySelect:
    """Members' reviews of the group's cards. `+ 0` makes the planner start from recent reviews."""
    members = select(MEMBER.c.learner_id).where(MEMBER.c.group_id == group_id)
    return (
        select()
        .select_from(REVIEW.join(CARD).join(DECK))
        .where(REVIEW.c.learner_id.in_(members), REVIEW.c.voided == false(), REVIEW.c.day >= since)
        .where(DECK.c.group_id + 0 == group_id, REVIEW.c.style != RecallStyle.IMPORTED.value)
    )
