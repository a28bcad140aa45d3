"""What the three kinds of reminder have in common."""

from dataclasses import dataclass
from datetime import date

from core.engine.events import Account
from core.engine.screen import Button, Look, go
from core.engine.wording import format_date, phrase, tr
from core.reminders.agenda import Call
from core.reminders.choices import Kind
from core.reminders.history import Habits
from core.study.people.learners import Learner

STUDY = (go(phrase("Review"), "review", look=Look.PRIMARY), go(phrase("Battle"), "battle"))


@dataclass(frozen=True, slots=True)
class Brief:
    """What is needed to build one reminder's message."""

    call: Call
    learner: Learner
    account: Account
    habits: Habits

    @property
    def date(self) -> date:
        """The reminder's local calendar date, which is not always the study day."""
        return self.learner.calendar.local(self.call.planned).date()


def footer(kind: Kind) -> tuple[Button, ...]:
    return go(tr("Snooze 1 hour"), "snooze", kind), go(tr("Turn off"), "mute", kind)


def day_text(day: date, today: date) -> str:
    """A day in words, as in "today", "tomorrow" and "3 March"."""
    near = {-1: tr("yesterday"), 0: tr("today"), 1: tr("tomorrow")}
    return near.get((day - today).days) or format_date(day)
