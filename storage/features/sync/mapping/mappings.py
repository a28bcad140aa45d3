"""A learner's mapping: its beginning and end, and the changes that wait in it."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, exists, select, update

from core.sync.mirror import Mirror
from storage.db.batches import delete_some
from storage.db.prepared import Prepared
from storage.db.sql import Sql, Store, among
from storage.engine.conversations import SqlConversations
from storage.study.decks import SqlDecks
from storage.tables.sync_mapping import SYNC_CHANGE, SYNC_FILE_USE, SYNC_LINK, SYNC_MAPPING, Changed

KEPT_SYNCS = 50
_SWEPT = 500

_THEIRS = SYNC_MAPPING.c.learner_id == bindparam("learner")
_LIVE = Prepared(
    select(
        *(SYNC_MAPPING.c[name] for name in ("id", "version", "sent", "syncs", "document"))
    ).where(_THEIRS, SYNC_MAPPING.c.live)
)
_WAITING = Prepared(
    select(exists().where(SYNC_CHANGE.c.mapping_id == SYNC_MAPPING.c.id)).where(
        _THEIRS, SYNC_MAPPING.c.live
    )
)
_CHANGE = Prepared(update(SYNC_MAPPING).where(SYNC_MAPPING.c.id == bindparam("mapping")))


class MappingRow(NamedTuple):
    """`syncs` lists the usn and the `minUsn` of the latest syncs."""

    id: int
    version: int
    sent: int
    syncs: str
    document: str


class SqlMappings(Store):
    """The mappings of all learners."""

    def live(self, learner_id: int) -> MappingRow | None:
        row = self.sql.first(_LIVE, learner=learner_id)
        return MappingRow(*row) if row else None

    def waiting(self, mirror: Mirror) -> bool:
        row = self.sql.first(_WAITING, learner=mirror.learner_id)
        return row is None or bool(row[0])

    def lock(self, learner_id: int) -> None:
        SqlConversations(self.sql).lock(learner_id)

    def advance(self, mapping: MappingRow, document: str, sent: int | None) -> None:
        changed: dict[str, object] = {"document": document} if document != mapping.document else {}
        changed |= {} if sent is None else {"sent": sent}
        self.sql.run(_CHANGE, mapping=mapping.id, version=mapping.version + 1, **changed)

    def ensure(self, learner_id: int) -> None:
        if self.live(learner_id) is None:
            self.look_again(learner_id)

    def look_again(self, learner_id: int) -> None:
        """Have every card of the learner's compared with the mirror."""
        if mapping := self.live(learner_id):
            mapping_id = mapping.id
            self.sql.run(_CHANGE, mapping=mapping_id, syncs="[]")
        else:
            blank = {"live": True, "version": 0, "sent": -1, "syncs": "[]", "document": "{}"}
            mapping_id = self.sql.insert(SYNC_MAPPING, learner_id=learner_id, **blank)
        decks = SqlDecks(self.sql).of_learner(learner_id)
        SqlChanges(self.sql, mapping_id).add(Changed.DECK, [deck.id for deck in decks])

    def finished(self, learner_id: int, usn: int, min_usn: int) -> None:
        if mapping := self.live(learner_id):
            syncs = [*json.loads(mapping.syncs), (usn, min_usn)][-KEPT_SYNCS:]
            self.sql.run(_CHANGE, mapping=mapping.id, syncs=json.dumps(syncs))

    def expect_conflicts(self, learner_id: int) -> None:
        """Rows from a device that had missed ours are to be merged before another fetches them."""
        mapping = self.live(learner_id)
        if mapping and any(seen <= mapping.sent for _, seen in json.loads(mapping.syncs)[-1:]):
            SqlChanges(self.sql, mapping.id).add(Changed.SETTINGS, [0])

    def end(self, learner_id: int) -> None:
        """Stop following the learner's changes. `sweep` deletes the rows."""
        self.sql.run(update(SYNC_MAPPING).where(_THEIRS).values(live=False), learner=learner_id)

    def sweep(self, learner_id: int) -> bool:
        """Delete a batch of the rows of ended mappings. True if there may be more."""
        ended = select(SYNC_MAPPING.c.id).where(_THEIRS, ~SYNC_MAPPING.c.live)
        if (mapping_id := self.sql.scalar(ended, learner=learner_id)) is None:
            return False
        if not any(
            delete_some(self.sql, table, table.c.mapping_id == mapping_id, _SWEPT)
            for table in (SYNC_LINK, SYNC_CHANGE, SYNC_FILE_USE)
        ):
            self.sql.run(delete(SYNC_MAPPING).where(SYNC_MAPPING.c.id == mapping_id))
        return True


class SqlChanges(Store):
    """The changes of one mapping. Each has a version, which rises whenever it happens again."""

    def __init__(self, sql: Sql, mapping_id: int) -> None:
        super().__init__(sql)
        self._id = mapping_id

    def after(self, kind: Changed, row_id: int, limit: int) -> list[int]:
        later = select(SYNC_CHANGE.c.row_id).where(self._of(kind), SYNC_CHANGE.c.row_id > row_id)
        return self.sql.scalars(later.order_by(SYNC_CHANGE.c.row_id).limit(limit))

    def versions(self, kind: Changed, row_ids: Collection[int]) -> dict[int, int]:
        listed = select(SYNC_CHANGE.c.row_id, SYNC_CHANGE.c.version).where(
            self._of(kind), among(SYNC_CHANGE.c.row_id, row_ids)
        )
        return {row.row_id: row.version for row in self.sql.all(listed)}

    def add(self, kind: Changed, row_ids: Iterable[int]) -> None:
        common = {"mapping_id": self._id, "kind": kind.value, "version": 1}
        self.sql.insert_all_if_new(SYNC_CHANGE, [common | {"row_id": row_id} for row_id in row_ids])

    def remove(self, kind: Changed, row_ids: Collection[int]) -> None:
        if row_ids:
            listed = among(SYNC_CHANGE.c.row_id, row_ids)
            self.sql.run(delete(SYNC_CHANGE).where(self._of(kind), listed))

    def _of(self, kind: Changed) -> ColumnElement[bool]:
        return (SYNC_CHANGE.c.mapping_id == self._id) & (SYNC_CHANGE.c.kind == kind.value)
