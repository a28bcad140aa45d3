"""The writes by which a reading's chapters are replaced."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, delete, select, update
from sqlmodel import SQLModel

from core.engine.errors import Refusal
from core.library.readings.store import Bookmark, Successor
from core.study.readings.store import GONE
from storage.study.readings import chapter_values, link_pictures
from storage.study.rights import GuardedStore
from storage.tables.readings import BOOKMARK, CHAPTER, CHAPTER_MEDIA, READING


class SqlChapters(GuardedStore):
    """Implements `ChapterStore`."""

    def bookmarks_in(self, reading_id: int) -> set[Bookmark]:
        places = select(BOOKMARK.c.chapter_id, BOOKMARK.c.page)
        return {Bookmark(*row) for row in self.sql.all(places.filter_by(reading_id=reading_id))}

    def renumber(self, reading_id: int, after: int, by: int) -> None:
        later = CHAPTER.c.reading_id == reading_id, CHAPTER.c.number > after, self._allowed()
        self.sql.run(update(CHAPTER).where(*later).values(number=CHAPTER.c.number + by))

    def put(self, reading_id: int, number: int, successor: Successor) -> int:
        chapter, chapter_id, video_url, is_changed = successor
        values = chapter_values(chapter) | {"video_url": video_url} if is_changed else {}
        if chapter_id is None:
            theirs = select(READING.c.id).where(
                READING.c.id == reading_id, self.changeable(READING)
            )
            if not self.sql.scalar(theirs):
                raise Refusal(GONE)
            chapter_id = self.sql.insert(CHAPTER, reading_id=reading_id, number=number, **values)
        else:
            own = CHAPTER.c.id == chapter_id, self._allowed()
            if not self.sql.run(update(CHAPTER).where(*own).values(number=number, **values)):
                raise Refusal(GONE)
        if is_changed:
            self.sql.run(delete(CHAPTER_MEDIA).filter_by(chapter_id=chapter_id))
            link_pictures(self.sql, {chapter_id: chapter})
        return chapter_id

    def move_bookmarks(self, moves: Mapping[Bookmark, tuple[int, int]]) -> None:
        chapters = BOOKMARK.c.chapter_id.in_({old.chapter_id for old in moves})
        allowed = self.within(READING, BOOKMARK.c.reading_id)
        for row in self.sql.all(select(BOOKMARK).where(chapters, allowed)):
            if new := moves.get(Bookmark(row.chapter_id, row.page)):
                self.sql.upsert(BOOKMARK, **(row._asdict() | Bookmark(*new)._asdict()))

    def remove(self, chapter_id: int, heir_id: int) -> None:
        own = CHAPTER.c.id == chapter_id, self._allowed()
        if not self.sql.scalar(select(CHAPTER.c.id).where(*own)):
            return
        keys = (key for table in SQLModel.metadata.sorted_tables for key in table.foreign_keys)
        for key in keys:
            if key.references(CHAPTER) and not key.parent.primary_key:
                pointing = update(key.parent.table).where(key.parent == chapter_id)
                self.sql.run(pointing.values({key.parent.name: heir_id}))
        self.sql.run(delete(CHAPTER).where(*own))

    def _allowed(self) -> ColumnElement[bool]:
        return self.within(READING, CHAPTER.c.reading_id)
