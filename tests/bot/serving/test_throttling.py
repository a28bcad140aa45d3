"""Rate limits, quotas, a full disk and a lost database, as a learner and an admin meet them."""

import asyncio
import itertools
from contextlib import suppress
from datetime import timedelta

import aiohttp
import pytest
from sqlalchemy import make_url, select

from bot.adapters.languages import in_language
from bot.app import open_app
from bot.diagnostics.monitor import Monitor
from bot.serving.maintenance import Upkeep, UpkeepSettings
from bot.serving.throttling import NO_ROOM, TOO_FAST, Throttle
from bot.settings import Settings, load
from bot.wiring.users import HouseSettings
from bot.work import exporting
from core.engine.errors import Refusal
from core.engine.events import Command, Event, Message, Platform, Press, Upload
from core.engine.text import plain
from core.library.exporting.order import Tally
from storage.backups import automatic
from storage.db.database import AWAY, FULL
from storage.tables.engine import MEDIA
from tests.bot.serving.test_server import on_postgres, on_sqlite
from tests.ports import free_port

_keys = itertools.count()


async def knock(throttle, person, content):
    reply = await throttle.handle(Event(f"k{next(_keys)}", person.sender, person.place, content))
    return plain(reply.screen.text) if reply.screen else reply.toast


@pytest.fixture
async def root(world, monkeypatch):
    admin = world.person("Root")
    monkeypatch.setenv("LOREBOUND_ADMINS", str(admin.sender.account))
    await world.restart()
    return admin


def upkeep_of(world, **limits):
    return Upkeep(world.app, UpkeepSettings(**limits), load(HouseSettings).house)


async def test_a_flood_is_told_once_and_slows_nobody_else(world, ada):
    throttle = Throttle(world.engine, 2, bool)
    said = [await knock(throttle, ada, Command("help")) for _ in range(13)]
    assert TOO_FAST not in said[:10]
    assert said[10:] == [TOO_FAST, "", ""]
    assert await knock(throttle, ada, Press("/help")) == TOO_FAST
    assert await knock(throttle, world.person("Bob"), Command("help")) == said[0]
    world.clock.now += timedelta(seconds=30)
    assert await knock(throttle, ada, Command("help")) == said[0]


async def test_a_quota_stops_files_and_long_texts_but_not_study(world, ada, root):
    throttle = Throttle(world.engine, 0, bool)
    await root.send(f"/admin quota {ada.sender.account} disk 1 MB")
    assert "does not fit" not in await knock(throttle, ada, Upload("a.bin", b"a" * 950_000))
    assert "of 1 MB is taken" in await knock(throttle, ada, Upload("b.bin", b"b" * 700_000))
    assert "does not fit" in await knock(throttle, ada, Message("word " * 30_000))
    assert "does not fit" not in await knock(throttle, ada, Message("Lima"))
    assert len(await world.rows(select(MEDIA.c.digest))) == 1
    await root.send(f"/admin quota {ada.sender.account} disk usual")
    assert "does not fit" not in await knock(throttle, ada, Upload("b.bin", b"b" * 700_000))


async def test_exports_are_never_refused_and_never_pile_up(world, ada, root, monkeypatch):
    async def write_file(path, *_):  # each file differs, as an export's does by its date
        path.write_bytes(str(next(_keys)).encode().ljust(400_000))
        return Tally(cards=1)

    monkeypatch.setattr(exporting, "export_to", write_file)
    throttle = Throttle(world.engine, 0, bool)
    await ada.upload("mine.bin", b"mine")
    await root.send(f"/admin quota {ada.sender.account} disk 1 MB")
    for _ in range(6):
        await knock(throttle, ada, Command("export", "all json"))
        await world.worker.drain()
        assert await world.engine.media(ada.screen.media[0].digest)
    assert sorted(await world.rows(select(MEDIA.c.size))) == [(4,), *[(400_000,)] * 3]
    assert "1.1 MB of 1 MB is taken" in await knock(throttle, ada, Upload("a.bin", b"a"))


async def test_a_heap_of_one_learners_jobs_waits_behind_anothers_first(world, ada, monkeypatch):
    async def write_file(_path, _order, bench, _settings):
        served.append(bench.learner_id)
        raise Refusal("Not now.")

    monkeypatch.setattr(exporting, "export_to", write_file)
    served, bob = [], world.person("Bob")
    for person in (ada, ada, ada, bob):
        await person.send("/export all json", settle=False)
    await world.worker.drain()
    assert served == [await person.learner_id() for person in (ada, bob, ada, ada)]


