"""The one form in which the mirror stores every kind of row."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json

from core.sync.rows import AnkiCard, AnkiNote, AnkiReview, Kind, Object

ROW_TYPES: dict[Kind, type[AnkiNote | AnkiCard | AnkiReview]] = {
    Kind.NOTE: AnkiNote,
    Kind.CARD: AnkiCard,
    Kind.REVIEW: AnkiReview,
}
_PARENT_AT = {Kind.NOTE: 2, Kind.CARD: 1, Kind.REVIEW: 1}
_USN_AT = {kind: row._fields.index("usn") for kind, row in ROW_TYPES.items()}


class Item(NamedTuple):
    """A row as the JSON that travels or, with no document, its grave."""

    kind: int
    anki_id: int
    parent: int  # a note's type, a card's note or a review's card
    usn: int
    document: str | None


def row_item(kind: Kind, row: Sequence[Any], usn: int) -> Item:
    values = list(row)
    values[_USN_AT[kind]] = usn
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
