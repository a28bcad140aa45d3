import pytest
from sqlalchemy import delete

from core.engine.delivery import Later, Obstacle, Refused, Unknown
from core.engine.events import Platform, Reachable
from core.study.people.learners import learner_of, streak_of
from storage.tables.engine import WORK
from tests.core.reminders.scenes import answer, kind_of, local, opt_in, run, stamps


async def down_until(world, stamp):
    world.clock.now = local(stamp)
    await world.restart()


@pytest.mark.parametrize(
    ("when", "back", "expected"),
    [
        ("14:00", "2027-01-11 16:59", ["Mon 16:59"]),
        ("14:00", "2027-01-11 17:00", []),
        ("14:00", "2027-01-15 15:00", ["Fri 15:00"]),
        ("13:00 14:00 15:00", "2027-01-11 15:40", ["Mon 15:40"]),
        ("14:00 16:00", "2027-01-11 15:50", ["Mon 16:00"]),
        ("21:00", "2027-01-11 23:00", []),
        ("23:00", "2027-01-11 23:10", ["Mon 23:10"]),
        ("7:00", "2027-01-12 07:45", ["Tue 08:00"]),
    ],
)
async def test_downtime_ends_in_one_catch_up_at_most(world, ada, when, back, expected):
    await opt_in(ada, when)
    await down_until(world, back)
    assert stamps(await run(world, hours=12)) == expected


async def test_two_kinds_that_were_missed_make_one_catch_up(world, ada):
    await answer(ada, (await opt_in(ada))[0])
    await down_until(world, "2027-01-11 20:45")
    assert [kind_of(sent) for _, sent in await run(world, hours=12)] == ["review"]


async def test_a_429_is_waited_out(world, ada):
    await opt_in(ada)
    world.receipts = [Later(60)] * 12
    assert stamps(await run(world, days=1)) == ["Mon 18:42"]


async def test_an_outage_ends_in_no_burst_and_not_in_quiet_hours(world, ada):
    await opt_in(ada, "14:00 15:00 21:30")
    world.receipts = [Later(2 * 3600), Later(3600)]
    assert stamps(await run(world, hours=9)) == ["Mon 16:00"]
    world.receipts = [Later(3600)]
    assert await run(world, hours=12) == []


@pytest.mark.parametrize(("window", "arrivals"), [(0, 0), (120, 1)])
async def test_a_doubtful_send_is_repeated_only_where_that_is_safe(world, ada, window, arrivals):
    await opt_in(ada)
    world.repeat_window, world.receipts = window, [Unknown()]
    assert len(await run(world, days=1)) == arrivals


async def test_a_holiday_withdraws_a_reminder_that_has_not_left(world, ada):
    await opt_in(ada)
    world.receipts = [Later(3600)]
    await run(world, hours=7)
    await ada.send("/pause 1")
    assert await run(world, hours=23) == []


async def test_a_block_stops_the_sending_and_is_mentioned_at_the_next_visit(world, ada):
    await opt_in(ada)
    await world.engine.notify(Reachable(ada.place, reachable=False))
    assert await run(world, days=3) == []
    await ada.send("/start")
    assert "I was blocked on Telegram" in ada.text
    await ada.send("/start")
    assert "blocked" not in ada.text
    assert stamps(await run(world, days=1)) == ["Thu 18:30"]


async def test_closed_dms_are_mentioned_once_and_stay_unwritten_to_until_asked(world):
    ada = world.person("Ada", Platform.DISCORD).within(world.channel())
    await opt_in(ada)
    world.receipts = [Refused(Obstacle.BLOCKED)]
    assert await run(world, days=3) == []
    await ada.send("/review")
    assert "Allow direct messages" in ada.text
    await ada.send("/remind")
    assert "Allow direct messages" not in ada.text
    assert await run(world, days=1) == []
    await ada.press("Try again")
    assert len(await run(world, days=1)) == 1


async def test_a_lost_task_is_set_again_at_the_next_visit(world, ada):
    await opt_in(ada)
    await world.database.write(lambda sql: sql.run(delete(WORK)))
    assert await run(world, days=1) == []
    await ada.send("/start")
    assert stamps(await run(world, days=1)) == ["Tue 18:30"]


@pytest.mark.parametrize(
    ("eve", "at", "expected"),
    [
        ("2026-10-31 12:00", "01:30", ["01 01:30 CDT", "02 01:30 CST"]),
        ("2027-03-13 12:00", "02:30", ["14 03:30 CDT", "15 02:30 CDT"]),
    ],
)
async def test_a_reminder_at_a_clock_change_is_sent_once(world, ada, eve, at, expected):
    zone = "America/Chicago"
    world.clock.now = local(eve, zone).astimezone(world.clock.now.tzinfo)
    await opt_in(ada, at, zone)
    sent = await run(world, hours=14)
    await ada.send("/remind on")  # plans afresh, inside the repeated hour
    assert stamps(sent + await run(world, hours=34), zone, "%d %H:%M %Z") == expected


async def test_a_move_west_does_not_repeat_the_days_reminder(world, ada):
    await opt_in(ada, zone="Berlin")
    assert len(await run(world, hours=6)) == 1
    await ada.send("/timezone new york")
    assert stamps(await run(world, hours=36), "America/New_York") == ["Tue 18:30"]


async def test_a_move_east_past_the_time_gives_the_reminder_in_its_reply(world, ada):
    await opt_in(ada, zone="Berlin")
    await ada.send("/timezone Tokyo")
    assert "3 new cards waiting" in ada.text
    assert stamps(await run(world, days=1), "Asia/Tokyo") == ["Tue 18:30"]


async def test_a_move_east_and_back_on_one_day_reminds_once(world, ada):
    await opt_in(ada, zone="Berlin")
    await ada.send("/timezone Tokyo")
    await ada.send("/timezone Berlin")
    assert stamps(await run(world, days=2), "Europe/Berlin") == ["Tue 18:30"]


async def test_moving_about_in_a_streak_loses_no_day_and_counts_none_twice(world, ada):
    cards = await opt_in(ada, zone="Honolulu", cards=4)
    await answer(ada, cards[0])  # Sunday, in the small hours
    await ada.send("/timezone Kiritimati")  # Monday
    await world.wait(hours=4)
    await answer(ada, cards[1])  # Tuesday
    await ada.send("/timezone Honolulu")
    await answer(ada, cards[2])  # Monday by the clock, but still Tuesday's study
    await world.wait(days=2)
    await answer(ada, cards[3])
    assert await ada.turn(lambda turn: streak_of(turn, learner_of(turn)).days) == 3
