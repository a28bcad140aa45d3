"""The lines of waiting cards, read from one index."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, false, func, or_, select

from core.study.queue import Counts, Entry, Line, Pool, Step
from core.study.schedule import Phase
from storage.selection import memory_filters
from storage.sql import AnySelect, Store
from storage.tables.cards import CARD
from storage.tables.memory import MEMORY, REVIEW

_IN_REVIEW = (Line.FLAGGED.value, Line.REVIEW.value)

_IN_POOL = and_(
    MEMORY.c.learner_id == bindparam("learner"),
    # `+ 0` keeps SQLite from walking a whole deck by the deck's index.
    (MEMORY.c.deck_id + 0).in_(bindparam("decks", expanding=True)),
)
_UNBURIED = or_(MEMORY.c.buried_until.is_(None), MEMORY.c.buried_until <= bindparam("today"))
_ENTRY = select(MEMORY.c.card_id, MEMORY.c.note_id, MEMORY.c.deck_id).where(_IN_POOL, _UNBURIED)
_FRONT = (
    _ENTRY.add_columns(MEMORY.c.rank)
    .where(MEMORY.c.line == bindparam("line"), MEMORY.c.rank <= bindparam("until"))
    .order_by(MEMORY.c.rank, MEMORY.c.card_id)
    .limit(bindparam("limit"))
)
_ANSWERED = (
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

    def waiting(self, pool: Pool, line: Line, decks: Sequence[int], limit: int) -> list[Entry]:
        until = 2**62 if line is Line.NEW else pool.today.toordinal()
        rows = self._read(_FRONT, pool, decks=decks, line=line.value, until=until, limit=limit)
        return [Entry(*row[:3]) for row in rows]

    def steps(self, pool: Pool, until: datetime, limit: int = 1000) -> list[Step]:
        second = int(until.timestamp())
        rows = self._read(_FRONT, pool, line=Line.STEPS.value, until=second, limit=limit)
        return [Step(r.card_id, r.note_id, datetime.fromtimestamp(r.rank, UTC)) for r in rows]

    def matching(self, pool: Pool, limit: int) -> list[Entry]:
        weakest = _ENTRY.where(MEMORY.c.line != Line.SUSPENDED.value).order_by(
            MEMORY.c.stability.nulls_last(), MEMORY.c.position
        )
        return [Entry(*row) for row in self._read(weakest.limit(limit), pool)]

    def answered(self, learner_id: int, day: date) -> list[tuple[Entry, Phase]]:
        rows = self.sql.all(_ANSWERED, learner=learner_id, day=day)
        return [(Entry(*row[:3]), Phase(row.phase)) for row in rows]

    def counts(self, pool: Pool) -> dict[int, Counts]:
        def counted(*conditions: ColumnElement[bool]) -> Any:
            return func.count().filter(_UNBURIED, *conditions)

        query = select(
            MEMORY.c.deck_id,
            counted(MEMORY.c.line == Line.NEW.value),
            counted(MEMORY.c.line == Line.STEPS.value),
            counted(MEMORY.c.line.in_(_IN_REVIEW), MEMORY.c.rank <= pool.today.toordinal()),
            func.count(),
        )
        rows = self._read(query.where(_IN_POOL).group_by(MEMORY.c.deck_id), pool)
        return {row.deck_id: Counts(*row[1:]) for row in rows}

    def next_due(self, pool: Pool) -> tuple[date, int] | None:
        days: dict[int, int] = {}
        for line in _IN_REVIEW:
            later = select(MEMORY.c.rank, func.count()).where(
                _IN_POOL, MEMORY.c.line == line, MEMORY.c.rank > pool.today.toordinal()
            )
            first = later.group_by(MEMORY.c.rank).order_by(MEMORY.c.rank).limit(1)
            for day, cards in self._read(first, pool):
                days[day] = days.get(day, 0) + cards
        return (date.fromordinal(min(days)), days[min(days)]) if days else None

    def _read(self, query: AnySelect, pool: Pool, **values: Any) -> Sequence[Any]:
        if filters := memory_filters(pool.selection, pool.deck_ids, pool.learner_id, pool.today):
            query = query.where(*filters)
        given = {"learner": pool.learner_id, "decks": pool.deck_ids, "today": pool.today}
        return self.sql.all(query, **(given | values))
