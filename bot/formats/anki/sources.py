"""What an import keeps for export alone, as it is written into the drafts' `source` texts."""

import hashlib
import json
from typing import Any, NamedTuple

from bot.formats.anki.modern import Json
from bot.formats.anki.rows import CardRow, LogRow

_MARK = "apkg"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class NoteSource(NamedTuple):
    """A note as Anki had it. `media` gives the digest of each file by name."""

    id: int
    note_type: str  # a key of `DeckFile.shared`
    changed: int
    fields: str
    media: dict[str, str]


class NoteTypeSource(NamedTuple):
    """A note type, and the files that its templates use."""

    document: Json
    media: dict[str, str]

    @property
    def key(self) -> str:
        """A new look replaces the old, but notes keep the fields that they were written for."""
        names = [[part["name"] for part in self.document[key]] for key in ("flds", "tmpls")]
        shape = hashlib.sha256(json.dumps(names).encode()).hexdigest()[:8]
        return f"{_MARK}:{self.document['id']}:{shape}"


class DeckSource(NamedTuple):
    """A deck and its preset of options."""

    deck: Json
    preset: Json


class CardSource(NamedTuple):
    """A card's row, and the rows of its history that are no answers."""

    row: CardRow
    ungraded: list[LogRow]


class ReviewSource(NamedTuple):
    """The columns of an answer that Lorebound has no use for."""

    interval: int
    last_interval: int
    factor: int
    type: int


def pack(source: NoteSource | NoteTypeSource | DeckSource | CardSource | ReviewSource) -> str:
    return _MARK + _encode(source)


def unpack(source: str) -> list[Any] | None:
    """The values that were packed, or None if the text comes from another format."""
    return json.loads(source[len(_MARK) :]) if source.startswith(_MARK + "[") else None
