"""A class of 30 through a term, against a count that is kept from what its members did."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from random import Random
from statistics import mean

import fsrs
import pytest

from core.engine.events import MemberLeft, Platform
from tests.core.classes.scenes import WORDS, Class, do_today, reminders
from tests.core.groups.scenes import memories_of

WEEKS, CARDS_A_WEEK = 8, 2
EXAM_WEEK, RESTART_WEEK, EXTENSION_WEEK = 5, 3, 7


@dataclass
class Pupil:
    person: object
    joined: datetime
    diligence: float
    first_answered: dict = field(default_factory=dict)
    counts: Counter = field(default_factory=Counter)
    deadlines: dict = field(default_factory=dict)
    exam: str = ""

    def reviewed(self, word, now):
        self.first_answered.setdefault(word, now)
        self.counts["reviews"] += 1

    def expected(self, assignments):
        row = {name: str(self.counts[name]) for name in COUNTED}
        late, done, behind = [], 0, 0
        for title, (words, everybodys) in assignments.items():
            due = self.deadlines.get(title, everybodys)
            times = [self.first_answered[word] for word in words if word in self.first_answered]
            whole, excused = len(times) == len(words), self.joined > due
            row[title] = "" if excused and not whole else f"{100 * len(times) // len(words)}%"
            late += [title] if whole and max(times) > due and not excused else []
            done, behind = done + whole, behind + (not whole and not excused)
        return row | {
            "cards_reviewed": str(len(self.first_answered)),
            "done_late": "; ".join(late),
            "work_done": str(done + bool(self.exam)),
            "work_behind": str(behind + (not self.exam)),
        }


COUNTED = ("reviews", "rounds_played", "round_answers", "round_answers_right")


async def play_round(group, players, chance):
    await group.admin.send("/round 1 manual Words")
    screen, word = group.channel.screen, re.search(r"word\d\d", group.text)[0]
    letters = {line[3:]: line[0] for line in group.text.splitlines() if line[1:3] == ". "}
    key = letters.pop(WORDS[word])
    for pupil in players:
        right = chance.random() < 0.7
        await pupil.person.press(key if right else min(letters.values()), on=screen)
        await pupil.person.press("Fairly sure", on=screen)
        pupil.reviewed(word, group.world.clock.now)
        pupil.counts.update(rounds_played=1, round_answers=1, round_answers_right=right)
    await group.next(2)


async def recall_by_the_library(pupil, day):
    def card(row):
        last = datetime.combine(row.last_day, time(), UTC)
        return fsrs.Card(1, stability=row.stability, difficulty=row.difficulty, last_review=last)

    then, scheduler = datetime.combine(day, time(), UTC), fsrs.Scheduler()
    studied = [card(row) for row in await memories_of(pupil.person) if row.reps]
    return mean(scheduler.get_card_retrievability(one, then) for one in studied)


class Term:
    def __init__(self, group, chance):
        self.group, self.world, self.chance = group, group.world, chance
        self.pupils, self.assignments, self.gone = {}, {}, []
        self.monday = self.world.clock.now.date()

    def at(self, day, hour):
        return datetime.combine(self.monday + timedelta(day), time(), UTC) + timedelta(hours=hour)

    async def go_to(self, day, hour):
        await self.world.wait(seconds=(self.at(day, hour) - self.world.clock.now).total_seconds())

    async def enrol(self, name, diligence):
        self.pupils[name] = Pupil(await self.group.joined(name), self.world.clock.now, diligence)
        await self.pupils[name].person.alone.send("/settings styles off")

    async def leave(self, name):
        leaver = self.pupils.pop(name).person
        if leaver.place.public:
            await self.world.engine.notify(MemberLeft(leaver.place, leaver.sender.account))
        else:
            await leaver.send("/group leave drop")
        self.gone.append((leaver, len(reminders(leaver))))

    async def begin_week(self, week):
        first, host = week * CARDS_A_WEEK, self.group.admin
        title, friday = f"Words {first + 1}-{first + CARDS_A_WEEK}", self.at(4, 23 + 59 / 60)
        await host.send(f"/assign {title} by friday")
        self.assignments[title] = list(WORDS)[first : first + CARDS_A_WEEK], friday
        if week in (1, 2, 4):
            await self.enrol(f"Latecomer {week}", 0.6)
        if week in (2, 6):
            await self.leave(f"Pupil {week + 10}")
        if week == EXTENSION_WEEK:
            await host.alone.send("/assign")
            for label in (f"🃏 {title}", "More time for one"):
                await host.alone.press(label)
            await host.alone.send("Pupil 01")
            for label in ("Pupil 01", "Sunday"):
                await host.alone.press(label)
            self.pupils["Pupil 01"].deadlines[title] = friday + timedelta(2)
        if week == EXAM_WEEK:
            await self.group.post_exam("Capitals 1-4 by friday")
            for pupil in (one for one in self.pupils.values() if one.diligence > 0.5):
                await self.group.sit(pupil.person.alone, wrong := self.chance.randrange(4))
                pupil.exam = f"{100 - 25 * wrong}%"

    async def day(self, week, day):
        """The diligent study on Monday and Tuesday. Others may on Tuesday, Thursday or Saturday."""
        chance = self.chance
        await self.go_to(day, 14)
        for name, pupil in self.pupils.items():
            away = (name, week) == ("Pupil 01", EXTENSION_WEEK)
            turns_up = (
                day < 2 if pupil.diligence == 1 else day and chance.random() < pupil.diligence
            )
            if day == 5 if away else turns_up:
                for word in await do_today(pupil.person.alone):
                    pupil.reviewed(word, self.world.clock.now)
        if day == 3:
            playing = [one for one in self.pupils.values() if chance.random() < one.diligence / 3]
            await play_round(self.group, playing, chance)
        if (week, day) == (RESTART_WEEK, 3):
            await self.go_to(4, 23.98)
            self.world.clock.now += timedelta(minutes=5)
            await self.world.restart()


@pytest.mark.long
@pytest.mark.parametrize("platform", [Platform.DISCORD, Platform.TELEGRAM])
async def test_the_gradebook_matches_an_independent_count(world, platform):
    group = await Class.open(world, platform)
    await group.has_cards()
    term = Term(group, Random(platform.value))
    for number in range(27):
        await term.enrol(f"Pupil {number:02}", [1, 0.6, 0.3, 0.15, 0.1, 0][number % 6])
    for week in range(WEEKS):
        await term.begin_week(week)
        for day in (0, 1, 3, 5):
            await term.day(week, day)
        await term.go_to(7, 12)
        term.monday += timedelta(weeks=1)

    pupils, assignments, gone = term.pupils, term.assignments, term.gone
    rows, today = await group.grades(), world.clock.now.date()
    assert set(rows) == set(pupils)
    (exam,) = (name for name in rows["Pupil 00"] if "Capitals" in name)
    for name, pupil in pupils.items():
        expected = pupil.expected(assignments) | {exam: pupil.exam}
        assert {column: rows[name][column] for column in expected} == expected, name
        for column, days in (("predicted_recall", 0), ("predicted_recall_next_week", 7)):
            if pupil.first_answered:
                theirs = await recall_by_the_library(pupil, today + timedelta(days))
                assert abs(float(rows[name][column][:-1]) - 100 * theirs) < 0.6
        if pupil.diligence in (0, 1):
            assert bool(reminders(pupil.person)) == (pupil.diligence == 0), name
        assert name not in group.everything
    assert sum(bool(row["done_late"]) for row in rows.values()) > 5
    assert [len(reminders(person)) for person, _ in gone] == [before for _, before in gone]
