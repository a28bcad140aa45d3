"""What classes need from storage. Callers check who may see or change what."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import NamedTuple, Protocol

from core.classes.work import Student, Work
from core.engine.ports import Port
from core.study.cards.card import Content
from core.study.cards.selection import Selection
from core.study.people.exams import Result


class Check(NamedTuple):
    """A member's first finished Quick Check on a chapter."""

    at: datetime
    result: Result


class AssignmentStore(Protocol):
    """Assignments. Deleted and held-back cards do not count, nor does one with nothing left."""

    def matching(
        self, deck_ids: Sequence[int], selection: Selection, limit: int, *, held: bool
    ) -> list[int]:
        """The selection's cards, with those of unreleased lessons if `held`."""

    def add(self, work: Work, item_ids: Sequence[int]) -> int:
        """Store new work with its cards or chapters, and give its id."""

    def release(self, card_ids: Sequence[int]) -> int:
        """Release those of the cards that are held back, and say how many they were."""

    def remove(self, assignment_id: int) -> None: ...

    def set_deadline(self, assignment_id: int, due: datetime, learner_id: int | None) -> None:
        """Everybody's, or one member's."""

    def of_group(self, group_id: int) -> list[Work]: ...

    def of_student(self, learner_id: int, since: datetime) -> list[tuple[Work, datetime, datetime]]:
        """Their work that is due after `since`, with their deadline and when they joined."""

    def own_deadlines(self, group_id: int) -> dict[tuple[int, int], datetime]:
        """By assignment and learner."""

    def items(self, work: Work) -> list[int]:
        """Its cards or chapters, in their order."""

    def unseen(self, assignment_id: int, learner_id: int) -> list[int]:
        """Its cards that the learner has never answered, in order but with suspended ones last."""

    def begun_on(self, assignment_id: int, learner_id: int, day: date) -> int:
        """How many of its cards they answered for the first time on that day."""

    def checks(self, chapter_ids: Sequence[int], learner_id: int) -> dict[int, Check]:
        """By chapter."""

    def students(self, group_id: int) -> list[Student]: ...


class Fading(NamedTuple):
    """Cards that have faded about equally: the days since their last review over stability."""

    cards: int
    reviews: int
    today: float
    later: float


class Rounds(NamedTuple):
    """A member's answers in the class's rounds."""

    played: int = 0
    answers: int = 0
    right: int = 0


class Weakness(NamedTuple):
    """A card, and how many members have studied it, are losing it, and are confidently wrong."""

    card_id: int
    content: Content
    studied: int
    weak: int
    misconceived: int


class GradeStore(Protocol):
    """Members' work on a class's material. These may be long reads."""

    def studied(self, learner_id: int, deck_ids: Sequence[int]) -> set[int]:
        """The cards that they have answered at least once."""

    def finished(self, learner_id: int, group_id: int) -> dict[int, datetime]:
        """By assignment, when they last answered one of its cards for the first time."""

    def fading(
        self, learner_id: int, deck_ids: Sequence[int], today: date, later: date
    ) -> list[Fading]: ...

    def rounds(self, learner_id: int, group_id: int) -> Rounds: ...

    def weakest(
        self,
        learner_ids: Collection[int],
        deck_ids: Sequence[int],
        day: date,
        faded: float,
        limit: int,
    ) -> list[Weakness]:
        """The cards that most members have a misconception of, or will have `faded` by that day."""

    def wrong_answers(self, card_id: int, learner_ids: Collection[int]) -> list[tuple[int, str]]:
        """What each member chose or typed, alone or in rounds, that was wrong."""


ASSIGNMENTS: Port[AssignmentStore] = Port("assignments")
GRADES: Port[GradeStore] = Port("grades")
