"""Changes that wait together for SQLite share a commit, and are still all or nothing each."""

import asyncio
import gc
import sqlite3
import threading
from concurrent.futures import Future
from contextlib import closing
from random import Random

import pytest
from sqlalchemy import text

from core.engine.errors import Refusal, Unavailable
from storage.db import writer
from storage.db.database import FULL, connect


@pytest.fixture
async def database(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SHARE_SECONDS", 60)
    database = connect(f"sqlite:///{tmp_path}/plain.db")
    await database.write(lambda sql: sql.run(text("CREATE TABLE t (n INTEGER UNIQUE, pad BLOB)")))
    yield database
    await database.close()


def add(number, pad=0):
    return lambda sql: sql.run(text("INSERT INTO t VALUES (:n, zeroblob(:pad))"), n=number, pad=pad)


def add_and_refuse(number):
    def change(sql):
        add(number)(sql)
        raise Refusal(str(number))

    return change


def committed(database):
    with closing(sqlite3.connect(database.path)) as outside:
        return [n for (n,) in outside.execute("SELECT n FROM t ORDER BY n")]


async def together(database, *changes, cancel=()):
    """The first change holds the thread until all the others are waiting."""
    queued = threading.Event()
    first, *others = changes
    held = (lambda sql: queued.wait() and first(sql), *others)
    writes = [asyncio.create_task(database.write(change)) for change in held]
    await asyncio.sleep(0)
    for at in cancel:
        writes[at].cancel()
        await asyncio.wait([writes[at]])
    queued.set()
    return await asyncio.gather(*writes, return_exceptions=True)


async def test_changes_that_wait_together_are_committed_together(database):
    *_, seen_meanwhile = await together(database, add(1), add(2), lambda _: committed(database))
    assert (seen_meanwhile, committed(database)) == ([], [1, 2])


async def test_an_old_transaction_takes_in_no_more(database, monkeypatch):
    monkeypatch.setattr(writer, "SHARE_SECONDS", 0)
    assert await together(database, add(1), lambda _: committed(database)) == [1, [1]]


@pytest.mark.parametrize("seed", range(10))
async def test_exactly_the_changes_that_succeed_are_stored(database, seed):
    chance = Random(seed)
    kinds = [chance.choice([add, add, add_and_refuse]) for _ in range(12)]
    outcomes = await together(database, *(kind(n) for n, kind in enumerate(kinds)))
    assert committed(database) == [n for n, kind in enumerate(kinds) if kind is add]
    assert list(map(str, outcomes)) == [str(1 if k is add else n) for n, k in enumerate(kinds)]


async def test_changes_that_share_a_commit_leave_no_backlog_of_jobs(database):
    """An overloaded thread is never idle, so a job left over from each change would be a leak."""

    def jobs(_sql):
        return sum(type(thing) is Future for thing in gc.get_objects())

    gc.collect()
    before = await database.write(jobs)
    *_, meanwhile = await together(database, *map(add, range(200)), jobs)
    assert meanwhile - before < 10


async def test_closing_waits_for_the_changes_that_are_queued(database, monkeypatch):
    monkeypatch.setattr(writer, "SHARE_SECONDS", 0)
    second = connect(f"sqlite:///{database.path}")
    await asyncio.gather(*(second.write(add(n)) for n in range(20)), second.close())
    assert committed(database) == list(range(20))


async def test_a_cancelled_change_is_not_made(database):
    await together(database, add(1), add(2), add(3), cancel=[1])
    assert committed(database) == [1, 3]


async def test_a_full_disk_confirms_nothing_that_it_rolled_back(database):
    await database.write(lambda sql: sql.all(text("PRAGMA max_page_count = 20")))
    outcomes = await together(database, add(1), add(2, pad=1_000_000), add(3))
    assert [type(outcome) for outcome in outcomes] == [Unavailable, Unavailable, int]
    assert str(outcomes[0]) == FULL
    assert committed(database) == [3]
