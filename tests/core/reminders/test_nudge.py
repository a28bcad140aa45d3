import pytest

from core.study.game.ledger import LEDGER, XpKind
from core.study.people.learners import learner_of
from core.study.reflection.journal import REFLECTIONS, Occasion, write_entry
from core.study.reflection.prompts import Prompt
from tests.core.reminders.scenes import SNOOZE, answer, kind_of, opt_in, run, stamps, texts

ENTRY = "Saying the words aloud helped."


async def studied_today(ada, when="18:30", only="journal"):
    cards = await opt_in(ada, when, cards=12, only=only)
    await answer(ada, cards[0])
    return cards


async def write(ada, entry, tactic=False):
    prompt = Prompt("What will you do?", tactic)
    await ada.turn(lambda t: write_entry(t, learner_of(t), Occasion.JOURNAL, prompt, entry))


async def last_entry(ada):
    found = await ada.turn(lambda turn: turn.use(REFLECTIONS).entry(turn.learner_id))
    return found and found.entry


async def test_a_nudge_is_answered_by_typing_and_pays_once(world, ada):
    await studied_today(ada)
    assert stamps(await run(world, hours=9)) == ["Mon 20:00"]
    nudge = ada.screen
    await ada.send(ENTRY)
    assert "+50 Wisdom XP" in ada.text
    await ada.press("Write", on=nudge)
    await ada.send("Something else entirely.")
    assert await last_entry(ada) == ENTRY
    assert await ada.turn(lambda t: t.use(LEDGER).total(t.learner_id, XpKind.WISDOM)) == 50


async def test_no_nudge_follows_a_day_with_an_entry_or_with_no_study(world, ada):
    await studied_today(ada)
    await write(ada, ENTRY)
    assert await run(world, days=3) == []


async def test_at_most_two_come_in_any_seven_days(world, ada):
    sent = []
    for card in await opt_in(ada, cards=10, only="journal"):
        await answer(ada, card)
        sent += await run(world, days=1)
    assert stamps(sent, form="%d") == ["11", "12", "18", "19"]


async def test_a_tactic_is_brought_back_once(world, ada):
    cards = await studied_today(ada)
    await write(ada, "Draw each kanji twice.", tactic=True)
    sent = await run(world, days=1)
    for card in cards[1:3]:
        await answer(ada, card)
        sent += await run(world, days=1)
    asks = ["“Draw each kanji twice.” How did it go?" in text for text in texts(sent)]
    assert asks == [True, False]


async def test_an_open_review_and_a_nudge_each_get_their_own_answer(world, ada):
    await studied_today(ada)
    await ada.send("/review")
    await run(world, hours=9)
    nudge = ada.screen
    await ada.send("meaning 1")
    assert await last_entry(ada) is None
    judging = ada.labels
    assert any(label.startswith("Knew it") for label in judging)
    await ada.press("Write", on=nudge)
    await ada.send(ENTRY)
    assert await last_entry(ada) == ENTRY
    assert ada.labels == judging


async def test_text_typed_days_later_is_no_entry_but_the_button_still_works(world, ada):
    await studied_today(ada)
    await run(world, days=3)
    nudge = ada.screen
    await ada.send("hello")
    assert await last_entry(ada) is None
    await ada.press("Write", on=nudge)
    await ada.send(ENTRY)
    assert await last_entry(ada) == ENTRY


async def test_a_snoozed_nudge_asks_the_same_question(world, ada):
    await studied_today(ada)
    first = await run(world, hours=8, minutes=5)
    await ada.press(SNOOZE)
    second = await run(world, days=1)
    assert stamps(second) == ["Mon 21:05"]
    assert texts(second) == texts(first)


@pytest.mark.parametrize(
    ("review_at", "expected"),
    [
        ("19:30", ["19:30 review", "20:30 journal"]),
        ("20:00", ["20:00 review", "21:00 journal"]),
        ("20:30", ["20:30 review", "21:30 journal"]),
        ("23:00", ["20:00 journal", "23:00 review"]),
    ],
)
async def test_a_nudge_keeps_an_hour_from_a_reminder(world, ada, review_at, expected):
    await studied_today(ada, review_at, only=None)
    sent = await run(world, hours=20)
    assert [f"{moment:%H:%M} {kind_of(delivery)}" for moment, delivery in sent] == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["/settings quiet 7pm to 7am"], ["Mon 18:00"]),
        (["/remind journal 23:00"], ["Mon 23:00"]),
        (["/settings quiet 20:15-8", "/remind 19:30"], ["Mon 19:30"]),
        (["/settings quiet off", "/remind 19:30"], ["Mon 19:30", "Mon 20:30"]),
    ],
)
async def test_only_what_the_learner_timed_arrives_in_quiet_hours(world, ada, lines, expected):
    await studied_today(ada)
    for line in lines:
        await ada.send(line)
    assert stamps(await run(world, hours=23)) == expected
