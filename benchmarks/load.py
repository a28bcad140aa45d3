"""1,500 learners who each press every ten seconds, during an import and a reminder burst.

    python -m benchmarks.load [--minutes 2] [--learners 1500]

One `lorebound serve` on SQLite has half of them on each stand-in, with no rate limits. A press is
timed until its screen reaches the stand-in, less the stand-in's fixed delays, and the server's
memory is read every few seconds.
Afterwards one learner uses the two parts that are loaded on demand, to show what they add.
"""

import argparse
import asyncio
import gc
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from benchmarks.rig.phones import Phone, on_both, study
from benchmarks.rig.seeding import give_cards, remind_at
from benchmarks.rig.server import Server
from benchmarks.rig.targets import Targets
from bot.app import open_app
from bot.settings import Settings
from tests.standins.discord import DiscordStandIn
from tests.standins.openai import OpenAIStandIn, openai_server
from tests.standins.telegram import Telegram

PERIOD_SECONDS, GIVE_UP_SECONDS = 10, 25
IMPORTED_CARDS, REMINDERS = 20_000, 2_000
TARGET_MS, TARGET_MB = 250, 150
GROWTH_MB = 2  # from the middle third of the run to the last; less is the allocator's noise
LEAD_SECONDS = 25  # for the bot to start and every review to be open
SAMPLE_SECONDS = 2


@dataclass(frozen=True)
class Press:
    """`at` is in seconds since the reminders fell due and the file was sent."""

    at: float
    milliseconds: float


class Load:
    """The measured minutes, which begin at `moment`."""

    def __init__(self, moment: datetime, minutes: int) -> None:
        self._moment, self.seconds = moment, 60 * minutes
        self.presses: list[Press] = []
        self.megabytes: list[float] = []
        self.stolen: list[float] = []  # `stolen_seconds` at the start and after each minute

    @property
    def now(self) -> float:
        return (datetime.now(UTC) - self._moment).total_seconds()

    async def until(self, at: float) -> None:
        await asyncio.sleep(at - self.now)

    async def learn(self, phone: Phone, offset: float) -> None:
        """A press is timed from when it was due, so a slow answer cannot thin out the load."""
        due = self.now + offset
        while max(due, self.now) < self.seconds:
            await self.until(due)
            with suppress(TimeoutError):  # it then counts as that slow
                await asyncio.wait_for(study(phone), GIVE_UP_SECONDS)
            if due >= 0:
                self.presses.append(Press(due, 1000 * (self.now - due - phone.network_seconds)))
            due += PERIOD_SECONDS

    async def import_deck(self, person: Any) -> float | None:
        rows = "".join(f"Question {n},Answer {n}\n" for n in range(IMPORTED_CARDS))
        await self.until(0)
        person.attach("big.csv", rows.encode())
        for label in ("Import", "Review"):
            while not (person.chat.history and label in person.screen.labels):
                if self.now > self.seconds:
                    return None
                await asyncio.sleep(0.1)
            if label == "Import":
                person.tap(label)
        return self.now

    async def await_reminders(self, crowd: Sequence[Phone]) -> float | None:
        waiting = list(crowd)
        while self.now < self.seconds:
            while waiting and waiting[-1].view.text:
                waiting.pop()
            if not waiting:
                return self.now
            await asyncio.sleep(1)
        return None

    async def watch(self, server: Server) -> tuple[float, float]:
        """The share of a core that the bot took, and that these stand-ins did."""
        await self.until(0)
        bot, ours = server.cpu_seconds, time.process_time()
        self.stolen.append(stolen_seconds())
        for at in range(SAMPLE_SECONDS, self.seconds + 1, SAMPLE_SECONDS):
            await self.until(at)
            self.megabytes.append(server.megabytes)
            gc.freeze()  # the stand-ins keep every request, and a walk of them all is a pause
            if at % 60 == 0:
                self.stolen.append(stolen_seconds())
        return (server.cpu_seconds - bot) / self.now, (time.process_time() - ours) / self.now


async def load_the_rest(
    phone: Phone, server: Server, model: OpenAIStandIn, targets: Targets
) -> str:
    sizes = [server.megabytes]
    await phone.command("review")
    while "Show answer" not in phone.view.labels:
        await study(phone)
    await phone.say(f"maening {re.findall(r'word ([0-9]+)', phone.view.text)[0]}")
    sizes.append(server.megabytes)
    await phone.command("make", text="the tides")
    await asyncio.wait_for(model.called.wait(), GIVE_UP_SECONDS)
    sizes.append(server.megabytes)
    lists, sdk = (after - before for before, after in pairwise(sizes))
    return (
        f"  then {lists:+.0f} MB at a first misspelt answer, {sdk:+.0f} MB at a first model call:"
        f" {sizes[-1]:.0f} MB (target {TARGET_MB} MB: {targets.verdict(sizes[-1] < TARGET_MB)})"
    )


