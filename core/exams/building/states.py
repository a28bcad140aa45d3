"""The steps of building an exam."""

from dataclasses import dataclass
from typing import TypeAlias

from core.dialogs.paging import Paging
from core.exams.blueprint import Options
from core.study.readings.store import ChapterEntry

DEADLINES = {1: "1 hour", 24: "1 day", 72: "3 days", 168: "1 week"}


@dataclass(frozen=True, slots=True)
class Choices:
    """All that has been chosen so far. With no reading, chapters come from the whole library."""

    options: Options
    reading_id: int | None = None
    chapters: tuple[ChapterEntry, ...] = ()
    group_id: int | None = None
    hours: int = 24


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
    """Choosing chapters. `among` names the reading, or the library."""

    choices: Choices
    page: Page
    among: str


@dataclass(frozen=True, slots=True)
class ChoosingOptions:
    """Choosing the difficulty, and whether synthesis is open-book."""

    choices: Choices
    has_model: bool


State: TypeAlias = ChoosingPreset | ChoosingReading | ChoosingChapters | ChoosingOptions
