"""SQLite's one writing thread, which is also the write lock within a process.

A change runs whole on it, since a hop to aiosqlite's thread for each statement is most of a turn's
cost. Changes that queue up share a commit, so a slow disk or an import that keeps taking the lock
delays a crowd once and not once each. Nobody hears a result before its commit.
"""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine

from storage.db.prepared import execute
from storage.db.sql import Sql

T = TypeVar("T")

SHARE_SECONDS = 0.025  # a transaction that is this old takes in no further change


@dataclass(slots=True)
class _Request:
    change: Callable[[Sql], Any]
    outcome: asyncio.Future[Any]
    result: Any = None
    error: BaseException | None = None

    def answer(self) -> None:
        if self.outcome.cancelled():
            return
        if self.error is None:
            self.outcome.set_result(self.result)
        else:
            self.outcome.set_exception(self.error)


class Writer:
    """Runs changes on one thread. Each is atomic, even when several share a commit."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._connection: Connection | None = None
        self._waiting: deque[_Request] = deque()
        self._job: Future[None] | None = None

    async def write(self, change: Callable[[Sql], T], *, first: bool = False) -> T:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        (self._waiting.appendleft if first else self._waiting.append)(_Request(change, outcome))
        # A job that has yet to start will find it. One for each would pile up under overload.
        if self._job is None or self._job.running() or self._job.done():
            self._job = self._thread.submit(self._write_waiting)
        return await outcome

    async def write_without_foreign_keys(self, change: Callable[[Sql], T]) -> T:
        def run() -> T:
            try:
                with self._transaction("PRAGMA foreign_keys = OFF") as (sql, _):
                    return change(sql)
            finally:
                self._disconnect()

        return await asyncio.wrap_future(self._thread.submit(run))

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _write_waiting(self) -> None:
        while first := self._next():
            self._commit(first)

    def _commit(self, first: _Request) -> None:
        taken = [first]
        try:
            with self._transaction() as (sql, driver):
                until = time.monotonic() + SHARE_SECONDS
                first.result = first.change(sql)
                while time.monotonic() < until and (request := self._next()):
                    taken.append(request)
                    _join(request, sql, driver)
        except BaseException as error:
            for request in taken:
                request.error = error
        for request in taken:
            request.outcome.get_loop().call_soon_threadsafe(request.answer)

    def _next(self) -> _Request | None:
        """The oldest request that somebody still waits for."""
        while self._waiting:
            if not (request := self._waiting.popleft()).outcome.cancelled():
                return request
        return None

    @contextmanager
    def _transaction(self, pragma: str = "") -> Iterator[tuple[Sql, sqlite3.Connection]]:
        if self._connection is None:
            self._connection = self._engine.connect()
        with self._connection.begin():
            driver: Any = self._connection.connection.driver_connection
            if pragma:
                execute(driver, pragma)
            # A deferred transaction that reads and then writes fails whenever another has written.
            execute(driver, "BEGIN IMMEDIATE")
            yield Sql(self._connection, driver), driver

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        self._engine.dispose()


def _join(request: _Request, sql: Sql, driver: sqlite3.Connection) -> None:
    """Run a change under a savepoint, so that its failure spares others in the transaction."""
    execute(driver, "SAVEPOINT change")
    try:
        request.result = request.change(sql)
    except Exception as error:
        if not driver.in_transaction:  # SQLite has rolled all back, as it may on a full disk
            raise
        request.error = error
        execute(driver, "ROLLBACK TO change")
    execute(driver, "RELEASE change")
