"""Each learner's upcoming reminders, and how changes of time, zone and settings move them."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

from core.reminders.choices import Choices, Kind
from core.study.people.learners import Preference
from core.study.time.clock_times import moment_of
from core.study.time.study_days import zone_named

_INSTANT = timedelta(seconds=1)
_WEEK = timedelta(days=8)  # with room for a clock change


class Reach(StrEnum):
    """Whether messages get through."""

    OPEN = "open"
    BLOCKED = "blocked"
    MENTIONED = "mentioned"  # blocked, and the learner has been told


@dataclass(frozen=True, slots=True)
class Call:
    """One upcoming reminder. `due` is later than `planned` if it was postponed."""

    kind: Kind
    planned: datetime
    due: datetime
    snoozed: bool = False


@dataclass(frozen=True, slots=True)
class Agenda:
    """One regular call for each kind that is on, and any that were snoozed.

    `passed` holds each kind's last time by the wall clock, so a move west does not repeat it.
    """

    zone: str = "UTC"
    calls: tuple[Call, ...] = ()
    passed: dict[Kind, datetime] = field(default_factory=dict)
    last_sent: datetime | None = None
    paused_until: datetime | None = None
    reach: Reach = Reach.OPEN

    def is_paused(self, now: datetime) -> bool:
        return self.paused_until is not None and now < self.paused_until

    def next_of(self, kind: Kind) -> datetime | None:
        return min((call.due for call in self.calls if call.kind is kind), default=None)

    def following(self, choices: Choices, now: datetime) -> Self:
        """The agenda updated for these choices.

        A snoozed or overdue reminder that still fits stays.
        """
        if self.reach is not Reach.OPEN:
            return replace(self, calls=())
        kept = [
            call
            for call in self.calls
            if call.kind in choices.kinds
            and not self.is_paused(now)
            and (call.snoozed or (call.planned <= now and self._fits(call, choices)))
        ]
        missing = choices.kinds - {call.kind for call in kept if not call.snoozed}
        fresh = (self._next(kind, choices, now) for kind in sorted(missing))
        return replace(self, calls=(*kept, *fresh))

    def moved_to(self, zone: str, now: datetime) -> Self:
        """The agenda at the same local times in a new zone.

        A time that the move skips is due now.
        """

        def moved(call: Call) -> Call:
            planned = _in_zone(self._wall_clock(call.planned), zone)
            return call if call.snoozed else Call(call.kind, planned, max(planned, now))

        if zone == self.zone:
            return self
        return replace(self, zone=zone, calls=tuple(map(moved, self.calls)))

    def latest(self, call: Call, choices: Choices, now: datetime) -> Call:
        """The latest occurrence of this reminder, which replaces any missed during downtime."""
        timetable, moment = choices.timetable(call.kind), max(call.planned, now - _WEEK)
        while not call.snoozed and (moment := timetable.next_after(moment, self.zone)) <= now:
            call = Call(call.kind, moment, moment)
        return call

    def with_call(self, call: Call) -> Self:
        return replace(self, calls=(*self.without(call).calls, call))

    def without(self, call: Call) -> Self:
        others = (c for c in self.calls if (c.kind, c.snoozed) != (call.kind, call.snoozed))
        return replace(self, calls=tuple(others))

    def past(self, call: Call, choices: Choices, now: datetime) -> Self:
        """The agenda after `call` was sent or skipped, with its next occurrence in its place."""
        if call.snoozed:
            return self.without(call)
        done = replace(self, passed={**self.passed, call.kind: self._wall_clock(call.planned)})
        return done.with_call(done._next(call.kind, choices, now))

    def _next(self, kind: Kind, choices: Choices, now: datetime) -> Call:
        passed = _in_zone(self.passed[kind], self.zone) if kind in self.passed else now
        after = max(now, passed, self.paused_until or now)
        planned = choices.timetable(kind).next_after(after, self.zone)
        return Call(kind, planned, planned)

    def _fits(self, call: Call, choices: Choices) -> bool:
        timetable = choices.timetable(call.kind)
        return timetable.next_after(call.planned - _INSTANT, self.zone) == call.planned

    def _wall_clock(self, moment: datetime) -> datetime:
        return moment.astimezone(zone_named(self.zone)).replace(tzinfo=None)


AGENDA = Preference("reminder agenda", Agenda())


def _in_zone(wall_clock: datetime, zone: str) -> datetime:
    return moment_of(wall_clock.date(), wall_clock.time(), zone)