@on_sqlite
async def test_a_nearly_full_disk_takes_no_files_and_admins_hear(world, ada, root):
    upkeep = upkeep_of(world, reserve_mb=10**12)
    assert (
        await knock(Throttle(world.engine, 0, upkeep.disk_is_low), ada, Upload("a", b"a"))
        == NO_ROOM
    )
    await upkeep.look_round({})
    await world.worker.drain()
    assert "of the disk is free" in root.text


@on_sqlite
@pytest.mark.parametrize("language", ["en", "es"])
async def test_a_full_disk_is_explained_reported_and_outlived(world, root, language):
    ada, full = world.person(language=language), in_language(language, FULL)
    await root.send(f"/language {language}")

    async def allow_pages(pages):
        pragma = f"PRAGMA max_page_count = {pages}"
        await world.database.write(lambda sql: sql.connection.exec_driver_sql(pragma).all())

    upkeep, throttle = upkeep_of(world, backup_mb=0), Throttle(world.engine, 0, bool)
    throttle.observers.append(upkeep.observe)
    await allow_pages(1)  # as many as it has
    assert await knock(throttle, ada, Upload("a.bin", b"a" * 99_999)) == full
    await upkeep.look_round(dict.fromkeys(Platform, world))
    await world.worker.drain()
    assert {"en": "disk is full", "es": "está lleno"}[language] in root.text
    await allow_pages(10**6)
    assert await knock(throttle, ada, Upload("a.bin", b"a" * 99_999)) != full


@on_sqlite
async def test_a_backup_is_made_each_day_and_a_failure_is_reported(world, root):
    upkeep, folder = upkeep_of(world), automatic.folder_of(world.database.path)
    folder.touch()
    await upkeep.look_round({})
    await world.wait(hours=1)
    assert "backup failed" in root.text
    folder.unlink()
    for hours in (1, 24):
        await upkeep.look_round({})
        await world.wait(hours=hours)
    await upkeep.look_round({})
    assert len(automatic.kept(world.database.path)) == 2


async def fetch(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await response.text()


async def test_the_monitor_counts_turns_and_waiting_work(world, ada):
    monitor, throttle, port = Monitor(world.app), Throttle(world.engine, 0, bool), free_port()
    throttle.observers.append(monitor.observe)
    await knock(throttle, ada, Upload("cards.csv", b"Peru,Lima\n"))
    async with monitor.listening("127.0.0.1", port):
        assert await fetch(port, "/healthz") == (200, "ok\n")
        _, metrics = await fetch(port, "/metrics")
    assert 'lorebound_turn_seconds_count{platform="telegram"} 1.0' in metrics
    assert "lorebound_work_due{lane=" in metrics


class Cable:
    """A way to PostgreSQL that can be pulled out."""

    def __init__(self, url):
        self.url, self.port, self.ends = url, free_port(), []

    async def plug_in(self):
        self.server = await asyncio.start_server(self._join, "127.0.0.1", self.port)

    def pull(self):
        self.server.close()
        while self.ends:
            self.ends.pop().transport.abort()

    async def _join(self, near_in, near_out):
        far_in, far_out = await asyncio.open_connection(self.url.host, self.url.port)
        self.ends += [near_out, far_out]
        await asyncio.gather(self._pass(near_in, far_out), self._pass(far_in, near_out))

    async def _pass(self, source, sink):
        with suppress(OSError):
            while data := await source.read(65536):
                sink.write(data)
        sink.close()


@on_postgres
async def test_a_lost_database_is_explained_and_outlived(settings, ada):
    cable, port = Cable(make_url(settings.database)), free_port()
    await cable.plug_in()
    address = cable.url.set(port=cable.port).render_as_string(hide_password=False)
    async with (
        open_app(Settings(database_url=address)) as app,
        Monitor(app).listening("127.0.0.1", port),
    ):
        usual = await knock(app.engine, ada, Command("help"))
        cable.pull()
        assert [await knock(app.engine, ada, Command("help")) for _ in range(2)] == [AWAY] * 2
        assert (await fetch(port, "/healthz"))[0] == 503
        await cable.plug_in()
        assert await knock(app.engine, ada, Command("help")) == usual
        assert (await fetch(port, "/healthz"))[0] == 200
    cable.pull()
