"""Changes to readings, and each learner's place in them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, select, update

from core.library.readings.store import Bookmark
from core.study.cards.card import Owner
from storage.study.readings import CHAPTERS
from storage.study.rights import GuardedStore
from storage.study.rows import owner_values
from storage.tables.outlines import CONCEPT_CORRECTION
from storage.tables.readings import BOOKMARK, CHAPTER, READING


class SqlLibrary(GuardedStore):
    """Implements `LibraryStore`."""

    def rename(self, reading_id: int, title: str) -> None:
        self.sql.run(update(READING).where(self._among(reading_id)).values(title=title))
        chapters = self._chapters(reading_id)
        if len(chapters) == 1:
            document = self.sql.scalar(
                select(CHAPTER.c.document).where(CHAPTER.c.id == chapters[0])
            )
            retitled = CHAPTERS.dump(replace(CHAPTERS.load(document), title=title))
            self._set_chapter(chapters[0], title=title, document=retitled)

    def set_owner(self, reading_id: int, owner: Owner) -> None:
        self.sql.run(update(READING).where(self._among(reading_id)).values(owner_values(owner)))

    def set_video(self, chapter_id: int, url: str) -> None:
        self._set_chapter(chapter_id, video_url=url)

    def delete(self, reading_id: int) -> None:
        self.sql.run(delete(READING).where(self._among(reading_id)))

    def gather(self, book_id: int, reading_ids: Sequence[int]) -> None:
        allowed = self.sql.scalars(select(READING.c.id).where(self._among(book_id, *reading_ids)))
        reading_ids = [part for part in reading_ids if {book_id, part} <= {*allowed}]
        chapters = [chapter for part in reading_ids for chapter in self._chapters(part)]
        for number, chapter_id in enumerate(chapters, 1):
            self._set_chapter(chapter_id, reading_id=book_id, number=number)
        places = select(BOOKMARK).where(BOOKMARK.c.reading_id.in_(reading_ids))
        for place in self.sql.all(places.order_by(BOOKMARK.c.read_at)):
            self.sql.upsert(BOOKMARK, **(place._asdict() | {"reading_id": book_id}))
        corrections = select(CONCEPT_CORRECTION).where(
            CONCEPT_CORRECTION.c.reading_id.in_(reading_ids)
        )
        for correction in self.sql.all(corrections.order_by(CONCEPT_CORRECTION.c.at)):
            self.sql.upsert(CONCEPT_CORRECTION, **(correction._asdict() | {"reading_id": book_id}))
        self.sql.run(delete(READING).where(READING.c.id.in_(reading_ids)))

    def bookmarks(self, learner_id: int) -> dict[int, Bookmark]:
        theirs = select(BOOKMARK).where(BOOKMARK.c.learner_id == learner_id)
        found = self.sql.all(theirs.order_by(BOOKMARK.c.read_at.desc()))
        return {row.reading_id: Bookmark(row.chapter_id, row.page) for row in found}

    def set_bookmark(
        self, learner_id: int, reading_id: int, bookmark: Bookmark, now: datetime
    ) -> None:
        ids = {"learner_id": learner_id, "reading_id": reading_id}
        self.sql.upsert(BOOKMARK, **ids, **bookmark._asdict(), read_at=now)

    def _among(self, *reading_ids: int) -> ColumnElement[bool]:
        return READING.c.id.in_(reading_ids) & self.changeable(READING)

    def _chapters(self, reading_id: int) -> list[int]:
        theirs = select(CHAPTER.c.id).where(CHAPTER.c.reading_id == reading_id)
        return self.sql.scalars(theirs.order_by(CHAPTER.c.number))

    def _set_chapter(self, chapter_id: int, **values: Any) -> None:
        chapter = CHAPTER.c.id == chapter_id, self.within(READING, CHAPTER.c.reading_id)
        self.sql.run(update(CHAPTER).where(*chapter).values(values))
