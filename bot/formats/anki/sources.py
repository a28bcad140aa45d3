"""What an import keeps for export alone, as it is written into the drafts' `source` texts."""

import hashlib
import json
from typing import NamedTuple, TypeVar

from pydantic_core import from_json, to_json

from bot.formats.anki.modern import Json
from bot.formats.anki.rows import CardRow, LogRow

_MARK = "apkg"


class NoteSource(NamedTuple):
    """A note as Anki had it. `media` gives the digest of each file by name."""

    id: int
    note_type: str  # a key of `DeckFile.shared`
    changed: int
    tags: str
    fields: str
    media: dict[str, str]


class NoteTypeSource(NamedTuple):
    """A note type."""

    document: Json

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


_Source = TypeVar("_Source", NoteSource, NoteTypeSource, DeckSource, CardSource, ReviewSource)


def pack(source: _Source) -> str:
    return _MARK + to_json(source).decode()


def unpack(kind: type[_Source], source: str) -> _Source | None:
    """What was packed, or None if the text comes from another format."""
    if not source.startswith(_MARK + "["):
        return None
    values = from_json(source[len(_MARK) :])
    if kind is CardSource:
        values = CardRow(*values[0]), [LogRow(*row) for row in values[1]]
    return kind(*values)
