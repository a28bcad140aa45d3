"""The plan for a backlog. It changes which cards are served, and never a card's memory."""

from dataclasses import dataclass
from datetime import date

from core.study.people.learners import Preference


@dataclass(frozen=True, slots=True)
class Comeback:
    """A catch-up plan.

    If `per_day` is 0 there is none, and `reckoned_on` is when one was declined.
    """

    per_day: int = 0
    reckoned_on: date = date.min
    cleared_on: date | None = None


COMEBACK = Preference("comeback", Comeback())
