"""Exports, for `/export` and for the shell."""

import asyncio
import tempfile
from pathlib import Path

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.capabilities import capabilities_at
from core.engine.store import MEDIA
from core.engine.work import Workbench
from core.library.exporting.jobs import Oversize, Written
from core.library.exporting.order import Order, Tally

SECONDS = 1800
MEGABYTES = 6144


async def export_to(path: Path, order: Order, bench: Workbench, settings: Settings) -> Tally:
    """Write an export to `path`.

    The file appears whole or not at all, readable only by its owner.
    """
    learner_id, now = await bench.read(lambda turn: (turn.learner_id, turn.now))
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".lorebound-") as scratch:
        partial = Path(scratch, "export")
        await asyncio.to_thread(partial.touch, 0o600)
        tally: Tally = await isolated(
            "bot.formats.export.files:export",
            *(settings.database, learner_id, order, partial, now),
            seconds=SECONDS,
            megabytes=MEGABYTES,
        )
        await asyncio.to_thread(partial.replace, path)
    return tally


async def export_for_chat(settings: Settings, order: Order, bench: Workbench) -> Written | Oversize:
    limit = capabilities_at(bench.place).max_file_bytes
    with tempfile.TemporaryDirectory(prefix="lorebound-") as scratch:
        path = Path(scratch, "export")
        tally = await export_to(path, order, bench, settings)
        if (size := (await asyncio.to_thread(path.stat)).st_size) > limit:
            return Oversize(tally, size, limit)
        content = await asyncio.to_thread(path.read_bytes)
    digest = await bench.write(
        lambda turn: turn.use(MEDIA).put_made(content, turn.learner_id, turn.now)
    )
    return Written(tally, digest)
