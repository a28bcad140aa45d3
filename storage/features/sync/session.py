"""One device's sync with a mirror. What it sends is staged, and counts only once it finishes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache

from sqlalchemy import bindparam, delete, exists, func, or_, select, tuple_, update

from core.engine.documents import Codec
from core.engine.ports import Port
from core.sync.items import Item, by_kind, with_usn
from core.sync.mirror import Mirror, State
from core.sync.rows import CardRow, Kind
from storage.db.batches import delete_some
from storage.db.columns import BIG
from storage.db.prepared import Prepared
from storage.db.sql import Sql, Store, among, conflicting
from storage.features.sync.mirrors import SqlMirrors
from storage.features.sync.rows import SqlMirrorRows
from storage.tables.sync import MIRROR, MIRROR_ITEM, MIRROR_STAGED

BATCH = 1000  # rows


@dataclass(slots=True)
class Progress:
    """How far a sync has come. It is stored between calls, which any process may answer."""

    name: str  # of the device and its attempt
    min_usn: int = 0
    client_is_newer: bool = False
    sent: tuple[int, int, int] | None = None  # the kind, usn and id of the last row sent
    staged: int = 0
    gained: dict[int, int] = field(default_factory=dict)  # rows by kind, once applied
    growth: int = 0  # in bytes
    crt: int | None = None
    in_conflict: bool = False  # only a full sync can settle it


_DECKS_AT = [with_usn(Kind.CARD, CardRow._fields, "usn").index(name) for name in ("did", "odid")]
_PROGRESS = Codec(Progress)
_ITEM, _STAGED = MIRROR_ITEM.c, MIRROR_STAGED.c
_THIS = MIRROR.c.id == bindparam("mirror")
_SESSION = Prepared(select(MIRROR.c.session).where(_THIS))
_CHANGE = Prepared(update(MIRROR).where(_THIS))
_OURS, _THEIRS = _ITEM.mirror_id == bindparam("mirror"), _STAGED.mirror_id == bindparam("mirror")
_ITEMS = select(*(_ITEM[name] for name in Item._fields)).where(_OURS)
_SINCE = among(_ITEM.kind, "kinds"), _ITEM.usn >= bindparam("since")
_CHANGED = Prepared(_ITEMS.where(*_SINCE, _ITEM.document.is_not(None)))
_GRAVES = Prepared(_ITEMS.where(*_SINCE, _ITEM.document.is_(None)))
_PLACE = tuple_(_ITEM.usn, _ITEM.anki_id)
_NEXT = Prepared(
    _ITEMS.where(
        _ITEM.kind == bindparam("of"),
        tuple_(bindparam("after_usn", type_=BIG), bindparam("after_id", type_=BIG)) < _PLACE,
        _ITEM.document.is_not(None),
        ~exists().where(
            _STAGED.mirror_id == _ITEM.mirror_id,
            _STAGED.kind == _ITEM.kind,
            _STAGED.anki_id == _ITEM.anki_id,
        ),
    )
    .order_by(_ITEM.usn, _ITEM.anki_id)
    .limit(bindparam("most"))
)
_COUNTS = Prepared(
    select(_ITEM.kind, func.count(_ITEM.document))
    .where(_OURS, among(_ITEM.kind, "kinds"))
    .group_by(_ITEM.kind)
)
_LISTED = _THEIRS, _STAGED.kind == bindparam("of"), among(_STAGED.anki_id, "ids")
_STAGED_SIZES = Prepared(select(_STAGED.anki_id, func.length(_STAGED.document)).where(*_LISTED))
_UNSTAGE = Prepared(delete(MIRROR_STAGED).where(*_LISTED))
_FIRST_STAGED = Prepared(
    select(*(_STAGED[name] for name in Item._fields))
    .where(_THEIRS)
    .order_by(_STAGED.kind, _STAGED.anki_id)
    .limit(bindparam("most"))
)


class SqlSession(Store):
    """The sync that holds a mirror. A device that starts another takes the mirror from it."""

    def __init__(self, sql: Sql, mirror: Mirror, progress: Progress, saved: str = "") -> None:
        super().__init__(sql)
        self._saved = saved
        self.mirror, self.progress, self.rows = mirror, progress, SqlMirrorRows(sql, mirror.id)

    def save(self, **mirror: object) -> None:
        session = _PROGRESS.dump(self.progress)
        if mirror or session != self._saved:  # a commit that writes nothing costs next to nothing
            self.sql.run(_CHANGE, mirror=self.mirror.id, session=session, **mirror)

    def close(self, **mirror: object) -> None:
        self.sql.run(_CHANGE, mirror=self.mirror.id, session="", state=State.READY.value, **mirror)

    def changed(self, *kinds: Kind, graves: bool = False) -> list[Item]:
        """The rows, or else the graves, that the device has not seen."""
        query, since = _GRAVES if graves else _CHANGED, self.progress.min_usn
        found = self.sql.all(query, mirror=self.mirror.id, kinds=list(kinds), since=since)
        return [Item(*row) for row in found]

    def unsent(self, kind: Kind, after: tuple[int, int], most: int) -> list[Item]:
        """Rows past a usn and id, except those that the device has just deleted."""
        place = {"after_usn": after[0], "after_id": after[1], "most": most}
        return [Item(*row) for row in self.sql.all(_NEXT, mirror=self.mirror.id, of=kind, **place)]

    def cards_in(self, deck_ids: Collection[int]) -> list[int]:
        """The cards that have changed since the device last synced, and are in these decks."""
        decks = (self.sql.json_field(_ITEM.document, at).cast(BIG) for at in _DECKS_AT)
        there = or_(*(among(deck, deck_ids) for deck in decks))
        cards, since = select(_ITEM.anki_id).where(_OURS, *_SINCE, there), self.progress.min_usn
        return self.sql.scalars(cards, mirror=self.mirror.id, kinds=[Kind.CARD], since=since)

    def deleted(self, kind: Kind, ids: Collection[int]) -> set[int]:
        """Those of these that the device has deleted in this sync."""
        return {key for key, size in self._staged(_STAGED_SIZES, kind, ids) if size is None}

    def stage(self, items: Iterable[Item]) -> None:
        progress, rows = self.progress, []
        for kind, given in by_kind(items).items():
            sizes = self.rows.sizes(kind, given) | dict(self._staged(_STAGED_SIZES, kind, given))
            gained = progress.gained.get(kind, 0)
            for item in given.values():
                before = sizes.get(item.anki_id)
                gained += (item.document is not None) - (before is not None)
                progress.growth += len(item.document or "") - (before or 0)
                rows.append((self.mirror.id, *item))
            progress.gained[kind] = gained
        progress.staged += len(rows)
        self.sql.run_many(_stage(self.sql.is_sqlite), ("mirror_id", *Item._fields), rows)
        self.save()

    def counts(self) -> dict[Kind, int]:
        """The rows of each kind that the mirror will have once this sync is applied."""
        kinds, mirror = [Kind.NOTETYPE, Kind.DECK, Kind.PRESET], self.mirror
        counts = {Kind.CARD: mirror.cards, Kind.NOTE: mirror.notes, Kind.REVIEW: mirror.reviews}
        stored = dict(map(tuple, self.sql.all(_COUNTS, mirror=mirror.id, kinds=kinds)))
        counts |= {kind: stored.get(kind, 0) for kind in kinds}
        return {kind: count + self.progress.gained.get(kind, 0) for kind, count in counts.items()}

    def apply_some(self) -> bool:
        """Move a batch of staged rows into the mirror. False once none are left."""
        items = [
            Item(*row) for row in self.sql.all(_FIRST_STAGED, mirror=self.mirror.id, most=BATCH)
        ]
        self.rows.write(items, arrived=True)
        for kind, given in by_kind(items).items():
            self._staged(_UNSTAGE, kind, given)
        return len(items) == BATCH

    def drop_some(self) -> bool:
        """Delete a batch of what an unfinished sync has left. False if there was none."""
        if self.sql.first(_FIRST_STAGED, mirror=self.mirror.id, most=1):
            return bool(
                delete_some(self.sql, MIRROR_STAGED, _STAGED.mirror_id == self.mirror.id, BATCH)
            )
        return False

    def _staged(
        self, query: Prepared, kind: int, ids: Iterable[int]
    ) -> list[tuple[int, int | None]]:
        found = self.sql.all(query, mirror=self.mirror.id, of=int(kind), ids=list(ids))
        return [(row[0], row[1]) for row in found]


class SqlSyncs(SqlMirrors):
    """Mirrors as the sync server sees them."""

    def open(self, mirror: Mirror, progress: Progress) -> SqlSession:
        session = SqlSession(self.sql, mirror, progress)
        session.save()
        return session

    def session(self, learner_id: int) -> SqlSession | None:
        mirror = self.current(learner_id)
        if mirror and (document := self.sql.scalar(_SESSION, mirror=mirror.id)):
            return SqlSession(self.sql, mirror, _PROGRESS.load(document), document)
        return None


SYNCS: Port[SqlSyncs] = Port("syncs")


@cache
def _stage(is_sqlite: bool) -> Prepared:
    statement = conflicting(MIRROR_STAGED, is_sqlite)
    changes = {name: statement.excluded[name] for name in ("parent", "document")}
    key = list(MIRROR_STAGED.primary_key)
    return Prepared(statement.on_conflict_do_update(index_elements=key, set_=changes))
