"""One soak on one database: a storm of faults, a calm, and the audit."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random

from pydantic import SecretStr

from benchmarks.rig.forking import ForkedServer
from benchmarks.rig.postgres import Cluster
from benchmarks.soak import audit, cast, sabotage
from benchmarks.soak.trouble import Trouble
from bot.app import open_app
from bot.settings import Settings
from bot.worker import LEASE
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import Telegram

MOST_DEEDS_A_LIFE, LONGEST_LIFE_SECONDS = 12, 7
KILLED_WHILE_STARTING = 0.1
KILLS_A_DATABASE_RESTART = 20
RECOVERY_SECONDS = 120
DEEDS_TO_GO_ON = 3


class Soak:
    """`findings` is empty if all went well."""

    def __init__(self, name: str, folder: Path, kills: int, minutes: int, seed: int) -> None:
        self.name, self._folder, self._kills, self._minutes = name, folder, kills, minutes
        self._chance = Random(f"{name}{seed}")
        self._cluster = Cluster() if name == "postgres" else None
        self.faults: Counter[str] = Counter()
        self.confirmed: Counter[str] = Counter()
        self.reminders: Counter[str] = Counter()
        self.findings: list[str] = []

    async def run(self) -> None:
        self._folder.mkdir(parents=True)
        async with AsyncExitStack() as stack:
            url = None
            if self._cluster:
                url = SecretStr((await stack.enter_async_context(self._cluster)).url)
            settings = Settings(data_dir=self._folder, database_url=url)
            telegram = await stack.enter_async_context(Telegram(check_spec=False))
            discord = await stack.enter_async_context(DiscordStandIn())
            async with open_app(settings) as app:
                self._cast = await cast.gather(
                    app.engine, (telegram, discord), self._kills, self._minutes, self._chance
                )
            self._server = ForkedServer(settings, telegram.environment | discord.environment)
            async with self._server:
                await self._play(Trouble(telegram, discord, self._chance))
            await self._audit(settings)

    async def _play(self, trouble: Trouble) -> None:
        up, over = self._server.up, asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            for actor in self._cast.actors:
                tasks.create_task(actor.live(up, over))
            await _comes_true(lambda: all(actor.confirmed for actor in self._cast.actors))
            making = tasks.create_task(trouble.make(up))
            await self._storm()
            making.cancel()
            self.faults += trouble.mend()
            await self._calm()
            over.set()

    async def _storm(self) -> None:
        chance, server = self._chance, self._server
        deadline = time.monotonic() + 60 * self._minutes
        for kill in range(self._kills):
            if time.monotonic() > deadline:
                break
            if self._cluster and kill % KILLS_A_DATABASE_RESTART == 1:
                await self._restart(self._cluster)
            if chance.random() > KILLED_WHILE_STARTING:
                await server.ready()
                await self._goes_on(chance.randrange(MOST_DEEDS_A_LIFE), LONGEST_LIFE_SECONDS)
            await asyncio.sleep(chance.random() / 2)
            if server.has_exited:
                self.findings.append(f"the bot stopped by itself before kill {kill + 1}")
            await server.kill()
            await server.start()
            for actor in self._cast.actors:
                actor.stop_waiting()
            self.faults["kill -9"] += 1
            print(f"{self.name}: kill {kill + 1}, {self._deeds()} confirmed", flush=True)

    async def _restart(self, cluster: Cluster) -> None:
        """The same process must serve again afterwards."""
        await self._server.ready()
        await self._goes_on(MOST_DEEDS_A_LIFE, LONGEST_LIFE_SECONDS)
        await cluster.stop("fast" if self.faults["database restart"] % 2 else "immediate")
        await asyncio.sleep(self._chance.uniform(0, 3))
        await cluster.start()
        self.faults["database restart"] += 1
        if not await self._goes_on(len(self._cast.actors), RECOVERY_SECONDS):
            self.findings.append("the bot did not recover from a restart of the database")

    async def _calm(self) -> None:
        await self._server.ready()
        now = datetime.now(UTC)
        self._due = [phone for phone, moment in self._cast.reminded.items() if moment < now]
        wanted = {actor: len(actor.confirmed) + DEEDS_TO_GO_ON for actor in self._cast.actors}

        def stuck() -> list[str]:
            behind = (actor for actor, deeds in wanted.items() if len(actor.confirmed) < deeds)
            return [f"{actor} cannot go on from {actor.phone.view.text!r}" for actor in behind]

        await asyncio.sleep(LEASE.total_seconds() + 5)  # the last process's work comes back
        await _comes_true(lambda: not stuck())
        self.findings += stuck()

    async def _audit(self, settings: Settings) -> None:
        actors = self._cast.actors
        for actor in actors:
            self.confirmed[str(actor)] += len(actor.confirmed)
        for phone in self._due:
            fate = ("missed", "once", "doubled")[min(len(phone.views), 2)]
            self.reminders[f"{fate} on {phone.account.platform}"] += 1
        if doubled := sum(len(phone.views) > 1 for phone in self._cast.reminded):
            self.findings.append(f"reminders doubled: {doubled}")
        async with open_app(settings) as app:
            self.findings += await app.database.read(partial(audit.findings, actors))
            self.findings += await app.database.write(partial(sabotage.unnoticed, actors))

    async def _goes_on(self, deeds: int, seconds: int) -> bool:
        """Lives are measured in deeds, so that a kill meets traffic on a slow machine too."""
        wanted = self._deeds() + deeds
        return await _comes_true(lambda: self._deeds() >= wanted, seconds)

    def _deeds(self) -> int:
        return sum(len(actor.confirmed) for actor in self._cast.actors)


async def _comes_true(condition: Callable[[], bool], seconds: int = RECOVERY_SECONDS) -> bool:
    for _ in range(10 * seconds):
        if condition():
            return True
        await asyncio.sleep(0.1)
    return False
