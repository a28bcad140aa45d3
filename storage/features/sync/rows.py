"""The rows of one mirror. Every query goes by an index, so a sync costs what changed."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from pydantic_core import from_json
from sqlalchemy import bindparam, case, func, select, update

from core.sync.items import (
    USN_AT,
    Item,
    Row,
    by_kind,
    grave,
    item_of,
    object_item,
    tag_item,
)
from core.sync.rows import AnkiNote, CardRow, Kind, LogRow, Object
from storage.db.prepared import Prepared
from storage.db.sql import Sql, Store, among, conflicting
from storage.tables.sync import MIRROR, MIRROR_ITEM, UNMAPPED

_ITEM = MIRROR_ITEM.c
_OF_KIND = (_ITEM.mirror_id == bindparam("mirror"), _ITEM.kind == bindparam("of"))
_PRESENT = _ITEM.document.is_not(None)
_LISTED = among(_ITEM.anki_id, "ids")
_DOCUMENTS = select(_ITEM.anki_id, _ITEM.document).where(*_OF_KIND, _PRESENT)
_ALL = Prepared(_DOCUMENTS)
_BY_ID = Prepared(_DOCUMENTS.where(_LISTED))
_BY_PARENT = Prepared(_DOCUMENTS.where(among(_ITEM.parent, "ids")))
_SIZES = Prepared(select(_ITEM.anki_id, func.length(_ITEM.document)).where(*_OF_KIND, _LISTED))
_THIS = MIRROR.c.id == bindparam("mirror")
_USN = Prepared(select(MIRROR.c.usn).where(_THIS))
_TOTALS = ("notes", "cards", "reviews", "size", "mod")
_ADD = Prepared(
    update(MIRROR)
    .where(_THIS)
    .values({name: MIRROR.c[name] + bindparam(f"more_{name}") for name in _TOTALS})
)


class SqlMirrorRows(Store):
    """Implements `MirrorRows`. Readers leave out what is deleted or was never there."""

    def __init__(self, sql: Sql, mirror_id: int) -> None:
        super().__init__(sql)
        self._id = mirror_id

    def notes(self, ids: Collection[int]) -> dict[int, AnkiNote]:
        return {row[0]: AnkiNote(*row) for row in self._read(_BY_ID, Kind.NOTE, ids)}

    def cards(self, ids: Collection[int]) -> dict[int, CardRow]:
        return {row[0]: CardRow(*row) for row, _ in self._usn_apart(_BY_ID, Kind.CARD, ids)}

    def reviews(self, ids: Collection[int]) -> dict[int, LogRow]:
        return {row[0]: LogRow(*row) for row, _ in self._usn_apart(_BY_ID, Kind.REVIEW, ids)}

    def cards_of(self, note_ids: Collection[int]) -> dict[CardRow, int]:
        """Each with its usn, in the order of their ids."""
        found = sorted(self._usn_apart(_BY_PARENT, Kind.CARD, note_ids))
        return {CardRow(*row): usn for row, usn in found}

    def reviews_of(self, card_ids: Collection[int]) -> list[LogRow]:
        """Oldest first."""
        return sorted(LogRow(*row) for row, _ in self._usn_apart(_BY_PARENT, Kind.REVIEW, card_ids))

    def objects(self, kind: Kind, ids: Collection[int] | None = None) -> dict[int, Object]:
        """Note types, decks or presets: those with these ids, or all."""
        found = self._all(_ALL, kind) if ids is None else self._all(_BY_ID, kind, ids=list(ids))
        return {anki_id: from_json(document) for anki_id, document in found}

    def config(self) -> Object:
        return self.objects(Kind.CONFIG).get(0, {})

    def ids(self, kind: Kind, after: int, limit: int) -> list[int]:
        later = select(_ITEM.anki_id).where(*_OF_KIND, _PRESENT, _ITEM.anki_id > after)
        return [row[0] for row in self._all(later.order_by(_ITEM.anki_id).limit(limit), kind)]

    def buried(self, kind: Kind, ids: Collection[int]) -> set[int]:
        return {anki_id for anki_id, size in self.sizes(kind, ids).items() if size is None}

    def put(self, rows: Iterable[Row]) -> None:
        """Add or replace rows, for devices to fetch. Their usn is set, and their `mod` is not.

        A review whose id is taken is dropped, as in Anki. A note's tags join the tag list.
        """
        usn, items = self._usn(), []
        for row in rows:
            items.append(item_of(row, usn))
            if isinstance(row, AnkiNote):
                items += [tag_item(name, usn) for name in row.tags.split()]
        self.write(items, arrived=False)

    def put_objects(self, kind: Kind, objects: Iterable[Object]) -> None:
        usn = self._usn()
        self.write([object_item(kind, given, usn) for given in objects], arrived=False)

    def bury(self, kind: Kind, ids: Collection[int]) -> None:
        """Delete notes with their cards, cards, or decks alone. Reviews stay."""
        usn, cards = self._usn(), self.cards_of(ids) if kind is Kind.NOTE else ()
        graves = [grave(Kind.CARD, card.id, usn) for card in cards]
        self.write([*graves, *(grave(kind, anki_id, usn) for anki_id in ids)], arrived=False)

    def write(self, items: Iterable[Item], *, arrived: bool) -> None:
        """Store items, and keep the mirror's totals. A change from the chat adds one to `mod`."""
        rows, counts, size = [], Counter[int](), 0
        for kind, given in by_kind(items).items():
            sizes = self.sizes(kind, given)
            for item in given.values():
                before = sizes.get(item.anki_id)
                if before is None or kind not in (Kind.REVIEW, Kind.TAG):
                    rows.append((self._id, *item, arrived and kind != Kind.TAG))
                    counts[kind] += (item.document is not None) - (before is not None)
                    size += len(item.document or "") - (before or 0)
        if rows:
            self.sql.run_many(_upsert(self.sql.is_sqlite), _WRITTEN, rows)
            more = (
                counts[Kind.NOTE],
                counts[Kind.CARD],
                counts[Kind.REVIEW],
                size,
                int(not arrived),
            )
            totals = {f"more_{name}": value for name, value in zip(_TOTALS, more, strict=True)}
            self.sql.run(_ADD, mirror=self._id, **totals)

    def unmapped(self, kind: Kind, limit: int) -> dict[int, int]:
        waiting = select(_ITEM.anki_id, _ITEM.usn).where(*_OF_KIND, UNMAPPED)
        return dict(self._all(waiting.order_by(_ITEM.anki_id).limit(limit), kind))

    def mark_unmapped(self, kind: Kind, ids: Collection[int]) -> None:
        marking = update(MIRROR_ITEM).where(*_OF_KIND, _LISTED).values(unmapped=True)
        self._all(marking, kind, ids=list(ids))

    def sizes(self, kind: int, ids: Collection[int]) -> dict[int, int | None]:
        """The length of each row's document, or None for a grave."""
        return dict(self._all(_SIZES, kind, ids=list(ids)))

    def documents(self, kind: Kind, after: int, limit: int) -> Sequence[tuple[int, str]]:
        later = _DOCUMENTS.where(_ITEM.anki_id > after)
        return self._all(later.order_by(_ITEM.anki_id).limit(limit), kind)

    def _usn(self) -> int:
        return int(self.sql.scalar(_USN, mirror=self._id))

    def _read(self, statement: Prepared, kind: Kind, ids: Collection[int]) -> list[Any]:
        return [from_json(row[1]) for row in self._all(statement, kind, ids=list(ids))]

    def _usn_apart(
        self, statement: Prepared, kind: Kind, ids: Collection[int]
    ) -> list[tuple[list[Any], int]]:
        return [(row, row.pop(USN_AT[kind])) for row in self._read(statement, kind, ids)]

    def _all(self, statement: Any, kind: int, **values: Any) -> Sequence[Any]:
        return self.sql.all(statement, mirror=self._id, of=int(kind), **values)


_WRITTEN = ("mirror_id", *Item._fields, "unmapped")


@cache
def _upsert(is_sqlite: bool) -> Prepared:
    statement = conflicting(MIRROR_ITEM, is_sqlite)
    new = statement.excluded
    # A card's grave keeps its parent, by which the mapper finds the note that has lost it.
    parent = case((new.document.is_(None), _ITEM.parent), else_=new.parent)
    changes = {"parent": parent, "usn": new.usn, "document": new.document}
    return Prepared(
        statement.on_conflict_do_update(
            index_elements=list(MIRROR_ITEM.primary_key),
            set_={**changes, "unmapped": _ITEM.unmapped | new.unmapped},
        )
    )
