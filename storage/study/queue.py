"""The queue of waiting cards, read from one index."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Date,
    Float,
    FromClause,
    and_,
    bindparam,
    cast,
    false,
    func,
    or_,
    select,
)

from core.study.cards.selection import Found
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import Counts, Entry, Line, Pool, Step
from storage.db.prepared import Prepared
from storage.db.sql import AnySelect, Sql, Store, among
from storage.study.selection import find, in_span, memory_filters
from storage.tables.cards import CARD, NOTE
from storage.tables.memory import MEMORY, REVIEW

IN_REVIEW = (Line.FLAGGED.value, Line.REVIEW.value)
MOST_RANKED = 3_000  # no index orders cards by recall, so only those last due are compared

IN_POOL = and_(
    MEMORY.c.learner_id == bindparam("learner"),
    # `+ 0` keeps SQLite from walking a whole deck by the deck's index.
    among(MEMORY.c.deck_id + 0, "decks"),
)
_UNBURIED = or_(MEMORY.c.buried_until.is_(None), MEMORY.c.buried_until <= bindparam("today"))
_ENTRY = select(MEMORY.c.card_id, MEMORY.c.note_id, MEMORY.c.deck_id).where(IN_POOL, _UNBURIED)
_FRONT = (
    _ENTRY.add_columns(MEMORY.c.rank)
    .where(MEMORY.c.line == bindparam("line"), MEMORY.c.rank <= bindparam("until"))
    .order_by(MEMORY.c.rank, MEMORY.c.card_id)
    .limit(bindparam("limit"))
)
_UNFILTERED_FRONT = Prepared(_FRONT)
_LAST_DUE = (
    _ENTRY.add_columns(MEMORY.c.stability, MEMORY.c.last_day)
    .where(MEMORY.c.line == bindparam("line"), MEMORY.c.rank <= bindparam("until"))
    .order_by(MEMORY.c.rank.desc(), MEMORY.c.card_id.desc())
)
_OVERDUE = (
    select(MEMORY.c.card_id)
    .where(IN_POOL, MEMORY.c.line.in_(IN_REVIEW), MEMORY.c.rank < bindparam("until"))
    .limit(bindparam("limit"))
)
_IS_DUE = MEMORY.c.line.in_(IN_REVIEW) & (MEMORY.c.rank <= bindparam("until"))
_IS_NEW = MEMORY.c.line == Line.NEW.value
_AMONG = _ENTRY.where(among(MEMORY.c.card_id, "ids"))
_NEW_AMONG = _AMONG.where(MEMORY.c.phase == Phase.NEW.value, ~MEMORY.c.suspended)
_REVIEWS_AMONG = _AMONG.where(
    MEMORY.c.phase == Phase.REVIEW.value,
    ~MEMORY.c.suspended,
    MEMORY.c.last_day < bindparam("today"),
)
_COUNTS = (
    select(
        MEMORY.c.deck_id,
        *(
            func.count().filter(_UNBURIED, kind)
            for kind in (_IS_NEW, MEMORY.c.line == Line.STEPS.value, _IS_DUE)
        ),
        func.count(),
    )
    .where(IN_POOL)
    .group_by(MEMORY.c.deck_id)
)
_ANSWERED = Prepared(
    select(REVIEW.c.card_id, CARD.c.note_id, CARD.c.deck_id, REVIEW.c.phase)
    .join(CARD)
    .where(
        REVIEW.c.learner_id == bindparam("learner"),
        REVIEW.c.voided == false(),
        REVIEW.c.day == bindparam("day"),
    )
)


class SqlQueue(Store):
    """Implements `QueueStore`."""

    def __init__(self, sql: Sql) -> None:
        super().__init__(sql)
        self._spans: dict[Pool, list[int]] = {}  # found once for all of a turn's statements
        self._fronts: dict[object, tuple[int, Sequence[Any]]] = {}

    def waiting(self, pool: Pool, line: Line, decks: Sequence[int], limit: int) -> list[Entry]:
        until = 2**62 if line is Line.NEW else pool.today.toordinal()
        rows = self._front(pool, line, decks, until, limit)
        return [Entry(*row[:3]) for row in rows]

    def savable(self, pool: Pool, decks: Sequence[int], limit: int) -> list[Entry]:
        due = self._filtered(_LAST_DUE, pool).limit(max(limit, MOST_RANKED)).subquery()
        faded = func.coalesce(fading(due, "today", self.sql.is_sqlite), 0)
        query = select(due.c.card_id, due.c.note_id, due.c.deck_id, faded.label("faded"))
        query = query.order_by("faded", due.c.card_id).limit(limit)
        given = _values(pool) | {"decks": decks, "until": pool.today.toordinal()}
        rows = (row for line in IN_REVIEW for row in self.sql.all(query, line=line, **given))
        return [Entry(*row[:3]) for row in sorted(rows, key=lambda row: row.faded)[:limit]]

    def unanswered(self, pool: Pool, card_ids: Sequence[int], *, new: bool) -> list[Entry]:
        rows = (
            self._read(_NEW_AMONG if new else _REVIEWS_AMONG, pool, ids=card_ids)
            if card_ids
            else ()
        )
        found = {row.card_id: Entry(*row) for row in rows}
        return [found[card_id] for card_id in card_ids if card_id in found]

    def overdue(self, pool: Pool, at_most: int) -> int:
        return len(self._read(_OVERDUE, pool, until=pool.today.toordinal(), limit=at_most))

    def steps(self, pool: Pool, until: datetime, limit: int = 1000) -> list[Step]:
        second = int(until.timestamp())
        rows = self._front(pool, Line.STEPS, pool.deck_ids, second, limit)
        return [Step(card, note, datetime.fromtimestamp(due, UTC)) for card, note, _, due in rows]

    def matching(self, pool: Pool, limit: int) -> list[Entry]:
        weakest = _ENTRY.where(MEMORY.c.line != Line.SUSPENDED.value).order_by(
            MEMORY.c.stability.nulls_last(), MEMORY.c.position
        )
        return [Entry(*row) for row in self._read(weakest.limit(limit), pool)]

    def answered(self, learner_id: int, day: date) -> list[tuple[Entry, Phase]]:
        rows = self.sql.all(_ANSWERED, learner=learner_id, day=day)
        return [(Entry(*row[:3]), Phase(row.phase)) for row in rows]

    def counts(self, pool: Pool) -> dict[int, Counts]:
        rows = self._read(_COUNTS, pool, until=pool.today.toordinal())
        return {row.deck_id: Counts(*row[1:]) for row in rows}

    def due_and_new(self, pool: Pool, at_most: int) -> tuple[int, int]:
        def counted(kind: ColumnElement[bool]) -> int:
            cards = self._filtered(_ENTRY.where(kind), pool).limit(at_most).subquery()
            query = select(func.count()).select_from(cards)
            return int(self.sql.scalar(query, until=pool.today.toordinal(), **_values(pool)))

        return counted(_IS_DUE), counted(_IS_NEW)

    def has_more_than(self, learner_id: int, cards: int) -> bool:
        theirs = select(MEMORY.c.card_id).where(MEMORY.c.learner_id == learner_id)
        return self.sql.first(theirs.offset(cards).limit(1)) is not None

    def find(self, pool: Pool) -> Found:
        return find(self.sql, pool.selection, pool.deck_ids, pool.learner_id)

    def next_due(self, pool: Pool) -> tuple[date, int] | None:
        days: dict[int, int] = {}
        for line in IN_REVIEW:
            later = select(MEMORY.c.rank, func.count()).where(
                IN_POOL, MEMORY.c.line == line, MEMORY.c.rank > pool.today.toordinal()
            )
            first = later.group_by(MEMORY.c.rank).order_by(MEMORY.c.rank).limit(1)
            for day, cards in self._read(first, pool):
                days[day] = days.get(day, 0) + cards
        return (date.fromordinal(min(days)), days[min(days)]) if days else None

    def _front(
        self, pool: Pool, line: Line, decks: Sequence[int], until: int, limit: int
    ) -> Sequence[Any]:
        """A turn asks several times, and where few cards match, each asking reads a whole line."""
        version = self.sql.version(MEMORY, NOTE, CARD, REVIEW)
        key = pool, pool.selection.found, line, tuple(decks), until, version
        asked, rows = self._fronts.get(key, (0, ()))
        if len(rows) == asked < limit:
            rows = self._read(_FRONT, pool, decks=decks, line=line.value, until=until, limit=limit)
            self._fronts[key] = limit, rows
        return rows[:limit]

    def _read(self, query: AnySelect, pool: Pool, **values: Any) -> Sequence[Any]:
        filtered = self._filtered(query, pool)
        statement = _UNFILTERED_FRONT if filtered is _FRONT else filtered
        return self.sql.all(statement, **(_values(pool) | values))

    def _filtered(self, query: AnySelect, pool: Pool) -> AnySelect:
        span = None if pool.selection.found else pool.selection.span
        selection = replace(pool.selection, span=None) if span else pool.selection
        filters = memory_filters(selection, pool.deck_ids, pool.learner_id, pool.today)
        if span:
            if pool not in self._spans:
                self._spans[pool] = self.sql.scalars(in_span(pool.selection, pool.deck_ids))
            filters.append(among(MEMORY.c.card_id + 0, self._spans[pool]))
        for claim in pool.without:
            theirs = memory_filters(claim.selection, claim.deck_ids, pool.learner_id, pool.today)
            filters.append(~and_(among(MEMORY.c.deck_id + 0, claim.deck_ids), *theirs))
        return query.where(*filters) if filters else query


def fading(memories: FromClause, day: str, is_sqlite: bool) -> ColumnElement[float]:
    """The days from a card's last review to the parameter `day`, over its stability.

    The chance of recall falls as this rises, whatever the parameters of FSRS.
    """
    then = bindparam(day, type_=Date)
    elapsed: Any = then - memories.c.last_day
    if is_sqlite:
        elapsed = func.julianday(then) - func.julianday(memories.c.last_day)
    return cast(elapsed, Float) / memories.c.stability


def _values(pool: Pool) -> dict[str, Any]:
    return {"learner": pool.learner_id, "decks": pool.deck_ids, "today": pool.today}
