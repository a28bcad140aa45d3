"""What has expired is deleted in short batches, and nothing else is."""

import pytest
from sqlalchemy import event, func, select

from bot.work import worker
from core.engine.registry import CHORES
from core.engine.store import MEDIA as FILES
from storage.engine import conversations, media
from storage.features.groups import answers
from storage.tables.engine import ACTIVITY, LOOSE_FILE, MEDIA, POSTED, SEEN_EVENT
from storage.tables.groups import ROUND_ANSWER
from tests.bot.serving.test_server import on_sqlite
from tests.core.admin.test_forgetting import attach_picture
from tests.core.groups.scenes import Club

PRUNED = (SEEN_EVENT, ACTIVITY, POSTED, MEDIA, LOOSE_FILE, ROUND_ANSWER)
BATCH = 2


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(worker, "BETWEEN_BATCHES", 0)
    for module, name in (
        (conversations, "PRUNED_ROWS"),
        (conversations, "PRUNED_ACTIVITIES"),
        (media, "LOOKED_AT"),
        (answers, "PRUNED"),
    ):
        monkeypatch.setattr(module, name, BATCH)


async def sizes(world):
    counted = (select(func.count()).select_from(table).scalar_subquery() for table in PRUNED)
    return list((await world.rows(select(*counted)))[0])


async def live_a_day(world, club):
    bob = club.member("Bob")
    await club.play(3, {bob: (True, None)})
    for _ in range(4):
        await bob.alone.send("/stats")
        await bob.alone.turn(lambda t: t.use(FILES).put_sent(str(t.now).encode(), None, t.now))


async def test_the_old_goes_a_batch_at_a_time_and_the_new_stays(world):
    club = Club(world)
    await club.has_cards()
    await live_a_day(world, club)
    old = await sizes(world)
    assert min(old) > BATCH
    await world.wait(days=121)
    await live_a_day(world, club)
    both = await sizes(world)

    for chore in world.engine.registry.hooks[CHORES]:
        await world.engine.write(chore)
    gone = [before - now for before, now in zip(both, await sizes(world), strict=True)]
    assert max(gone) == BATCH
    await world.worker.do_chores()
    assert await sizes(world) == [all_ - expired for all_, expired in zip(both, old, strict=True)]


async def test_large_files_go_one_at_a_time_and_a_cards_file_stays(world, ada, monkeypatch):
    monkeypatch.setattr(media, "LOOKED_AT", 100)
    monkeypatch.setattr(media, "DELETED_BYTES", 10)
    await ada.has_cards({"Peru": "Lima"})
    await ada.turn(attach_picture)
    for letter in b"abc":
        await ada.turn(lambda turn, byte=letter: turn.use(FILES).put(bytes([byte] * 10), turn.now))
    await world.wait(days=8)
    await ada.turn(lambda turn: turn.use(FILES).prune(turn.now, ""))
    assert len(await world.rows(select(MEDIA.c.size))) == 3
    await world.worker.do_chores()
    assert await world.rows(select(MEDIA.c.data)) == [(b"a picture from my diary",)]


@on_sqlite
async def test_no_chore_reads_a_growing_table_whole(world):
    def plans(sql):
        def explain(_connection, cursor, statement, values, *_):
            steps = cursor.connection.execute(f"EXPLAIN QUERY PLAN {statement}", values)
            scans.extend((step[3].split()[1], statement) for step in steps if "SCAN" in step[3])

        event.listen(sql.connection, "before_cursor_execute", explain)

    scans = []
    await world.database.write(plans)
    await world.worker.do_chores()
    growing = {table.name for table in PRUNED} | {"card", "note", "memory", "review"}
    # The events' scan is of the first rows by id, and stops at its limit.
    ((table, statement),) = (scan for scan in scans if scan[0] in growing)
    assert table == "seen_event"
    assert "ORDER BY seen_event.id\n LIMIT" in statement
