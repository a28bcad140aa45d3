"""What an import keeps for export and for the next import, in the drafts' `source` texts."""

import hashlib
import json
from typing import NamedTuple, TypeVar

from pydantic_core import from_json, to_json

from bot.formats.anki.modern import Json
from bot.formats.anki.rows import CardRow, CardType, LogRow, Queue
from core.study.cards.drafts import Standing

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
        """A key that ignores styling, so a restyled type replaces the old but new fields do not."""
        names = [[part["name"] for part in self.document[key]] for key in ("flds", "tmpls")]
        shape = hashlib.sha256(json.dumps(names).encode()).hexdigest()[:8]
        return f"{_MARK}:{self.document['id']}:{shape}"


class DeckSource(NamedTuple):
    """A deck and its preset of options."""

    deck: Json
    preset: Json


class CardSource(NamedTuple):
    """A card's row, the rows of its history that are no answers, and the name of its deck."""

    row: CardRow
    ungraded: list[LogRow]
    deck: str = ""


class ReviewSource(NamedTuple):
    """The columns of an answer that Lorebound has no use for."""

    interval: int
    last_interval: int
    factor: int
    type: int


_Source = TypeVar("_Source", NoteSource, NoteTypeSource, DeckSource, CardSource, ReviewSource)


def pack(source: _Source) -> str:
    return _MARK + to_json([*source]).decode()  # a named tuple takes twice as long


def unpack(kind: type[_Source], source: str) -> _Source | None:
    """What was packed, or None if the text comes from another format."""
    if not source.startswith(_MARK + "["):
        return None
    values = from_json(source[len(_MARK) :])
    if kind is CardSource:
        values[:2] = CardRow(*values[0]), [LogRow(*row) for row in values[1]]
    return kind(*values)


def standing(card_source: str, note_source: str) -> Standing | None:
    """A card's state in Anki, or None unless both sources come from a package."""
    card, note = unpack(CardSource, card_source), unpack(NoteSource, note_source)
    if not (card and note and card.deck):
        return None
    return Standing(
        deck=card.deck,
        tags=tuple(note.tags.split()),
        new=card.row.type == CardType.NEW,
        suspended=card.row.queue == Queue.SUSPENDED,
        rescheduled=card.ungraded[-1].id if card.ungraded else 0,
        card_changed=card.row.mod,
        note_changed=note.changed,
    )
