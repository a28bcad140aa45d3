"""What the library needs from storage, beyond the shelf that every feature reads."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.study.cards.card import Owner
from core.study.readings.reading import Chapter


class Bookmark(NamedTuple):
    """A page of a chapter. Pages count from 0."""

    chapter_id: int
    page: int = 0


class Successor(NamedTuple):
    """A new chapter. It takes over the row of the old one that `inherits` names, if any."""

    chapter: Chapter
    inherits: int | None
    video_url: str = ""
    is_changed: bool = True


class LibraryStore(Protocol):
    """Nothing here checks who owns a reading."""

    def rename(self, reading_id: int, title: str) -> None: ...

    def set_owner(self, reading_id: int, owner: Owner) -> None: ...

    def set_video(self, chapter_id: int, url: str) -> None: ...

    def delete(self, reading_id: int) -> None: ...

    def gather(self, book_id: int, reading_ids: Sequence[int]) -> None:
        """Move these readings' chapters, in order, into an empty book that takes their place."""

    def bookmarks(self, learner_id: int) -> dict[int, Bookmark]:
        """By reading, the one that was read last first."""

    def set_bookmark(
        self, learner_id: int, reading_id: int, bookmark: Bookmark, now: datetime
    ) -> None: ...


class ChapterStore(Protocol):
    """The steps by which `replace_chapters` puts new chapters in the place of old ones."""

    def bookmarks_in(self, reading_id: int) -> set[Bookmark]:
        """Everybody's places in a reading."""

    def renumber(self, reading_id: int, after: int, by: int) -> None:
        """Add `by` to the number of each chapter whose number is above `after`."""

    def put(self, reading_id: int, number: int, successor: Successor) -> int: ...

    def move_bookmarks(self, moves: Mapping[Bookmark, tuple[int, int]]) -> None: ...

    def remove(self, chapter_id: int, heir_id: int) -> None:
        """Delete a chapter. Papers and the like that refer to it then refer to its heir."""


LIBRARY: Port[LibraryStore] = Port("library")
CHAPTERS: Port[ChapterStore] = Port("chapters")
