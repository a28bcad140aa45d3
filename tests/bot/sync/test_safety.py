"""What keeps a collection safe: kept copies, logins, caps, quotas, blocks, links and leaving."""

import io
import json
import re
import zipfile
from datetime import timedelta

import aiohttp
import pytest
from anki.errors import BackendError
from sqlalchemy import select, update
from sqlmodel import SQLModel

from bot.formats.archive import MB, zstd
from bot.sync import settling, unpacking
from bot.sync.limits import WRONG_FOR_A_NAME, WRONG_FROM_AN_ADDRESS
from bot.work.sandbox import TOO_BIG
from core.admin.policy import Access, Rule
from core.admin.store import RULES
from core.engine.errors import Refusal
from core.engine.events import Platform
from core.sync.mirror import MIRRORS, State
from storage.tables.engine import MEDIA
from storage.tables.sync import MIRROR, MIRROR_FILE
from tests.core.admin.test_forgetting import forget
from tests.standins.anki import Need


@pytest.fixture
async def post(sync_server):
    """A call as a client would make it, whatever its body. Gives the status and the reply."""

    async def call(name, body, key="", packed=False, **headers):
        raw = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"anki-sync": json.dumps({"v": 11, "k": key, "c": "", "s": "s"})} | headers
        data = io.BytesIO(raw if packed else zstd.compress(raw))
        async with http.post(sync_server.url + name, data=data, headers=headers) as reply:
            return reply.status, zstd.decompress(await reply.read()) if reply.ok else b""

    async with aiohttp.ClientSession() as http:
        yield call


def login_on(screen_text):
    return [re.search(f"{name}: (.+)", screen_text)[1] for name in ("User name", "Password")]


async def uploaded(server, person, cards, front="front"):
    device = await server.device(person)
    for number in range(cards):
        device.add(f"{front} {number}", "back")
    await device.upload()
    return device


async def everything(world):
    return repr([await world.rows(select(table)) for table in SQLModel.metadata.tables.values()])


def zipped(listing, **members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"_meta": json.dumps(listing), **members}.items():
            archive.writestr(name, data)
    return buffer.getvalue()


async def test_sync_is_off_without_a_port(ada):
    await ada.send("/sync")
    assert "is off" in ada.text


@pytest.mark.long
async def test_a_login_from_the_chat_works_until_it_is_withdrawn(sync_server, ada, world):
    await ada.within(club := world.channel(Platform.TELEGRAM)).send("/sync")
    assert club.labels == ["Continue in private"]
    await ada.send("/sync")
    assert sync_server.url in ada.text
    assert "replaces AnkiWeb" in ada.text
    username, password = login_on(ada.text)
    assert password not in await everything(world)
    desk = await sync_server.device()
    await desk.call(desk.log_in, f"{username.title()} ", password.upper())
    assert desk.auth.hkey not in await everything(world)
    await ada.send("/sync")
    assert password not in ada.text
    assert "has not synced yet" in ada.text
    await desk.upload()
    world.clock.now += timedelta(minutes=3)
    await ada.send("/sync")
    assert "last synced 3m ago" in ada.text

    await ada.press("New password")
    assert login_on(ada.text)[0] == username
    for stale in (desk.normal_sync, lambda: desk.log_in(username, password)):
        with pytest.raises(BackendError, match="incorrect"):
            await desk.call(stale)
    await desk.call(desk.log_in, *login_on(ada.text))
    assert await desk.sync() is Need.NOTHING
    desk.col.media.write_data("a.png", b"picture")
    await desk.sync_media()

    await ada.press("Disconnect")
    with pytest.raises(BackendError, match="incorrect"):
        await desk.sync()
    await ada.press("Delete the copy…")
    await ada.press("Delete the copy")
    assert not await world.rows(select(MIRROR))
    assert not await world.rows(select(MEDIA))


