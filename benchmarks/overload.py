"""Twice as many presses as the engine can take, with the busy reply and without it.

    python -m benchmarks.overload

Presses arrive by the clock, whatever the replies do, and go straight to the server's gateway.
"""

import asyncio
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.rig.targets import Targets
from bot.app import open_app
from bot.serving.maintenance import UpkeepSettings
from bot.serving.throttling import BUSY, Throttle
from bot.settings import Settings
from core.engine.events import Account, Event, Place, Platform, Press, Sender

LEARNERS, SECONDS, FACTOR = 500, 8, 2


async def press(throttle: Throttle, number: int, due: float) -> tuple[bool, float]:
    """Whether it was served, and how long after it was due the reply came."""
    account = Account(Platform.TELEGRAM, str(number % LEARNERS))
    event = Event(uuid.uuid4().hex, Sender(account), Place.private(account), Press("/start"))
    return (await throttle.handle(event)).toast != BUSY, time.monotonic() - due


async def flood(throttle: Throttle, a_second: float, seconds: float) -> list[tuple[bool, float]]:
    began, presses = time.monotonic(), []
    for number in range(int(a_second * seconds)):
        if (early := (due := began + number / a_second) - time.monotonic()) > 0:
            await asyncio.sleep(early)
        presses.append(asyncio.create_task(press(throttle, number, due)))
    return await asyncio.gather(*presses)


async def measure(settings: Settings) -> int:
    targets, medians = Targets(), []
    async with open_app(settings) as app:
        queueing = Throttle(app.engine, 0, bool)
        shedding = Throttle(app.engine, 0, bool, UpkeepSettings().busy_seconds)
        for _ in range(2):  # the first time makes the learners
            began = time.monotonic()
            await asyncio.gather(*(press(queueing, n, began) for n in range(LEARNERS)))
        capacity = LEARNERS / (time.monotonic() - began)
        print(f"{FACTOR * capacity:,.0f} presses a second for {SECONDS} s, {FACTOR}× the capacity:")
        for name, throttle in (("queued", queueing), ("with the busy reply", shedding)):
            replies = await flood(throttle, FACTOR * capacity, SECONDS)
            served = [seconds for was_served, seconds in replies if was_served]
            medians.append(statistics.median(served))
            print(
                f"  {name}: {len(served) / len(replies):.0%} served, median {medians[-1]:.2f} s,"
                f" worst {max(served):.2f} s"
            )
        after = all(was_served for was_served, _ in await flood(shedding, capacity / 4, 1))
    print(f"  the median wait: {targets.ratio(medians[1] / medians[0], 0.5)}")
    print(f"  every press is served again once the load falls: {targets.verdict(after)}")
    return targets.status


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(asyncio.run(measure(Settings(data_dir=Path(folder), database_url=None))))
