"""Rounds through the real python-telegram-bot, against the stand-in in privacy mode."""

import asyncio
import os
import re
import signal
import sys
from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from bot.adapters.telegram import budget
from bot.adapters.telegram.adapter import TelegramAdapter
from bot.work.worker import LEASE, Worker
from core.engine.events import Place, Platform
from storage.study.rows import CONTENT
from storage.tables.cards import CARD
from storage.tables.groups import GROUP
from storage.tables.memory import REVIEW
from tests.core.groups.scenes import CAPITALS, country_in, give_notes, letter_in, notes_of
from tests.standins.telegram import TOKEN, Telegram, running, without_hurry
from tests.standins.telegram_rules import ApiError


@pytest.fixture
async def telegram(monkeypatch):
    without_hurry(monkeypatch)
    async with Telegram() as standin:
        yield standin


@pytest.fixture(autouse=True)
def _no_budget(monkeypatch):
    """The budget runs on real time, so it is lifted here; benchmarks/round.py tests it."""
    monkeypatch.setattr(budget.Budget, "delay", lambda *_: 0.0)


def served(world, telegram):
    adapter = TelegramAdapter(world.engine, TOKEN, telegram.url)
    world.worker = Worker(world.engine, {Platform.TELEGRAM: adapter})
    return running(adapter)


@pytest.fixture
async def serving(world, telegram):
    async with served(world, telegram):
        yield


@pytest.fixture
async def group(world, telegram):
    chat = telegram.group(forum=False)
    await give_deck(world, chat)
    return chat


async def give_deck(world, chat):
    place = Place(Platform.TELEGRAM, str(chat.id), str(chat.id))
    await world.engine.write(lambda turn: give_notes(turn, place, notes_of(CAPITALS)))


async def settle(world, update):
    await update.handled()
    await world.worker.drain()


async def ratings(world):
    return [row.rating for row in await world.rows(select(REVIEW))]


async def test_a_new_group_is_greeted_with_a_button_that_needs_no_command(world, telegram, serving):
    ann = telegram.person("Ann").join(telegram.group(greeted=False), admin=True)
    assert ann.write("/group") is None
    await settle(world, ann.add_bot())
    (greeting,) = ann.chat.history
    assert "needs a deck" in (await ann.press("Open the group menu")).text
    assert ann.chat.messages[greeting.id] == greeting


async def test_a_command_that_we_suggest_arrives_after_another_bot_has_posted(
    world, telegram, serving, group
):
    ann = telegram.person("Ann").join(group, admin=True)
    await settle(world, ann.add_bot())
    advice = [ann.screen, await ann.send("/group nonsense"), await ann.private.send("/leave")]
    commands = [command for shown in advice for command in re.findall(r"/[\w@]+", shown.text)]
    assert len(commands) >= 3
    for command in commands:
        group.bot_posted_last = False
        assert "Start a round" in (await ann.send(command)).labels


async def test_a_typed_round_in_a_topic_is_answered_by_deep_link(world, telegram, serving):
    forum = telegram.group(forum=True)
    await give_deck(world, forum)
    ann = telegram.person("Ann", started=False).join(forum, topic=7)
    await settle(world, ann.write("/round 1 typed"))
    question = ann.screen
    await ann.follow("Answer in private")
    await ann.private.send(CAPITALS[country_in(question.text)])
    assert "Certain" in await ann.toast("Certain", on=question)
    await world.wait(seconds=30)
    await world.wait(seconds=8)
    await ann.sees("🥇 Ann · 3")
    assert {message.topic for message in forum.history} == {7}
    assert "1 of 1 right" in ann.private.screen.text


async def test_an_anonymous_admin_manages_and_starts_but_is_no_learner(
    world, telegram, serving, group
):
    olga = telegram.person("Olga").join(group, admin=True, anonymous=True)
    assert "Send /group@lorebound_bot zone" in (await olga.send("/group zone")).text
    assert "Time zone: Berlin" in (await olga.send("/group zone Berlin")).text
    assert "anonymously" in (await olga.send("/group join")).text
    await settle(world, olga.write("/round"))
    await settle(world, olga.tap("Stop"))
    await olga.sees("The host stopped it")


async def test_a_round_goes_on_when_its_group_becomes_a_supergroup(world, telegram, serving, group):
    ann = telegram.person("Ann").join(group)
    await settle(world, ann.write("/round"))
    await ann.toast(letter_in(ann.screen.text, right=False))
    ann = ann.join(telegram.upgrade(group))
    await group.moved.handled()
    await world.worker.drain()
    assert "1 answered" in ann.screen.text
    await ann.toast(letter_in(ann.screen.text))
    await ann.toast("Certain")
    await world.wait(seconds=30)
    assert await ratings(world) == [3]
    assert [row.key for row in await world.rows(select(GROUP))] == [str(ann.chat.id)]


