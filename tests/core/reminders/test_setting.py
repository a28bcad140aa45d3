import pytest

from core.engine.events import Platform
from core.reminders.choices import CHOICES, Kind
from tests.core.reminders.scenes import kind_of, opt_in, run, stamps, words


async def test_nothing_is_sent_to_a_learner_who_never_asked(world, ada):
    await ada.has_cards(words(3))
    await ada.send("/timezone Berlin")
    assert await run(world, days=9) == []


@pytest.mark.parametrize("typed", ["18:30", "6:30pm", "18.30"])
async def test_one_command_sets_the_time_and_names_the_next_reminder(world, ada, typed):
    await opt_in(ada, typed, "Europe/Berlin")
    assert "Next reminder: today at 18:30 (Berlin)" in ada.text
    assert stamps(await run(world, days=1), "Europe/Berlin") == ["Mon 18:30"]


async def test_several_times_on_chosen_days(world, ada):
    await opt_in(ada, "wed 8am, 6pm")
    assert "on Wednesday at 08:00" in ada.text
    assert stamps(await run(world, days=7)) == ["Wed 08:00", "Wed 18:00"]


async def test_days_alone_keep_the_time(ada):
    await opt_in(ada, "7:15")
    await ada.send("/remind weekends")
    assert "at weekends at 07:15" in ada.text


async def test_buttons_alone_turn_on_all_three_kinds(ada):
    await ada.send("/timezone utc")
    await ada.send("/remind")
    await ada.press("21:00")
    await ada.press("Reminders")
    assert {"✅ Review", "✅ Journal", "✅ Weekly"} <= set(ada.labels)


async def test_a_mistyped_time_is_asked_for_again(ada):
    await ada.send("/timezone utc")
    await ada.send("/remind")
    await ada.send("25:00")
    assert "not a time of day" in ada.text
    await ada.send("7pm")
    assert "today at 19:00" in ada.text


@pytest.mark.parametrize(("zone", "name"), [("tokyo", "Asia/Tokyo"), ("UTC", "UTC")])
async def test_an_unknown_zone_is_asked_for_and_nothing_goes_until_then(world, ada, zone, name):
    await ada.has_cards(words(3))
    await ada.send("/remind 18:30")
    assert "What is your time zone?" in ada.text
    assert await run(world, days=1) == []
    await ada.send("/start")
    await ada.press("Set time zone")
    await ada.send(zone)
    assert "Next reminder" in ada.text
    assert stamps(await run(world, days=1), name, "%H:%M") == ["18:30"]


async def test_a_clock_time_gives_an_offset_and_offers_cities(ada):
    await ada.send("/timezone 13:02")
    assert "UTC+01:00, where it is 13:00" in ada.text
    await ada.press("Berlin")
    await ada.send("/settings")
    assert "Europe/Berlin" in ada.text


async def test_off_stops_everything_and_on_remembers_the_time(world, ada):
    await opt_in(ada, "7:00")
    await ada.send("/remind off")
    assert await run(world, days=3) == []
    await ada.send("/remind on")
    assert stamps(await run(world, days=1)) == ["Fri 07:00"]


async def test_reminders_are_offered_once_after_the_first_review(ada):
    await ada.has_cards(words(5))
    offered = []
    for _ in range(2):
        await ada.send("/review")
        await ada.press("Show answer")
        await ada.press(next(label for label in ada.labels if label.startswith("Knew it")))
        await ada.send("/stop")
        offered.append("Remind me" in ada.labels)
    assert offered == [True, False]


async def test_a_linked_learner_gets_one_reminder_where_they_chose(world, ada):
    other = world.person("Ada", Platform.DISCORD)
    await opt_in(ada)
    await opt_in(other, cards=0)
    await ada.send("/link")
    await other.send(next(line for line in ada.text.splitlines() if line.startswith("/link ")))
    assert [sent.place for _, sent in await run(world, days=1)] == [ada.place]
    await ada.send("/remind")
    await ada.press("Use Discord")
    assert [sent.place for _, sent in await run(world, days=1)] == [other.place]


async def test_reminders_set_in_a_server_come_in_private(world):
    ada = world.person("Ada", Platform.DISCORD)
    await opt_in(ada.within(world.channel()))
    [(_, sent)] = await run(world, days=1)
    assert (sent.place, kind_of(sent)) == (ada.place, "review")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("/remind discord", "no Discord account"),
        ("/remind whenever", "could not read"),
        ("/remind journal late", "not a time"),
        ("/remind quiet 22", "a start and an end"),
        ("/snooze all", "kinds of reminder"),
        ("/pause 999", "up to 365"),
        ("/pause -1", "up to 365"),
    ],
)
async def test_what_cannot_be_set_is_explained(ada, line, advice):
    await ada.send(line)
    assert advice in ada.text


async def test_remind_on_brings_review_reminders_back_while_another_kind_is_on(ada):
    for line in ("/timezone UTC", "/remind on", "/remind review off", "/remind on"):
        await ada.send(line)
    assert (await ada.turn(CHOICES.get)).kinds == frozenset(Kind)
