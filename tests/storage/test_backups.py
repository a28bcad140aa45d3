"""Backups, by hand and daily, and what they protect."""

# ruff: noqa: ASYNC240

import asyncio
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import select, text
from sqlmodel import SQLModel

from core.engine.errors import Refusal
from core.engine.store import MEDIA
from storage import schema
from storage.backups import automatic
from storage.backups.manual import back_up, restore
from storage.db import presence
from storage.db.database import connect
from storage.db.exclusive import exclusively
from storage.tables.people import LEARNER
from tests.conftest import POSTGRES

on_sqlite = pytest.mark.skipif(bool(POSTGRES), reason="about SQLite")
on_postgres = pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL")
BACKUP = Path("backup.db")


def everything(sql):
    tables = SQLModel.metadata.sorted_tables
    return {t.name: sorted(map(repr, sql.all(select(t)))) for t in tables}


def edit(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
async def studied(world, ada):
    await ada.has_cards({"Peru": "Lima", "日本": "東京"})
    await ada.send("/review")
    await ada.press("Show answer")
    await ada.press("Knew it")
    await ada.turn(lambda turn: turn.use(MEDIA).put(bytes(range(256)), turn.now))
    await back_up(world.database, BACKUP)
    return await world.database.read(everything)


async def test_a_backup_restores_whole_into_a_new_sqlite_file(studied, tmp_path):
    other = connect(f"sqlite:///{tmp_path}/other/new.db")
    await restore(other, BACKUP, tmp_path, force=False)
    assert studied["review"]
    assert studied["media"]
    assert await other.read(everything) == studied
    await other.close()


async def test_data_is_replaced_only_by_force_and_study_goes_on(world, ada, studied, tmp_path):
    await world.person("Bob").send("/start")
    with pytest.raises(Refusal, match="--force"):
        await restore(world.database, BACKUP, tmp_path, force=False)
    assert len(await world.rows(select(LEARNER))) == 2
    former = await restore(world.database, BACKUP, tmp_path, force=True)
    assert edit(former, "SELECT count(*) FROM learner") == [(2,)]
    await world.restart()
    assert await world.database.read(everything) == studied
    await ada.send("/review")
    await ada.press("Show answer")
    await ada.press("Knew it")


async def test_a_deleted_id_is_not_given_out_again_after_a_restore(world, tmp_path):
    gone = await world.person().learner_id()
    await world.database.write(lambda sql: sql.run(LEARNER.delete()))
    await back_up(world.database, BACKUP)
    await restore(world.database, BACKUP, tmp_path, force=False)
    await world.restart()
    assert await world.person().learner_id() > gone


async def test_a_backup_made_during_writes_is_of_one_moment(world):
    async def arrive():
        while not copying.done():
            await world.person().learner_id()

    copying = asyncio.create_task(back_up(world.database, BACKUP))
    await asyncio.gather(arrive(), copying)
    assert edit(BACKUP, "SELECT id FROM learner") == edit(BACKUP, "SELECT learner_id FROM account")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: BACKUP.write_text("front,back\n"), "not a Lorebound database"),
        (lambda: BACKUP.write_bytes(b""), "not a Lorebound database"),
        (lambda: BACKUP.write_bytes(BACKUP.read_bytes()[:200_000]), "damaged"),
        (lambda: edit(BACKUP, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
        (BACKUP.unlink, "no file"),
    ],
)
async def test_a_bad_backup_changes_nothing(world, studied, tmp_path, spoil, cause):
    spoil()
    with pytest.raises(Refusal, match=cause):
        await restore(world.database, BACKUP, tmp_path, force=True)
    assert await world.database.read(everything) == studied


async def test_a_backup_overwrites_only_a_backup(world, studied):
    await back_up(world.database, BACKUP)
    Path("thesis.txt").write_text("three years")
    with pytest.raises(Refusal, match="not a backup"):
        await back_up(world.database, Path("thesis.txt"))


async def test_a_damaged_database_is_set_aside_by_force(studied, tmp_path):
    (tmp_path / "torn.db").write_bytes(b"torn" * 999)
    torn = connect(f"sqlite:///{tmp_path}/torn.db")
    with pytest.raises(Refusal, match="--force"):
        await restore(torn, BACKUP, tmp_path, force=False)
    former = await restore(torn, BACKUP, tmp_path, force=True)
    assert former.read_bytes() == b"torn" * 999
    assert await torn.read(everything) == studied
    await torn.close()