async def test_a_deleted_message_missing_rights_and_removal(world, telegram, serving, group):
    ann = telegram.person("Ann").join(group)
    await settle(world, ann.write("/round"))
    group.messages.clear()
    await world.wait(seconds=30)
    await ann.sees("✅")
    group.refusal = ApiError("not enough rights to send text messages to the chat")
    await world.wait(seconds=8)
    assert "“Send Messages”" in ann.private.screen.text
    group.refusal = None
    await settle(world, ann.write("/round"))
    await ann.toast(letter_in(ann.screen.text, right=False))
    await settle(world, ann.block())
    assert await ratings(world) == [1]
    await settle(world, ann.unblock())
    await settle(world, ann.write("/round"))
    assert "0 answered" in ann.screen.text


async def test_whoever_leaves_the_chat_is_offered_a_copy_in_private(
    world, telegram, serving, group
):
    ann = telegram.person("Ann").join(group)
    await settle(world, ann.write("/group join"))
    await settle(world, ann.leave())
    assert "are now your own" in (await ann.private.press("Keep a copy")).text


async def test_kill_9_during_the_close_loses_no_answer_and_doubles_none(world, telegram, group):
    host, *_ = members = [telegram.person(f"M{number}").join(group) for number in range(4)]
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.core.groups.dying", "serve"),
        env=os.environ | telegram.environment | {"no_proxy": "127.0.0.1"},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        await asyncio.wait_for(server.stdout.readline(), 120)
        question = await host.send("/round manual")
        for member in members:
            await member.toast(letter_in(question.text, right=False), on=question)
        fatal = host.tap("Next", on=question)
        assert await asyncio.wait_for(server.wait(), 60) == -signal.SIGKILL
    finally:
        if server.returncode is None:
            server.kill()
        await server.wait()
    assert await ratings(world) == []
    world.clock.now = datetime.now(UTC) + 2 * LEASE
    async with served(world, telegram):
        await settle(world, fatal)  # it waited in the inbox
        await host.sees("✅")
        await settle(world, host.tap("Next"))
        await host.sees("Question 2")
    assert await ratings(world) == [1] * 4


async def test_a_reply_makes_a_suggested_card_of_a_members_message(world, telegram, serving, group):
    ann, ben = telegram.person("Ann").join(group), telegram.person("Ben").join(group, admin=True)
    said = "Osmosis is the flow of water\nacross a membrane | a barrier."
    above = {"reply_to_message": group.envelope(group.next_id(), ben.user, None) | {"text": said}}
    assert "reply to it with" in (await ann.send("/makecard")).text
    await ann.send("/makecard", **above)
    assert "Suggested" in (await ann.press("What is Osmosis?")).text
    part = {"text": "water", "position": 23}
    await ann.send("/makecard What flows in osmosis?", quote=part, **above)
    telegram.privacy = False
    asked = await ann.send("Make a card", **above)
    await ann.send("Define osmosis", reply_to=asked)
    await ben.send("/group flags")
    for _ in range(3):
        await ben.press("Accept")
    cards = [
        CONTENT.load(row.content) for row in await world.rows(select(CARD).order_by(CARD.c.id))
    ]
    whole = "Osmosis is the flow of water across a membrane | a barrier."
    assert [(card.front.plain, card.back.plain) for card in cards[len(CAPITALS) :]] == [
        ("What is Osmosis?", whole),
        ("What flows in osmosis?", "water"),
        ("Define osmosis", whole),
    ]


async def test_an_exam_is_previewed_and_posted_from_a_private_chat(world, telegram, serving):
    forum = telegram.group(forum=True)
    await give_deck(world, forum)
    host = telegram.person("Hal").join(forum, admin=True, topic=7)
    await settle(world, host.write("/groupexam Capitals 1-4 by friday"))
    assert "→ Paris" in (await host.follow("Preview it")).text
    await settle(world, host.private.tap("Post it"))
    notice = await host.sees("Closes Fri 15 Jan, 23:59 UTC")
    assert notice.topic == 7
    assert not any("Paris" in message.text for message in forum.history)
    await world.wait(days=5)
    assert "Closed Fri 15 Jan" in forum.messages[notice.id].text
    await host.sees("Nobody handed it in")
