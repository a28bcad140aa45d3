"""A piece of work, and the rules for how far a member should be with it.

Progress follows from memories, checks and exams, so nothing has to happen at a deadline.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from core.study.people.exams import Result, SetExam
from core.study.people.learners import Learner

SOON = timedelta(hours=36)
HALF_A_DAY = timedelta(hours=12)  # a study day with less than this to work in does not count
OVERDUE_A_DAY = 50  # cards


class Kind(StrEnum):
    """What a piece of work is made of."""

    CARDS = "cards"
    CHAPTERS = "chapters"
    EXAM = "exam"


@dataclass(frozen=True, slots=True)
class Work:
    """An assignment, or an exam. `due` is everybody's deadline."""

    kind: Kind
    id: int
    group_id: int
    title: str
    due: datetime
    size: int = 1
    set_at: datetime | None = None  # None for an exam, which is not done a little each day
    deck_id: int | None = None

    @classmethod
    def of(cls, exam: SetExam) -> "Work":
        return cls(Kind.EXAM, exam.id, exam.group_id, exam.name, exam.deadline)

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"


@dataclass(frozen=True, slots=True)
class Student:
    """A member of a class. A host is one only after pressing Join."""

    learner: Learner
    account: str
    agreed: bool
    joined_at: datetime


class Status(StrEnum):
    """How a member stands with a piece of work, the most pressing first."""

    OVERDUE = "overdue"
    BEHIND = "behind"
    DUE_SOON = "due soon"
    ON_TRACK = "on track"
    EXCUSED = "excused"  # they joined after the deadline
    LATE = "late"
    DONE = "done"

    @property
    def is_behind(self) -> bool:
        return self in (Status.OVERDUE, Status.BEHIND)

    @property
    def is_done(self) -> bool:
        return self in (Status.LATE, Status.DONE)


@dataclass(frozen=True, slots=True)
class Progress:
    """One member's part in a piece of work. `result` is of an exam, or of the Quick Checks."""

    work: Work
    due: datetime
    done: int
    status: Status
    result: Result | None = None


@dataclass(frozen=True, slots=True)
class Duty:
    """A piece of work as it falls to one member, with their own deadline."""

    work: Work
    learner: Learner
    joined_at: datetime
    due: datetime

    def progress(
        self, done: int, now: datetime, finished: datetime | None, result: Result | None = None
    ) -> Progress:
        """`finished` is when the last of it was done, if that is known."""
        return Progress(self.work, self.due, done, self._status(done, now, finished), result)

    def share(self, left: int, done_today: int, now: datetime) -> int:
        """How many of the cards that are left are for today."""
        days = max((self._last_day - self.learner.today(now)).days + 1, 1)
        whole = OVERDUE_A_DAY if now > self.due else -(-(left + done_today) // days)
        return max(min(whole - done_today, left), 0)

    def _status(self, done: int, now: datetime, finished: datetime | None) -> Status:
        excused = self.joined_at > self.due
        if done >= self.work.size:
            late = finished is not None and finished > self.due and not excused
            return Status.LATE if late else Status.DONE
        if now > self.due:
            return Status.EXCUSED if excused else Status.OVERDUE
        if done < self._expected(now):
            return Status.BEHIND
        soon = self.work.kind is not Kind.CARDS and self.due - now <= SOON
        return Status.DUE_SOON if soon else Status.ON_TRACK

    def _expected(self, now: datetime) -> int:
        """What an even pace would have done before today."""
        if self.work.set_at is None:
            return 0
        first = self.learner.calendar.day_of(max(self.work.set_at, self.joined_at) + HALF_A_DAY)
        days = max((self._last_day - first).days + 1, 1)
        return self.work.size * min(max((self.learner.today(now) - first).days, 0), days) // days

    @property
    def _last_day(self) -> date:
        return self.learner.calendar.day_of(self.due - HALF_A_DAY)
