"""Whether a reminder that has fallen due is sent now, a little later, or not at all."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.reminders.agenda import Agenda, Call
from core.reminders.choices import Choices, Kind

ON_TIME = timedelta(minutes=30)
CATCH_UP = timedelta(hours=3)
SPACING = timedelta(hours=1)
STILL_STUDYING = timedelta(minutes=10)
TERMINAL_WAIT = timedelta(days=30)

# How long after its time each kind is still worth sending, if it is postponed.
PATIENCE = {Kind.REVIEW: CATCH_UP, Kind.JOURNAL: CATCH_UP, Kind.WEEKLY: timedelta(days=2)}


@dataclass(frozen=True, slots=True)
class SendTiming:
    """What decides when a learner's reminder may be sent.

    A terminal shows it on opening, however late.
    """

    choices: Choices
    now: datetime
    last_studied: datetime | None
    terminal: bool

    @property
    def precedence(self) -> tuple[Kind, ...]:
        """The kinds by priority.

        A terminal shows only one, so there the weekly summary comes first.
        """
        if self.terminal:
            return Kind.WEEKLY, Kind.REVIEW, Kind.JOURNAL
        return Kind.REVIEW, Kind.WEEKLY, Kind.JOURNAL

    def moment_for(self, call: Call, agenda: Agenda) -> datetime | None:
        if self._is_needless(call, agenda):
            return None
        moment = self.now if call.kind is Kind.REVIEW else self._first_gap(agenda)
        if self.terminal:
            return moment
        if moment > self._own_time_until(call):
            moment = self.choices.quiet.first_outside(moment, agenda.zone)
        return moment if moment - call.planned < PATIENCE[call.kind] else None

    def expiry(self, call: Call, agenda: Agenda) -> datetime:
        """When to give up on a message that the platform keeps putting off."""
        if self.terminal:
            return self.now + TERMINAL_WAIT
        too_late = call.due + CATCH_UP
        hush = self.choices.quiet.first_inside(self.now, agenda.zone) or too_late
        return min(too_late, max(hush, self._own_time_until(call)))

    def _is_needless(self, call: Call, agenda: Agenda) -> bool:
        late, one_just_went = self.now - call.due, agenda.last_sent == self.now
        if late >= CATCH_UP and not self.terminal:
            return True
        if call.kind is not Kind.REVIEW:
            return one_just_went and late > ON_TIME
        another_soon = self.choices.review.next_after(self.now, agenda.zone) < self.now + SPACING
        overtaken = late > ON_TIME and another_soon and not self.terminal
        return one_just_went or overtaken or self._free_from() > self.now

    def _first_gap(self, agenda: Agenda) -> datetime:
        """The earliest time that is clear of studying and of other reminders.

        If a review reminder is near, decide again at its time, since it may not be sent at all.
        """
        waits = [self._free_from()]
        if agenda.last_sent:
            waits.append(agenda.last_sent + SPACING)
        if (review := agenda.next_of(Kind.REVIEW)) and review < self.now + SPACING:
            waits.append(review)
        return max(waits)

    def _free_from(self) -> datetime:
        return max(self.now, self.last_studied + STILL_STUDYING) if self.last_studied else self.now

    def _own_time_until(self, call: Call) -> datetime:
        own = call.snoozed or self.choices.is_self_timed(call.kind)
        return call.planned + ON_TIME if own else call.planned - ON_TIME
