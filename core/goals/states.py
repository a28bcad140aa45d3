"""The phases of `/goal`."""

from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from core.dialogs.paging import Paging
from core.goals.goal import Goal
from core.goals.jobs import Draft, Preview
from core.goals.readiness import Readiness
from core.study.cards.selection import Selection


@dataclass(frozen=True, slots=True)
class Overview:
    """The learner's goals."""

    goals: tuple[Readiness, ...]
    minutes: int


@dataclass(frozen=True, slots=True)
class Picking:
    """Asks which cards. `decks` is a page of ids and titles."""

    decks: tuple[tuple[int, str], ...]
    paging: Paging
    day: date | None


@dataclass(frozen=True, slots=True)
class Dating:
    """Asks for the date of a new goal, or for another date for `stored`."""

    selection: Selection
    label: str
    today: date
    stored: Goal | None = None


@dataclass(frozen=True, slots=True)
class Timing:
    """Asks for the minutes a day, which the draft shares with so many `others`."""

    draft: Draft
    today: date
    others: int


@dataclass(frozen=True, slots=True)
class Weighing:
    """Waits for the preview."""

    draft: Draft


@dataclass(frozen=True, slots=True)
class Proposed:
    """Shows the preview. The draft may move a goal for the same cards from the day `moves`."""

    draft: Draft
    today: date
    preview: Preview
    moves: date | None


@dataclass(frozen=True, slots=True)
class Planning:
    """Waits for today's plan."""


State: TypeAlias = Overview | Picking | Dating | Timing | Weighing | Proposed | Planning
