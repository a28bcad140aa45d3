"""A beginner's 30 days in the real program, facing bosses and else pressing what comes first.

Run it with `python -m benchmarks.beginner`, and add `--screens` to read all that they see.
Each day ends with a practice fight, to show that pointless play earns and changes nothing.
"""

import asyncio
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import select

from bot.app import open_app
from bot.settings import Settings
from core.engine.screen import Look, Select
from core.study.game.ledger import XpKind
from storage.tables.memory import MEMORY
from storage.tables.people import XP
from tests.pretend import Clock, World

RIGHT = {"Knew it": 7, "Instant recall": 2, "Lucky guess": 1, "Decent": 1, "Strong": 1}
ACCURACY = 0.85
BATTLES_A_DAY = 8
DAY_OFF = 10  # every so many days, the learner stays away


class Beginner:
    """Plays through a pretend user, and counts what happens."""

    def __init__(self, world: World, seed: int = 0, *, shown: bool = False) -> None:
        self.world, self.person, self.chance = world, world.person("Ada"), Random(seed)
        self.counts: Counter[str] = Counter()
        self._shown = shown

    async def live(self, days: int) -> Counter[str]:
        for day in range(1, days + 1):
            if day % DAY_OFF:
                self._say(f"════ Day {day} ════")
                await self._study()
                await self._grind()
            await self.world.wait(days=1)
        for line in ("/map", "/hero", "/stats"):
            await self._do(line)
        for row in await self.world.rows(select(XP)):
            self.counts["quest XP" if "quests" in row.reason else f"{row.kind} XP"] += row.amount
        return self.counts

    async def _study(self) -> None:
        for _ in range(BATTLES_A_DAY):
            await self._do("/start")
            boss = "Face the boss" in self.person.labels
            await self._do(best := "Face the boss" if boss else self._best())
            if best == "Set time zone":
                await self._do("Berlin")
            elif "Discover" in best:
                await self._discover()
            elif best == "Face the boss":
                await self._do("Fight the boss")
            elif best == "Map":
                break
            await self._fight()
        await self._do("/start")
        if more := [label for label in self.person.labels if "Discover" in label]:
            await self._do(more[0])
            await self._discover()
        await self._do("/quests")
        self.counts["quests done"] += self.person.text.count("✅")
        self.counts["quests"] += 3

    async def _discover(self) -> None:
        await self._do(self.person.labels[self.counts["decks"]])
        await self._do(self._best())
        self.counts["decks"] += 1

    async def _fight(self, count: bool = True) -> None:
        person = self.person
        while step := next((s for s in ("Got it", "Show answer") if s in person.labels), None):
            await self._do(step)
            if step == "Show answer":
                rights = [label for label in RIGHT if label in person.labels]
                [label] = self.chance.choices(rights, [RIGHT[label] for label in rights])
                await self._do(label if self.chance.random() < ACCURACY else person.labels[0])
                self.counts["answers"] += count
        if count and "Effortless" in person.labels:
            self.counts["fights"] += 1
            self.counts["won"] += "Victory" in person.text
            self.counts["crowns"] += " is yours: " in person.text
            if self.chance.random() < 1 / 3:
                await self._do("Hard-fought")

    async def _grind(self) -> None:
        shown, self._shown, before = self._shown, False, await self._stored()
        await self._do("/practice")
        await self._fight(count=False)
        await self._do("/quests")
        self.counts["days on which practice earned or changed anything"] += (
            await self._stored() != before
        )
        self._shown = shown

    async def _stored(self) -> list[Any]:
        earned = (XP.c.kind == XpKind.COMBAT) | XP.c.reason.contains("quests")
        queries = select(XP).where(earned).order_by(XP.c.id), select(MEMORY).order_by("card_id")
        return [await self.world.rows(query) for query in queries]

    def _best(self) -> str:
        buttons = list(self.person.screen.buttons())
        return str(next((one for one in buttons if one.look is Look.PRIMARY), buttons[0]).label)

    async def _do(self, step: str) -> None:
        person = self.person
        await self.world.wait(seconds=4)
        is_label = person.chat.screens and step in person.labels
        await (person.press(step) if is_label else person.send(step))
        rows = (one.options if isinstance(one, Select) else one for one in person.screen.rows)
        buttons = "\n".join(" ".join(f"[{button.label}]" for button in row) for row in rows)
        self._say(f"› {step}\n{person.text}\n{buttons}\n")

    def _say(self, words: str) -> None:
        if self._shown:
            print(words)


async def main(days: int, seed: int, shown: bool) -> None:
    with TemporaryDirectory() as folder:
        clock, settings = Clock(), Settings(data_dir=Path(folder), database_url=None)
        async with open_app(settings, clock, Random(seed)) as app:
            counts = await Beginner(World(app, clock), seed, shown=shown).live(days)
    for name, number in counts.items():
        print(f"{name}: {number:,}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--screens", action="store_true")
    given = parser.parse_args()
    asyncio.run(main(given.days, given.seed, given.screens))
