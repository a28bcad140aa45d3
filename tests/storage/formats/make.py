"""Writes a small database of the current format, for every later version to open.

Run `python -m tests.storage.formats.make` once for each new format, and never again for it. It
refuses to write one that lacks a table's rows, or a kind of activity, work or preference: add a
scene for that.
"""

import asyncio
import lzma
import os
import sqlite3
import sys
import tempfile
from contextlib import AsyncExitStack, closing, suppress
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import select, update
from sqlmodel import SQLModel

from bot.app import open_app
from bot.settings import Settings
from bot.work.worker import Worker
from core.engine.events import Platform
from core.engine.queue import WorkKind
from core.library.decks.tree import PURGE
from core.study.people.learners import Preference
from storage.schema import FORMAT
from storage.tables.engine import WORK
from tests.pretend import START, Clock, World
from tests.standins.openai import with_model
from tests.storage.formats import scenes
from tests.walker import Walker

# Limits at which a handful of cards takes the slow way, and leaves work waiting.
SMALL = {
    "core.groups.rounds.closing.REVIEWS_AT_ONCE": 1,
    "core.groups.rounds.results.COUNTED_AT_ONCE": 1,
    "core.groups.rounds.results.RECAPS_AT_ONCE": 1,
    "core.library.lookup.SMALL_COLLECTION": 0,
    "core.progress.flow.WITHIN_A_TURN": 0,
    "core.review.finding.SEARCHED_AT_ONCE": 1,
    "storage.features.groups.copying.NOTES_AT_ONCE": 3,
    "storage.features.groups.decks.CHANGED": 3,
}
# A copy of the first row in each phase of each activity, to put back those that none stays in.
SPECIMENS = """
    create table specimen as select *, '' as phase from activity;
    create unique index one_of_each on specimen (kind, phase);
    create trigger on_insert after insert on activity begin {copy}; end;
    create trigger on_update after update on activity begin {copy}; end;
"""
PHASE = """substr(document, 1, instr(document, '":'))"""
COPY = f"insert or ignore into specimen select *, {PHASE} from activity where id = new.id"
PUT_BACK = f"""
    drop trigger on_insert;
    drop trigger on_update;
    insert into activity (
        learner_id, kind, key, version, step, document, title, place, account_id, touched
    )
    select learner_id, kind, '', version, step, document, title, place, account_id, touched
    from specimen
    where (kind, phase) not in (select kind, {PHASE} from activity)
        and (learner_id is null or learner_id in (select id from learner));
    drop table specimen;
"""


class Interrupted(Exception):
    """The scene has queued a kind of work that the fixture lacked."""


class Collector(Worker):
    """Stops a scene at the first job or task of each name, which is then left waiting."""

    def __init__(self, world, collected):
        super().__init__(world.engine, dict.fromkeys(Platform, world))
        self.world, self.collected = world, collected

    async def _due_lanes(self):
        due = select(WORK.c.name).where(
            WORK.c.kind.in_([WorkKind.JOB, WorkKind.TASK]),
            WORK.c.due <= self.world.clock.now,
            WORK.c.leased_until.is_(None),
        )
        if new := {name for (name,) in await self.world.rows(due)} - self.collected:
            self.collected |= new
            raise Interrupted
        return await super()._due_lanes()


async def hold_work(world):
    never = START + timedelta(days=9999)
    await world.database.write(lambda sql: sql.run(update(WORK).values(leased_until=never)))


async def play(world, scene, collected):
    """Again with other people after each interruption, until the scene gets to its end."""
    world.worker, finished = Collector(world, collected), False
    while not finished:
        with suppress(Interrupted):
            await scene(world)
            finished = True
        await hold_work(world)


async def live(folder, patch):
    """Gives the registry."""
    clock, collected = Clock(), set()
    async with AsyncExitStack() as stack:

        async def start():
            await stack.aclose()
            return await stack.enter_async_context(open_app(Settings(), clock, Random(1)))

        async def restart():
            world.attach(await start())

        world = World(await start(), clock)
        world.restart, world.root = restart, world.person("Root")
        patch.setenv("LOREBOUND_ADMINS", str(world.root.sender.account))
        await restart()
        with closing(sqlite3.connect(folder / "lorebound.db")) as database:
            database.executescript(SPECIMENS.format(copy=COPY))
        for seed in (1, 2):
            await Walker(world, seed).walk(300)
        await hold_work(world)
        for name, limit in SMALL.items():
            patch.setattr(name, limit)
        for scene in scenes.WITHOUT_MODEL:
            await play(world, scene, collected)
        async with with_model(world, patch, otherwise=scenes.model):
            for scene in scenes.WITH_MODEL:
                await play(world, scene, collected)
        await world.engine.write(lambda turn: turn.schedule(PURGE, None, turn.now, PURGE.name))
        return world.engine.registry


def preferences():
    """By name, those of every feature that has been imported."""
    ours = (module for name, module in list(sys.modules.items()) if name.startswith("core."))
    values = (value for module in ours for value in vars(module).values())
    return {one._name: one for one in values if isinstance(one, Preference)}


def lacking(database, registry):
    def found(query):
        return {value for (value,) in database.execute(query)}

    empty = {name for name in SQLModel.metadata.tables if not found(f'select 1 from "{name}"')}
    return sorted(
        empty
        | ({*registry.activities} - found("select kind from activity"))
        | ({*registry.tasks, *registry.runners} - found("select name from work"))
        | ({*WorkKind} - found("select kind from work"))
        | ({*preferences()} - found("select name from preference"))
    )


def main():
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("LOREBOUND_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("LOREBOUND_DATA_DIR", folder)
        patch.chdir(folder)  # away from any `.env`
        registry = asyncio.run(live(Path(folder), patch))
        with closing(sqlite3.connect("lorebound.db", isolation_level=None)) as database:
            database.executescript(PUT_BACK)
            database.execute("update work set leased_until = null")
            database.execute("delete from seen_event where id > 20")
            charts = "select digest from loose_file where made"
            database.execute(f"delete from media where size > 20000 and digest in ({charts})")
            if missing := lacking(database, registry):
                raise SystemExit(f"Nothing was written, as the scenes leave out: {missing}")
            database.execute("pragma journal_mode = delete")
            database.execute("vacuum")
            packed = lzma.compress(database.serialize())
    (Path(__file__).parent / f"{FORMAT}.db.xz").write_bytes(packed)


if __name__ == "__main__":
    main()
