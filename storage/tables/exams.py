"""Papers, sittings and answers."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, refers_to, serial, table_of


class PaperRow(SQLModel, table=True):
    """A learner's paper, or a group's, which has a code and a deadline once it is posted."""

    __tablename__ = "paper"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int | None = part_of("learner")
    group_id: int | None = part_of("study_group")
    document: str
    code: str | None = Field(default=None, index=True)
    deadline: datetime | None = None


class PaperSourceRow(SQLModel, table=True):
    """The chapter behind one of a paper's sources. The paper outlives it."""

    __tablename__ = "paper_source"

    paper_id: int = part_of("paper", primary=True, index=False)
    position: int = Field(primary_key=True)
    chapter_id: int | None = refers_to("chapter")


class SittingRow(SQLModel, table=True):
    """One learner's attempt at a paper."""

    __tablename__ = "exam_sitting"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    paper_id: int = part_of("paper")
    learner_id: int = part_of("learner")
    stage: str
    started_at: datetime
    submitted_at: datetime | None = None
    deadline: datetime | None = None  # extra time on a group's paper


class AnswerRow(SQLModel, table=True):
    """An answer. Its verdict and marker are empty until it is marked."""

    __tablename__ = "exam_answer"

    sitting_id: int = part_of("exam_sitting", primary=True, index=False)
    position: int = Field(primary_key=True)
    text: str
    verdict: str
    marker: str
    feedback: str
    flagged: bool
    overruled: str | None = None  # the model's verdict, while the learner disputes it


PAPER = table_of(PaperRow)
PAPER_SOURCE = table_of(PaperSourceRow)
EXAM_SITTING = table_of(SittingRow)
EXAM_ANSWER = table_of(AnswerRow)
