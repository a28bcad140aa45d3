"""Backing up to a file and restoring from one, on either database."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine, inspect, select, text
from sqlmodel import SQLModel

from core.engine.errors import Refusal
from storage import schema
from storage.backups import files
from storage.backups.automatic import keep_before, named_before
from storage.backups.transfer import transfer
from storage.db.database import PostgresDatabase, SqlDatabase, SqliteDatabase
from storage.db.exclusive import exclusively
from storage.db.presence import unserved
from storage.db.sql import Sql
from storage.tables.groups import GROUP
from storage.tables.people import LEARNER

_OCCUPIED = (
    "The database already has data, so nothing was restored. To replace all of it with the "
    "backup, add --force."
)


async def back_up(database: SqlDatabase, target: Path) -> None:
    """Write a backup to `target`. It replaces an earlier backup there, but no other file."""
    _check_target(database, target)
    found = await schema.format_of(database)
    if found is None:
        raise Refusal(
            "There is no database to back up. Check LOREBOUND_DATA_DIR and LOREBOUND_DATABASE_URL."
        )
    with files.scratch_in(target.parent) as copy:
        if isinstance(database, SqliteDatabase):
            await asyncio.to_thread(files.copy_into, database.path, copy)
        elif found == schema.FORMAT:
            await database.read(lambda sql: _fill_file(sql, copy))
        else:
            raise Refusal(
                f"This database has format {found}, and this Lorebound's is {schema.FORMAT}. "
                "Back it up with the release that wrote it, or with pg_dump."
            )
        files.publish(copy, target)


async def restore(database: SqlDatabase, backup: Path, work: Path, *, force: bool) -> Path | None:
    """Restore a backup, all or nothing. Returns the file with the former data, if there was any."""
    found = _usable_format(backup)
    if isinstance(database, PostgresDatabase):
        await schema.format_of(database)  # raises a clear error if the server cannot be used
    with files.scratch_in(work) as copy:
        files.copy_into(backup, copy)
        if found != schema.FORMAT:
            older = SqliteDatabase(copy)
            try:
                await older.alter(schema.migrate)
            finally:
                await older.close()
        if isinstance(database, SqliteDatabase):
            with exclusively(database.path, "Stop it, and then restore."):
                return _replace_file(database.path, copy, force)
        async with unserved(database):
            former = await _set_aside(database, work, force)
            await database.alter(lambda sql: _replace_tables(sql, copy))
        return former


def _check_target(database: SqlDatabase, target: Path) -> None:
    if not target.parent.is_dir() or target.is_dir():
        raise Refusal(f"{target} should name a file in a folder that exists.")
    if isinstance(database, SqliteDatabase) and _is_same(target, database.path):
        raise Refusal(f"{target} is the database itself. Name another file.")
    if target.exists() and target.stat().st_size and not _is_backup(target):
        raise Refusal(f"{target} exists and is not a backup, so I left it. Name another file.")


def _usable_format(backup: Path) -> str:
    if not backup.is_file():
        raise Refusal(f"There is no file {backup}.")
    if (found := files.format_of(backup)) is None:
        raise files.Unreadable(backup)
    schema.refuse_newer(found, "backup")
    files.check_whole(backup)
    return found


def _is_same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _is_backup(path: Path) -> bool:
    try:
        return files.format_of(path) is not None
    except files.Unreadable:
        return False


@contextmanager
def _opened(path: Path) -> Iterator[Sql]:
    address = URL.create("sqlite", database=str(path))
    with create_engine(address, poolclass=NullPool, hide_parameters=True).begin() as connection:
        connection.exec_driver_sql("PRAGMA synchronous = OFF")  # `publish` syncs it once
        yield Sql(connection)


def _fill_file(source: Sql, path: Path) -> None:
    with _opened(path) as target:
        schema.create(target)
        transfer(source, target)


async def _set_aside(database: PostgresDatabase, folder: Path, force: bool) -> Path | None:
    if not await database.read(_has_rows):
        return None
    if await schema.format_of(database) != schema.FORMAT:
        raise Refusal(
            "This database was not written by this release, so I could not keep a copy of it, and "
            "nothing was restored. Make a new one with createdb, and restore into that."
        )
    if not force:
        raise Refusal(_OCCUPIED)
    former = named_before(folder / "postgresql", "restore")
    await back_up(database, former)
    return former


def _has_rows(sql: Sql) -> bool:
    present = inspect(sql.connection).get_table_names()
    owners = (table for table in (LEARNER, GROUP) if table.name in present)
    return any(sql.first(select(table.c.id).limit(1)) for table in owners)


def _replace_tables(sql: Sql, backup: Path) -> None:
    if schema.stored_format(sql) is not None:
        present = set(inspect(sql.connection).get_table_names())
        for name in present & {*SQLModel.metadata.tables, schema.VERSION.name}:
            sql.run(text(f'DROP TABLE "{name}" CASCADE'))
    schema.create(sql)
    with _opened(backup) as source:
        transfer(source, sql)
    sql.run(text("ANALYZE"))


def _replace_file(path: Path, backup: Path, force: bool) -> Path | None:
    former = None
    try:
        if _has_data(path):
            if not force:
                raise Refusal(_OCCUPIED)
            former = keep_before(path, "restore")
    except files.Unreadable:
        if not force:
            raise Refusal(f"{path} cannot be read. To set it aside, add --force.") from None
        former = path.with_name(f"{path.name}.damaged-{datetime.now(UTC):%Y-%m-%d-%H%M%S}")
        for part in ("", "-wal", "-shm"):
            if Path(f"{path}{part}").exists():
                Path(f"{path}{part}").rename(f"{former}{part}")
    # Through SQLite, in one transaction: a file swapped in would meet the old one's WAL.
    with files.reading(backup) as source, closing(sqlite3.connect(path, timeout=30)) as target:
        source.backup(target)
    return former


def _has_data(path: Path) -> bool:
    present = files.tables_in(path)
    if not {LEARNER.name, GROUP.name} <= present:
        return bool(present)
    with files.reading(path) as connection:
        firsts = (connection.execute(f"SELECT 1 FROM {t.name} LIMIT 1") for t in (LEARNER, GROUP))
        return any(first.fetchone() for first in firsts)
