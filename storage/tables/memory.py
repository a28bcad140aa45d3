"""Each learner's memory of each card, and the log of reviews beside it."""

from datetime import date, datetime

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, part_of, partial_index, serial, table_of

_JUDGED = text("prior_confidence IS NOT NULL")


class MemoryRow(SQLModel, table=True):
    """One learner's memory of one card. Every card that a learner has gets one, new ones too.

    `line` and `rank` place it in the queue, and with the copies of the card's deck and note let one
    index serve the queue. They and the columns after `marks` are derived from the rest.
    """

    __tablename__ = "memory"
    __table_args__ = (
        Index(
            "ix_memory_queue",
            *("learner_id", "line", "rank", "card_id", "deck_id", "note_id", "buried_until"),
        ),
    )

    learner_id: int = part_of("learner", primary=True, index=False)
    card_id: int = part_of("card", primary=True)
    deck_id: int = part_of("deck")
    note_id: int = part_of("note")
    line: str
    rank: int = Field(sa_type=BIG)
    position: int = Field(sa_type=BIG)
    suspended: bool
    buried_until: date | None
    phase: str
    step: int
    stability: float | None
    difficulty: float | None
    due: datetime | None
    due_day: date | None
    last_at: datetime | None
    last_day: date | None
    reps: int
    lapses: int
    marks: str
    tier: int
    gap: bool
    misconception: bool
    leech: bool


class ReviewRow(SQLModel, table=True):
    """A review. An undone one stays, `voided`, and counts for nothing."""

    __tablename__ = "review"
    __table_args__ = (
        Index(None, "learner_id", "voided", "day"),
        # Calibration is summed from this alone. Imported reviews, having no confidence, stay out.
        partial_index(
            "ix_review_calibration",
            *("learner_id", "voided", "prior_confidence", "quality", "predicted"),
            where=_JUDGED,
        ),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    learner_id: int = part_of("learner", index=False)
    card_id: int = part_of("card")
    voided: bool
    at: datetime
    day: date
    sitting: int = Field(sa_type=BIG)  # the same for answers given in one activity; 0 if imported
    rating: int
    quality: str
    confidence: str | None
    style: str
    typed: str
    millis: int
    phase: str
    elapsed: int
    predicted: float | None
    prior_confidence: str | None
    wait: int = Field(sa_type=BIG)
    evolved: int | None
    source_id: str
    source: str


MEMORY = table_of(MemoryRow)
REVIEW = table_of(ReviewRow)
