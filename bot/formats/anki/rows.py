"""The rows of an Anki collection, with the columns that matter under Anki's own names."""

from enum import IntEnum
from typing import NamedTuple

from core.sync.rows import CardRow as CardRow
from core.sync.rows import LogRow as LogRow
from core.sync.rows import LogType as LogType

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


class NoteRow(NamedTuple):
    """A row of `notes`. `mid` is its note type, and `mod` the second of its last change."""

    id: int
    guid: str
    mid: int
    mod: int
    tags: str
    flds: str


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
