"""The protocol between the real Anki and the mirror."""

import asyncio

import pytest
from anki.errors import BackendError
from sqlalchemy import func, select

from bot.sync import full, normal, starting
from core.engine.errors import Refusal
from core.sync.mirror import MIRRORS, State
from storage.features.sync import session
from storage.tables.sync import MIRROR_FILE, MIRROR_STAGED
from tests.standins.anki import Need


@pytest.fixture
async def pair(sync_server, ada):
    """Two devices in step, with six cards."""
    desk, phone = await sync_server.device(ada), await sync_server.device(ada)
    for number in range(6):
        desk.add(f"front {number}", f"back {number}", deck="Words")
    await desk.upload()
    await phone.download()
    return desk, phone


async def in_step(*devices):
    for device in (*devices, *devices):
        assert await device.sync() is Need.NOTHING
    assert devices[0].contents() == devices[1].contents()


async def test_a_collection_comes_back_whole(sync_server, ada, world):
    desk, phone = await sync_server.device(ada), await sync_server.device(ada)
    col = desk.col
    desk.add('a&nbsp;b <img src="c d.png"><!-- e --><style>f</style>&lt;', "b", tags=["x::y", "Z"])
    desk.add("{{c1::one}} {{c2::two}}", deck="Outer::Inner", kind="Cloze")
    desk.add("12", "日本語")
    desk.answer(desk.card_ids[0])
    preset = col.decks.add_config("Mine") | {"add-on": [1], "desiredRetention": 0.87654321}
    col.decks.update_config(preset)
    deck = col.decks.by_name("Outer") | {"conf": preset["id"], "add-on": {"a": 1}, "extendNew": 3}
    col.decks.save(deck | {"newLimitToday": {"limit": 7, "today": 0}, "collapsed": False})
    col.sched.rebuild_filtered_deck(col.decks.new_filtered("Cram"))
    col.set_config("add-on", {"kept": True})
    assert await desk.sync() is Need.UPLOAD
    await desk.upload()
    assert await phone.sync() is Need.DOWNLOAD
    await phone.download()
    assert phone.contents() == desk.contents()
    assert phone.col.all_config() == col.all_config()
    assert phone.col.tags.all() == col.tags.all()
    assert not phone.problems()
    assert not await world.rows(select(MIRROR_FILE))


@pytest.mark.long
async def test_a_first_download_is_a_collection_that_anki_can_use(sync_server, ada):
    phone = await sync_server.device(ada)
    assert await phone.sync() is Need.EITHER_FULL_SYNC
    await phone.download()
    phone.add("{{c1::one}}", kind="Cloze")
    phone.add("two", "zwei", kind="Basic (and reversed card)")
    phone.answer(phone.card_ids[0])
    assert await phone.sync() is Need.NOTHING
    assert not phone.problems()
    mirror = await ada.turn(lambda turn: turn.use(MIRRORS).ready(turn.learner_id))
    assert (mirror.notes, mirror.cards, mirror.reviews) == (2, 3, 1)


async def test_two_devices_that_both_change_things_agree(pair):
    desk, phone = pair
    first, second, third, *_ = desk.card_ids
    for device in pair:
        device.answer(first)
        device.add(f"from {id(device)}", "b", deck="The same name", tags=["new"])
    desk.col.remove_notes_by_card([second])
    phone.answer(second)
    phone.col.sched.suspend_cards([third])
    phone.col.set_config("theirs", 1)
    await in_step(phone, desk)
    assert len(desk.contents()["revlog"]) == 3
    assert second not in phone.card_ids
    assert desk.col.get_card(third).queue == -1
    assert desk.col.get_config("theirs") == 1
    assert not desk.problems()


@pytest.mark.parametrize("deleter", [0, 1])
@pytest.mark.long
async def test_a_card_added_to_what_the_other_side_deleted_is_not_left_dangling(pair, deleter):
    cloze = pair[0].add("{{c1::a}}", kind="Cloze")
    await in_step(*pair)
    deleting, adding = pair[deleter], pair[1 - deleter]
    note = adding.col.get_note(cloze.id)
    note.fields[0] += " {{c2::b}}"
    adding.col.update_note(note)
    adding.add("late", "b", deck="Words")
    deleting.col.remove_notes([cloze.id])
    deleting.col.decks.remove([deleting.col.decks.id("Words")])
    await in_step(*pair)
    assert [deleting.col.get_card(card).did for card in deleting.card_ids] == [1]
    assert not adding.problems()


