"""Imports of 20,000 notes, plain and with HTML, beside Anki's, and one of ten times as many.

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
from collections.abc import Callable
from pathlib import Path

from benchmarks.collection import anki_collection, sides
from benchmarks.rig.targets import Targets
from bot.app import App, open_app
from bot.settings import Settings
from bot.work.importing.running import Importer
from core.engine.events import TERMINAL_ACCOUNT, Account, Command, Event, Place, Platform, Sender
from core.engine.executor import Bench
from core.study.cards.card import Owner
from core.study.cards.file_layout import Layout

NOTES, ROUNDS = 20_000, 3
BY_CPU = "--cpu" in sys.argv
BYSTANDER = Account(Platform.TELEGRAM, "1")
# As Anki's editor writes them, with colours, a list and a pasted link. No two fields are the same.
MARKED_UP = (
    "<b>answer {0}</b><br><i>This sentence shows how item {0} is used.</i>",
    "<div>answer {0}</div><div><br></div><div>Note:&nbsp;not <u>item {0}b</u> &amp; others</div>",
    '<span style="color: rgb(0, 0, 255);">answer {0}</span>, as in x<sup>2</sup> or H<sub>2</sub>O',
    "<ul><li>answer {0}</li><li>a <b>second</b> meaning</li><li>a third one</li></ul>",
    '<p>answer {0}</p><p>See <a href="https://example.org/{0}">the <em>source</em></a>.</p>',
)


def html_sides(number: int) -> tuple[str, str]:
    return f"What is <b>item number {number}</b>?", MARKED_UP[number % len(MARKED_UP)].format(
        number
    )


def clock() -> float:
    return sum(os.times()[:4]) if BY_CPU else time.perf_counter()


def package(folder: Path, notes: int, fields: Callable[[int], tuple[str, str]] = sides) -> Path:
    from anki.collection import ExportAnkiPackageOptions

    path = folder / f"{notes} {fields.__name__}.apkg"
    collection = anki_collection(path.with_suffix(".anki2"), notes, fields)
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


async def beside_anki(
    kind: str, path: Path, one: Path, most: int, targets: Targets
) -> tuple[float, float]:
    """Prints a row, and gives our time and that of start-up."""
    rounds = [
        (anki_import(path), await our_import(one, 1), await our_import(path, NOTES))
        for _ in range(ROUNDS)
    ]
    anki, start_up, whole = map(statistics.median, zip(*rounds, strict=True))
    ours = whole - start_up
    print(
        f"Import of {NOTES:,} {kind}: {ours:.2f} s against Anki's {anki:.2f} s"
        f" = {targets.ratio(ours / anki, most)}, after {start_up:.2f} s of start-up"
    )
    return ours, start_up


async def main() -> int:
    targets = Targets()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one = package(folder, 1)
        ours, start_up = await beside_anki("plain notes", package(folder, NOTES), one, 8, targets)
        await beside_anki("notes with HTML", package(folder, NOTES, html_sides), one, 5, targets)
        large = package(folder, 10 * NOTES)
        tenfold = await our_import(large, 10 * NOTES) - start_up
        print(f"Ten times as many plain: {tenfold:.1f} s = {targets.ratio(tenfold / ours, 12)}")
        if BY_CPU:
            return targets.status
        waits: list[float] = []
        await our_import(large, 10 * NOTES, waits)
    p99 = statistics.quantiles(waits, n=100)[-1]
    print(f"Another learner meanwhile: p99 {p99 * 1000:.0f} ms, worst {max(waits) * 1000:.0f} ms")
    return targets.status


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
