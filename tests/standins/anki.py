"""The real Anki as a device that syncs with our server, on loopback and nowhere else.

    desk = await sync_server.device(ada)    # logged in, with an empty collection
    desk.add("France", "Paris")
    await desk.upload()
    desk.answer(desk.card_ids[0])
    assert await desk.sync() is Need.NOTHING

Anki refuses a server whose clock is five minutes off, so the world's clock is set to the real time
before each call. After each, the work that it queued is done, unless `settle=False`.
"""

import asyncio
import itertools
import time
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from anki.collection import Collection

from bot.sync.server import SyncServer
from core.sync.logins import new_password
from tests.ports import free_port


class Need(IntEnum):
    """What is left to do after a normal sync."""

    NOTHING = 0
    EITHER_FULL_SYNC = 2
    DOWNLOAD = 3
    UPLOAD = 4


class Anki:
    """One profile of the real client. Its calls block."""

    def __init__(self, path, url):
        assert urlsplit(url).hostname == "127.0.0.1", "with no endpoint, Anki contacts AnkiWeb"
        path.parent.mkdir(parents=True, exist_ok=True)
        self.url, self.col, self.auth = url, Collection(str(path)), None

    def log_in(self, username, password):
        self.auth = self.col.sync_login(username, password, self.url)
        assert self.auth.endpoint == self.url

    def normal_sync(self):
        return Need(self.col.sync_collection(self.auth, sync_media=False).required)

    def full_sync(self, upload):
        self.col.close_for_full_sync()
        try:
            self.col.full_upload_or_download(auth=self.auth, server_usn=None, upload=upload)
        finally:
            self.col.reopen(after_full_sync=True)

    def media_sync(self):
        self.col.sync_media(self.auth)
        while self.col.media_sync_status().active:
            time.sleep(0.01)

    def add(self, *fields, deck="Default", kind="Basic", tags=()):
        note = self.col.new_note(self.col.models.by_name(kind))
        note.fields[: len(fields)], note.tags = fields, list(tags)
        self.col.add_note(note, self.col.decks.id(deck))
        return note

    def answer(self, card_id, rating=3):
        card = self.col.get_card(card_id)
        card.start_timer()
        self.col.sched.answerCard(card, rating)

    @property
    def card_ids(self):
        return self.col.db.list("SELECT id FROM cards ORDER BY id")

    def contents(self):
        """All that two devices in step have in common."""
        db, col = self.col.db, self.col
        columns = "id, nid, did, ord, type, queue, due, ivl, factor, reps, lapses, left, odue, odid"
        objects = {"models": col.models.all(), "decks": col.decks.all()}
        objects["presets"] = col.decks.all_config()
        return {
            "notes": db.all("SELECT id, guid, mid, tags, flds, sfld, csum FROM notes ORDER BY id"),
            "cards": db.all(f"SELECT {columns}, flags, data FROM cards ORDER BY id"),
            "revlog": db.all("SELECT id, cid, ease, ivl, lastIvl, type FROM revlog ORDER BY id"),
            **{name: {o["id"]: o | {"usn": 0} for o in found} for name, found in objects.items()},
        }

    def problems(self):
        """What Check Database finds."""
        report, sound = self.col.fix_integrity()
        return "" if sound else report


class Device(Anki):
    """An Anki whose syncs can be awaited beside the server, in one process."""

    def __init__(self, path, server):
        super().__init__(path, server.url)
        self._world = server.world

    async def call(self, blocking, *args, settle=True):
        # Past the millisecond of Anki's last change, or a new mirror could pass for its equal.
        now = datetime.now(UTC) + timedelta(milliseconds=1)
        self._world.clock.now = max(self._world.clock.now, now)
        result = await asyncio.to_thread(blocking, *args)
        if settle:
            await self._world.worker.drain()
        return result

    async def sync(self, **options):
        return await self.call(self.normal_sync, **options)

    async def upload(self, **options):
        await self.call(self.full_sync, True, **options)

    async def download(self, **options):
        await self.call(self.full_sync, False, **options)

    async def sync_media(self, **options):
        await self.call(self.media_sync, **options)


class Server(SyncServer):
    """Our sync server on a world, with a way to cut a sync short."""

    def __init__(self, world, folder, url):
        super().__init__(world.app)
        self.world, self.url, self.calls = world, url, []
        self._folder, self._numbers = folder, itertools.count()
        self._logins, self._devices, self._cut, self._down = {}, [], None, False

    def cut(self, name, answered=False):
        """Lose the next call of this name or, if `answered`, its reply; and the `abort` after."""
        self._cut = name, answered

    async def answer(self, request):
        name, self._app = request.match_info["name"], self.world.app  # it may have restarted
        self.calls.append(name)
        down, self._down = self._down and name == "abort", False
        if self._cut and self._cut[0] == name:
            (_, answered), self._cut, self._down = self._cut, None, True
            await (super().answer(request) if answered else request.read())
        if down or self._down:
            raise web.HTTPBadGateway
        return await super().answer(request)

    async def login_of(self, person):
        account = person.sender.account
        if account not in self._logins:
            self._logins[account] = await person.turn(new_password)
        return self._logins[account]

    async def device(self, person=None):
        device = Device(self._folder / f"anki{next(self._numbers)}" / "collection.anki2", self)
        self._devices.append(device)
        device.col.set_config("fsrs", True)
        if person:
            await device.call(device.log_in, *await self.login_of(person))
        return device

    def close(self):
        for device in self._devices:
            device.col.close()


@pytest.fixture
async def sync_server(world, tmp_path, monkeypatch):
    """Import this fixture. It reopens the world with sync turned on, at the real time."""
    port = free_port()
    monkeypatch.setenv("LOREBOUND_SYNC_PORT", str(port))
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "127.0.0.1")
    world.clock.now = datetime.now(UTC)
    await world.restart()
    server = Server(world, tmp_path, f"http://127.0.0.1:{port}/")
    async with server.listening("127.0.0.1", port):
        yield server
    server.close()
