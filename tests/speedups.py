"""A pytest plugin that does once for each process what the program does once for each start.

The suite starts the program over a thousand times. Subprocesses get none of this.
"""

import asyncio
import gc

import pytest
from sqlalchemy import event

from bot.work import sandbox
from storage.db import database
from tests.forkserver import ForkServer


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays to the end, so the garbage collector need never look at it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)  # as in a server
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def _shared_compiled_sql(tmp_path_factory):
    """Compiled SQL is cached by dialect object, so all SQLite engines get those of the first."""
    dialects, compiled = {}, {}

    def sharing(create):
        def create_shared(*args, **options):
            made = create(*args, **options)
            engine = getattr(made, "sync_engine", made)
            if engine.name == "sqlite":
                engine.dialect = dialects.setdefault(engine.driver, engine.dialect)
                engine.update_execution_options(compiled_cache=compiled)
                event.listen(engine, "engine_connect", _skip_fsync)
            return made

        return create_shared

    async def use_first():  # a dialect is complete only when its own engine has connected
        first = database.connect(f"sqlite:///{tmp_path_factory.mktemp('first')}/empty.db")
        await first.write(lambda sql: None)
        await first.read(lambda sql: None)
        await first.close()

    with pytest.MonkeyPatch.context() as patch:
        for name in ("create_engine", "create_async_engine"):
            patch.setattr(database, name, sharing(getattr(database, name)))
        asyncio.run(use_first())
        yield


def _skip_fsync(connection):
    """It guards against a power cut, which no test makes."""
    if not connection.dialect.is_async:
        connection.connection.driver_connection.execute("PRAGMA synchronous = OFF")


@pytest.fixture(scope="session", autouse=True)
def _forked_sandbox():
    """Gives the function that it replaces."""
    server, fresh = ForkServer(), sandbox._start
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox, "_start", server.start)
        yield fresh
    server.close()


@pytest.fixture(autouse=True)
def _fresh_sandbox(request, monkeypatch, _forked_sandbox):
    if request.node.get_closest_marker("fresh_sandbox"):
        monkeypatch.setattr(sandbox, "_start", _forked_sandbox)
