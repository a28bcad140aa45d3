"""The phases of a review."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from core.study.answering import Recorded
from core.study.answers import Answer, Quality, Rating
from core.study.cards import Content
from core.study.collection import Studied
from core.study.hooks import Offer
from core.study.marks import Marks
from core.study.queue import Pool
from core.study.schedule import Phase

LONGEST_COUNTED = 60_000  # milliseconds; beyond this the learner was away


@dataclass(frozen=True, slots=True)
class Tally:
    """The answers of one sitting."""

    answers: int = 0
    right: int = 0
    millis: int = 0

    def plus(self, answer: Answer) -> "Tally":
        millis = self.millis + min(answer.millis, LONGEST_COUNTED)
        return Tally(self.answers + 1, self.right + answer.quality.right, millis)


@dataclass(frozen=True, slots=True)
class Sitting:
    """Where a review stands, apart from the card in hand."""

    pool: Pool
    label: str
    upcoming: tuple[int, ...]  # a window on the plan, so that the state stays small
    beyond: int  # planned cards behind the window
    steps: int = 0  # learning cards that will come round
    last_card: int = 0
    tally: Tally = field(default_factory=Tally)

    @property
    def left(self) -> int:
        return len(self.upcoming) + self.beyond + self.steps


@dataclass(frozen=True, slots=True)
class Face:
    """A card as it was when it was shown."""

    card_id: int
    deck: str
    content: Content
    phase: Phase
    marks: Marks
    reps: int

    @classmethod
    def of(cls, studied: Studied) -> "Face":
        card, schedule = studied.card, studied.memory.schedule
        marks = studied.memory.marks
        return cls(card.id, card.deck.title, card.content, schedule.phase, marks, schedule.reps)


@dataclass(frozen=True, slots=True)
class Correction:
    """A typed answer that was close or wrong, and may yet be overruled."""

    face: Face
    answer: Answer
    reason: str


@dataclass(frozen=True, slots=True)
class Overruled:
    """An answer that the learner called right, and may have accepted from now on."""

    card_id: int
    typed: str


Aftermath = Correction | Overruled | None


@dataclass(frozen=True, slots=True)
class Asking:
    """The front is showing, under what the last answer left to say."""

    sitting: Sitting
    face: Face
    shown_at: datetime
    last: Aftermath = None
    hinted: bool = False


@dataclass(frozen=True, slots=True)
class Judging:
    """The back is showing, and the learner says how well they knew it."""

    sitting: Sitting
    face: Face
    millis: int
    waits: dict[Rating, timedelta]  # empty if the learner hides intervals
    typed: str = ""  # empty after "Show answer"
    quality: Quality = Quality.CORRECT
    reason: str = ""
    overruled: bool = False
    expanded: bool = False


@dataclass(frozen=True, slots=True)
class Correcting:
    """A correction that needs a screen of its own."""

    sitting: Sitting
    last: Correction
    expanded: bool = False


@dataclass(frozen=True, slots=True)
class Summary:
    """The end, with what is still to come."""

    sitting: Sitting
    last: Aftermath
    streak: int
    waiting: int
    held_due: int
    held_new: int
    next_step: timedelta | None
    next_day: tuple[date, int] | None
    offers: tuple[Offer, ...]


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """All that undoing one answer restores."""

    sitting: Sitting
    recorded: Recorded


Reviewing = Asking | Judging | Correcting | Summary
