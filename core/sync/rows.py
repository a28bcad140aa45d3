"""The rows of an Anki collection, under Anki's names and in the order in which they travel.

A card and a review leave out their usn, so that they are the same rows as in a package.
"""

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


class LogType(IntEnum):
    """Why a row of history was written."""

    LEARNING = 0
    REVIEW = 1
    RELEARNING = 2
    FILTERED = 3
    MANUAL = 4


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


class CardRow(NamedTuple):
    """A row of `cards`. While a filtered deck borrows it, `odid` and `odue` hold its own values."""

    id: int
    nid: int
    did: int
    ord: int
    mod: int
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


class LogRow(NamedTuple):
    """A row of `revlog`. Its id is its time in milliseconds, and a negative interval is seconds."""

    id: int
    cid: int
    ease: int
    ivl: int
    lastIvl: int  # noqa: N815
    factor: int
    time: int
    type: int

    @property
    def graded(self) -> bool:
        return 1 <= self.ease <= 4

    @property
    def resets(self) -> bool:
        """Whether it made the card new again."""
        return self.type == LogType.MANUAL and self.factor == 0

    @property
    def crams(self) -> bool:
        """Whether it was practice that left the schedule alone."""
        return self.type == LogType.FILTERED and self.factor == 0


class MediaFile(NamedTuple):
    """A name in a learner's media folder. Both hashes are empty once the file is deleted."""

    name: str
    usn: int
    sha1: str
    digest: str  # its key in the `MediaStore`
    size: int
