"""Learners around the world, day after day on a simulated clock, and an audit of what they got."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from random import Random
from zoneinfo import ZoneInfo

from core.study.people.learners import LEARNERS, learner_of, streak_of
from tests.core.reminders.scenes import answer, kind_of, opt_in, run

# Where a zone has summer time, its times are in the hour that is skipped or repeated.
RESIDENTS = (
    ("Australia/Lord_Howe", "02:15"),
    ("Australia/Lord_Howe", "01:45"),
    ("America/Santiago", "00:30"),
    ("America/Santiago", "23:30"),
    ("Africa/Cairo", "00:30"),
    ("Africa/Cairo", "23:30"),
    ("America/Chicago", "02:30"),
    ("America/Chicago", "01:30"),
    ("Europe/Berlin", "02:30"),
    ("Pacific/Chatham", "03:00"),
    ("America/St_Johns", "01:30"),
    ("Asia/Kathmandu", "19:30"),
    ("Pacific/Kiritimati", "09:00"),
    ("Pacific/Honolulu", "20:00"),
)
ZONES = sorted({zone for zone, _ in RESIDENTS})
TRAVELLERS = (("Europe/Berlin", "18:30"), ("America/Chicago", "02:30"))
NOON, DAY, HOUR = time(12), timedelta(days=1), timedelta(hours=1)


@dataclass
class Resident:
    person: object
    zone: ZoneInfo
    at: time
    cards: list
    travels: bool
    noon: datetime = None
    reminded: list = field(default_factory=list)  # local dates
    sent: list = field(default_factory=list)  # (local moment, kind)
    late: int = 0

    def next_noon(self, now):
        noon = datetime.combine(now.astimezone(self.zone).date(), NOON, self.zone)
        self.noon = (noon if noon > now else noon + DAY).astimezone(UTC)

    def receive(self, moment, kind):
        local = moment.astimezone(self.zone)
        self.sent.append((local, kind))
        if kind == "review":
            self.reminded.append(local.date())
            self.late += moment != datetime.combine(local.date(), self.at, self.zone).astimezone(
                UTC
            )


async def simulate(world, first, days, days_between_moves=9, days_between_restarts=5):
    """Everyone studies each day at local noon. Gives what happened, and each kind of fault."""
    chance, figures, world.clock.now = Random(4), Counter(), first
    residents = {}
    for index, (zone, at) in enumerate(RESIDENTS + TRAVELLERS):
        person = world.person()
        cards = await opt_in(person, at, zone, cards=2 * days + 4)
        travels = index >= len(RESIDENTS)
        resident = Resident(person, ZoneInfo(zone), time.fromisoformat(at), cards, travels)
        resident.next_noon(world.clock.now)
        residents[person.place] = resident
    end = first + days * DAY
    while world.clock.now < end:
        resident = min(residents.values(), key=lambda each: each.noon)
        for moment, delivery in await run(world, min(resident.noon, end)):
            residents[delivery.place].receive(moment, kind_of(delivery))
        if world.clock.now < end:
            await answer(resident.person, resident.cards.pop())
            if resident.travels and chance.random() < 1 / days_between_moves:
                await _move(world, resident, chance.choice(ZONES))
                figures["moves"] += 1
            resident.next_noon(world.clock.now)
        if chance.random() < 1 / (days_between_restarts * len(residents)):
            await world.restart()
            figures["restarts"] += 1
    faults = Counter()
    for resident in residents.values():
        figures.update(kind for _, kind in resident.sent)
        faults.update(_audit(resident, first, end) | await resident.person.turn(_audit_streak))
    return figures, faults


async def _move(world, resident, zone):
    """A move past the reminder's time must bring the reminder in its reply."""
    await resident.person.send(f"/timezone {zone}")
    resident.zone = ZoneInfo(zone)
    there = world.clock.now.astimezone(resident.zone)
    if NOON <= there.time() < time(17):  # or a leap over noon would cost them a day's study
        await answer(resident.person, resident.cards.pop())
    if "here is your reminder" in resident.person.text:
        resident.reminded.append(there.date() - DAY * (there.time() < resident.at))


def _audit(resident, first, end):
    dates = resident.reminded
    home = ZoneInfo(resident.sent[0][0].tzinfo.key)
    start, stop = first.astimezone(home), end.astimezone(resident.zone)
    since = start.date() + DAY * (start.time() >= resident.at)
    last = stop.date() - DAY * (stop.time() < resident.at)
    expected = {since + DAY * ahead for ahead in range((last - since).days + 1)}
    nudges = [local for local, kind in resident.sent if kind == "journal"]
    weeks = [local.isocalendar()[:2] for local, kind in resident.sent if kind == "weekly"]
    mondays = {day.isocalendar()[:2] for day in expected if day.weekday() == 0}
    return {
        "reminders missed": len(expected - set(dates)),
        "reminders doubled": len(dates) - len(set(dates)),
        "reminders off their time": resident.late,
        "summaries missed": len(set(sorted(mondays)[1:-1]) - set(weeks)),
        "summaries doubled": len(weeks) - len(set(weeks)),
        "third nudges in a week": sum(
            (third.date() - one.date()).days < 7
            for one, third in zip(nudges, nudges[2:], strict=False)
        ),
        "within an hour of another": sum(
            b.astimezone(UTC) - a.astimezone(UTC) < HOUR and "journal" in (one, other)
            for (a, one), (b, other) in pairwise(resident.sent)
        ),
        "unasked in quiet hours": sum(
            not 8 <= local.hour < 22 for local, kind in resident.sent if kind != "review"
        ),
    }


def _audit_streak(turn):
    """Freezes could hide a lost day, so the days themselves are checked too."""
    store, learner = turn.use(LEARNERS), learner_of(turn)
    studied = store.studied_days(learner.id)
    covered = {*studied, *(day for day in store.rested_days(learner.id) if day > min(studied))}
    gaps = (max(covered) - min(covered)).days + 1 - len(covered)
    return {"streak days lost": gaps + len(studied) - streak_of(turn, learner).days}
