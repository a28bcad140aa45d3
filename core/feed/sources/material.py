"""What a reading or a deck gives a run."""

from dataclasses import dataclass, replace
from datetime import date

from core.feed.concepts import Check
from core.feed.lessons import Lesson
from core.study.cards.store import Studied
from core.study.people.learners import Learner


@dataclass(frozen=True, slots=True)
class Material:
    """A run's lessons, new ones first. Only the first run on a source has `checks`."""

    lessons: tuple[Lesson, ...]
    checks: tuple[Check, ...] = ()
    chapter_id: int | None = None
    deck_id: int | None = None


@dataclass(frozen=True, slots=True)
class Unread:
    """A chapter that has to be analysed first."""

    chapter_id: int
    title: str


@dataclass(frozen=True, slots=True)
class Exhausted:
    """The source has nothing to study now. `limited` if only the daily limits are the cause."""

    reason: str
    limited: bool = False


def with_standing(lesson: Lesson, studied: Studied, learner: Learner, today: date) -> Lesson:
    schedule, marks = studied.memory.schedule, studied.memory.marks
    recall = learner.scheduler(studied.card.deck.options).recall(schedule, today)
    struggled = any(marks.recent[-2:]) or marks.flagged or marks.leech
    return replace(lesson, phase=schedule.phase, mastery=recall or 0, struggled=struggled)
