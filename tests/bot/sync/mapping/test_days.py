"""Days that start together, and reminders that know what was done in Anki."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from core.study.people.learners import learner_of
from core.study.time.study_days import Calendar
from storage.tables.memory import REVIEW
from tests.core.reminders.scenes import opt_in, run, texts


async def calendar(chat):
    return (await chat.turn(learner_of)).calendar


async def test_a_learner_with_no_time_zone_takes_ankis_days(chat, ada, world, sync_server):
    desk = await sync_server.device(ada)
    desk.answer(desk.add("a", "b").card_ids()[0])
    evening = datetime(2024, 5, 2, 6, tzinfo=UTC)
    desk.col.db.execute("UPDATE revlog SET id = ?", int(evening.timestamp() * 1000))
    desk.col.set_config("rollover", 2)
    desk.col.set_config("localOffset", 600)
    await desk.upload()
    assert await calendar(chat) == Calendar("UTC-10:00", 2)
    assert "at 02:00, UTC-10:00" in ada.text
    assert [str(row.day) for row in await world.rows(select(REVIEW.c.day))] == ["2024-05-01"]
    await ada.send("/sync")
    assert "⚠️" not in ada.text

    await ada.send("/timezone Tokyo")
    await desk.upload()
    assert await calendar(chat) == Calendar("Asia/Tokyo", 2)
    await ada.send("/sync")
    assert "starts at 02:00 there but at 07:00 here" in ada.text


@pytest.mark.long
@pytest.mark.parametrize("is_done", [False, True])
async def test_nobody_is_reminded_of_cards_that_they_did_in_anki(is_done, desk, ada, world):
    await opt_in(ada, "12:00", cards=0, only="review")
    for card_id in desk.card_ids * is_done:
        desk.answer(card_id, 4)
    await desk.sync()
    assert any("waiting" in said for said in texts(await run(world, hours=24))) is not is_done
