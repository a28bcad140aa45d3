"""Every released chat command, shell command, flag, setting and HTTP route still works."""

import asyncio
import re
import shutil

import aiohttp
import pytest

from core.engine.gateway import Scope
from tests.ports import free_port
from tests.pretend import Clock
from tests.released import interface
from tests.released.playing import RELEASES, recording, shell
from tests.standins.telegram import Telegram

METRICS = (
    'lorebound_turn_seconds_bucket{le="0.1",platform="telegram"}',
    'lorebound_turn_failures_total{platform="telegram"}',
    "TYPE lorebound_work_due gauge",
    "TYPE lorebound_work_late_seconds gauge",
    "lorebound_database_up 1.0",
)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def released(release):
    return recording(release / "interface.json")


async def test_chat_commands_keep_their_places_and_arguments(world, released):
    now = interface.chat_commands(world.engine.registry)
    assert set(released["chat"]) - set(now) == set()
    for name, old in released["chat"].items():
        assert now[name]["scope"] in (old["scope"], Scope.ANYWHERE), name
        assert now[name]["arguments"][: len(old["arguments"])] == old["arguments"], name


async def test_every_chat_command_answers(world, ada, released):
    await ada.has_cards({"France": "Paris"})
    host = ada.within(world.channel(), is_admin=True)
    for name, old in released["chat"].items():
        posted = len(world.deliveries)
        reply = await (host if old["scope"] == Scope.GROUP else ada).send(f"/{name}")
        answered = reply.screen or reply.toast or world.deliveries[posted:]
        assert answered or not old["listed"], f"/{name} was met with silence"


async def test_help_lists_every_command_that_it_listed(ada, released):
    await ada.send("/help")
    listed = {name for name, old in released["chat"].items() if old["listed"]}
    assert listed - set(re.findall(r"/(\w+)", ada.text)) == set()


def test_every_command_line_means_what_it_meant(released):
    for line, old in released["shell"].items():
        assert interface.meaning(line.split()).items() >= old.items(), line


def test_every_setting_is_read_as_it_was(release, released, monkeypatch):
    monkeypatch.delenv("LOREBOUND_DATA_DIR")
    shutil.copy(release / "settings.env", ".env")
    now = interface.settings_in_force()
    assert {name: now.get(name) for name in released["settings"]} == released["settings"]


@pytest.mark.usefixtures("settings")
async def test_a_server_answers_on_its_routes(monkeypatch):
    """Telegram's stand-in posts to the webhook, under a path of the operator's choosing."""
    monkeypatch.setattr("gc.freeze", lambda: None)
    hook, monitor = free_port(), free_port()
    async with Telegram() as telegram, aiohttp.ClientSession() as web:
        for name, value in {
            **telegram.environment,
            "LOREBOUND_TELEGRAM_WEBHOOK_URL": f"http://127.0.0.1:{hook}/any/path",
            "LOREBOUND_TELEGRAM_WEBHOOK_SECRET": "secret",
            "LOREBOUND_TELEGRAM_WEBHOOK_PORT": hook,
            "LOREBOUND_MONITOR_PORT": monitor,
        }.items():
            monkeypatch.setenv(name, str(value))
        server = asyncio.create_task(shell(Clock(), "serve"))
        try:
            await telegram.changed.until(lambda: telegram.webhook)
            assert (await telegram.person().send("/start")).labels
            health = await web.get(f"http://127.0.0.1:{monitor}/healthz")
            assert (health.status, await health.text()) == (200, "ok\n")
            metrics = await (await web.get(f"http://127.0.0.1:{monitor}/metrics")).text()
        finally:
            server.cancel()
            await asyncio.wait([server])
    assert [name for name in METRICS if name not in metrics] == []
    assert telegram.calls["getUpdates"] == 0
