"""One learner's FSRS state for one card."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum


class Phase(StrEnum):
    """Where a card stands in FSRS."""

    NEW = "new"
    LEARNING = "learning"
    REVIEW = "review"
    RELEARNING = "relearning"


@dataclass(frozen=True, slots=True)
class Schedule:
    """A card in review is due on the study day `due_day`; one in its steps at the time `due`.

    Every field that can be None is None exactly while the card is new.
    """

    phase: Phase = Phase.NEW
    step: int = 0
    stability: float | None = None
    difficulty: float | None = None
    due: datetime | None = None
    due_day: date | None = None
    last_at: datetime | None = None
    last_day: date | None = None
    reps: int = 0
    lapses: int = 0
