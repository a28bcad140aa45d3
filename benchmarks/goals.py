"""What a goal's plan leaves forgotten on the day, beside the ordinary schedule in the same time.

The learner sets the goal with `/goal`, and each day answers what the real queue serves from a real
database, until it is empty or the minutes are up. Run it with `python -m benchmarks.goals [SEEDS]`,
or with `speed` for the time that planning 20,000 cards takes.
"""

import asyncio
import sys
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.learner import KNOWN_BEFOREHAND, SCHEDULER, START, Mind, Trace, odds_of, try_recall
from bot.app import open_app
from bot.settings import Settings
from core.engine.turn import Turn
from core.goals.goal import GOALS
from core.study.cards.selection import Selection
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of, save_settings
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.queue import LEARN_AHEAD, QUEUE, plan
from core.study.scheduling.ratings import Answer, Quality, rating_for
from core.study.scheduling.recording import record
from tests.pretend import Clock, World

ROWS = ((300, 14, 20), (1_000, 42, 20), (1_000, 42, 30))  # cards, days and minutes a day
RETENTIONS = (0.8, 0.9, 0.95)
SECONDS = 8  # for each answer
NO_LIMIT = 9_999
MANY = 20_000


@dataclass
class Student:
    """A simulated learner. With no `mind`, FSRS is their true memory."""

    person: Any
    mind: Mind | None
    chance: Random
    traces: dict[int, Trace]

    @classmethod
    async def of(cls, world: Any, cards: int, mind: Mind | None, seed: int) -> "Student":
        person, chance = world.person(), Random(seed)
        ids = await person.has_cards({f"word {n}": f"meaning {n}" for n in range(cards)}, "Words")
        return cls(person, mind, chance, {n: Trace(n, chance.lognormvariate(0, 0.5)) for n in ids})

    async def aim(self, days: int, minutes: int) -> None:
        await self.person.send(f"/goal Words in {days} days")
        await self.person.send(str(minutes))
        await self.person.press("Start the plan")

    async def live(self, days: int, minutes: int) -> list[int]:
        """Study on so many days, and give the number of answers on each."""
        answers = []
        for _ in range(days):
            answers.append(await self.person.turn(lambda turn: self._study(minutes, turn)))
            await self.person.world.wait(days=1)
        return answers

    def forgotten(self) -> float:
        return 1 - fmean(self._odds(trace) for trace in self.traces.values())

    def _study(self, minutes: int, turn: Turn) -> int:
        """In a review's order: learning cards that are due, the plan, and learning cards early."""
        learner, queue = learner_of(turn), turn.use(QUEUE)
        planned = plan(turn, learner, Selection())
        cards, most = deque(planned.cards), minutes * 60 // SECONDS
        for answers in range(most):
            steps = queue.steps(planned.pool, turn.now + LEARN_AHEAD, limit=1)
            if not steps and not cards:
                return answers
            in_step = steps and (steps[0].due <= turn.now or not cards)
            trace = self.traces[steps[0].card_id if in_step else cards.popleft()]
            turn.now += timedelta(seconds=SECONDS)
            quality = Quality.CORRECT if self._recalls(trace) else Quality.WRONG
            studied = turn.use(CARDS).studied(learner.id, trace.id)
            assert studied
            answer = Answer(quality, rating_for(quality, None))
            trace.memory = record(turn, learner, studied, answer).after
        return most

    def _recalls(self, trace: Trace) -> bool:
        if self.mind:
            day = (self.person.world.clock.now - START).days
            return try_recall(self.mind, trace, day, self.chance) is not None
        is_new = trace.memory.schedule.phase is Phase.NEW
        return self.chance.random() < (KNOWN_BEFOREHAND if is_new else self._odds(trace))

    def _odds(self, trace: Trace) -> float:
        now = self.person.world.clock.now
        by_fsrs = SCHEDULER.recall(trace.memory.schedule, now.date())
        if by_fsrs is None:
            return 0
        return odds_of(trace, (now - START).days) if self.mind else by_fsrs


