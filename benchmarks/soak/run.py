"""One soak on one database: a storm of faults, a calm, and the audit."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random

from pydantic import SecretStr
from sqlalchemy import select

from benchmarks.rig.postgres import Cluster
from benchmarks.soak import audit, cast, sabotage
from benchmarks.soak.actors import Actor, Examinee
from benchmarks.soak.devices import Syncer
from benchmarks.soak.fleet import Fleet, Outside
from benchmarks.soak.trouble import Trouble
from bot.app import App, open_app
from bot.settings import Settings
from core.engine.delivery import Priority
from core.engine.queue import WorkKind
from storage.db.sql import Sql
from storage.tables.engine import WORK

MOST_DEEDS_A_LIFE, LONGEST_LIFE_SECONDS = 16, 7
KILLED_WHILE_STARTING = 0.1
LONG_LIVES, LONG_LIFE_SECONDS = 0.1, 5  # in which a job can start a subprocess and finish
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
        self.exams: Counter[str] = Counter()
        self.polls: Counter[str] = Counter()
        self.findings: list[str] = []
        self._began = time.monotonic()

    async def run(self) -> None:
        self._folder.mkdir(parents=True)
        async with AsyncExitStack() as stack:
            url = None
            if self._cluster:
                url = SecretStr((await stack.enter_async_context(self._cluster)).url)
            settings = Settings(data_dir=self._folder, database_url=url)
            outside = await Outside.start(stack, roles=bool(self._cluster))
            async with open_app(settings) as app:
                self._cast = await cast.gather(
                    app.engine, outside, self._folder, self._kills, self._minutes, self._chance
                )
            self._telegram = outside.telegram
            async with Fleet(settings, outside) as self._fleet:
                await self._fleet.ready()
                await self._play(Trouble(outside, self._chance))
                app = await stack.enter_async_context(open_app(settings))
                await self._settle(app)
            await self._audit(app)
            if self._cluster and self.findings:
                await asyncio.to_thread(self._cluster.dump, self._folder / "database.sql")

    async def _play(self, trouble: Trouble) -> None:
        over = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            for actor in self._cast.actors:
                tasks.create_task(actor.live(self._fleet.heard(actor.phone), over))
            await self._all_go_on("at the start")
            self._say("everybody is under way")
            making = tasks.create_task(trouble.make(self._fleet.heard(self._cast.actors[0].phone)))
            await self._storm()
            making.cancel()
            self.faults += trouble.mend()
            await self._fleet.ready()
            self._calm = datetime.now(UTC)
            await self._all_go_on("at the end")
            over.set()

    async def _storm(self) -> None:
        chance, servers = self._chance, self._fleet.servers
        deadline, victim = time.monotonic() + 60 * self._minutes, chance.choice(list(servers))
        for kill in range(1, self._kills + 1):
            if time.monotonic() > deadline:
                break
            if self._cluster and kill % KILLS_A_DATABASE_RESTART == 2:
                await self._restart(self._cluster)
            if switching := self._cluster and kill == self._kills // 2 + 1:
                await self._fleet.go_over_to_polling()
            if switching or chance.random() > KILLED_WHILE_STARTING:
                await self._fleet.ready()
                await self._goes_on(chance.randrange(MOST_DEEDS_A_LIFE))
                if not self._cluster and chance.random() < LONG_LIVES:
                    await asyncio.sleep(LONG_LIFE_SECONDS)
                victim = chance.choice(list(servers))
            await asyncio.sleep(chance.random() / 2)
            for name in (name for name, server in servers.items() if server.has_exited):
                self.findings.append(f"{name} stopped by itself before kill {kill}")
            await self._kill(victim)
            self._say(f"kill {kill}, {victim}")

    def _say(self, news: str) -> None:
        seconds = time.monotonic() - self._began
        print(f"{self.name} at {seconds:.0f} s: {news}, {self._deeds()} confirmed", flush=True)

    async def _kill(self, name: str) -> None:
        server = self._fleet.servers[name]
        await server.kill()
        await server.start()
        for actor in self._cast.actors:
            if self._fleet.heard(actor.phone) is server.up:
                actor.stop_waiting()
        self.faults[f"kill -9 of a {name.partition('-')[0]}"] += 1

    async def _restart(self, cluster: Cluster) -> None:
        """The same processes must serve everybody again afterwards."""
        await self._fleet.ready()
        await self._goes_on(MOST_DEEDS_A_LIFE)
        await cluster.stop("fast" if self.faults["database restart"] % 2 else "immediate")
        await asyncio.sleep(self._chance.uniform(0, 3))
        await cluster.start()
        self.faults["database restart"] += 1
        await self._all_go_on("after a restart of the database", deeds=1, papers=0)

    async def _settle(self, app: App) -> None:
        """Wait for the work that killed processes had claimed, and bring the devices in step."""
        kinds = WORK.c.kind, WORK.c.priority
        slow = (kinds[0] == WorkKind.JOB) | (kinds[0] == WorkKind.SEND) & (
            kinds[1] == Priority.BULK
        )

        def is_busy(sql: Sql) -> bool:
            waiting = sql.first(select(WORK.c.id).where(slow))
            return bool(waiting) or any(audit.left_over(self._calm, sql).values())

        async def until_idle() -> None:
            for _ in range(2 * RECOVERY_SECONDS):
                if not await app.database.read(is_busy):
                    return
                await asyncio.sleep(0.5)
            self.findings.append("a job or a reminder is stuck")

        await until_idle()
        for actor in self._cast.actors:
            if isinstance(actor, Syncer) and not await actor.finish():
                self.findings.append(f"{actor} cannot sync: {actor.trouble}")
            elif isinstance(actor, Syncer) and not await asyncio.to_thread(actor.add_device):
                self.findings.append(f"the audit did not notice a full sync: {actor}")
        await until_idle()
        self._say("all work is done")

    async def _all_go_on(self, when: str, deeds: int = DEEDS_TO_GO_ON, papers: int = 1) -> None:
        """Each has so many more deeds confirmed, and each examinee so many more papers marked."""
        before = {actor: (len(actor.confirmed), len(actor.scores)) for actor in self._cast.actors}

        def stuck() -> list[Actor]:
            return [
                actor
                for actor, (confirmed, scores) in before.items()
                if len(actor.confirmed) < confirmed + deeds
                or (isinstance(actor, Examinee) and len(actor.scores) < scores + papers)
            ]

        def all_went_on() -> bool:
            for actor in (behind := stuck()):
                actor.awaited.set()
            return not behind

        await _comes_true(all_went_on, RECOVERY_SECONDS)
        self.findings += (
            f"{when}, at a load average of {os.getloadavg()[0]:.0f}, {actor} cannot go on from "
            f"{actor.trouble or actor.phone.view.text!r}"
            for actor in stuck()
        )

    async def _audit(self, app: App) -> None:
        actors = self._cast.actors
        for actor in actors:
            self.confirmed[str(actor)] += len(actor.confirmed)
        for phone in (phone for phone, at in self._cast.reminded.items() if at < self._calm):
            fate = ("missed", "once", "doubled")[min(len(phone.views), 2)]
            if fate == "missed" and phone.person.id in self._telegram.spoiled:
                fate = "missed as its own request failed"
            self.reminders[f"{fate} on {phone.account.platform}"] += 1
        self.polls["all"] = self._telegram.calls["getUpdates"]
        self.polls["cut to one update"] = self._telegram.polls_cut
        if not self.polls["all"]:
            self.findings.append("the bot never polled")
        if doubled := sum(len(phone.views) > 1 for phone in self._cast.reminded):
            self.findings.append(f"reminders doubled: {doubled}")
        self.exams += await app.database.read(audit.exams)
        self.findings += await app.database.read(partial(audit.findings, actors, self._calm))
        self.findings += await asyncio.to_thread(audit.on_devices, actors)
        self.findings += await app.database.write(partial(sabotage.unnoticed, actors, self._calm))
        self.findings += await asyncio.to_thread(sabotage.unnoticed_on_devices, actors)
        self._say("audited")

    async def _goes_on(self, deeds: int) -> None:
        """Lives are measured in deeds, so that a kill meets traffic on a slow machine too."""
        wanted = self._deeds() + deeds
        await _comes_true(lambda: self._deeds() >= wanted, LONGEST_LIFE_SECONDS)

    def _deeds(self) -> int:
        return sum(len(actor.confirmed) for actor in self._cast.actors)


async def _comes_true(condition: Callable[[], bool], seconds: int) -> None:
    for _ in range(10 * seconds):
        if condition():
            return
        await asyncio.sleep(0.1)
