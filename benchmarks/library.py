"""Searching cards beside Anki's search, and what a large collection costs the write lock."""

import asyncio
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.collection import anki_collection, fill
from bot.app import App, open_app
from bot.settings import Settings
from bot.work.worker import Worker
from core.engine.delivery import Delivery, Sent
from core.engine.events import TERMINAL_ACCOUNT, Command, Event, Place, Platform, Sender

CARDS = 200_000
ROUNDS = 7
WORDS = "number 1999"


class Nowhere:
    """A courier whose every message arrives at once."""

    repeat_window = 0.0

    async def deliver(self, delivery: Delivery, nonce: str, ref: str) -> Sent:
        return Sent("")


async def timed(app: App, command: Command) -> tuple[float, float]:
    """Milliseconds in the turn, which holds the write lock, and until the result is sent."""
    worker = Worker(app.engine, {Platform.TERMINAL: Nowhere()})
    sender, place = Sender(TERMINAL_ACCOUNT), Place.private(TERMINAL_ACCOUNT)
    turns, totals = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        await app.engine.handle(Event(uuid.uuid4().hex, sender, place, command))
        turns.append(time.perf_counter() - started)
        await worker.drain()
        totals.append(time.perf_counter() - started)
    return 1000 * statistics.median(turns), 1000 * statistics.median(totals)


def anki_search(path: Path) -> float:
    collection, times = anki_collection(path, CARDS), []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        collection.find_cards(WORDS)
        times.append(time.perf_counter() - started)
    collection.close()
    return 1000 * statistics.median(times)


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Settings(data_dir=Path(folder), database_url=None)) as app:
            await fill(app, await app.engine.learner_of(TERMINAL_ACCOUNT), CARDS, reviews_each=1)
            anki = anki_search(Path(folder) / "anki.anki2")
            for command in (Command("cards", WORDS), Command("cards"), Command("decks")):
                turn, total = await timed(app, command)
                print(
                    f"/{command.name} {command.args}".strip()
                    + f" at {CARDS:,} cards: {total:.0f} ms, {total / anki:.1f}× Anki's search "
                    f"({anki:.0f} ms); {turn:.1f} ms in the turn"
                )


if __name__ == "__main__":
    asyncio.run(main())
