"""Link codes, and the merging of two learners over every table that refers to one."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Column,
    PrimaryKeyConstraint,
    Table,
    UniqueConstraint,
    delete,
    exists,
    func,
    select,
    update,
)
from sqlmodel import SQLModel

from core.engine.turn import TurnAware
from core.study.cards.card import SUBDECK, Owner
from storage.db.sql import Store
from storage.features.sync.mirrors import SqlMirrors
from storage.study.decks import SqlDecks
from storage.tables.cards import DECK
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER, LINK_CODE


class SqlLinks(Store, TurnAware):
    """Implements `LinkStore`."""

    def offer(self, learner_id: int, digest: str, expires: datetime) -> None:
        self.sql.run(delete(LINK_CODE).where(LINK_CODE.c.learner_id == learner_id))
        self.sql.insert_if_new(LINK_CODE, digest=digest, learner_id=learner_id, expires_at=expires)

    def redeem(self, digest: str, now: datetime) -> int | None:
        good = delete(LINK_CODE).where(LINK_CODE.c.digest == digest, LINK_CODE.c.expires_at > now)
        learner_id: int | None = self.sql.scalar(good.returning(LINK_CODE.c.learner_id))
        return learner_id

    def merge(self, one: int, other: int) -> int:
        self.sql.all(select(LEARNER.c.id).where(LEARNER.c.id.in_([one, other])).with_for_update())
        kept, gone = sorted((one, other), key=self._reviews, reverse=True)
        self._rename_decks(kept, gone)
        self._drop_older_memories(kept, gone)
        now = self.turn.now if self.turn else datetime.now(UTC)
        SqlMirrors(self.sql).merge(kept, gone, now)
        for table, column in _references():
            self._drop_clashes(table, column, kept, gone)
            self.sql.run(update(table).where(column == gone).values({column.name: kept}))
        settings = self.sql.scalar(select(LEARNER.c.settings).where(LEARNER.c.id == gone))
        untouched = update(LEARNER).where(LEARNER.c.id == kept, LEARNER.c.settings == "{}")
        self.sql.run(untouched.values(settings=settings))
        self.sql.run(delete(LEARNER).where(LEARNER.c.id == gone))
        return kept

    def _reviews(self, learner_id: int) -> int:
        return int(self.sql.scalar(select(func.count()).where(REVIEW.c.learner_id == learner_id)))

    def _rename_decks(self, kept: int, gone: int) -> None:
        """Rename decks whose names clash, so that each keeps its own progress."""
        store = SqlDecks(self.sql)
        ours, theirs = store.owned_by(Owner(kept)), store.owned_by(Owner(gone))
        taken = {deck.name for deck in ours + theirs}
        for top in {deck.paths[0] for deck in ours} & {deck.paths[0] for deck in theirs}:
            free = next(
                name for n in range(2, len(taken) + 3) if (name := f"{top} ({n})") not in taken
            )
            for deck in theirs:
                if deck.name.partition(SUBDECK)[0] == top:
                    renamed = free + deck.name.removeprefix(top)
                    self.sql.run(update(DECK).where(DECK.c.id == deck.id).values(name=renamed))

    def _drop_older_memories(self, kept: int, gone: int) -> None:
        """Where both learners have studied a group's card, keep the later state.

        All reviews stay.
        """
        theirs = MEMORY.alias()
        later = exists().where(
            theirs.c.learner_id == gone,
            theirs.c.card_id == MEMORY.c.card_id,
            MEMORY.c.last_at.is_(None) | (theirs.c.last_at > MEMORY.c.last_at),
        )
        self.sql.run(delete(MEMORY).where(MEMORY.c.learner_id == kept, later))

    def _drop_clashes(self, table: Table, column: Column[Any], kept: int, gone: int) -> None:
        """Delete the merged learner's rows that would break a unique key.

        The kept learner's win.
        """
        ours = table.alias()
        for key in table.constraints:
            if isinstance(key, PrimaryKeyConstraint | UniqueConstraint) and column.name in key:
                same = [ours.c[part.name] == part for part in key if part is not column]
                clash = exists().where(ours.c[column.name] == kept, *same)
                self.sql.run(delete(table).where(column == gone, clash))


def _references() -> Iterator[tuple[Table, Column[Any]]]:
    for table in SQLModel.metadata.tables.values():
        for key in table.foreign_keys:
            if key.references(LEARNER):
                yield table, key.parent
