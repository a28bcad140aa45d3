"""What the library needs from storage, beyond the shelf that every feature reads."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.study.cards.card import Owner


class Bookmark(NamedTuple):
    """A page of a chapter. Pages count from 0."""

    chapter_id: int
    page: int = 0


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


LIBRARY: Port[LibraryStore] = Port("library")
