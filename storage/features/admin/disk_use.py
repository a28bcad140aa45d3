"""The disk space that learners and groups use."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Table, and_, case, func, literal, select, union

from core.admin.policy import account_of
from core.admin.store import Holder
from core.study.cards.card import Owner
from core.sync.mirror import State
from storage.db.sql import AnySelect, Store
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA
from storage.tables.engine import ACTIVITY, LOOSE_FILE, MEDIA
from storage.tables.groups import GROUP
from storage.tables.imports import IMPORT, IMPORT_MEDIA, IMPORT_SOURCE
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import ACCOUNT, LEARNER
from storage.tables.readings import CHAPTER, CHAPTER_MEDIA, READING
from storage.tables.sync import MIRROR, MIRROR_MEDIA
from storage.tables.usage import MODEL_USAGE

_OWNERS = ("learner_id", "group_id")
_ROW_BYTES = 150  # a row's numbers and its entries in indexes

# The table that names the owner, the rows that count, and their long texts.
_BULK: tuple[tuple[Table, FromClause, tuple[ColumnElement[Any], ...]], ...] = (
    (DECK, DECK.outerjoin(CARD), (CARD.c.content, CARD.c.search, CARD.c.source)),
    (NOTE, NOTE, (NOTE.c.source,)),
    (IMPORT, IMPORT_SOURCE.join(IMPORT), (IMPORT_SOURCE.c.source,)),
    (READING, CHAPTER.join(READING), (CHAPTER.c.document,)),
    (ACTIVITY, ACTIVITY, (ACTIVITY.c.document,)),
    (MEMORY, MEMORY, ()),
    (REVIEW, REVIEW, ()),
)
# The table that names the owner, the rows that name a file, and the name.
_FILES: tuple[tuple[Table, FromClause, ColumnElement[Any]], ...] = (
    (NOTE, NOTE_MEDIA.join(NOTE), NOTE_MEDIA.c.digest),
    (IMPORT, IMPORT_MEDIA.join(IMPORT), IMPORT_MEDIA.c.digest),
    (READING, CHAPTER_MEDIA.join(CHAPTER).join(READING), CHAPTER_MEDIA.c.digest),
    (MIRROR_MEDIA, MIRROR_MEDIA, MIRROR_MEDIA.c.digest),
    (LOOSE_FILE, LOOSE_FILE, LOOSE_FILE.c.digest),
)


class SqlDiskUse(Store):
    """Implements `HoldingStore`."""

    def find(self, subject: str) -> Holder | None:
        named = account_of(subject)
        account = and_(ACCOUNT.c.platform == named.platform, ACCOUNT.c.external_id == named.id)
        if learner_id := self.sql.scalar(select(ACCOUNT.c.learner_id).where(account)):
            return self.holder(Owner(learner_id))
        group = and_(GROUP.c.platform == named.platform, GROUP.c.key == named.id)
        group_id = self.sql.scalar(select(GROUP.c.id).where(group))
        return self.holder(Owner(group_id=group_id)) if group_id else None

    def holder(self, owner: Owner) -> Holder:
        query: AnySelect
        if owner.group_id is not None:
            query = select(GROUP.c.title, GROUP.c.platform, GROUP.c.key)
            query = query.where(GROUP.c.id == owner.group_id)
        else:
            query = select(LEARNER.c.name, ACCOUNT.c.platform, ACCOUNT.c.external_id).join(ACCOUNT)
            query = query.where(LEARNER.c.id == owner.learner_id).order_by(ACCOUNT.c.id)
        rows = self.sql.all(query)
        return Holder(owner, rows[0][0], tuple(f"{platform}:{key}" for _, platform, key in rows))

    def headcount(self) -> tuple[int, int]:
        learners, groups = (select(func.count()).select_from(table) for table in (LEARNER, GROUP))
        return self.sql.scalar(learners), self.sql.scalar(groups)

    def size(self, owner: Owner) -> int:
        column = "learner_id" if owner.group_id is None else "group_id"
        queries = _sizes(column, owner.group_id or owner.learner_id)
        return sum(int(size) for query in queries for _, size in self.sql.all(query))

    def sizes(self) -> dict[Owner, int]:
        totals = Counter({Owner(group_id=key): 0 for key in self.sql.scalars(select(GROUP.c.id))})
        totals.update({Owner(key): 0 for key in self.sql.scalars(select(LEARNER.c.id))})
        for column in _OWNERS:
            for query in _sizes(column, None):
                totals.update(self._by_owner(column, query))
        return totals

    def tokens(self, since: datetime) -> dict[Owner, int]:
        totals: dict[Owner, int] = {}
        for column in _OWNERS:
            owner = MODEL_USAGE.c[column]
            spent = select(owner, func.sum(MODEL_USAGE.c.tokens)).where(MODEL_USAGE.c.at >= since)
            totals |= self._by_owner(column, spent.where(_is(owner, None)).group_by(owner))
        return totals

    def met_before(self, learner_id: int, now: datetime) -> bool:
        met = select(LEARNER.c.created_at).where(LEARNER.c.id == learner_id)
        return bool(self.sql.scalar(met) != now)

    def _by_owner(self, column: str, query: AnySelect) -> dict[Owner, int]:
        return {Owner(**{column: key}): int(amount) for key, amount in self.sql.all(query)}


def _is(owner: ColumnElement[Any], only: int | None) -> ColumnElement[bool]:
    return owner.is_not(None) if only is None else owner == only


def _sizes(column: str, only: int | None) -> Iterator[AnySelect]:
    """Queries whose rows are an owner's id and some of their bytes."""
    for owning, rows, texts in _BULK:
        if (owner := owning.c.get(column)) is not None:
            size: ColumnElement[int] = literal(_ROW_BYTES)
            for text in texts:
                size += func.coalesce(func.length(text), 0)
            yield (
                select(owner, func.sum(size))
                .select_from(rows)
                .where(_is(owner, only))
                .group_by(owner)
            )
    if (owner := MIRROR.c.get(column)) is not None:
        held = MIRROR.c.notes + MIRROR.c.cards + MIRROR.c.reviews
        size = MIRROR.c.size + case((MIRROR.c.state == State.KEPT, 0), else_=held * _ROW_BYTES)
        counted = MIRROR.c.state != State.DISCARDED
        yield select(owner, func.sum(size)).where(_is(owner, only), counted).group_by(owner)
    named = [
        select(owner.label("owner"), digest.label("digest"))
        .select_from(rows)
        .where(_is(owner, only))
        for owning, rows, digest in _FILES
        if (owner := owning.c.get(column)) is not None
    ]
    files = union(*named).subquery()
    stored = files.join(MEDIA, MEDIA.c.digest == files.c.digest)
    yield select(files.c.owner, func.sum(MEDIA.c.size)).select_from(stored).group_by(files.c.owner)
