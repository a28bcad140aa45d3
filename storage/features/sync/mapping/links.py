"""What is remembered of the last agreement between the mirror and a learner's cards.

A change on either side is told by comparing that side with these. They are stored as JSON.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from core.engine.documents import Codec


class Place(NamedTuple):
    """What a card's row says besides its schedule."""

    deck: int
    suspended: bool


class Look(NamedTuple):
    """A note in the mirror, with the places of its cards by their ids."""

    note_type: int
    fields: str
    tags: str
    places: dict[int, Place]


@dataclass(slots=True)
class Pair:
    """An Anki card and ours."""

    anki_id: int
    card_id: int = 0
    there: bool = False  # it was in the mirror
    here: bool = True  # the learner had it
    deck: int = 0  # the Anki deck of our card's deck; 0 if the card has yet to be put there
    content: str = ""  # the fingerprint of our card
    schedule: str = ""  # a hash of our schedule; empty if the row has yet to be given it
    timing: str = ""  # a hash of the row's schedule
    last_entry: int = 0  # the id of the newest row of its history
    uncounted: int = 0  # answers in its history, less the row's `reps`


@dataclass(slots=True)
class Link:
    """An Anki note and ours."""

    anki_id: int
    guid: str
    last: Look
    note_id: int = 0
    pairs: list[Pair] = field(default_factory=list)
    tags: tuple[str, ...] = ()  # ours
    # Before each of our latest changes, by its usn: a device that missed one started from there.
    before: list[tuple[int, Look]] = field(default_factory=list)
    merged: tuple[int, str] | None = None  # a note type and fields that the mirror has yet to get
    made_here: bool = False
    generated: bool = False  # its note type and fields were made from our cards
    files: tuple[str, ...] = ()  # the names that its rendering asked for
    rendered: str = ""  # a hash of all that its rendering went by


@dataclass(slots=True)
class DeckLink:
    """An Anki deck and ours. A deck of the learner's and a group's of the same name share one."""

    deck_id: int
    anki_id: int
    there: dict[str, Any] = field(default_factory=dict)  # its name and options
    here: dict[str, Any] = field(default_factory=dict)
    before: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    # The chat's answers that Anki's counters hold: usn, day, new cards and reviews.
    counted: list[tuple[int, int, int, int]] = field(default_factory=list)


@dataclass(slots=True)
class Agreed:
    """What concerns the whole collection."""

    decks: list[DeckLink] = field(default_factory=list)
    dropped: list[int] = field(default_factory=list)  # our decks that Anki has deleted
    note_types: dict[int, str] = field(default_factory=dict)  # hashes of what renders a card
    position: int = 0  # the last that was given to a new card


LINK = Codec(Link, terse=True)
AGREED = Codec(Agreed, terse=True)
