"""Notes and cards on their way into or out of the store.

Each `source` is text that only the format which wrote it understands. It is stored untouched, so
that an export can give back all that an import brought.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from core.engine.errors import Refusal
from core.engine.wording import Wording, tr
from core.study.cards.card import Content, DeckOptions
from core.study.cards.file_layout import Columns
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Rating

MAX_CARDS = 500_000


class Skipped(NamedTuple):
    """Something that was left out, in words for the learner."""

    where: Wording
    reason: Wording


class PastReview(NamedTuple):
    """A review from an imported or exported history, with the id that it has in its source."""

    at: datetime
    rating: Rating
    millis: int = 0
    source_id: str = ""
    source: str = ""
    phase: Phase | None = None  # before the review; set only for an export
    wait: int = 0  # the interval that it gave, in seconds; set only for an export


class Standing(NamedTuple):
    """A card's state in its source file, used to compare two imported versions of it."""

    deck: str
    tags: tuple[str, ...]
    new: bool
    suspended: bool
    rescheduled: int  # the millisecond in which it was last reset or given a due date, or 0
    card_changed: int  # seconds
    note_changed: int


@dataclass(frozen=True, slots=True)
class CardDraft:
    """A card, with the progress that its source had on it."""

    deck: str
    content: Content
    ordinal: int = 0  # tells it from its siblings: the template, or the cloze number less one
    position: int | None = None  # its place among new cards, if not that of its note in the file
    schedule: Schedule | None = None  # if None, it is computed from the reviews or the source
    reviews: tuple[PastReview, ...] = ()  # oldest first
    suspended: bool = False
    unusable: str = ""  # why it cannot be studied; it is still kept for export
    source_id: str = ""
    source: str = ""
    edited: bool = False  # since it was imported; set only for an export


@dataclass(frozen=True, slots=True)
class NoteDraft:
    """A fact and the cards that are made from it."""

    cards: tuple[CardDraft, ...]
    guid: str = ""  # names the note across versions of its source; empty if the source has none
    tags: tuple[str, ...] = ()
    where: str = ""  # its place in the file, as in "row 12"
    source: str = ""


@dataclass(frozen=True, slots=True)
class DeckDraft:
    """A deck that comes with settings of its own."""

    name: str
    options: DeckOptions = DeckOptions()
    source: str = ""


class MediaFile(NamedTuple):
    """A picture or sound. Its bytes lie in a scratch folder, in a file named `digest`."""

    digest: str
    name: str
    size: int


@dataclass(frozen=True, slots=True)
class DeckFile:
    """All that one file of cards holds."""

    notes: tuple[NoteDraft, ...]
    decks: tuple[DeckDraft, ...] = ()
    media: tuple[MediaFile, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    shared: Mapping[str, str] = field(default_factory=dict)  # sources of many notes: note types
    notices: tuple[str, ...] = ()  # sentences for the learner about the file as a whole
    columns: Columns | None = None  # if it is a table
    turnable: bool = False  # whether `Layout.direction` can swap its sides
    warnings: tuple[str, ...] = ()  # signs that it was misread, to be said before all else
    likelier: str = ""  # what `Layout.likelier` would give, if that is better
    recipes: tuple[MediaFile, ...] = ()  # files made by the reader, from which pictures are drawn
    skipped_sheets: int = 0  # how many of `skipped` are whole sheets of a workbook


def require_few_enough(cards: int) -> None:
    """Refuse a file with too many cards. Readers call this early, so that the refusal is quick."""
    if cards > MAX_CARDS:
        raise Refusal(
            tr(
                "This file has more than {most_cards:,} cards, which is the limit. "
                "Nothing was imported. Send it in parts.",
                most_cards=MAX_CARDS,
            )
        )


def fingerprint(content: Content) -> str:
    """A hash of a card's words, options, pictures and sound that ignores their formatting."""
    parts = []
    for side in (content.front, content.back, content.extra):
        parts += [side.plain, *[media.digest for media in side.media], ""]
    words = " ".join("\0".join([*parts, *sorted(content.wrong_options)]).split())
    return hashlib.blake2b(words.encode(), digest_size=8).hexdigest()
