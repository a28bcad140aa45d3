"""Transactions on SQLite and PostgreSQL: the one boundary that all writes cross."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import to_json
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from core.engine.errors import Refusal, Unavailable
from core.engine.wording import phrase
from storage.db.sql import Sql
from storage.db.writer import Writer

T = TypeVar("T")

FULL = phrase(
    "The disk where I keep everything is full, so that was not saved. All before it is safe."
)
AWAY = phrase("I cannot reach my database just now, so that was not saved. Try again in a minute.")
DAMAGED = phrase(
    "The database file is damaged, or is not a Lorebound database. Restore it from a backup."
)

_BUSY_SECONDS = 30  # how long a write waits for another process, such as `lorebound import`
_CLASH_TRIES = 4
_CLASHES = ("40001", "40P01")  # PostgreSQL: serialisation failure, deadlock
_OUTAGES = ("08", "53", "57", "58")  # connection, resources, shutdown, I/O
_SQLITE_OUTAGES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)


class SqliteDatabase:
    """Writes take turns on the `Writer`'s thread, and reads go through aiosqlite."""

    def __init__(self, path: Path) -> None:
        self.path = path
        options: dict[str, Any] = {
            "connect_args": {"timeout": _BUSY_SECONDS},
            "json_serializer": lambda value: to_json(value).decode(),  # quick for lists of ids
        }
        writing = create_engine(URL.create("sqlite", database=str(path)), **options)
        self._readers = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(path)), pool_size=2, **options
        )
        for engine in (writing, self._readers.sync_engine):
            engine.hide_parameters = True  # errors are logged, and parameters are learners' text
            event.listen(engine, "connect", _configure_sqlite)
        self._writer = Writer(writing)

    async def write(self, change: Callable[[Sql], T]) -> T:
        with _translated():
            return await self._writer.write(change)

    async def write_first(self, change: Callable[[Sql], T]) -> T:
        with _translated():
            return await self._writer.write(change, first=True)

    async def read(self, query: Callable[[Sql], T]) -> T:
        def run(connection: Connection) -> T:
            connection.exec_driver_sql("BEGIN")
            return query(Sql(connection, read_only=True))

        with _translated():
            async with self._readers.connect() as connection:
                return await connection.run_sync(run)

    async def alter(self, change: Callable[[Sql], T]) -> T:
        """Like `write`, with foreign keys off: rebuilding a table would delete its children."""

        def checked(sql: Sql) -> T:
            result = change(sql)
            if sql.connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise RuntimeError("the change would leave rows without their parents")
            return result

        with _translated():
            return await self._writer.write_without_foreign_keys(checked)

    async def close(self) -> None:
        await self._readers.dispose()
        await self._writer.close()


class PostgresDatabase:
    """Turns run side by side, each holding the lock on its learner's row."""

    def __init__(self, url: URL) -> None:
        self._address = url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._engine = self.new_engine(pool_size=5, max_overflow=5)
        self._reserved = self.new_engine(pool_size=1, max_overflow=0)

    def new_engine(self, **options: Any) -> AsyncEngine:
        """An engine whose driver parses the address, since only then is `sslmode` accepted."""
        return create_async_engine(
            "postgresql+asyncpg://",
            hide_parameters=True,
            connect_args={"dsn": self._address, "timeout": 10},
            **options,
        )

    async def write(self, change: Callable[[Sql], T]) -> T:
        with _translated():
            for _ in range(_CLASH_TRIES - 1):
                try:
                    return await self._transact(change)
                except DBAPIError as error:
                    if _sqlstate(error) not in _CLASHES:
                        raise
            return await self._transact(change)

    async def write_first(self, change: Callable[[Sql], T]) -> T:
        """On a connection of its own, since turns may be queueing for all the others."""
        with _translated():
            async with self._reserved.begin() as connection:
                return await connection.run_sync(lambda inner: change(Sql(inner)))

    async def read(self, query: Callable[[Sql], T]) -> T:
        with _translated():
            async with self._engine.connect() as connection:
                await connection.execution_options(isolation_level="REPEATABLE READ")
                return await connection.run_sync(lambda inner: query(Sql(inner, read_only=True)))

    async def alter(self, change: Callable[[Sql], T]) -> T:
        """Like `write`, one process at a time."""

        def locked(sql: Sql) -> T:
            sql.connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('lorebound'))")
            return change(sql)

        return await self.write(locked)

    async def close(self) -> None:
        await self._engine.dispose()
        await self._reserved.dispose()

    async def _transact(self, change: Callable[[Sql], T]) -> T:
        async with self._engine.begin() as connection:
            return await connection.run_sync(lambda inner: change(Sql(inner)))


SqlDatabase = SqliteDatabase | PostgresDatabase


def connect(address: str) -> SqlDatabase:
    """A database by its URL. Nothing is opened until it is used."""
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return PostgresDatabase(url)
    if backend != "sqlite" or url.database in (None, "", ":memory:"):
        raise Refusal(
            "LOREBOUND_DATABASE_URL should look like sqlite:///path/to/lorebound.db or "
            "postgresql://user:password@host/database."
        )
    if sqlite3.sqlite_version_info < (3, 35):  # the first with RETURNING
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Lorebound needs 3.35 or newer. "
            "Use a newer Python or the Docker image, or set LOREBOUND_DATABASE_URL to PostgreSQL."
        )
    path = Path(url.database or "").expanduser()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    return SqliteDatabase(path)


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes too late, so we send ours
    cursor = connection.cursor()
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _sqlstate(error: DBAPIError) -> str:
    return str(getattr(error.orig, "sqlstate", None) or "")


@contextmanager
def _translated() -> Iterator[None]:
    """Turn an outage, damage or a full disk into `Unavailable`, with a sentence for the learner."""
    try:
        yield
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL or _sqlstate(error) == "53100":
            raise Unavailable(FULL) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Unavailable(DAMAGED) from error
        lost = error.connection_invalidated or _sqlstate(error).startswith(_OUTAGES)
        if lost or code in _SQLITE_OUTAGES:
            raise Unavailable(AWAY) from error
        raise
    except (OSError, PoolTimeout) as error:
        raise Unavailable(AWAY) from error