@pytest.mark.long
async def test_a_sync_cut_at_any_call_loses_and_doubles_nothing(pair, sync_server, world):
    desk, phone = pair
    calls = (
        "start",
        "applyGraves",
        "applyChanges",
        "chunk",
        "applyChunk",
        "sanityCheck2",
        "finish",
    )
    for name in calls:
        for answered in (False, True):
            desk.answer(desk.card_ids[0], 1)
            desk.col.remove_notes([desk.add("short-lived", "b").id])
            sync_server.cut(name, answered)
            with pytest.raises(BackendError):
                await desk.sync(settle=False)
            assert await phone.sync(settle=False) is Need.NOTHING
    await world.restart()
    await in_step(desk, phone)
    assert len(phone.contents()["revlog"]) == 2 * len(calls)
    assert not await world.rows(select(MIRROR_STAGED))


@pytest.mark.long
async def test_a_large_sync_counts_from_finish_and_is_applied_in_batches(
    pair, ada, world, monkeypatch
):
    for module in (session, normal):
        monkeypatch.setattr(module, "BATCH", 7)
    monkeypatch.setattr(starting, "WAIT_FOR_MIRROR", 0)
    desk, phone = pair
    for number in range(12):
        desk.answer(desk.add(f"more {number}", "b").card_ids()[0])
    assert await desk.sync(settle=False) is Need.NOTHING
    current = await ada.turn(lambda turn: turn.use(MIRRORS).current(turn.learner_id))
    assert current.state is State.APPLYING
    assert (await world.rows(select(func.count()).select_from(MIRROR_STAGED)))[0][0] > 7
    with pytest.raises(BackendError, match="still storing"):
        await phone.sync()
    await world.restart()
    await world.worker.drain()
    await in_step(desk, phone)
    assert len(phone.card_ids) == 18


@pytest.mark.long
async def test_a_forced_upload_keeps_the_reviews_of_the_other_device(pair):
    desk, phone = pair
    phone.answer(phone.card_ids[0])
    await phone.sync()
    basic = desk.col.models.by_name("Basic")
    desk.col.models.add_field(basic, desk.col.models.new_field("More"))
    desk.col.models.save(basic)
    desk.answer(desk.card_ids[1])
    assert await desk.sync() is Need.EITHER_FULL_SYNC
    await desk.upload()
    assert await phone.sync() is Need.EITHER_FULL_SYNC
    await phone.download()
    await in_step(desk, phone)
    assert len(desk.contents()["revlog"]) == 2


@pytest.mark.long
async def test_media_travel_both_ways_and_to_nobody_else(pair, sync_server, world, tmp_path):
    desk, phone = pair
    names = [desk.col.media.write_data(f"é {n}.png", bytes([n]) * 9) for n in range(30)]
    await desk.sync_media()
    await phone.sync_media()
    assert all(map(phone.col.media.have, names))
    phone.col.media.trash_files(names[:2])
    phone.col.media.write_data("late.mp3", b"sound")
    await phone.sync_media()
    await desk.sync_media()
    assert [desk.col.media.have(name) for name in (*names[1:3], "late.mp3")] == [False, True, True]
    stranger = await sync_server.device(world.person("Bob"))
    await stranger.download()
    await stranger.sync_media()
    assert not stranger.card_ids
    assert not stranger.col.media.have("late.mp3")


async def test_a_download_that_is_slow_to_pack_starts_early(sync_server, ada, world, monkeypatch):
    async def failing(*_):
        await asyncio.sleep(0.1)
        raise Refusal("That took too long.")

    desk, phone = await sync_server.device(ada), await sync_server.device(ada)
    desk.add("France", "Paris")
    await desk.upload()
    monkeypatch.setattr(full, "MOST_SILENCE", 0.001)
    await phone.download()
    assert phone.contents()["notes"] == desk.contents()["notes"]

    monkeypatch.setattr(full, "pack", failing)
    with pytest.raises(BackendError):
        await phone.download()
    assert phone.contents()["notes"] == desk.contents()["notes"]
