"""A group's exams, as other features see them: their deadlines and each member's result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.ports import Hook, Port
from core.engine.screen import Button, Media, go
from core.engine.turn import Turn
from core.engine.wording import english, format_number, phrase, tr
from core.study.cards.card import Side

NO_WORDS = phrase("What is this?")  # stored for a card that is only a picture or a sound


@dataclass(frozen=True, slots=True)
class SetExam:
    """An exam that has been posted in its group."""

    id: int
    group_id: int
    name: str
    code: str
    deadline: datetime

    @property
    def button(self) -> Button:
        return go(tr("Sit the exam"), "sit", self.code)


@dataclass(frozen=True, slots=True)
class Result:
    """What counts for a group: marks by rule, by the model or by a host, and never a member's own.

    `out_of` is every question that the hosts have not left out, whatever a member has flagged.
    """

    points: float = 0
    out_of: int = 0
    self_marked: float = 0  # further points that members gave themselves
    unchecked: int = 0  # answers that are unmarked, self-marked or disputed

    @property
    def percent(self) -> str:
        return format_number(self.points / self.out_of, ".0%") if self.out_of else "–"

    def __add__(self, other: "Result") -> "Result":
        return Result(
            self.points + other.points,
            self.out_of + other.out_of,
            self.self_marked + other.self_marked,
            self.unchecked + other.unchecked,
        )

    def __str__(self) -> str:
        return f"{format_number(self.points, 'g')}/{self.out_of}"


@dataclass(frozen=True, slots=True)
class Handin:
    """A member's first sitting of an exam. `deadline` includes any extra time of theirs."""

    deadline: datetime
    submitted_at: datetime | None = None
    result: Result | None = None

    @property
    def late(self) -> bool:
        return self.submitted_at is not None and self.submitted_at > self.deadline


class GroupExamStore(Protocol):
    """Posted exams. Callers check who may see or change what."""

    def of_group(self, group_id: int) -> list[SetExam]:
        """The oldest first."""

    def entry(self, exam_id: int) -> SetExam | None: ...

    def results(self, exam_id: int, learner_id: int | None = None) -> dict[int, Handin]:
        """By learner id, for all who have opened the exam or have extra time, or for just one."""

    def to_sit(self, learner_id: int, now: datetime) -> list[SetExam]:
        """What a member can still hand in on time, with their own deadlines, the soonest first."""

    def open_prompts(self, group_id: int, now: datetime) -> set[str]:
        """The `cue` of each question of the group's exams that can still be handed in on time."""

    def set_deadline(
        self, exam_id: int, deadline: datetime, now: datetime, learner_id: int | None = None
    ) -> None:
        """A member's own deadline counts only while it is later than everybody's."""


GROUP_EXAMS: Port[GroupExamStore] = Port("group exams")

# Given the id of an exam that was posted or closed early, or whose deadline moved for anybody.
AFTER_EXAM_CHANGE: Hook[Callable[[int, Turn], None]] = Hook("after an exam's change")


def prompt_for(front: Side) -> str:
    """A card's front as the words of a question, even if it is only a picture or a sound."""
    return front.plain.strip() or english(NO_WORDS)


def cue(prompt: str, media: Iterable[Media]) -> str:
    """What tells one question from another, since cards with pictures may share their words."""
    return "\0".join((prompt, *(one.digest for one in media)))


def move_deadline(
    exam_id: int, deadline: datetime, turn: Turn, learner_id: int | None = None
) -> None:
    """Move a posted exam's deadline for everybody, or give one member extra time."""
    turn.use(GROUP_EXAMS).set_deadline(exam_id, deadline, turn.now, learner_id)
    for tell in turn.all(AFTER_EXAM_CHANGE):
        tell(exam_id, turn)
