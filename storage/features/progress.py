"""Sums over the review log and the memory rows, done in SQL."""

from datetime import date

from sqlalchemy import ColumnElement, and_, exists, false, func, select

from core.progress.store import Answered, Census, Day, Outcomes, Subject
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.health import Tier
from core.study.scheduling.queue import Line
from core.study.scheduling.ratings import Confidence, Quality, Rating
from storage.db.sql import Store, among
from storage.tables.cards import CARD
from storage.tables.memory import MEMORY, REVIEW

_RIGHT = REVIEW.c.quality.in_([quality.value for quality in Quality if quality.right])
_MATURE = and_(REVIEW.c.phase == Phase.REVIEW.value, REVIEW.c.elapsed > 0)
_ANSWERED = select(REVIEW.c.at, REVIEW.c.day, REVIEW.c.sitting, _RIGHT, REVIEW.c.millis)


class SqlProgress(Store):
    """Implements `ProgressStore`."""

    def exceeds(self, learner_id: int, rows: int) -> bool:
        return any(
            self.sql.first(select(column).where(column == learner_id).offset(rows).limit(1))
            for column in (MEMORY.c.learner_id, REVIEW.c.learner_id)
        )

    def since(self, subject: Subject, first_day: date) -> list[Answered]:
        query = _ANSWERED.where(_reviews(subject), REVIEW.c.day >= first_day)
        return [Answered(*row) for row in self.sql.all(query)]

    def latest(self, subject: Subject, limit: int) -> list[Answered]:
        query = _ANSWERED.where(_reviews(subject)).order_by(REVIEW.c.day.desc()).limit(limit)
        return [Answered(*row) for row in self.sql.all(query)]

    def outcomes(self, subject: Subject) -> dict[Confidence, Outcomes]:
        keys = REVIEW.c.prior_confidence, REVIEW.c.quality
        query = select(*keys, func.count(REVIEW.c.predicted), func.sum(REVIEW.c.predicted))
        query = query.where(_reviews(subject), keys[0].is_not(None)).group_by(*keys)
        found: dict[Confidence, Outcomes] = {}
        for level, quality, reviews, predicted in self.sql.all(query):
            if reviews:
                so_far = found.get(Confidence(level), Outcomes(0, 0, 0))
                found[Confidence(level)] = Outcomes(
                    so_far.reviews + reviews,
                    so_far.right + reviews * Quality(quality).right,
                    so_far.predicted + predicted,
                )
        return found

    def census(self, subject: Subject) -> Census:
        active = MEMORY.c.line != Line.SUSPENDED.value
        query = select(
            *(func.count().filter(MEMORY.c.tier == tier.value) for tier in Tier),
            *(func.count().filter(MEMORY.c[m], active) for m in ("gap", "misconception", "leech")),
            func.count().filter(MEMORY.c.tier == Tier.NEW.value, MEMORY.c.phase == Phase.NEW.value),
        )
        (row,) = self.sql.all(query.where(_cards(subject)))
        return Census(dict(zip(Tier, row, strict=False)), *row[len(Tier) :])

    def newly_proven(self, subject: Subject, first_day: date) -> int:
        earlier, proven = REVIEW.alias(), Tier.PROVEN.value
        already = exists().where(
            earlier.c.card_id == REVIEW.c.card_id,
            earlier.c.learner_id + 0 == subject.learner_id,  # `+ 0`: look up by card, not by day
            ~earlier.c.voided,
            earlier.c.evolved >= proven,
            earlier.c.day < first_day,
        )
        still = exists().where(
            _cards(subject), MEMORY.c.card_id == REVIEW.c.card_id, MEMORY.c.tier >= proven
        )
        query = select(func.count(REVIEW.c.card_id.distinct())).where(
            _reviews(subject),
            REVIEW.c.day >= first_day,
            REVIEW.c.evolved >= proven,
            ~already,
            still,
        )
        return int(self.sql.scalar(query))

    def days(self, subject: Subject, first_day: date) -> list[Day]:
        retained = func.count().filter(_MATURE, REVIEW.c.rating > Rating.AGAIN.value)
        query = select(REVIEW.c.day, func.count(), func.count().filter(_MATURE), retained)
        query = query.where(_reviews(subject), REVIEW.c.day >= first_day).group_by(REVIEW.c.day)
        return [Day(*row) for row in self.sql.all(query)]

    def due_by_day(self, subject: Subject, last_day: date) -> dict[date, int]:
        query = select(MEMORY.c.due_day, func.count()).where(
            _cards(subject), MEMORY.c.line != Line.SUSPENDED.value, MEMORY.c.due_day <= last_day
        )
        return {row[0]: row[1] for row in self.sql.all(query.group_by(MEMORY.c.due_day))}


def _reviews(subject: Subject) -> ColumnElement[bool]:
    theirs = and_(REVIEW.c.learner_id == subject.learner_id, REVIEW.c.voided == false())
    if subject.whole:
        return theirs
    chosen = select(CARD.c.id).where(among(CARD.c.deck_id, subject.deck_ids))
    return and_(theirs, REVIEW.c.card_id.in_(chosen))


def _cards(subject: Subject) -> ColumnElement[bool]:
    return and_(
        MEMORY.c.learner_id == subject.learner_id, among(MEMORY.c.deck_id, subject.deck_ids)
    )
