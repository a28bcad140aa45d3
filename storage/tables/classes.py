"""The cards and chapters that a class's hosts have set. Exams keep their own deadlines."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, serial, table_of


class AssignmentRow(SQLModel, table=True):
    """Cards of one top deck or, with no deck, chapters."""

    __tablename__ = "assignment"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    group_id: int = part_of("study_group")
    deck_id: int | None = part_of("deck")
    title: str
    set_at: datetime
    due: datetime


class AssignedCardRow(SQLModel, table=True):
    """A card, as chosen when the assignment was set."""

    __tablename__ = "assigned_card"

    assignment_id: int = part_of("assignment", primary=True, index=False)
    card_id: int = part_of("card", primary=True)


class AssignedChapterRow(SQLModel, table=True):
    """A chapter. It is no part of the key, so the row follows a chapter that is replaced."""

    __tablename__ = "assigned_chapter"

    assignment_id: int = part_of("assignment", primary=True, index=False)
    position: int = Field(primary_key=True)
    chapter_id: int = part_of("chapter")


class OwnDeadlineRow(SQLModel, table=True):
    """One member's deadline, which counts while it is later than everybody's."""

    __tablename__ = "assignment_deadline"

    assignment_id: int = part_of("assignment", primary=True, index=False)
    learner_id: int = part_of("learner", primary=True)
    due: datetime


ASSIGNMENT = table_of(AssignmentRow)
ASSIGNED_CARD = table_of(AssignedCardRow)
ASSIGNED_CHAPTER = table_of(AssignedChapterRow)
OWN_DEADLINE = table_of(OwnDeadlineRow)
