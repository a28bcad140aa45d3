"""The rows of an Anki collection, under Anki's names and in the order in which they travel."""

from enum import IntEnum
from typing import Any, NamedTuple

# A note type, deck, preset or the config, as the JSON of Anki's schema 11.
Object = dict[str, Any]


class Kind(IntEnum):
    """What a row of the mirror holds. The numbers are stored."""

    CONFIG = 0
    NOTETYPE = 1
    PRESET = 2
    DECK = 3
    TAG = 4
    NOTE = 5
    CARD = 6
    REVIEW = 7


class AnkiNote(NamedTuple):
    """`tags` has a space around each tag, and `flds` has U+001F between the fields."""

    id: int
    guid: str
    mid: int
    mod: int
    usn: int
    tags: str
    flds: str
    sfld: str = ""
    csum: str = ""
    flags: int = 0
    data: str = ""


class AnkiCard(NamedTuple):
    """`data` is JSON with the card's FSRS state, or empty."""

    id: int
    nid: int
    did: int
    ord: int
    mod: int
    usn: int
    type: int
    queue: int
    due: int
    ivl: int
    factor: int
    reps: int
    lapses: int
    left: int
    odue: int
    odid: int
    flags: int
    data: str


class AnkiReview(NamedTuple):
    """A row of `revlog`. Its id is the millisecond of the answer."""

    id: int
    cid: int
    usn: int
    ease: int
    ivl: int
    last_ivl: int
    factor: int
    time: int
    type: int


class MediaFile(NamedTuple):
    """A name in a learner's media folder. Both hashes are empty once the file is deleted."""

    name: str
    usn: int
    sha1: str
    digest: str  # its key in the `MediaStore`
    size: int
