"""Fixtures for every test.

With LOREBOUND_TEST_POSTGRES set to a server's URL, each test's database is made there.
"""

import asyncio
import logging
import os
import shutil
import sys
import time
import uuid
from contextlib import AsyncExitStack
from random import Random

import hypothesis
import pytest
from sqlalchemy import make_url

from bot.app import open_app
from bot.settings import Settings
from storage.db.database import connect
from storage.schema import prepare
from tests import languages
from tests.pretend import Clock, World, restart_ids
from tests.samples import ROOT
from tests.standins.discord import DiscordStandIn

pytest_plugins = ["tests.speedups"]

POSTGRES = os.environ.get("LOREBOUND_TEST_POSTGRES")

# Real Anki starts its day by the machine's zone, and our learners by UTC.
os.environ["TZ"] = os.environ.get("LOREBOUND_TEST_ZONE", "UTC")
time.tzset()

hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "settings" in item.fixturenames:
            item.add_marker("database")


def pytest_terminal_summary(terminalreporter):
    if languages.TEST_LANGUAGE != "en":
        terminalreporter.write_line("\n".join(sorted(map(languages.describe, languages.reported))))


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test may pick up the developer's tokens, from the environment or from `.env`."""
    for name in list(os.environ):
        if name.startswith(("LOREBOUND_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LOREBOUND_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _same_on_every_run(monkeypatch):
    restart_ids()
    # A busy machine can miss Discord's three seconds. The benchmarks hold the bot to them.
    monkeypatch.setattr(DiscordStandIn, "deadline", 60)


@pytest.fixture(autouse=True)
def _own_logging(monkeypatch):
    """Takes back what a command that ran in this process has set up."""
    monkeypatch.setattr(logging, "raiseExceptions", logging.raiseExceptions)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    yield
    logging.captureWarnings(False)
    for name in ("bot", "core", "storage"):
        logging.getLogger(name).setLevel(logging.NOTSET)


async def _on_server(statement):
    import asyncpg

    connection = await asyncpg.connect(POSTGRES)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()


def _url_of(name):
    return make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)


@pytest.fixture(scope="session")
def _template(tmp_path_factory):
    """An empty database to copy, which is quicker than making the tables each time."""

    async def make(url):
        database = connect(url)
        await prepare(database)
        await database.close()

    if not POSTGRES:
        path = tmp_path_factory.mktemp("template") / "lorebound.db"
        asyncio.run(make(f"sqlite:///{path}"))
        yield path
        return
    name = f"lorebound_{uuid.uuid4().hex}"
    asyncio.run(_on_server(f"CREATE DATABASE {name}"))
    asyncio.run(make(_url_of(name)))
    yield name
    asyncio.run(_on_server(f"DROP DATABASE {name}"))


@pytest.fixture
async def settings(_template, tmp_path, monkeypatch):
    """Settings for an empty database, which a subprocess finds through the environment too."""
    if not POSTGRES:
        (tmp_path / "data").mkdir(exist_ok=True)
        shutil.copy(_template, tmp_path / "data" / "lorebound.db")
        yield Settings()
        return
    name = f"lorebound_{uuid.uuid4().hex}"
    await _on_server(f"CREATE DATABASE {name} TEMPLATE {_template}")
    monkeypatch.setenv("LOREBOUND_DATABASE_URL", _url_of(name))
    yield Settings()
    await _on_server(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def extra():
    """Override this to wire parts of a test's own."""
    return ()


@pytest.fixture
async def world(settings, extra, caplog):
    """`await world.restart()` reopens the program, reading the environment afresh."""
    clock = Clock()
    async with AsyncExitStack() as stack:

        async def start():
            return await stack.enter_async_context(open_app(settings, clock, Random(7), extra))

        async def restart():
            await stack.aclose()
            made.attach(await start())

        made = World(await start(), clock)
        made.restart, made.expects_faults = restart, False
        yield made
    # Work that raises is logged and tried again, which must not pass for success.
    faults = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR and r.exc_info]
    assert made.expects_faults or not faults, caplog.text


@pytest.fixture
def ada(world):
    return world.person("Ada")