async def test_wrong_passwords_are_limited_by_name_and_by_address(sync_server, ada, world, post):
    async def log_in(username, password, address):
        given = {"u": username, "p": password}
        return (await post("sync/hostKey", given, **{"X-Forwarded-For": address}))[0]

    username, password = await sync_server.login_of(ada)
    for number in range(WRONG_FOR_A_NAME):
        assert await log_in(username, "wrong", f"192.0.2.{number}") == 403
    assert await log_in(username, password, "192.0.2.99") == 429
    world.clock.now += timedelta(minutes=6)
    for number in range(WRONG_FROM_AN_ADDRESS):
        assert await log_in(f"nobody {number}", "", "192.0.2.1") == 403
    assert await log_in(username, password, "192.0.2.1") == 429
    assert await log_in(username, password, "192.0.2.2") == 200


async def test_bad_requests_are_refused_and_change_nothing(sync_server, ada, world, post):
    key = (await sync_server.device(ada)).auth.hkey
    others = (await sync_server.device(world.person("Bob"))).auth.hkey
    start, large = {"minUsn": 0, "lnewer": False}, bytes(40 * MB)
    for name, body in (("sync/meta", {}), ("sync/start", start)):
        assert (await post(name, body, key))[0] == 200
    before = await everything(world)
    for name, body, given, status in (
        ("sync/hostKey", large, "", 413),
        ("sync/applyChunk", large, key, 413),
        ("sync/applyChunk", large, "no key", 403),
        ("sync/download", {}, "no key", 403),
        ("sync/upload", b"file", "", 403),
        ("msync/downloadFiles", {"files": ["a"]}, "no key", 403),
        ("sync/finish", {}, others, 409),
        ("sync/applyChunk", {"chunk": {"revlog": [[1, 2]]}}, key, 422),
        ("sync/applyChunk", {"chunk": {"revlog": [[2**63] * 9]}}, key, 422),
        ("sync/start", b"{", key, 422),
        ("msync/uploadChanges", b"no zip", key, 422),
        ("msync/uploadChanges", zipped([["../a", "m"]], m=b"x"), key, 422),
        ("msync/uploadChanges", zipped([["a", "absent"]]), key, 422),
        ("sync/other", {}, key, 404),
    ):
        assert (await post(name, body, given))[0] == status, name
    assert (await post("sync/meta", zstd.compress(b"{}")[:-2], key, packed=True))[0] == 422
    assert await post("sync/upload", b"no database" * 99, key) == (200, unpacking.DAMAGED.encode())
    assert await everything(world) == before


