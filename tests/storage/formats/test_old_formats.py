"""A database of each format that was ever released opens, whole."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select
from sqlmodel import SQLModel

from bot.app import open_app
from bot.settings import Settings
from core.engine.events import Account, Command, Event, Place, Platform, Sender
from core.engine.work import OUTGOING
from core.study.collection import CARDS
from core.study.learners import LEARNERS
from core.study.shelf import SHELF
from storage.schema import FORMAT

FIXTURES = sorted(Path(__file__).parent.glob("*.db.xz"))
TABLES = SQLModel.metadata.tables


def test_the_current_format_has_a_fixture():
    assert FIXTURES[-1].name == f"{FORMAT}.db.xz"


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
async def test_every_row_is_kept_and_every_document_is_read(fixture, tmp_path):
    path = tmp_path / "lorebound.db"
    path.write_bytes(lzma.decompress(fixture.read_bytes()))
    with closing(sqlite3.connect(path)) as old:
        names = {name for (name,) in old.execute("select name from sqlite_master")} & set(TABLES)
        sizes = {
            name: old.execute(f'select count(*) from "{name}"').fetchone()[0] for name in names
        }

    async with open_app(Settings(data_dir=tmp_path)) as app:

        async def rows(name):
            return await app.database.read(lambda sql: sql.all(select(TABLES[name])))

        def counted(sql):
            return {n: sql.scalar(select(func.count()).select_from(TABLES[n])) for n in names}

        assert await app.database.read(counted) == sizes
        stored = {name: await rows(name) for name in names}

        def read_everything(turn):
            assert all(
                turn.activities.load(row.id, lock=False).view() for row in stored["activity"]
            )
            assert all(turn.use(LEARNERS).get(row.id) for row in stored["learner"])
            assert all(turn.use(SHELF).chapter(row.id) for row in stored["chapter"])
            cards = turn.use(CARDS)
            assert any([cards.studied(row.learner_id, row.card_id) for row in stored["memory"]])  # noqa: C419
            for row in stored["work"]:
                if row.kind == "send":
                    OUTGOING.load(row.payload)
                elif row.kind == "task":
                    turn.registry.tasks[row.name].payloads.load(row.payload)

        await app.engine.read(read_everything)
        for row in stored["account"]:
            account = Account(Platform(row.platform), row.external_id)
            for name in ("resume", "review", "stats", "history", "journal", "remind", "feed"):
                event = Event(
                    f"{row.id}{name}", Sender(account), Place.private(account), Command(name)
                )
                assert not (await app.engine.handle(event)).failed
