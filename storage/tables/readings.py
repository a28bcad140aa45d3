"""Readings and their chapters."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, serial, table_of


class ReadingRow(SQLModel, table=True):
    """A learner's reading or a group's."""

    __tablename__ = "reading"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int | None = part_of("learner")
    group_id: int | None = part_of("study_group")
    title: str
    language: str
    created_at: datetime


class ChapterRow(SQLModel, table=True):
    """A chapter, whole, as a document."""

    __tablename__ = "chapter"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    reading_id: int = part_of("reading")
    number: int
    title: str
    words: int
    timed: bool = False
    video_url: str = ""
    document: str


class ChapterMediaRow(SQLModel, table=True):
    """Keeps a picture in the media store for as long as a chapter shows it."""

    __tablename__ = "chapter_media"

    chapter_id: int = part_of("chapter", primary=True, index=False)
    digest: str = Field(primary_key=True, index=True)
    name: str


class BookmarkRow(SQLModel, table=True):
    """Where a learner is in a reading. Pages count from 0."""

    __tablename__ = "bookmark"

    learner_id: int = part_of("learner", primary=True, index=False)
    reading_id: int = part_of("reading", primary=True)
    chapter_id: int = part_of("chapter")
    page: int
    read_at: datetime


BOOKMARK = table_of(BookmarkRow)
READING = table_of(ReadingRow)
CHAPTER = table_of(ChapterRow)
CHAPTER_MEDIA = table_of(ChapterMediaRow)
