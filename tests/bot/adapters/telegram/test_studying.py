"""Whole reviews on Telegram, with the real engine and database."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import select

from bot.adapters.telegram.adapter import TelegramAdapter
from core.engine.engine import wall_clock
from storage.tables.memory import REVIEW
from tests.standins.telegram import TOKEN, running

CAPITALS = {"France": "Paris", "Peru": "Lima", "Kenya": "Nairobi"}


@pytest.fixture
async def serving(telegram, world):
    async with running(TelegramAdapter(world.engine, TOKEN, telegram.url)):
        yield


async def learner_with(cards, telegram, world):
    owner = world.person()
    await owner.has_cards(cards)
    return telegram.person(user_id=int(owner.sender.account.id))


async def reviewed_cards(world):
    rows = await world.rows(select(REVIEW.c.card_id).order_by(REVIEW.c.id))
    return [row.card_id for row in rows]


@pytest.fixture
async def ada(telegram, world, serving):
    return await learner_with(CAPITALS, telegram, world)


async def test_a_deck_is_reviewed_by_tapping_and_by_typing(ada, world):
    first = await ada.send("/review")
    assert "Paris" in (await ada.press("Show answer")).text
    second = await ada.press("Knew it")
    assert (second.id, "Peru" in second.text) == (first.id, True)
    await ada.send("lima")
    assert "Kenya" in (await ada.press("Instant recall")).text
    assert "Nairobi" in (await ada.send("Mombasa")).text
    assert [row.rating for row in await world.rows(select(REVIEW).order_by("id"))] == [3, 4, 1]


async def test_a_double_tap_a_redelivery_and_an_old_button_grade_nothing(ada, world, telegram):
    await ada.send("/review")
    answer = await ada.press("Show answer")
    first = ada.tap("Knew it")
    await ada.tap("Knew it", on=answer).handled()
    await (await telegram.redeliver(first)).handled()
    await ada.press("Show answer")
    await ada.tap("Missed", on=answer).handled()
    assert len(await reviewed_cards(world)) == 1
    assert ["Lima" in message.text for message in ada.chat.messages.values()] == [True]


async def test_somebody_elses_press_grades_and_shows_nothing(ada, world, telegram):
    await ada.send("/review")
    answer = await ada.press("Show answer")
    bo = telegram.person("Bo")
    await bo.tap("Knew it", on=answer).handled()
    assert not await reviewed_cards(world)
    assert not any("France" in message.text for message in bo.chat.history)


async def test_a_quick_second_message_does_not_answer_the_unseen_card(ada, world):
    await ada.send("/review")
    ada.write("Lyon")
    await ada.write("Marseille").handled()
    await ada.sees("Marseille")
    assert len(await reviewed_cards(world)) == 1


async def test_long_and_hostile_text_is_shown_in_full_and_as_text(telegram, world, serving):
    front = "<b>*bold*</b> @everyone &amp; " + "長🐉" * 2500
    ada = await learner_with({front: "_x_ <i>"}, telegram, world)
    await ada.write("/review").handled()
    await ada.sees("長🐉")
    await ada.chat.changed.until(lambda: ada.screen.rows)
    shown = "".join(message.text for message in ada.chat.messages.values())
    assert front.replace(" ", "") in shown.replace(" ", "")
    answer = await ada.press("Show answer")
    assert ("_x_ <i>" in answer.text, "Knew it" in answer.labels) == (True, True)


@asynccontextmanager
async def server_until_killed(telegram):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", "serve", env=os.environ | telegram.environment
    )
    try:
        yield
    finally:
        process.kill()
        await process.wait()


async def test_kill_9_loses_no_review_and_doubles_none(telegram, world):
    cards = {f"Question {number}": f"Answer {number}" for number in range(15)}
    learners = [await learner_with(cards, telegram, world) for _ in range(4)]

    async def study(learner):
        await learner.send("/review")
        for _ in range(8):
            await press_until(learner, "Show answer", then="Knew it")
            await press_until(learner, "Knew it", then="Show answer")

    async def press_until(learner, label, then):
        learner.tap(label)
        await learner.chat.changed.until(lambda: then in learner.screen.labels)

    studying = asyncio.gather(*map(study, learners))
    # The first dies between a commit and its reply, the second wherever it happens to be.
    async with server_until_killed(telegram):
        await telegram.until(lambda: telegram.calls["editMessageText"] >= 10)
        held = telegram.fail("editMessageText", asyncio.Event(), times=len(learners))
        await telegram.until(lambda: held.times < len(learners))
    held.times = 0
    async with server_until_killed(telegram):
        await telegram.until(lambda: telegram.calls["answerCallbackQuery"] >= 35)
    world.clock.now = wall_clock()
    async with running(TelegramAdapter(world.engine, TOKEN, telegram.url)):
        await studying
    reviewed = await reviewed_cards(world)
    assert len(reviewed) == len(set(reviewed)) == len(learners) * 8


async def test_a_file_over_the_limit_gets_the_ways_round_it(ada):
    assert "20 MB" in (await ada.upload("big.apkg", b"", size=30 * 2**20)).text
