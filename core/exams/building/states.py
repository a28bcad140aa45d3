"""The steps of building an exam."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from core.dialogs.paging import Paging
from core.exams.blueprint import Options
from core.study.readings.store import ChapterEntry


@dataclass(frozen=True, slots=True)
class Choices:
    """All that has been chosen so far. With no reading, chapters come from the whole library."""

    options: Options
    reading_id: int | None = None
    chapters: tuple[ChapterEntry, ...] = ()
    group_id: int | None = None
    hours: int = 24
    # The rest are a group's alone.
    due: datetime | None = None  # in place of the hours
    zone: str = "UTC"
    in_class: bool = False
    keys_wait: bool = False
    from_deck: bool = False
    cards: str = ""  # a selection,
    deck: str = ""  # and its label
    has_both: bool = False  # readings and decks
    has_exams: bool = False


@dataclass(frozen=True, slots=True)
class Page:
    """Part of a list, as ids with their labels."""

    items: tuple[tuple[int, str], ...]
    number: int
    of: int

    @property
    def paging(self) -> Paging:
        return Paging(self.number, self.of)


@dataclass(frozen=True, slots=True)
class ChoosingPreset:
    """Choosing the exam's size."""

    choices: Choices


@dataclass(frozen=True, slots=True)
class ChoosingReading:
    """Choosing a reading. Skipped when only one will do."""

    choices: Choices
    page: Page


@dataclass(frozen=True, slots=True)
class ChoosingChapters:
    """Choosing chapters. `among` names the reading, if they are all of one."""

    choices: Choices
    page: Page
    among: str


@dataclass(frozen=True, slots=True)
class ChoosingDeck:
    """Choosing the cards of a group's exam."""

    choices: Choices
    page: Page


@dataclass(frozen=True, slots=True)
class ChoosingOptions:
    """Choosing the difficulty, and whether synthesis is open-book."""

    choices: Choices
    has_model: bool


State: TypeAlias = (
    ChoosingPreset | ChoosingReading | ChoosingChapters | ChoosingDeck | ChoosingOptions
)
