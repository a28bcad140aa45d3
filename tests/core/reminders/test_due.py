from core.engine.events import Platform
from core.study.people.learners import learner_of, streak_of
from tests.core.reminders.scenes import SNOOZE, answer, local, opt_in, run, stamps, texts


async def test_a_reminder_counts_the_cards_and_the_minutes_at_the_learners_pace(world, ada):
    cards = await opt_in(ada, cards=40, only="review")
    for card in cards[:8]:
        await answer(ada, card)
        await world.wait(seconds=30)
    await run(world, hours=8)
    assert "12 new cards waiting, about 12 minutes." in ada.text  # each is seen twice


async def test_nothing_is_sent_when_nothing_waits(world, ada):
    await answer(ada, *await opt_in(ada, only="review"))
    assert await run(world, days=2) == []


async def test_a_learner_who_is_studying_is_left_alone(world, ada):
    await opt_in(ada, only="review")
    await run(world, local("2027-01-11 18:27"))
    await ada.send("/review")
    assert stamps(await run(world, days=1, hours=1)) == ["Tue 18:30"]


async def test_its_buttons_open_the_first_card_weeks_later(world, ada):
    await opt_in(ada)
    await run(world, days=1)
    reminder = ada.screen
    await world.wait(days=40)
    await world.worker.do_chores()
    await world.restart()
    for label in ("Review", "Battle"):
        await ada.press(label, on=reminder)
        assert "Show answer" in ada.labels


async def test_an_open_review_keeps_its_message_and_its_typed_answer(world, ada):
    await opt_in(ada)
    await ada.send("/review")
    [(_, reminder)] = await run(world, hours=7)
    assert not reminder.replace
    await ada.press(SNOOZE)
    assert "Snoozed until 20:00" in ada.toast
    await ada.send("meaning 0")
    assert any(label.startswith("Knew it") for label in ada.labels)


async def test_ignored_reminders_thin_out_and_stop_until_the_learner_studies(world, ada):
    cards = await opt_in(ada, only="review")
    sent = await run(world, days=45)
    assert [(moment - sent[0][0]).days for moment, _ in sent] == [0, 1, 3, 7, 14]
    assert "last reminder" in texts(sent)[-1]
    assert len(set(texts(sent))) == 5
    await answer(ada, cards[0])
    assert len(await run(world, days=2)) == 2


async def test_several_times_a_day_thin_out_by_days(world, ada):
    await opt_in(ada, "14:00 18:00")
    expected = ["Mon 14:00", "Mon 18:00", "Tue 14:00", "Thu 14:00"]
    assert stamps(await run(world, days=6)) == expected


async def test_a_snooze_comes_once_an_hour_later_even_in_quiet_hours(world, ada):
    await opt_in(ada, "21:30")
    await run(world, local("2027-01-11 21:45"))
    reminder = ada.screen
    await ada.press(SNOOZE, on=reminder)
    await ada.press(SNOOZE, on=reminder)
    assert stamps(await run(world, days=1)) == ["Mon 22:45", "Tue 21:30"]


async def test_turning_a_kind_off_ends_its_snooze_and_leaves_the_others(world, ada):
    await opt_in(ada)
    await run(world, hours=7)
    reminder = ada.screen
    for label in (SNOOZE, "Turn off", "Turn off", SNOOZE):
        await ada.press(label, on=reminder)
    assert await run(world, days=3) == []
    await ada.send("/remind")
    assert {"⬜ Review", "✅ Journal", "✅ Weekly"} <= set(ada.labels)


async def test_a_holiday_sends_nothing_and_keeps_the_streak(world, ada):
    cards = await opt_in(ada, cards=30)
    await answer(ada, cards[0])
    await ada.send("/pause 7")
    assert "until 18 January" in ada.text
    assert await run(world, days=7) == []
    assert stamps(await run(world, hours=7)) == ["Mon 18:30"]
    await answer(ada, cards[1])
    assert await ada.turn(lambda turn: streak_of(turn, learner_of(turn)).days) == 2


async def test_a_holiday_that_is_cut_short_excuses_no_later_day(world, ada):
    cards = await opt_in(ada, only="review")
    await answer(ada, cards[0])
    await ada.send("/pause 2 weeks")
    await ada.send("/start")
    await ada.press("End holiday")
    assert stamps(await run(world, days=2)) == ["Mon 18:30", "Tue 18:30"]
    assert await ada.turn(lambda turn: streak_of(turn, learner_of(turn)).days) == 0


async def test_a_terminal_shows_one_fresh_reminder_however_long_it_was_shut(world):
    ada = world.person("Ada", Platform.TERMINAL)
    cards = await opt_in(ada, "8:00 18:30")
    await answer(ada, cards[0])
    await world.wait(days=3, hours=14)
    assert len(world.deliveries) == 1
    assert "2 new cards waiting" in ada.text
    await world.wait(days=5)
    assert len(world.deliveries) == 2
    assert "The week ahead" in ada.text
    assert "waiting" in ada.text


async def test_a_linked_terminal_repeats_an_unanswered_reminder(world, ada):
    terminal = world.person("Ada", Platform.TERMINAL)
    cards = await opt_in(ada, only="review")
    await ada.send("/link")
    await terminal.send(next(line for line in ada.text.splitlines() if line.startswith("/link ")))
    await run(world, hours=7)
    await terminal.send("/start")
    assert "I reminded you today at 18:30" in terminal.text
    await answer(ada, cards[0])
    await terminal.send("/start")
    assert "I reminded you" not in terminal.text
