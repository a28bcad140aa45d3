"""The phases of `/library`."""

from dataclasses import dataclass
from typing import TypeAlias

from core.dialogs.paging import Paging
from core.engine.screen import Button
from core.study.readings.store import ChapterEntry, Reading


@dataclass(frozen=True, slots=True)
class Spine:
    """A reading at a glance. `place` is the chapter that the learner is in, once they begin."""

    reading: Reading
    chapters: int
    words: int
    place: ChapterEntry | None
    group: str = ""
    reached: tuple[int, int] | None = None  # the number of `place`, if it has one, and the last


@dataclass(frozen=True, slots=True)
class Shelved:
    """A page of the list, the newest first."""

    spines: tuple[Spine, ...]
    paging: Paging


@dataclass(frozen=True, slots=True)
class Opened:
    """One reading. `video` is its subtitles' chapter, and `groups` are those it can be given to."""

    spine: Spine
    offers: tuple[Button, ...]
    changeable: bool
    video: ChapterEntry | None
    groups: tuple[tuple[int, str], ...]


@dataclass(frozen=True, slots=True)
class Managing:
    """What can be done to a reading."""

    opened: Opened


@dataclass(frozen=True, slots=True)
class Renaming:
    """Waiting for a title."""

    opened: Opened


@dataclass(frozen=True, slots=True)
class Linking:
    """Waiting for the video's address."""

    opened: Opened


@dataclass(frozen=True, slots=True)
class Sharing:
    """Waiting for a group."""

    opened: Opened
    page: int = 0


@dataclass(frozen=True, slots=True)
class Deleting:
    """Waiting for a yes."""

    opened: Opened


@dataclass(frozen=True, slots=True)
class Gathering:
    """Readings are ticked in the order of the book to be, and then it is named."""

    chosen: tuple[Reading, ...]
    listed: tuple[Reading, ...]
    paging: Paging


@dataclass(frozen=True, slots=True)
class Binding:
    """Waiting for the book's title."""

    chosen: tuple[Reading, ...]


Changing: TypeAlias = Managing | Renaming | Linking | Sharing | Deleting
Browsing: TypeAlias = Shelved | Opened | Changing | Gathering | Binding
