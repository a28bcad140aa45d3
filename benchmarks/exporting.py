"""Each kind of export, and the restore of the JSON, for 20,000 cards and 200,000 reviews.

Give another number of cards as the argument. Times include the subprocess's start-up.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.collection import fill
from benchmarks.importing import bystander_turn
from bot.app import open_app
from bot.settings import Settings
from bot.work.exporting import export_to
from bot.work.importing.running import Importer
from core.engine.events import TERMINAL_ACCOUNT, Account, Platform
from core.engine.executor import Bench
from core.library.exporting.order import FileKind, Order
from core.study.cards.card import Owner
from core.study.cards.file_layout import Layout

CARDS, REVIEWS_EACH = 20_000, 10


async def main(cards: int = CARDS) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None)
        async with open_app(settings) as app:
            learner_id = await app.engine.learner_of(TERMINAL_ACCOUNT)
            await fill(app, learner_id, cards, REVIEWS_EACH)
            for kind in FileKind:
                path, started = Path(folder, f"export.{kind}"), time.perf_counter()
                tally = await export_to(path, Order(kind), Bench(app.engine, learner_id), settings)
                seconds = time.perf_counter() - started
                size = (await asyncio.to_thread(path.stat)).st_size / 2**20
                print(f"Export as .{kind}: {seconds:.1f} s, {size:.1f} MB, {tally}")

            other = await app.engine.learner_of(Account(Platform.DISCORD, "1"))
            arguments = (
                Path(folder, "export.json"),
                Layout(),
                Owner(other),
                Bench(app.engine, other),
            )
            started, waits = time.perf_counter(), []
            running = asyncio.create_task(Importer(settings.database).store_file(*arguments))
            while not (await asyncio.wait([running], timeout=0.05))[0]:
                waits.append(await bystander_turn(app))
            assert (await running).cards == cards
            print(
                f"Restore: {time.perf_counter() - started:.1f} s; "
                f"another learner's slowest turn meanwhile took {max(waits) * 1000:.0f} ms"
            )


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
