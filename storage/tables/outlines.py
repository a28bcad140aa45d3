"""Chapters' outlines, and corrections to their concepts."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import part_of, table_of


class ChapterOutlineRow(SQLModel, table=True):
    """A chapter's outline, as a document. `terms` repeats what it defines, for other chapters."""

    __tablename__ = "chapter_outline"

    chapter_id: int = part_of("chapter", primary=True, index=False)
    stamp: str
    terms: str
    document: str


class ConceptCorrectionRow(SQLModel, table=True):
    """A learner's change to a concept. A `shared` one holds for everybody who has the reading."""

    __tablename__ = "concept_correction"

    learner_id: int = part_of("learner", primary=True, index=False)
    reading_id: int = part_of("reading", primary=True)
    key: str = Field(primary_key=True)
    term: str
    definition: str
    dropped: bool
    shared: bool
    at: datetime


CHAPTER_OUTLINE = table_of(ChapterOutlineRow)
CONCEPT_CORRECTION = table_of(ConceptCorrectionRow)
