"""An import of 20,000 notes beside Anki's, and one of ten times as many.

Ours runs as it does from the shell, subprocess included, less the time for a package of one note.
The smaller figures are medians of rounds in which the two take turns. On a busy machine, `--cpu`
counts processor time instead, and leaves out the other learner.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.collection import anki_collection
from bot.app import App, open_app
from bot.importing.running import Importer
from bot.settings import Settings
from core.engine.events import TERMINAL_ACCOUNT, Account, Command, Event, Place, Platform, Sender
from core.engine.performing import Bench
from core.study.cards import Owner
from core.study.layout import Layout

NOTES, ROUNDS = 20_000, 3
BY_CPU = "--cpu" in sys.argv
BYSTANDER = Account(Platform.TELEGRAM, "1")


def clock() -> float:
    return sum(os.times()[:4]) if BY_CPU else time.perf_counter()


def package(folder: Path, notes: int) -> Path:
    from anki.collection import ExportAnkiPackageOptions

    path = folder / f"{notes}.apkg"
    collection = anki_collection(folder / f"{notes}.anki2", notes)
    options = ExportAnkiPackageOptions(with_scheduling=True)
    collection.export_anki_package(out_path=str(path), options=options, limit=None)
    collection.close()
    return path


def anki_import(path: Path) -> float:
    from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest

    with tempfile.TemporaryDirectory() as folder:
        collection = Collection(str(Path(folder, "empty.anki2")))
        options = ImportAnkiPackageOptions(with_scheduling=True)
        request = ImportAnkiPackageRequest(package_path=str(path), options=options)
        started = clock()
        collection.import_anki_package(request)
        seconds = clock() - started
        collection.close()
    return seconds


async def our_import(path: Path, notes: int, waits: list[float] | None = None) -> float:
    """With `waits`, another learner takes turns meanwhile, and their times are put there."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None)
        async with open_app(settings) as app:
            learner_id = await app.engine.learner_of(TERMINAL_ACCOUNT)
            importer, bench = Importer(settings), Bench(app.engine, learner_id)
            started = clock()
            running = asyncio.create_task(
                importer.store_file(path, Layout(), Owner(learner_id), bench)
            )
            while waits is not None and not (await asyncio.wait([running], timeout=0.02))[0]:
                waits.append(await bystander_turn(app))
            assert (await running).cards == notes
            return clock() - started


async def bystander_turn(app: App) -> float:
    event = Event(uuid.uuid4().hex, Sender(BYSTANDER), Place.private(BYSTANDER), Command("start"))
    started = time.perf_counter()
    assert not (await app.engine.handle(event)).failed
    return time.perf_counter() - started


async def main() -> None:
    waits: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        one, small, large = (package(Path(folder), notes) for notes in (1, NOTES, 10 * NOTES))
        rounds = [
            (anki_import(small), await our_import(one, 1), await our_import(small, NOTES))
            for _ in range(ROUNDS)
        ]
        anki, start_up, whole = map(statistics.median, zip(*rounds, strict=True))
        ours, tenfold = whole - start_up, await our_import(large, 10 * NOTES) - start_up
        if not BY_CPU:
            await our_import(large, 10 * NOTES, waits)
    print(
        f"Import: {ours:.2f} s for {NOTES:,} notes, {ours / anki:.1f}× Anki's {anki:.2f} s "
        f"(target ≤ 8×), after {start_up:.2f} s of start-up; {tenfold:.1f} s for "
        f"ten times as many, {tenfold / ours:.1f}× (target ≤ 12×)"
    )
    if BY_CPU:
        return
    p99 = statistics.quantiles(waits, n=100)[-1]
    print(f"Another learner meanwhile: p99 {p99 * 1000:.0f} ms, worst {max(waits) * 1000:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main())
