"""`lorebound serve`, alone and in roles."""

import asyncio
import os
import socket
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress

import pytest

from bot.serving.platforms import DiscordSettings
from bot.serving.server import serve
from bot.settings import Settings, load
from core.engine.errors import Refusal
from tests.conftest import POSTGRES
from tests.ports import free_port
from tests.standins.telegram import Telegram

on_sqlite = pytest.mark.skipif(bool(POSTGRES), reason="about SQLite")
on_postgres = pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL")


@pytest.fixture
async def telegram(settings, monkeypatch):
    async with Telegram() as standin:
        for name, value in standin.environment.items():
            monkeypatch.setenv(name, value)
        yield standin


@asynccontextmanager
async def server(*arguments, **settings):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "serve", *arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=os.environ | {f"LOREBOUND_{name.upper()}": str(v) for name, v in settings.items()},
    )
    try:
        first = await asyncio.wait_for(process.stdout.readline(), 120)
        assert b"is up" in first, (await process.stderr.read()).decode()
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@on_sqlite
async def test_a_second_server_on_one_file_is_refused_until_the_first_is_killed(telegram):
    async with server():
        with pytest.raises(Refusal, match="already serving"):
            await serve(Settings())
        assert (await telegram.person().send("/start")).labels
    async with server():
        assert (await telegram.person().send("/start")).labels


@on_sqlite
@pytest.mark.parametrize("setting", ["MONITOR", "SYNC", "TELEGRAM_WEBHOOK"])
async def test_a_port_that_is_taken_is_named(telegram, monkeypatch, capsys, setting):
    monkeypatch.setattr("bot.serving.garbage_collection.settle", lambda: None)
    monkeypatch.setenv("LOREBOUND_TELEGRAM_WEBHOOK_URL", "https://127.0.0.1/hook")
    monkeypatch.setenv("LOREBOUND_TELEGRAM_WEBHOOK_SECRET", "secret")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setenv(f"LOREBOUND_{setting}_PORT", str(port))
        try:
            await serve(Settings())
            said = capsys.readouterr().err  # one platform's refusal leaves the others running
        except Refusal as refusal:
            said = str(refusal)
    assert f"cannot listen on 127.0.0.1:{port}" in said


@on_sqlite
async def test_sigterm_finishes_the_turn_in_hand(telegram, settings):
    ada = telegram.person()
    async with server() as process:
        with closing(sqlite3.connect(settings.data_dir / "lorebound.db", timeout=60)) as other:
            other.execute("BEGIN IMMEDIATE")  # the turn has to wait for this
            ada.write("/start")
            polls = telegram.calls["getUpdates"]
            await telegram.until(lambda: telegram.calls["getUpdates"] > polls + 2)
            process.terminate()
        assert await asyncio.wait_for(process.wait(), 60) == 0
    assert "Welcome" in ada.screen.text


@on_sqlite
async def test_roles_need_postgresql(settings):
    with pytest.raises(Refusal, match="PostgreSQL"):
        await serve(settings, "worker")


async def test_a_role_names_the_token_that_it_lacks():
    with pytest.raises(Refusal, match="LOREBOUND_DISCORD_TOKEN"):
        await serve(Settings(database_url="postgresql://127.0.0.1:1/none"), "discord")


@on_postgres
async def test_a_worker_does_the_job_that_a_webhook_took_in(telegram):
    port = free_port()
    webhook = {"url": f"http://127.0.0.1:{port}/hook", "secret": "s3cret", "port": port}
    own = {f"telegram_webhook_{name}": value for name, value in webhook.items()}
    async with server("--role", "telegram", **own), server("--role", "worker", telegram_token=""):
        ada = telegram.person()
        await ada.upload("capitals.csv", b"front,back\nPeru,Lima\nMali,Bamako\n")
        await ada.sees("Lima")


@on_postgres
async def test_a_second_poller_gives_way(telegram):
    async with server("--role", "telegram"), server("--role", "telegram") as second:
        _, said = await asyncio.wait_for(second.communicate(), 60)
        assert second.returncode == 1
        assert b"already receiving" in said
        assert (await telegram.person().send("/start")).labels


@pytest.mark.parametrize("typed", ["0,1,2", "0-2", "[0, 1, 2]", "2 0-1"])
def test_shard_ids_are_read_as_people_write_them(monkeypatch, typed):
    monkeypatch.setenv("LOREBOUND_DISCORD_SHARD_IDS", typed)
    assert load(DiscordSettings).discord_shard_ids == (0, 1, 2)


@pytest.mark.parametrize("typed", ["first", "3-1"])
def test_other_shard_ids_are_refused(monkeypatch, typed):
    monkeypatch.setenv("LOREBOUND_DISCORD_SHARD_IDS", typed)
    with pytest.raises(Refusal, match="LOREBOUND_DISCORD_SHARD_IDS"):
        load(DiscordSettings)
