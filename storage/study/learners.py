"""Learners, their preferences, their days and their XP."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime

from sqlalchemy import and_, bindparam, delete, false, func, select, update

from core.engine.documents import Codec
from core.engine.events import Account, Platform
from core.study.game.ledger import XpKind
from core.study.people.learners import Learner, Settings
from core.study.scheduling.queue import Line
from storage.db.prepared import Prepared
from storage.db.sql import Store
from storage.study.queue import IN_POOL
from storage.tables.cards import NOTE
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import ACCOUNT, LEARNER, PREFERENCE, REST_DAY, XP

SETTINGS = Codec(Settings, terse=True, common=True)

_GET = Prepared(select(LEARNER.c.name, LEARNER.c.settings).where(LEARNER.c.id == bindparam("id")))
_ACCOUNTS = Prepared(
    select(ACCOUNT).where(ACCOUNT.c.learner_id == bindparam("learner")).order_by(ACCOUNT.c.id)
)
_PREFERENCE = Prepared(
    select(PREFERENCE.c.document).where(
        PREFERENCE.c.learner_id == bindparam("learner"), PREFERENCE.c.name == bindparam("name")
    )
)

# Hops from each day to the next along the index, where DISTINCT would read every review.
_first_day = select(func.min(REVIEW.c.day).label("day")).where(
    REVIEW.c.learner_id == bindparam("learner"), REVIEW.c.voided == false()
)
_days = _first_day.cte("days", recursive=True)
_next_day = _first_day.where(REVIEW.c.day > _days.c.day).correlate(_days).scalar_subquery()
_days = _days.union_all(select(_next_day).select_from(_days).where(_days.c.day.is_not(None)))
_STUDIED = select(_days.c.day).where(_days.c.day.is_not(None))
_LAST_STUDIED = Prepared(_first_day.with_only_columns(func.max(REVIEW.c.day).label("day")))
_FIRST_DUE = (
    select(MEMORY.c.due_day)
    .where(IN_POOL, MEMORY.c.line == bindparam("line"))
    .order_by(MEMORY.c.rank)
    .limit(1)
)
_FIRST_UNSEEN = (
    select(NOTE.c.created_at)
    .join_from(MEMORY, NOTE)
    .where(IN_POOL, MEMORY.c.line == Line.NEW.value, NOTE.c.learner_id.is_not(None))
    .order_by(MEMORY.c.card_id)
    .limit(1)
)

_XP_OF_DAY = and_(
    XP.c.learner_id == bindparam("learner"),
    XP.c.day == bindparam("on"),
    XP.c.reason == bindparam("why"),
)
_XP = select(func.sum(XP.c.amount).label("xp"))
_EARNED = Prepared(_XP.where(_XP_OF_DAY))
_TOTAL = Prepared(
    _XP.where(XP.c.learner_id == bindparam("learner"), XP.c.kind == bindparam("kind"))
)
_ADD_XP = Prepared(
    update(XP)
    .where(XP.c.id == select(func.min(XP.c.id)).where(_XP_OF_DAY).scalar_subquery())
    .values(amount=XP.c.amount + bindparam("more"))
)


class SqlLearners(Store):
    """Implements `LearnerStore`."""

    def get(self, learner_id: int) -> Learner:
        ((name, settings),) = self.sql.all(_GET, id=learner_id)
        return Learner(learner_id, name, SETTINGS.load(settings))

    def save(self, learner: Learner) -> None:
        settings = SETTINGS.dump(learner.settings)
        self.sql.run(update(LEARNER).where(LEARNER.c.id == learner.id).values(settings=settings))

    def accounts(self, learner_id: int) -> list[Account]:
        theirs = self.sql.all(_ACCOUNTS, learner=learner_id)
        return [Account(Platform(row.platform), row.external_id) for row in theirs]

    def preference(self, learner_id: int, name: str) -> str | None:
        document: str | None = self.sql.scalar(_PREFERENCE, learner=learner_id, name=name)
        return document

    def set_preference(self, learner_id: int, name: str, document: str) -> None:
        self.sql.upsert(PREFERENCE, learner_id=learner_id, name=name, document=document)

    def studied_days(self, learner_id: int) -> list[date]:
        return self.sql.scalars(_STUDIED, learner=learner_id)

    def last_studied_day(self, learner_id: int) -> date | None:
        day: date | None = self.sql.scalar(_LAST_STUDIED, learner=learner_id)
        return day

    def rested_days(self, learner_id: int) -> list[date]:
        return self.sql.scalars(select(REST_DAY.c.day).where(REST_DAY.c.learner_id == learner_id))

    def first_due_day(self, learner_id: int, deck_ids: Sequence[int]) -> date | None:
        fronts = (
            self.sql.scalar(_FIRST_DUE, learner=learner_id, decks=deck_ids, line=line.value)
            for line in (Line.STEPS, Line.FLAGGED, Line.REVIEW)
        )
        return min(filter(None, fronts), default=None)

    def first_unseen_at(self, learner_id: int, deck_ids: Sequence[int]) -> datetime | None:
        at: datetime | None = self.sql.scalar(_FIRST_UNSEEN, learner=learner_id, decks=deck_ids)
        return at

    def rest(self, learner_id: int, days: Iterable[date]) -> None:
        for day in days:
            self.sql.insert_if_new(REST_DAY, learner_id=learner_id, day=day)

    def end_rest(self, learner_id: int, first_day: date) -> None:
        ahead = and_(REST_DAY.c.learner_id == learner_id, REST_DAY.c.day >= first_day)
        self.sql.run(delete(REST_DAY).where(ahead))


class SqlLedger(Store):
    """Implements `Ledger`."""

    def add(self, learner_id: int, day: date, kind: XpKind, reason: str, amount: int) -> bool:
        if not amount or self.sql.run(_ADD_XP, learner=learner_id, on=day, why=reason, more=amount):
            return False
        self.sql.insert(XP, learner_id=learner_id, day=day, kind=kind, reason=reason, amount=amount)
        return True

    def total(self, learner_id: int, kind: XpKind) -> int:
        return int(self.sql.scalar(_TOTAL, learner=learner_id, kind=kind.value) or 0)

    def earned(self, learner_id: int, day: date, reason: str) -> int:
        return int(self.sql.scalar(_EARNED, learner=learner_id, on=day, why=reason) or 0)
