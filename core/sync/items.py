"""The one form in which the mirror stores every kind of row."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from pydantic_core import to_json

from core.sync.rows import AnkiNote, CardRow, Kind, LogRow, Object

Row: TypeAlias = AnkiNote | CardRow | LogRow

ROW_TYPES: dict[Kind, type[Row]] = {Kind.NOTE: AnkiNote, Kind.CARD: CardRow, Kind.REVIEW: LogRow}
USN_AT = {Kind.NOTE: 4, Kind.CARD: 5, Kind.REVIEW: 2}  # in a row as it travels
_PARENT_AT = {Kind.NOTE: 2, Kind.CARD: 1, Kind.REVIEW: 1}
_KINDS = {row: kind for kind, row in ROW_TYPES.items()}


class Item(NamedTuple):
    """A row as the JSON that travels or, with no document, its grave."""

    kind: int
    anki_id: int
    parent: int  # a note's type, a card's note or a review's card
    usn: int
    document: str | None


def with_usn(kind: Kind, row: Sequence[Any], usn: object) -> Sequence[Any]:
    """A row's values as they travel. A note has its usn already."""
    return row if kind is Kind.NOTE else (*row[: USN_AT[kind]], usn, *row[USN_AT[kind] :])


def item_of(row: Row, usn: int) -> Item:
    kind = _KINDS[type(row)]
    return row_item(kind, with_usn(kind, row, usn), usn)


def row_item(kind: Kind, row: Sequence[Any], usn: int) -> Item:
    """From a row as it travels."""
    values = list(row)
    values[USN_AT[kind]] = usn
    return Item(kind, row[0], row[_PARENT_AT[kind]], usn, to_json(values).decode())


def object_item(kind: Kind, given: Object, usn: int) -> Item:
    return Item(kind, int(given["id"]), 0, usn, to_json({**given, "usn": usn}).decode())


def config_item(config: Object, usn: int) -> Item:
    return Item(Kind.CONFIG, 0, 0, usn, to_json(config).decode())


def tag_item(name: str, usn: int) -> Item:
    """A tag has no id in Anki, so its name makes one."""
    digest = hashlib.sha256(name.casefold().encode()).digest()
    return Item(Kind.TAG, int.from_bytes(digest[:7]), 0, usn, to_json(name).decode())


def grave(kind: Kind, anki_id: int, usn: int) -> Item:
    return Item(kind, anki_id, 0, usn, None)


def by_kind(items: Iterable[Item]) -> dict[int, dict[int, Item]]:
    """By kind and id. Of two with the same, the later counts."""
    found: dict[int, dict[int, Item]] = defaultdict(dict)
    for item in items:
        found[item.kind][item.anki_id] = item
    return found
