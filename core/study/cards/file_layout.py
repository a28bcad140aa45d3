"""How a file is to be read, where the learner overrules what its content suggests."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Purpose(StrEnum):
    """What a file becomes."""

    DECK = "deck"
    READING = "reading"


class Direction(StrEnum):
    """Which side of a note is asked."""

    FORWARD = "forward"
    REVERSED = "reversed"
    BOTH = "both"


@dataclass(frozen=True, slots=True)
class Layout:
    """None leaves a choice to the content. Columns count from 0."""

    purpose: Purpose | None = None
    front: int | None = None
    back: int | None = None
    header: bool | None = None
    direction: Direction = Direction.FORWARD
    deck: str | None = None
    likelier: bool = False  # take the columns and separators that make cards of most rows
    keep_both: bool = False  # a reading is added even if the library has an edition of it

    def as_likelier(self) -> "Layout":
        return replace(self, front=None, back=None, likelier=True)


@dataclass(frozen=True, slots=True)
class Columns:
    """A table's columns as they were read. A label is a heading or a first value, if it has one."""

    labels: tuple[str, ...]
    front: int
    back: int
    header: bool
