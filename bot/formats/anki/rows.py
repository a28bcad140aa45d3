"""The rows of an Anki collection, with the columns that matter under Anki's own names."""

from enum import IntEnum
from typing import NamedTuple

FIELD_SEPARATOR = "\x1f"
DEFAULT_DECK = 1  # and the default preset
USUAL_EASE = 2500
FIRST_TIMESTAMP = 1_000_000_000  # a smaller `due` counts days or places, and a larger one seconds


class CardType(IntEnum):
    """Anki's `type`: whether a card is new, learning, in review or relearning."""

    NEW = 0
    LEARNING = 1
    REVIEW = 2
    RELEARNING = 3


class Queue(IntEnum):
    """Anki's `queue`: which queue a card waits in."""

    SUSPENDED = -1
    NEW = 0
    STEPS = 1
    REVIEW = 2
    STEPS_BY_DAY = 3


class LogType(IntEnum):
    """Why a row of history was written."""

    LEARNING = 0
    REVIEW = 1
    RELEARNING = 2
    FILTERED = 3
    MANUAL = 4


class NoteRow(NamedTuple):
    """A row of `notes`. `mid` is its note type, and `mod` the second of its last change."""

    id: int
    guid: str
    mid: int
    mod: int
    tags: str
    flds: str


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


def own_due(row: CardRow) -> int:
    """What `due` is outside a filtered deck."""
    return row.odue if row.odid and row.odue else row.due


def waiting_queue(row: CardRow) -> Queue:
    """The queue of a card that is neither suspended nor buried."""
    if row.type in (CardType.LEARNING, CardType.RELEARNING):
        return Queue.STEPS_BY_DAY if own_due(row) < FIRST_TIMESTAMP else Queue.STEPS
    return Queue.REVIEW if row.type == CardType.REVIEW else Queue.NEW


def at_home(row: CardRow) -> CardRow:
    """Out of any filtered deck."""
    if not row.odid:
        return row
    row = row._replace(did=row.odid, due=own_due(row), odue=0, odid=0)
    return row if row.queue < 0 else row._replace(queue=waiting_queue(row))
