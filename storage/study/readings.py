"""Readings and their chapters."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, false, func, or_, select

from core.engine.documents import Codec
from core.study.cards.card import Owner
from core.study.readings.reading import Chapter, ReadingFile
from core.study.readings.store import ChapterEntry, Reading
from storage.db.prepared import Prepared
from storage.db.sql import Sql, Store
from storage.study.rows import owned_by, owner_values
from storage.tables.readings import CHAPTER, CHAPTER_MEDIA, READING

CHAPTERS = Codec(Chapter, terse=True)

_ENTRY = select(*(CHAPTER.c[name] for name in ChapterEntry.__dataclass_fields__))
_CONTENTS = Prepared(
    _ENTRY.where(CHAPTER.c.reading_id == bindparam("reading")).order_by(CHAPTER.c.number)
)


def chapter_values(chapter: Chapter) -> dict[str, Any]:
    return {
        "title": chapter.title,
        "words": chapter.words,
        "timed": any(one.seconds is not None for one in chapter.paragraphs),
        "document": CHAPTERS.dump(chapter),
    }


def link_pictures(sql: Sql, chapters: Mapping[int, Chapter]) -> None:
    """Keep the pictures of these chapters, which are given by their ids, in the media store."""
    links = [
        {"chapter_id": chapter_id, "digest": digest, "name": name}
        for chapter_id, chapter in chapters.items()
        for digest, name in {one.digest: one.name for one in chapter.pictures}.items()
        if digest
    ]
    sql.insert_all(CHAPTER_MEDIA, links)


class SqlShelf(Store):
    """Implements `Shelf`."""

    def add(self, owner: Owner, reading: ReadingFile, now: datetime) -> int:
        own = {"title": reading.title, "language": reading.language, "created_at": now}
        reading_id = self.sql.insert(READING, **owner_values(owner), **own)
        chapters = [
            {"reading_id": reading_id, "number": number, "video_url": "", **chapter_values(one)}
            for number, one in enumerate(reading.chapters, 1)
        ]
        ids = self.sql.insert_all_for_ids(CHAPTER, chapters)
        link_pictures(self.sql, dict(zip(ids, reading.chapters, strict=True)))
        return reading_id

    def owned_by(self, owners: Sequence[Owner]) -> list[Reading]:
        theirs = or_(false(), *(owned_by(READING, owner) for owner in owners))
        return [
            Reading(r.id, r.title, Owner(r.learner_id, r.group_id), r.language)
            for r in self.sql.all(select(READING).where(theirs).order_by(READING.c.id))
        ]

    def contents(self, reading_id: int) -> list[ChapterEntry]:
        return [ChapterEntry(*row) for row in self.sql.all(_CONTENTS, reading=reading_id)]

    def entry(self, chapter_id: int) -> ChapterEntry | None:
        row = self.sql.first(_ENTRY.where(CHAPTER.c.id == chapter_id))
        return ChapterEntry(*row) if row else None

    def chapter(self, chapter_id: int) -> Chapter | None:
        document = self.sql.scalar(select(CHAPTER.c.document).where(CHAPTER.c.id == chapter_id))
        return CHAPTERS.load(document) if document else None

    def mentioning(
        self, reading_id: int, phrase: str, words: Sequence[str], near: int
    ) -> list[int]:
        def has(piece: str) -> ColumnElement[bool]:
            return CHAPTER.c.document.contains(piece, autoescape=True)

        found = select(CHAPTER.c.id).where(CHAPTER.c.reading_id == reading_id, *map(has, words))
        return self.sql.scalars(
            found.order_by(has(phrase).desc(), func.abs(CHAPTER.c.number - near))
        )
