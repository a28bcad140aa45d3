"""The phases of changing a reading's chapters."""

from dataclasses import dataclass
from typing import TypeAlias

from core.dialogs.paging import Paging
from core.study.readings.store import ChapterEntry, Reading


@dataclass(frozen=True, slots=True)
class Level:
    """A way to divide a reading, so many `steps` below the present one, with some of its titles."""

    steps: int
    chapters: int
    titles: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Listed:
    """A page of the chapters, to pick one from."""

    reading: Reading
    chapters: tuple[ChapterEntry, ...]
    paging: Paging
    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Editing:
    """What can be done to a chapter. `following` is the next one, which it can be joined with."""

    chapter: ChapterEntry
    following: ChapterEntry | None


@dataclass(frozen=True, slots=True)
class Retitling:
    """Waiting for a title."""

    chapter: ChapterEntry


@dataclass(frozen=True, slots=True)
class Splitting:
    """Waiting for where a new chapter starts. `starts` are paragraphs' indices and openings."""

    chapter: ChapterEntry
    starts: tuple[tuple[int, str], ...]
    paging: Paging


@dataclass(frozen=True, slots=True)
class Levels:
    """Waiting for a level. `chapter_ids` are the chapters that the levels were counted from."""

    reading: Reading
    levels: tuple[Level, ...]
    chapter_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Working:
    """A job is counting the levels or, if `is_dividing`, changing to one."""

    reading: Reading
    is_dividing: bool = False


Arranging: TypeAlias = Listed | Editing | Retitling | Splitting | Levels | Working
