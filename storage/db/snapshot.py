"""One read from a process that has no database open, as in the sandbox."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from storage.db.database import connect
from storage.db.sql import Sql

T = TypeVar("T")


def read_once(address: str, query: Callable[[Sql], T]) -> T:
    async def connected() -> T:
        database = connect(address)
        try:
            return await database.read(query)
        finally:
            await database.close()

    return asyncio.run(connected())
