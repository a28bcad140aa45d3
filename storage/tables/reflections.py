"""How sittings felt, and the journal."""

from datetime import date, datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, part_of, serial, table_of


class ReflectionRow(SQLModel, table=True):
    """A reflection.

    `accuracy` is null if it followed no sitting; `deck` is the deck's name then.
    """

    __tablename__ = "reflection"
    __table_args__ = (Index(None, "learner_id", "day"), NEVER_REUSE_IDS)

    id: int = serial()
    learner_id: int = part_of("learner", index=False)
    kind: str
    at: datetime
    day: date
    sitting: int = Field(sa_type=BIG)
    deck: str
    cards: int
    accuracy: float | None
    missed: str
    rating: str | None
    prompt: str
    tactic: bool
    entry: str


REFLECTION = table_of(ReflectionRow)
