"""Reflection as any feature ends with it, and `/journal`."""

from itertools import pairwise
from random import Random

import pytest
from sqlalchemy import select

from core.engine.screen import Screen
from core.study.game.ledger import LEDGER, XpKind
from core.study.people.learners import learner_of
from core.study.reflection.journal import (
    Figures,
    Occasion,
    draw_prompt,
    low_accuracy_remark,
    reflect,
)
from core.study.reflection.prompts import POOL, next_prompt
from storage.tables.reflections import REFLECTION


async def sitting(person, accuracy=0.8):
    figures = Figures("Capitals", 10, accuracy, "Peru")
    question = await person.turn(lambda t: reflect(t, learner_of(t), Occasion.FEED, figures))
    person.chat.screens.append(Screen(question.offer.text, (question.offer.buttons,)))
    return person.screen


async def wisdom(person):
    return await person.turn(lambda t: t.use(LEDGER).total(t.learner_id, XpKind.WISDOM))


async def until_prompted(person):
    while "Skip" not in person.labels:
        await sitting(person)
        await person.press("Hard-fought")


async def test_one_tap_pays_once(world, ada):
    asked = await sitting(ada)
    assert ada.labels == ["Crushing defeat", "Hard-fought", "Effortless"]
    await ada.press("Hard-fought")
    assert "+25 Wisdom XP" in ada.text
    await ada.press("Effortless", on=asked)
    assert await wisdom(ada) == 25
    (row,) = await world.rows(select(REFLECTION))
    assert (row.kind, row.deck, row.accuracy, row.cards) == ("feed", "Capitals", 0.8, 10)
    assert row.rating == "effortless"


async def test_nobody_rates_anothers_sitting(world, ada):
    bo = world.person("Bo")
    await bo.press("Effortless", on=await sitting(ada))
    assert await wisdom(bo) == 0
    assert (await world.rows(select(REFLECTION)))[0].rating is None


async def test_a_prompt_follows_three_ratings_in_ten_and_the_days_pay_is_capped(ada):
    prompts = 0
    for _ in range(60):
        await sitting(ada)
        await ada.press("Hard-fought")
        prompts += "Skip" in ada.labels
    assert 9 <= prompts <= 27
    assert await wisdom(ada) == 200


async def test_an_entry_is_stored_with_its_sitting_and_prompt(world, ada):
    await sitting(ada)
    await until_prompted(ada)
    asked = ada.text
    await ada.send("Lima beans grow in Peru.")
    assert "+50 Wisdom XP" in ada.text
    row = (await world.rows(select(REFLECTION).order_by(REFLECTION.c.id)))[-1]
    assert (row.entry, row.rating) == ("Lima beans grow in Peru.", "hard_fought")
    assert row.prompt
    assert row.prompt in asked


async def test_a_long_entry_is_kept_whole_even_over_two_messages(world, ada):
    await ada.send("/journal")
    await ada.send("x" * 4096)
    await ada.send("and the rest", crossed=True)
    (row,) = await world.rows(select(REFLECTION))
    assert row.entry == "x" * 4096 + "\nand the rest"


async def test_copies_noise_and_a_flood_of_entries_earn_nothing(world, ada):
    for entry in ("I mixed up two rivers", "I mixed up two rivers", "ok", "aaaaaaaaaaaaaaa"):
        await ada.send(f"/journal {entry}")
    assert await wisdom(ada) == 50
    for number in range(5):
        await ada.send(f"/journal Another thought, number {number}")
    assert await wisdom(ada) == 150
    await world.wait(days=1)
    await ada.send("/journal A new day for thinking")
    assert await wisdom(ada) == 200


async def test_old_entries_are_paged_through_and_deleted(world, ada):
    for entry in ("first", "second", "third"):
        await ada.send(f"/journal {entry}")
    await ada.send("/journal")
    await ada.press("Past entries")
    await ada.press("Next")
    assert "second" in ada.text
    await ada.press("Delete")
    await ada.press("Delete")
    assert "first" in ada.text
    assert {row.entry for row in await world.rows(select(REFLECTION))} == {"first", "third"}


async def test_low_accuracy_is_compared_with_the_first_sitting(ada):
    await sitting(ada, 0.4)
    assert "your first sitting, so" in ada.text
    await sitting(ada, 0.7)
    assert "first sitting" not in ada.text
    await sitting(ada, 0.6)
    assert "60% right" in ada.text
    assert "up from 40%" in ada.text


@pytest.mark.parametrize("first", [None, 0.6, 0.598, 0.9])
def test_improvement_is_claimed_only_when_it_is_true(first):
    assert "up from" not in low_accuracy_remark(0.6, first)


async def test_prompts_rotate(ada):
    drawn = await ada.turn(lambda t: [draw_prompt(t, learner_of(t), "Peru") for _ in range(150)])
    assert all(one != other for one, other in pairwise(drawn))
    assert len(set(drawn)) == len(POOL) >= 15
    assert any("“Peru”" in prompt.question for prompt in drawn)


def test_no_card_is_named_when_none_was_missed():
    chance = Random(1)
    assert not any("“" in next_prompt((), "", chance)[1].question for _ in range(100))
