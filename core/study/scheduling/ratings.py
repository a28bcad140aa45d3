"""The words for how a card was answered, and the FSRS rating that each answer earns."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from core.engine.wording import phrase


class Rating(IntEnum):
    """What FSRS is told."""

    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


class Quality(StrEnum):
    """How good the answer was."""

    PERFECT = "perfect"
    CORRECT = "correct"
    PARTIAL = "partial"
    WRONG = "wrong"
    TIMEOUT = "timeout"

    @property
    def right(self) -> bool:
        return self in (Quality.PERFECT, Quality.CORRECT)

    @property
    def wrong(self) -> bool:
        """Partial is neither right nor wrong."""
        return self in (Quality.WRONG, Quality.TIMEOUT)


class Confidence(StrEnum):
    """How sure the learner was."""

    GUESS = "guess"
    KNEW = "knew"
    INSTANT = "instant"


CONFIDENCE_LABELS = {
    Confidence.GUESS: phrase("Lucky guess"),
    Confidence.KNEW: phrase("Knew it"),
    Confidence.INSTANT: phrase("Instant recall"),
}

RATING_WHEN_RIGHT = {
    Confidence.GUESS: Rating.HARD,
    Confidence.KNEW: Rating.GOOD,
    Confidence.INSTANT: Rating.EASY,
}


class RecallStyle(StrEnum):
    """How the card was asked."""

    QUICK_STRIKE = "quick_strike"
    PARRY = "parry"
    LECTURE = "lecture"
    COMBO = "combo"
    ROUND = "round"
    QUIZ = "quiz"
    EXERCISE = "exercise"
    IMPORTED = "imported"

    @property
    def self_rated(self) -> bool:
        """Whether the learner rates this style themselves, with no confidence asked."""
        return self in (RecallStyle.LECTURE, RecallStyle.COMBO)


@dataclass(frozen=True, slots=True)
class Answer:
    """One answer to one card, ready to be recorded."""

    quality: Quality
    rating: Rating
    confidence: Confidence | None = None
    style: RecallStyle = RecallStyle.QUICK_STRIKE
    typed: str = ""
    millis: int = 0

    @classmethod
    def imported(cls, rating: Rating, millis: int = 0) -> "Answer":
        """A review made elsewhere, where Hard is a pass and no confidence was asked."""
        quality = Quality.WRONG if rating is Rating.AGAIN else Quality.CORRECT
        return cls(quality, rating, style=RecallStyle.IMPORTED, millis=millis)


def rating_for(quality: Quality, confidence: Confidence | None) -> Rating:
    """The FSRS rating for an answer. A right one with no stated confidence counts as "Knew it"."""
    if quality.right:
        return RATING_WHEN_RIGHT[confidence or Confidence.KNEW]
    return Rating.HARD if quality is Quality.PARTIAL else Rating.AGAIN
