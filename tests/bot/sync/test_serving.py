"""Sync from the shell: `sync-login`, `serve` with no token, and `doctor`."""

import asyncio
import json
from contextlib import closing

import pytest
from sqlalchemy import update

from benchmarks.rig.server import Server
from bot.cli import main
from bot.diagnostics.doctor import Grade, examine
from bot.settings import load
from bot.wiring.sync import SyncSettings
from core.engine.errors import Refusal
from storage.db.database import connect
from storage.tables.engine import WORK
from tests.ports import free_port
from tests.standins.anki import Anki


async def findings(settings):
    found = []
    await examine(settings, lambda subject, finding: found.append((subject, finding)))
    return [(finding.grade, finding.sentence) for subject, finding in found if subject == "Sync"]


@pytest.mark.long
@pytest.mark.parametrize("role", ["", "sync"])
async def test_an_upload_outlives_a_kill(settings, role, tmp_path, monkeypatch, capsys):
    port = str(free_port())
    monkeypatch.setenv("LOREBOUND_SYNC_PORT", port)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert await asyncio.to_thread(main, ["sync-login", "--for", "telegram:7", "--json"]) == 0
    login = json.loads(capsys.readouterr().out)
    assert login["url"] == f"http://127.0.0.1:{port}/"
    desk, phone = (Anki(tmp_path / name / "c.anki2", login["url"]) for name in "ab")
    desk.answer(desk.add("France", "Paris").card_ids()[0])
    settings.data_dir.mkdir(exist_ok=True)
    with closing(desk.col), closing(phone.col):
        async with Server(settings, {"LOREBOUND_SYNC_PORT": port}, role) as server:
            await server.ready()
            for device in (desk, phone):
                device.log_in(login["username"], login["password"])
            desk.full_sync(upload=True)
            await server.kill()
            await lapse_leases(settings)
            await server.start()
            await server.ready()
            phone.full_sync(upload=False)
        assert phone.contents()["revlog"] == desk.contents()["revlog"]


async def lapse_leases(settings):
    """As 15 seconds would."""
    database = connect(settings.database)
    await database.write(lambda sql: sql.run(update(WORK).values(leased_until=None)))
    await database.close()


async def test_doctor_tries_the_port_and_the_address(settings, sync_server, monkeypatch):
    assert (await findings(settings))[0] == (Grade.OK, f"It answers at {sync_server.url}")
    monkeypatch.setenv("LOREBOUND_SYNC_URL", f"{sync_server.url}anki")
    assert (await findings(settings))[0] == (Grade.OK, f"It answers at {sync_server.url}anki/")
    monkeypatch.setenv("LOREBOUND_SYNC_URL", f"http://127.0.0.1:{free_port()}")
    assert "does not reach it" in (await findings(settings))[0][1]
    # While no server runs, the address is only judged by its looks.
    monkeypatch.setenv("LOREBOUND_SYNC_PORT", str(free_port()))
    for url, grades in (
        ("https://bot.example.org/anki/", [Grade.OK]),
        ("http://nas.local:8090", [Grade.OK, Grade.NOTE]),
        ("http://bot.example.org", [Grade.OK, Grade.FAULT]),
    ):
        monkeypatch.setenv("LOREBOUND_SYNC_URL", url)
        assert [grade for grade, _ in await findings(settings)] == grades


def test_settings_that_cannot_work_are_named(monkeypatch, capsys):
    assert main(["sync-login"]) == main(["serve", "--role", "sync"]) == 1
    assert capsys.readouterr().err.count("LOREBOUND_SYNC_PORT") == 2
    monkeypatch.setenv("LOREBOUND_SYNC_URL", "bot.example.org")
    with pytest.raises(Refusal, match="LOREBOUND_SYNC_URL"):
        load(SyncSettings)
