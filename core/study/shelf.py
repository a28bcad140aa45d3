"""Stored readings, as the library, exams and the feed all read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.ports import Port
from core.study.cards import Owner
from core.study.readings import Chapter, ReadingFile


@dataclass(frozen=True, slots=True)
class Reading:
    """A book or an article on someone's shelf."""

    id: int
    title: str
    owner: Owner
    language: str = ""
    video_url: str = ""


@dataclass(frozen=True, slots=True)
class ChapterEntry:
    """A line of a reading's contents. Numbers start at 1."""

    id: int
    reading_id: int
    number: int
    title: str
    words: int


class Shelf(Protocol):
    """Readings. A look-up by id does not check the owner, so its caller must."""

    def add(self, owner: Owner, reading: ReadingFile, now: datetime) -> int: ...

    def owned_by(self, owners: Sequence[Owner]) -> list[Reading]: ...

    def contents(self, reading_id: int) -> list[ChapterEntry]: ...

    def entry(self, chapter_id: int) -> ChapterEntry | None: ...

    def chapter(self, chapter_id: int) -> Chapter | None: ...


SHELF: Port[Shelf] = Port("shelf")