def stolen_seconds() -> float:
    """The processor time that a virtual machine's host has given to others."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def p99_of(presses: Iterable[Press]) -> float:
    times = [press.milliseconds for press in presses]
    return statistics.quantiles(times, n=100, method="inclusive")[-1]


def spread(presses: Sequence[Press], targets: Targets) -> str:
    times = [press.milliseconds for press in presses]
    p99 = p99_of(presses)
    return (
        f"median {statistics.median(times):.0f} ms, p99 {p99:.0f} ms, worst {max(times):.0f} ms"
        f" of {len(times):,} (target {TARGET_MS} ms: {targets.verdict(p99 < TARGET_MS)})"
    )


def report(load: Load, idle: float, ends: dict[str, float | None], targets: Targets) -> None:
    for name, end in ends.items():
        during = [press for press in load.presses if end is None or press.at < end]
        length = f"{end:.0f} s" if end else "unfinished"
        print(f"  during {name} ({length}): {spread(during, targets)}")
    print(f"  all {load.seconds // 60} minutes: {spread(load.presses, targets)}")
    minutes = groupby(sorted(load.presses, key=lambda press: press.at), lambda p: p.at // 60)
    print("  p99 in each minute:", *(f"{p99_of(presses):.0f}" for _, presses in minutes))
    print("  seconds that the host took:", *(f"{b - a:.1f}" for a, b in pairwise(load.stolen)))
    samples = load.megabytes
    third = len(samples) // 3
    growth = statistics.median(samples[-third:]) - statistics.median(samples[third:-third])
    print(
        f"Memory: {idle:.0f} MB with both platforms up, at most {max(samples):.0f} MB under load,"
        f" {growth:+.1f} MB in the last third (target {TARGET_MB} MB, not growing:"
        f" {targets.verdict(max(samples) < TARGET_MB and growth < GROWTH_MB)})\n  at each minute:",
        *(f"{size:.0f}" for size in samples[60 // SAMPLE_SECONDS - 1 :: 60 // SAMPLE_SECONDS]),
    )


async def measure(settings: Settings, size: int, minutes: int) -> int:
    async with (
        Telegram(check_spec=False, delays=True) as telegram,
        DiscordStandIn() as discord,
        openai_server() as model,
    ):
        discord.deadline = 60  # so that a late answer is measured and not refused
        learners, crowd = (on_both(telegram, discord, n // 2) for n in (size, REMINDERS))
        async with open_app(settings) as app:
            began = datetime.now(UTC)
            await give_cards(app.engine, learners, 60 * (minutes + 3) // PERIOD_SECONDS // 2)
            now = datetime.now(UTC)  # storing the reminders takes no longer than that did
            soon = now + (now - began) + timedelta(seconds=LEAD_SECONDS + 60)
            load = Load(moment := soon.replace(second=0, microsecond=0), minutes)
            await remind_at(app.engine, crowd, moment)
        gc.freeze()  # a pause of the stand-ins would be counted against the bot
        with_model = {"LOREBOUND_MODEL": "stand-in", "OPENAI_BASE_URL": model.url}
        environment = telegram.environment | discord.environment | with_model
        environment["LOREBOUND_BUSY_SECONDS"] = "0"  # so that every press is timed to its screen
        async with Server(settings, environment) as server:
            await server.ready()
            idle = server.megabytes
            if load.now > -PERIOD_SECONDS:
                raise SystemExit("This machine is too busy: the bot was not up in time.")
            await load.until(-2 * PERIOD_SECONDS)
            async with asyncio.TaskGroup() as tasks:
                for number, phone in enumerate(learners):
                    tasks.create_task(load.learn(phone, PERIOD_SECONDS * number / size))
                imported = tasks.create_task(load.import_deck(telegram.person()))
                reminded = tasks.create_task(load.await_reminders(crowd))
                shares = tasks.create_task(load.watch(server))
            bot, ours = shares.result()
            print(
                f"A press, with {size:,} learners (the bot took {bot:.0%} of a core and the"
                f" stand-ins {ours:.0%}; load average {os.getloadavg()[0]:.1f}):"
            )
            ends = {
                f"an import of {IMPORTED_CARDS:,} cards": imported.result(),
                f"a burst of {REMINDERS:,} reminders": reminded.result(),
            }
            targets = Targets()
            report(load, idle, ends, targets)
            print(await load_the_rest(learners[0], server, model, targets))
            return targets.status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=2)
    parser.add_argument("--learners", type=int, default=1500)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None)
        sys.exit(asyncio.run(measure(settings, given.learners, given.minutes)))


if __name__ == "__main__":
    main()
