"""Reminders in bulk, and over a year.

    python -m benchmarks.reminders burst [--reminders 10000]
    python -m benchmarks.reminders year [--days 365]

`burst` starts `lorebound serve` on SQLite with that many reminders due, half on each platform,
against the stand-ins with their rate limits on, while a learner on each keeps pressing buttons.
`year` runs a simulated clock, with moves and restarts, and audits what was sent.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.rig.phones import TelegramPhone
from bot.app import open_app
from bot.settings import Settings
from core.engine.events import Account, Platform
from tests.core.reminders import almanac
from tests.core.reminders.crowd import enrol, serving
from tests.pretend import Clock, World
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import Telegram
from tests.standins.telegram_people import Person as TelegramPerson

THINKING_SECONDS = 1.5
IDLE_PRESSES = 40
GIVE_UP_SECONDS = 60  # with no reminder arriving


async def press_times(person: Any, going: Callable[[int], bool]) -> list[float]:
    """Milliseconds from each press to its screen. "Undo" keeps one card in play for good."""
    times: list[float] = []
    network = TelegramPhone.network_seconds if isinstance(person, TelegramPerson) else 0
    while going(len(times)):
        for label in ("Show answer", "Knew it", "Undo"):
            await asyncio.sleep(THINKING_SECONDS)
            began = time.monotonic()
            await person.press(label)
            times.append(1000 * (time.monotonic() - began - network))
    return times


async def seconds_until_all(arrived: Callable[[], int], wanted: int) -> float:
    began = changed = time.monotonic()
    seen = 0
    while seen < wanted and time.monotonic() - changed < GIVE_UP_SECONDS:
        await asyncio.sleep(1)
        if (now_seen := arrived()) > seen:
            seen, changed = now_seen, time.monotonic()
    return changed - began


def spread(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms ({len(times)} presses)"


async def watch(name: str, presser: Any, inboxes: list[Any], refused: Callable[[], int]) -> None:
    sending = asyncio.create_task(seconds_until_all(lambda: sum(map(bool, inboxes)), len(inboxes)))
    busy = await press_times(presser, lambda _: not sending.done())
    idle = await press_times(presser, lambda done: done < IDLE_PRESSES)
    got, seconds = Counter(min(len(inbox), 2) for inbox in inboxes), sending.result()
    print(
        f"{name}: {got[1]:,} once, {got[0]} missed, {got[2]} doubled, in {seconds:.0f} s"
        f" ({got[1] / seconds:.1f} a second), with {refused()} answers of 429\n"
        f"  a press meanwhile: {spread(busy)}\n  a press afterwards: {spread(idle)}",
        flush=True,
    )


async def burst(settings: Settings, reminders: int) -> None:
    async with (
        Telegram(rate_limits=True, check_spec=False, delays=True) as telegram,
        DiscordStandIn(rate_limits=True) as discord,
    ):
        people = [(telegram.person(), discord.person()) for _ in range(reminders // 2 + 1)]
        accounts = [
            Account(platform, str(person.id))
            for pair in people
            for platform, person in zip((Platform.TELEGRAM, Platform.DISCORD), pair, strict=True)
        ]
        async with open_app(settings) as app:
            await enrol(app.engine, accounts[:2], cards=5, reminded=False)
            await enrol(app.engine, accounts[2:])
        (ada, ann), *crowd = people
        async with serving(settings, telegram, discord) as server:
            up = 0
            while up < 2 and (line := await server.stdout.readline()):
                up += b"is up" in line
            await asyncio.gather(ada.send("/review"), ann.slash("review"))
            chats, dms = [one.chat.history for one, _ in crowd], [o.dm.messages for _, o in crowd]
            await asyncio.gather(
                watch("Telegram", ada, chats, lambda: telegram.errors[429]),
                watch("Discord", ann, dms, lambda: sum(r.status == 429 for r in discord.rejected)),
            )


async def year(settings: Settings, days: int) -> None:
    clock = Clock()
    async with AsyncExitStack() as stack:

        async def restart() -> None:
            await stack.aclose()
            world.attach(await stack.enter_async_context(open_app(settings, clock)))

        world: Any = World(await stack.enter_async_context(open_app(settings, clock)), clock)
        world.restart = restart
        figures, faults = await almanac.simulate(
            world, datetime(2027, 1, 1, 0, 7, tzinfo=UTC), days
        )
    people = len(almanac.RESIDENTS + almanac.TRAVELLERS)
    print(f"{days} days, {people} learners, {len(almanac.ZONES)} zones: {dict(figures)}")
    print("\n".join(f"  {fault}: {times}" for fault, times in faults.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("burst", "year"))
    parser.add_argument("--reminders", type=int, default=10_000)
    parser.add_argument("--days", type=int, default=365)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None)
        if arguments.what == "burst":
            asyncio.run(burst(settings, arguments.reminders))
        else:
            asyncio.run(year(settings, arguments.days))


if __name__ == "__main__":
    main()
