"""Turns a second with one, two and four `lorebound serve --role telegram` on one PostgreSQL.

    python -m benchmarks.processes [--seconds 15]

64 learners press as fast as they are answered, and each one's updates go to one process's
webhook. The stand-in and the database share the machine, so each one's CPU for a turn is given too.
"""

import argparse
import asyncio
import os
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from aiohttp import ClientSession
from pydantic import SecretStr

from benchmarks.rig.phones import Phone, TelegramPhone, study
from benchmarks.rig.postgres import Cluster
from benchmarks.rig.seeding import give_cards
from benchmarks.rig.server import Server, free_port
from benchmarks.rig.webhooks import Balanced, webhook
from bot.app import open_app
from bot.settings import Settings

LEARNERS, CARDS, WARM_UP_SECONDS = 64, 200, 3


async def turns_in(seconds: float, phones: Sequence[Phone]) -> int:
    end, turns = time.monotonic() + seconds, 0

    async def keep_pressing(phone: Phone) -> None:
        nonlocal turns
        while time.monotonic() < end:
            await study(phone)
            turns += 1

    await asyncio.gather(*map(keep_pressing, phones))
    return turns


async def measure(processes: int, seconds: int, folder: Path) -> None:
    ports = [free_port() for _ in range(processes)]
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        cluster = await enter(Cluster())
        telegram = await enter(Balanced(await enter(ClientSession()), ports))
        settings = Settings(data_dir=folder, database_url=SecretStr(cluster.url))
        phones = [TelegramPhone(telegram.person()) for _ in range(LEARNERS)]
        async with open_app(settings) as app:
            await give_cards(app.engine, phones, CARDS)
        servers = [
            await enter(Server(settings, telegram.environment | webhook(port), "telegram"))
            for port in ports
        ]
        for server in servers:
            await server.ready()

        def clocks() -> tuple[float, ...]:
            bots = sum(server.cpu_seconds for server in servers)
            return time.monotonic(), bots, cluster.cpu_seconds, time.process_time()

        await turns_in(WARM_UP_SECONDS, phones)
        before = clocks()
        turns = await turns_in(seconds, phones)
        wall, bots, database, ours = (
            (later - earlier) / turns for earlier, later in zip(before, clocks(), strict=True)
        )
    print(
        f"{processes} of them: {1 / wall:.0f} turns a second; CPU for a turn: the bot"
        f" {1000 * bots:.1f} ms, PostgreSQL {1000 * database:.1f} ms, the stand-in"
        f" {1000 * ours:.1f} ms (load average {os.getloadavg()[0]:.1f})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=15)
    seconds = parser.parse_args().seconds
    print(f"Telegram processes on PostgreSQL, with {os.cpu_count()} cores:")
    with tempfile.TemporaryDirectory() as folder:
        for processes in (1, 2, 4):
            asyncio.run(measure(processes, seconds, Path(folder)))


if __name__ == "__main__":
    main()