@on_sqlite
async def test_nothing_is_restored_under_a_running_server(world, studied, tmp_path):
    with exclusively(world.database.path, ""), pytest.raises(Refusal, match="Stop it"):
        await restore(world.database, BACKUP, tmp_path, force=True)


@on_postgres
async def test_servers_keep_a_restore_out_even_after_losing_their_connection(
    world, studied, tmp_path, monkeypatch
):
    async def until(condition):
        async with asyncio.timeout(30):
            while not await condition():  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    async def holders(what="pid"):
        ours = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        query = f"SELECT {what} FROM pg_locks WHERE locktype = 'advisory' AND {ours}"
        return set(await world.database.read(lambda sql: sql.scalars(text(query))))

    async def taken_again():
        return await holders() - before

    async def freed():
        return not await holders()

    monkeypatch.setattr(presence, "LOOK_SECONDS", 0.01)
    async with presence.Presence(world.database, []):
        before = await holders()
        assert await holders("pg_terminate_backend(pid)") == {True}
        await until(taken_again)
        with pytest.raises(Refusal, match="Stop it"):
            await restore(world.database, BACKUP, tmp_path, force=True)
    await until(freed)
    assert await restore(world.database, BACKUP, tmp_path, force=True)


@on_postgres
async def test_a_database_that_cannot_be_copied_is_not_replaced(world, studied, tmp_path):
    await world.database.write(lambda sql: sql.run(schema.VERSION.update(), version_num="9999"))
    with pytest.raises(Refusal, match="createdb"):
        await restore(world.database, BACKUP, tmp_path, force=True)
    assert await world.database.read(schema.stored_format) == "9999"


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
async def test_a_newer_database_is_refused_byte_for_byte(studied, journal):
    edit(BACKUP, f"PRAGMA journal_mode = {journal}")
    edit(BACKUP, "UPDATE alembic_version SET version_num = '9999'")
    before, newer = BACKUP.read_bytes(), connect(f"sqlite:///{BACKUP}")
    with pytest.raises(Refusal, match="newer"):
        await schema.prepare(newer)
    await newer.close()
    assert BACKUP.read_bytes() == before


@pytest.fixture
def next_release(monkeypatch):
    def migrate(sql):
        sql.run(schema.VERSION.update().values(version_num="9999"))
        sql.run(LEARNER.update().values(name="Migrated"))

    def upgrade():
        monkeypatch.setattr(schema, "FORMAT", "9999")
        monkeypatch.setattr(schema, "migrate", migrate)

    return upgrade


async def test_an_older_backup_is_migrated_but_not_changed(world, studied, next_release, tmp_path):
    before = BACKUP.read_bytes()
    await world.database.write(lambda sql: sql.run(LEARNER.delete()))
    next_release()
    await restore(world.database, BACKUP, tmp_path, force=True)
    await world.restart()
    assert await world.rows(select(LEARNER.c.name)) == [("Migrated",)]
    assert BACKUP.read_bytes() == before


@on_sqlite
async def test_a_migration_is_preceded_by_a_backup(world, studied, next_release):
    next_release()
    await world.restart()
    (copy,) = automatic.kept(world.database.path)
    assert edit(copy, "SELECT name FROM learner") == [("Ada",)]
    assert await world.rows(select(LEARNER.c.name)) == [("Migrated",)]


async def test_daily_backups_stay_within_their_cap_and_their_month(studied):
    size, today = BACKUP.stat().st_size, datetime.now(UTC)

    def on(day, copies):
        now = today + timedelta(days=day)
        if made := automatic.keep_daily(BACKUP, now, int(size * copies)):
            os.utime(made, (now.timestamp(),) * 2)
        return made

    made = [on(day, 2.5) for day in range(4)]
    own = made[0].with_name("mine.db")
    own.touch()
    assert on(3, 2.5) is None
    with pytest.raises(Refusal, match="LOREBOUND_BACKUP_MB"):
        on(4, 0.5)
    assert automatic.kept(BACKUP) == [made[3], made[2]]
    assert [on(40, 99)] == automatic.kept(BACKUP)
    assert own.exists()