def test_an_upload_is_capped_as_it_unpacks(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_COLLECTION", 2 * MB)
    (packed := tmp_path / "a.zst").write_bytes(zstd.compress(bytes(9 * MB)))
    with pytest.raises(Refusal, match="up to"):
        unpacking.check(packed)
    assert (tmp_path / "a").stat().st_size <= 2 * MB


@pytest.mark.long
async def test_anki_is_refused_in_the_learners_language(sync_server, ada, world):
    await uploaded(sync_server, ada, 5)
    phone = await sync_server.device(ada)
    phone.add("only", "one")
    await ada.send("/language ru")
    with pytest.raises(BackendError, match="намного меньше"):
        await phone.upload()
    await world.worker.drain()
    assert "Сейчас здесь: 5 карточек и 0 повторений." in ada.text


async def test_a_far_smaller_upload_needs_a_word_and_can_be_taken_back(sync_server, ada, world):
    desk = await uploaded(sync_server, ada, 5)
    desk.answer(desk.card_ids[0])
    await desk.sync()
    phone = await sync_server.device(ada)
    phone.add("only", "one")
    for answer in ("Keep my collection", "Allow the upload"):
        with pytest.raises(BackendError, match="far smaller"):
            await phone.upload()
        await world.worker.drain()
        assert "Here now: 5 cards and 1 review.\nThe upload: 1 card" in ada.text
        await ada.press(answer)
    await phone.upload()
    assert await desk.sync() is Need.EITHER_FULL_SYNC

    await ada.send("/sync")
    await ada.press("Restore")
    await ada.press(ada.labels[0])
    await ada.press("Restore it")
    assert await phone.sync() is Need.EITHER_FULL_SYNC
    await phone.download()
    assert phone.contents() == desk.contents()

    assert sorted(await world.rows(select(MIRROR.c.state, MIRROR.c.cards))) == [
        (State.KEPT, 1),
        (State.READY, 5),
    ]
    for days, kept in ((29, True), (2, False)):
        await world.wait(days=days)
        await world.worker.do_chores()
        await ada.send("/sync")
        assert ("Restore" in ada.labels) == bool(await world.rows(select(MIRROR_FILE))) == kept


@pytest.mark.long
async def test_an_upload_that_cannot_be_read_leaves_the_old_collection(
    sync_server, ada, world, monkeypatch
):
    async def fails(*_args, **_limits):
        raise Refusal(TOO_BIG)

    desk = await uploaded(sync_server, ada, 2)
    monkeypatch.setattr(settling, "isolated", fails)
    desk.add("one", "more")
    await desk.upload()
    assert "could not store" in ada.text
    assert await world.rows(select(MIRROR.c.state, MIRROR.c.cards)) == [(State.READY, 2)]
    assert await desk.sync() is Need.EITHER_FULL_SYNC


@pytest.mark.long
async def test_a_device_that_is_ahead_of_a_restored_server_needs_a_full_sync(
    sync_server, ada, world
):
    desk = await uploaded(sync_server, ada, 1)
    await world.database.write(lambda sql: sql.run(update(MIRROR).values(usn=0, mod=1)))
    with pytest.raises(BackendError):
        await desk.sync()
    assert await desk.sync() is Need.EITHER_FULL_SYNC


@pytest.mark.long
async def test_quotas_and_blocks_hold_for_sync(sync_server, ada, world):
    async def rule(**given):
        made = Rule(str(ada.sender.account), **given)
        await ada.turn(lambda turn: turn.use(RULES).save(made, turn.now))

    await rule(disk_mb=1)
    desk = await uploaded(sync_server, ada, 1)
    desk.col.media.write_data("fits.mp3", bytes(MB // 2))
    await desk.sync_media()
    desk.col.media.write_data("does not.mp3", b"1" * (MB // 2 + 1))
    with pytest.raises(BackendError):
        await desk.sync_media()
    await world.worker.drain()
    assert "does not fit" in ada.text
    told = len(ada.chat.screens)
    with pytest.raises(BackendError):
        await desk.sync_media()
    await world.worker.drain()
    assert len(ada.chat.screens) == told
    desk.answer(desk.card_ids[0])
    assert await desk.sync() is Need.NOTHING
    desk.add("long", "word " * 190_000)
    with pytest.raises(BackendError):
        await desk.sync()
    with pytest.raises(BackendError, match="does not fit"):
        await desk.upload()

    await rule(access=Access.BLOCKED)
    with pytest.raises(BackendError, match="blocked"):
        await desk.sync()
    for refused in (desk.download, desk.upload, desk.sync_media):
        with pytest.raises(BackendError, match="incorrect"):
            await refused()


@pytest.mark.long
async def test_linking_keeps_both_collections_and_forgetting_neither(sync_server, ada, world):
    other = world.person("Ada", Platform.DISCORD)
    devices = [await uploaded(sync_server, who, 2, "Lisbon") for who in (ada, other)]
    for number, device in enumerate(devices):
        device.col.media.write_data(f"{number}.png", b"picture %d" % number)
        await device.sync_media()
    await ada.send("/link")
    await other.send(re.search(r"/link \S+", ada.text)[0])
    mirrors = await ada.turn(lambda turn: turn.use(MIRRORS).of_learner(turn.learner_id, *State))
    assert sorted((m.state, m.cards) for m in mirrors) == [(State.KEPT, 2), (State.READY, 2)]
    assert await devices[0].sync() is Need.NOTHING
    await devices[0].sync_media()
    assert devices[0].col.media.have("1.png")
    with pytest.raises(BackendError, match="incorrect"):
        await devices[1].sync()

    await forget(ada)
    for name, table in SQLModel.metadata.tables.items():
        if name.startswith(("mirror", "sync", "media")):
            assert not await world.rows(select(table)), name
