"""What progress needs from storage: sums over the review log and the memory rows."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.study.scheduling.health import Tier
from core.study.scheduling.ratings import Confidence


@dataclass(frozen=True, slots=True)
class Subject:
    """Whose progress, in which decks. `whole` says that they are all of the learner's."""

    learner_id: int
    deck_ids: tuple[int, ...]
    whole: bool


class Answered(NamedTuple):
    """One review."""

    at: datetime
    day: date
    sitting: int
    right: bool
    millis: int


class Outcomes(NamedTuple):
    """The next reviews of the cards that were given one level of confidence."""

    reviews: int
    right: int
    predicted: float  # summed over the reviews


class Day(NamedTuple):
    """A day's reviews. `mature` are those of cards in review, a day or more after their last."""

    day: date
    reviews: int
    mature: int
    retained: int


@dataclass(frozen=True, slots=True)
class Census:
    """Counts of the learner's cards as they are now."""

    tiers: dict[Tier, int]
    gaps: int
    misconceptions: int
    leeches: int
    unseen: int | None = None  # of the first tier, those never answered


class ProgressStore(Protocol):
    """Queries over reviews and memory rows. Undone reviews are left out."""

    def exceeds(self, learner_id: int, rows: int) -> bool:
        """Whether the learner has more than this many cards, or reviews."""

    def since(self, subject: Subject, first_day: date) -> list[Answered]: ...

    def latest(self, subject: Subject, limit: int) -> list[Answered]: ...

    def outcomes(self, subject: Subject) -> dict[Confidence, Outcomes]: ...

    def census(self, subject: Subject) -> Census: ...

    def newly_proven(self, subject: Subject, first_day: date) -> int:
        """Cards that first reached Proven or above on this day or later."""

    def days(self, subject: Subject, first_day: date) -> list[Day]: ...

    def due_by_day(self, subject: Subject, last_day: date) -> dict[date, int]: ...


PROGRESS: Port[ProgressStore] = Port("progress")
