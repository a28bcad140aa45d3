"""Which servers are up on a PostgreSQL database.

Each holds shared advisory locks on a connection of its own, so they go with a process that is
killed: one lock that keeps a restore out, and one for each platform that it serves.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Self

from sqlalchemy import NullPool, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from core.engine.errors import Refusal
from core.engine.events import Platform
from storage.db.database import PostgresDatabase, SqlDatabase

LOOK_SECONDS = 2.0
_PATIENCE = 10
_OURS = int.from_bytes(b"Lore")
_ANY_SERVER = 0
_KEYS = {Platform.TELEGRAM: 1, Platform.DISCORD: 2}
_HOLDERS = text(
    "SELECT objid, count(*) FROM pg_locks WHERE locktype = 'advisory' AND classid = :ours"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    " GROUP BY objid"
).bindparams(ours=_OURS)


class Presence:
    """Marks a server as up while the block lasts. On SQLite it does nothing."""

    def __init__(self, database: SqlDatabase, platforms: Sequence[Platform]) -> None:
        self._database = database
        self._keys = [_ANY_SERVER, *(_KEYS[platform] for platform in platforms)]
        self._holders: dict[int, int] = {}
        self._tried = asyncio.Event()
        self._staying: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        """Waits for the end of a restore."""
        if isinstance(self._database, PostgresDatabase):
            self._staying = asyncio.create_task(self._stay(self._database))
            await self._tried.wait()
        return self

    async def __aexit__(self, *_exception: object) -> None:
        if self._staying:
            self._staying.cancel()
            await asyncio.wait([self._staying])

    def serving(self, platform: Platform) -> int:
        """How many processes serve the platform, this one included, as last seen."""
        return self._holders.get(_KEYS[platform], 1)

    async def _stay(self, database: PostgresDatabase) -> None:
        """Hold the locks, taking them again after a restart of the database frees them."""
        while True:
            with suppress(Exception):  # the driver raises kinds of its own while it connects
                async with _session(database) as session:
                    await self._hold(session)
            self._tried.set()
            await asyncio.sleep(LOOK_SECONDS)

    async def _hold(self, session: AsyncConnection) -> None:
        for key in self._keys:
            await session.execute(select(func.pg_advisory_lock_shared(_OURS, key)))
        while True:
            async with asyncio.timeout(_PATIENCE):
                self._holders = dict((await session.execute(_HOLDERS)).all())
            self._tried.set()
            await asyncio.sleep(LOOK_SECONDS)


@asynccontextmanager
async def unserved(database: PostgresDatabase) -> AsyncIterator[None]:
    """Refuses while any server is up, and holds back one that starts."""
    async with _session(database) as session:
        if not await session.scalar(select(func.pg_try_advisory_lock(_OURS, _ANY_SERVER))):
            raise Refusal(
                "Another Lorebound is using this database, so nothing was restored. Stop it, "
                "workers too, and then restore."
            )
        yield


def _session(database: PostgresDatabase) -> AsyncConnection:
    return database.new_engine(poolclass=NullPool, isolation_level="AUTOCOMMIT").connect()
