"""A goal, the day's plan for all of a learner's goals, and their store."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.goals.pace import Answered
from core.study.cards.selection import Selection
from core.study.people.learners import Preference
from core.study.scheduling.queue import Claim, Pool

MAX_GOALS = 8
MAX_MINUTES = 720
ROUND_MINUTES = 5  # a time that is suggested is a multiple of this
MAX_EASING_DAYS = 30


@dataclass(frozen=True, slots=True)
class Goal:
    """Cards to know on a day. Once it is over it stays until the reviews it put off are done."""

    selection: Selection
    day: date
    set_on: date
    id: int = 0  # until it is stored
    ended: bool = False  # by the learner, on `day`

    def is_ahead(self, today: date) -> bool:
        return today < self.day and not self.ended


@dataclass(frozen=True, slots=True)
class StudyTime:
    """The time that all of a learner's goals share."""

    minutes: int = 0


STUDY_TIME = Preference("goal time", StudyTime())


@dataclass(frozen=True, slots=True)
class Forecast:
    """What so many minutes a day lead to: the mean recall on the day, and the cards never begun."""

    minutes: int
    recall: float
    left_out: int


@dataclass(frozen=True, slots=True)
class Standing:
    """One goal in a day's plan.

    Recall on the goal's day is summed over all but `today` in `banked`, so that readiness can be
    brought up to date by reading only those.
    """

    goal: Goal
    cards: int
    today: tuple[int, ...]
    banked: float
    decay: float  # of its cards' forgetting curve
    forecast: Forecast | None  # None once it is over


@dataclass(frozen=True, slots=True)
class DayPlan:
    """What the goals serve on one study day, and the cards that they keep from the queue."""

    day: date
    new: tuple[int, ...] = ()
    reviews: tuple[int, ...] = ()
    claims: tuple[Claim, ...] = ()  # one for each of the standings
    standings: tuple[Standing, ...] = ()


class CardState(NamedTuple):
    """What planning needs of a card. Days count from today, and are 0 for a new card."""

    card_id: int
    note_id: int
    deck_id: int
    position: int
    stability: float  # 0 for a new card
    difficulty: float
    last: int
    due: int
    in_steps: bool
    buried: bool


class GoalStore(Protocol):
    """Goals, plans, and what they are made from."""

    def of_learner(self, learner_id: int) -> list[Goal]:
        """The soonest first. One whose deck is gone for good has the deck id 0."""

    def save(self, learner_id: int, goal: Goal) -> None: ...

    def remove(self, learner_id: int, goal_id: int) -> None: ...

    def plan(self, learner_id: int) -> DayPlan | None: ...

    def set_plan(self, learner_id: int, plan: DayPlan | None) -> None: ...

    def unplanned(self, before: date, after_id: int, limit: int) -> list[int]:
        """The ids, in order, of learners who have a goal and no plan for that day or later."""

    def cards(self, pool: Pool, after_id: int, limit: int) -> list[CardState]:
        """The pool's cards that are not suspended, in the order of their ids."""

    def cards_among(self, learner_id: int, today: date, ids: Sequence[int]) -> list[CardState]: ...

    def latest_reviews(self, learner_id: int, today: date, limit: int) -> list[Answered]:
        """All of today's, and up to `limit` from before."""


GOALS: Port[GoalStore] = Port("goals")
