"""What a learner has asked for: which kinds of reminder, when, and where."""

from dataclasses import dataclass
from datetime import datetime, time
from enum import StrEnum

from core.engine.capabilities import capabilities
from core.engine.errors import Refusal
from core.engine.events import Account
from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms, tr
from core.study.people.learners import LEARNERS, Preference
from core.study.time.clock_times import Timetable, read_hours
from core.study.time.study_days import zone_named


class Kind(StrEnum):
    """A kind of reminder."""

    REVIEW = "review"
    JOURNAL = "journal"
    WEEKLY = "weekly"


NAMES = {
    Kind.REVIEW: phrase("Review reminders"),
    Kind.JOURNAL: phrase("Journal nudges"),
    Kind.WEEKLY: phrase("Weekly summaries"),
}
DAILY = Timetable((time(18, 30),))
JOURNAL_AT, WEEKLY_AT = time(20), time(9)
MONDAY = 0


@dataclass(frozen=True, slots=True)
class Quiet:
    """The hours in which nothing arrives that the learner did not time. Equal ends mean none."""

    start: time = time(22)
    end: time = time(8)

    def __str__(self) -> str:
        return tr("Off") if self.start == self.end else f"{self.start:%H:%M}–{self.end:%H:%M}"

    def holds(self, at: time) -> bool:
        if self.start <= self.end:
            return self.start <= at < self.end
        return not self.end <= at < self.start

    def first_outside(self, moment: datetime, zone: str) -> datetime:
        inside = self.holds(moment.astimezone(zone_named(zone)).time())
        return Timetable((self.end,)).next_after(moment, zone) if inside else moment

    def first_inside(self, moment: datetime, zone: str) -> datetime | None:
        if self.start == self.end:
            return None
        inside = self.holds(moment.astimezone(zone_named(zone)).time())
        return moment if inside else Timetable((self.start,)).next_after(moment, zone)


def is_off(typed: str) -> bool:
    words = (*synonyms("off"), *synonyms("none"), *synonyms("stop, never"))
    return typed.strip().casefold() in words


def read_quiet(typed: str) -> Quiet:
    """Parse quiet hours such as "22:00-08:00", "11pm to 7am" or "off"."""
    if is_off(typed):
        return Quiet(time(), time())
    if (ends := read_hours(typed)) is None:
        raise Refusal(tr("Send a start and an end, such as 22:00-08:00, or “off”."))
    return Quiet(*ends)


@dataclass(frozen=True, slots=True)
class Choices:
    """A learner's reminder settings. Only a class reminds them while `kinds` is empty."""

    kinds: frozenset[Kind] = frozenset()
    review: Timetable = DAILY
    journal_at: time | None = None
    quiet: Quiet = Quiet()
    account: Account | None = None
    assignments: bool = True  # reminders of class work, which need no `kinds`

    def timetable(self, kind: Kind) -> Timetable:
        """When this kind is sent. A default time in the quiet hours is moved out of them."""
        quiet = self.quiet
        match kind:
            case Kind.REVIEW:
                return self.review
            case Kind.JOURNAL:
                an_hour_before = quiet.start.replace(hour=(quiet.start.hour - 1) % 24)
                default = an_hour_before if quiet.holds(JOURNAL_AT) else JOURNAL_AT
                return Timetable((self.journal_at or default,))
            case Kind.WEEKLY:
                return Timetable((quiet.end if quiet.holds(WEEKLY_AT) else WEEKLY_AT,), (MONDAY,))

    def is_self_timed(self, kind: Kind) -> bool:
        return kind is Kind.REVIEW or (kind is Kind.JOURNAL and self.journal_at is not None)


CHOICES = Preference("reminders", Choices())


def destination(turn: Turn, choices: Choices, learner_id: int) -> Account:
    """The account that was chosen, or else one that a message can reach at any time."""
    accounts = turn.use(LEARNERS).accounts(learner_id)
    return min(
        accounts,
        key=lambda a: (a != choices.account, not capabilities(a.platform).always_reachable),
    )
