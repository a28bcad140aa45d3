"""The phases of `/assign`."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import TypeAlias

from core.classes.work import Work
from core.dialogs.paging import Paging

Options: TypeAlias = tuple[tuple[int, str], ...]  # a page of ids or numbers, with their names


@dataclass(frozen=True, slots=True)
class ChoosingDeck:
    """One of the class's top decks."""

    group_id: int
    options: Options
    paging: Paging


@dataclass(frozen=True, slots=True)
class ChoosingLesson:
    """The whole deck or one of its lessons, or a typed tag or range."""

    group_id: int
    deck_id: int
    options: Options
    paging: Paging


@dataclass(frozen=True, slots=True)
class ChoosingReading:
    """One of the class's readings."""

    group_id: int
    options: Options
    paging: Paging


@dataclass(frozen=True, slots=True)
class ChoosingChapters:
    """Any of a reading's chapters, by number."""

    group_id: int
    reading_id: int
    options: Options
    paging: Paging
    ticked: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class ChoosingDeadline:
    """For the new work in `words`, or for `work` that is set: everybody's, or a member's."""

    group_id: int
    title: str
    today: date
    words: str = ""
    work: Work | None = None
    member: tuple[int, str] | None = None


@dataclass(frozen=True, slots=True)
class Opened:
    """A piece of work that is set."""

    group_id: int
    work: Work
    zone: str
    now: datetime


@dataclass(frozen=True, slots=True)
class ChoosingMember:
    """Who gets a later deadline. It is never shown in a public chat."""

    group_id: int
    work: Work
    options: Options
    paging: Paging


@dataclass(frozen=True, slots=True)
class Withdrawing:
    """Waiting for the host to confirm."""

    group_id: int
    work: Work


State: TypeAlias = (
    ChoosingDeck
    | ChoosingLesson
    | ChoosingReading
    | ChoosingChapters
    | ChoosingDeadline
    | Opened
    | ChoosingMember
    | Withdrawing
)
