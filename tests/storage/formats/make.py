"""Writes a small database of the current format, for every later version to open.

Run `python -m tests.storage.formats.make` once for each new format, and never again for it.
"""

import asyncio
import lzma
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path
from random import Random

from bot.app import open_app
from bot.settings import Settings
from storage.schema import FORMAT
from tests.pretend import Clock, World
from tests.walker import Walker


async def live_a_little(folder):
    settings, clock = Settings(data_dir=folder, _env_file=None), Clock()
    async with AsyncExitStack() as stack:
        world = World(await stack.enter_async_context(open_app(settings, clock, Random(1))), clock)
        world.restart = world.wait
        for seed in (1, 2, 5):
            await Walker(world, seed).walk(400)


def main():
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(live_a_little(Path(folder)))
        with closing(sqlite3.connect(Path(folder) / "lorebound.db")) as database:
            database.execute("delete from seen_event")
            database.execute("delete from media where size > 20000")  # charts and exports
            database.commit()
            database.execute("pragma journal_mode = delete")
            database.execute("vacuum")
            packed = lzma.compress(database.serialize())
    (Path(__file__).parent / f"{FORMAT}.db.xz").write_bytes(packed)


if __name__ == "__main__":
    main()
