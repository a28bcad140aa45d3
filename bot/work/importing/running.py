"""Starting an import's subprocess, from a job or from the shell."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from bot.formats.readings.ocr_extra import has_ocr
from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.store import MEDIA
from core.engine.wording import tr
from core.engine.work import Workbench
from core.library.importing.jobs import (
    STAGED_FOR,
    Order,
    Source,
    Upgrade,
    announce,
    apply_upgrade,
    may_update_cards,
    owner_of,
)
from core.library.importing.report import Preview, Report
from core.library.importing.store import IMPORTS
from core.study.cards.card import Owner
from core.study.cards.file_layout import Layout

MEGABYTES = 4096
SECONDS = 120
SECONDS_A_MEGABYTE = 30  # a megabyte of Anki package can hold tens of thousands of reviews
SECONDS_TO_SCAN = 1200  # for the longest scan that text recognition takes
MOST_SECONDS = 3600

PAUSE = 0.005  # between batches: SQLite keeps no queue of the processes that wait to write

_PROGRESS_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Errand:
    """All that the subprocess is told. It may write in `scratch`, which its parent removes."""

    database: str
    path: Path
    name: str
    layout: Layout
    owner: Owner
    scratch: Path
    now: datetime
    may_update: bool = True  # the cards that the owner has already


class Importer:
    """Reads and stores files, each in a subprocess of its own."""

    def __init__(self, settings: Settings) -> None:
        self._database, self._folder = settings.database, settings.data_dir / "importing"

    async def examine(self, source: Source, bench: Workbench) -> Preview:
        may_update = await bench.read(partial(may_update_cards, source))
        async with self._errand(source, bench) as errand:
            preview: Preview = await _run("examine", replace(errand, may_update=may_update))
        return preview

    async def store(self, order: Order, bench: Workbench) -> Report:
        """Run an import. It is safe to repeat after a crash, even if it had already finished."""
        finished = await bench.read(lambda turn: turn.use(IMPORTS).report(order.import_id))
        report = finished or await self._store_with_progress(order, bench)
        await bench.write(partial(announce, report, order.source.group_id))
        return report.for_chat()

    async def _store_with_progress(self, order: Order, bench: Workbench) -> Report:
        may_update = await bench.read(partial(may_update_cards, order.source))
        async with self._errand(order.source, bench) as errand:
            errand = replace(errand, may_update=may_update)
            running = asyncio.ensure_future(_store(errand, order.import_id, bench))
            try:
                while not (await asyncio.wait([running], timeout=_PROGRESS_SECONDS))[0]:
                    done = await bench.read(lambda turn: turn.use(IMPORTS).percent(order.import_id))
                    await bench.progress(f"{done}%" if done else "")
            finally:
                running.cancel()
                await asyncio.wait([running])
        return running.result()

    async def store_file(
        self, path: Path, layout: Layout, owner: Owner, bench: Workbench
    ) -> Report:
        """Import a file for the shell, cleaning up after a failure as a conversation would."""
        import_id, now = await bench.write(
            lambda turn: (turn.use(IMPORTS).begin(owner, turn.now), turn.now)
        )
        try:
            with self._scratch() as scratch:
                errand = Errand(self._database, path, path.name, layout, owner, Path(scratch), now)
                report = await _store(errand, import_id, bench)
        finally:
            await bench.write(lambda turn: turn.use(IMPORTS).abandon(import_id))
            await in_batches(lambda: bench.write(lambda turn: turn.use(IMPORTS).sweep()))
        await bench.write(partial(announce, report, owner.group_id))
        return report

    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        """A scratch folder in the data folder, as /tmp may be small.

        Leftovers of killed imports go.
        """
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        for left in self._folder.iterdir():
            with suppress(FileNotFoundError):
                if left.stat().st_mtime < time.time() - STAGED_FOR.total_seconds():
                    shutil.rmtree(left)
        return tempfile.TemporaryDirectory(dir=self._folder)

    @asynccontextmanager
    async def _errand(self, source: Source, bench: Workbench) -> AsyncIterator[Errand]:
        data, owner, now = await bench.read(
            lambda turn: (
                turn.use(MEDIA).get(source.digest),
                owner_of(source.group_id, turn),
                turn.now,
            )
        )
        if data is None:
            raise Refusal(tr("I no longer have that file. Nothing was imported. Send it again."))
        with self._scratch() as scratch:
            path = Path(scratch, "upload")
            await asyncio.to_thread(path.write_bytes, data)
            yield Errand(self._database, path, source.name, source.layout, owner, path.parent, now)


async def in_batches(write: Callable[[], Awaitable[bool]]) -> None:
    """Repeat a write for as long as it says that there is more to do."""
    while True:
        if not await write():
            return
        await asyncio.sleep(PAUSE)


async def _store(errand: Errand, import_id: int, bench: Workbench) -> Report:
    """An upgrade is finished here, since the features that must follow it are in this process."""
    stored: Report | Upgrade = await _run("store", errand, import_id)
    if isinstance(stored, Upgrade):
        return await bench.write(partial(apply_upgrade, stored, import_id))
    return stored


async def _run(function: str, errand: Errand, *args: int) -> Any:
    size = errand.path.stat().st_size >> 20
    scanning = SECONDS_TO_SCAN if has_ocr() and function == "store" else 0
    seconds = min(SECONDS + SECONDS_A_MEGABYTE * size + scanning, MOST_SECONDS)
    target = f"bot.work.importing.child:{function}"
    return await isolated(target, errand, *args, seconds=seconds, megabytes=MEGABYTES)