@asynccontextmanager
async def new_world() -> AsyncIterator[Any]:
    with TemporaryDirectory() as folder:
        clock = Clock(START)
        async with open_app(Settings(data_dir=Path(folder), database_url=None), clock) as app:
            yield World(app, clock)


async def on_schedule(student: Student, days: int, minutes: int, retention: float | None) -> float:
    """The share forgotten with the default settings, or at a retention with no daily limits."""

    def unlimit(turn: Turn) -> None:
        settings = replace(
            learner_of(turn).settings, new_per_day=NO_LIMIT, reviews_per_day=NO_LIMIT
        )
        save_settings(
            turn, replace(settings, policy=replace(settings.policy, retention=retention or 0))
        )

    if retention:
        await student.person.turn(unlimit)
    await student.live(days, minutes)
    return student.forgotten()


async def compare(cards: int, days: int, minutes: int, mind: Mind | None, seed: int) -> list[float]:
    """The default, each retention, the plan, its forecast, and the next fortnight's longest day."""
    figures = []
    for retention in (None, *RETENTIONS):
        async with new_world() as world:
            student = await Student.of(world, cards, mind, seed)
            figures.append(await on_schedule(student, days, minutes, retention))
    async with new_world() as world:
        student = await Student.of(world, cards, mind, seed)
        await student.aim(days, minutes)
        await student.live(1, minutes)  # the pace is known from then on
        first = await student.person.turn(lambda turn: turn.use(GOALS).plan(turn.learner_id))
        await student.live(days - 1, minutes)
        figures += [student.forgotten(), 1 - first.standings[0].forecast.recall]
        return [*figures, max(await student.live(14, NO_LIMIT)) * SECONDS / 60]


async def main(seeds: int) -> None:
    print(f"Memory | Row | Default | Retention {RETENTIONS} | Plan | Forecast | Longest day after")
    for name, mind in (("FSRS", None), ("Half-life", Mind())):
        for row in ROWS:
            runs = [await compare(*row, mind, seed) for seed in range(seeds)]
            *shares, longest = (fmean(column) for column in zip(*runs, strict=True))
            print(
                name,
                row,
                *(f"{s:.1%}" for s in shares),
                f"{longest:.0f} min",
                sep=" | ",
                flush=True,
            )


async def speed() -> None:
    """Half the cards are unseen, and the rest have memories of every strength."""
    async with new_world() as world:
        student = await Student.of(world, MANY, None, 0)

        def age(turn: Turn) -> None:
            store, chance = turn.use(CARDS), student.chance
            for card_id in list(student.traces)[: MANY // 2]:
                stability = chance.lognormvariate(3, 1.2)
                last = turn.now - timedelta(1 + int(chance.random() * 1.3 * stability))
                due = last + timedelta(round(stability))
                when = due, due.date(), last, last.date()
                schedule = Schedule(Phase.REVIEW, 0, stability, chance.uniform(2, 9), *when, 3)
                studied = store.studied(turn.learner_id, card_id)
                assert studied
                memory = replace(studied.memory, schedule=schedule)
                store.save_memory(turn.learner_id, studied.card, memory)

        person = student.person
        await person.turn(age)
        for days in (42, 365):
            await student.aim(days, 60)
            await person.send(f"/goal Words in {days} days")
            for what, work in (
                ("the preview", person.send("60")),
                ("a day's plan", world.wait(days=1)),
                ("home", person.send("/start")),
                ("/review", person.send("/review")),
            ):
                began = time.process_time()
                await work
                spent = 1000 * (time.process_time() - began)
                print(f"{MANY:,} cards, {days} days, {what}: {spent:.0f} ms of CPU")


if __name__ == "__main__":
    asked = "".join(sys.argv[1:2])
    asyncio.run(speed() if asked == "speed" else main(int(asked or 3)))
