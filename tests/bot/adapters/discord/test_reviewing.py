"""The real engine and database behind the real discord.py."""

import asyncio
import signal
import sys
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import select

from core.engine.events import Account, Place, Platform, Sender
from storage.tables.memory import ReviewRow
from tests.bot.adapters.discord.test_simcord import room, simulated
from tests.pretend import Person

CAPITALS = {"Capital of Peru?": "Lima", "Capital of Mali?": "Bamako", "Capital of Fiji?": "Suva"}
GOOD = 3


@pytest.fixture
def gateway(world):
    return world.engine


async def give_cards(world, user_id, cards=CAPITALS):
    account = Account(Platform.DISCORD, str(user_id))
    await Person(world, Sender(account), Place.private(account)).has_cards(cards)


async def reviews(world):
    columns = ReviewRow.__table__.c
    rows = await world.rows(select(columns.typed, columns.rating).order_by(columns.id))
    return [tuple(row) for row in rows]


async def test_a_review_is_typed_in_the_dm(world, ann):
    await give_cards(world, ann.id)
    assert "Capital of Peru?" in (await ann.say("/review")).text
    back = await ann.say("lima")
    following = await ann.press("Knew it")
    assert following.id == back.id
    assert "Capital of Mali?" in following.text
    assert await reviews(world) == [("lima", GOOD)]


async def test_a_review_in_a_server_is_one_private_message_and_a_modal(world, member):
    await give_cards(world, member.id)
    assert await member.complete("review", "deck", "cap") == ["Capitals"]
    await member.slash("review", deck="Capitals")
    modal = await member.open()
    assert "Capital of Peru?" in modal.question
    await member.submit(modal, "Lima")
    await member.press("Knew it")
    assert (len(member.messages), member.channel.public) == (1, [])
    assert await reviews(world) == [("Lima", GOOD)]


async def test_a_double_tap_and_an_old_button_grade_nothing(world, member):
    await give_cards(world, member.id)
    await member.slash("review")
    back = await member.press("Show answer")
    await asyncio.gather(member.press("Knew it", on=back), member.press("Knew it", on=back))
    assert "Capital of Mali?" in (await member.press("Missed", on=back)).text
    assert await reviews(world) == [("", GOOD)]


async def test_a_redelivered_interaction_grades_nothing(world, discord, ann):
    await give_cards(world, ann.id)
    await ann.slash("review")
    await ann.press("Show answer")
    press = await ann.start_press("Knew it")
    await discord.socket.dispatch("INTERACTION_CREATE", press.payload)
    await ann.send("/stop")
    await ann.channel.watch(lambda shown: shown.id != press.pressed.id)
    assert await reviews(world) == [("", GOOD)]


async def test_somebody_elses_press_grades_nothing(world, discord, member):
    await give_cards(world, member.id)
    await member.slash("review")
    back = await member.press("Show answer")
    bob = discord.person("Bob").at(member.channel)
    assert "somebody else's" in (await bob.press("Knew it", on=back)).text
    assert (member.screen, await reviews(world)) == (back, [])


async def test_a_quick_second_text_does_not_answer_the_unseen_card(world, ann):
    await give_cards(world, ann.id)
    await ann.say("/review")
    await ann.send("Quito")
    await ann.send("Cusco")
    assert "not used it" in (await ann.sees("Cusco")).text
    assert [typed for typed, _ in await reviews(world)] == ["Quito"]


async def test_a_stale_modal_is_shown_back_and_not_graded(world, member):
    await give_cards(world, member.id)
    await member.slash("review")
    modal = await member.open()
    await member.answer("Quito")
    assert "My long essay" in (await member.submit(modal, "My long essay")).text
    assert [typed for typed, _ in await reviews(world)] == ["Quito"]


async def test_a_long_and_hostile_card_is_shown_in_full_as_text(world, member):
    front = "<b>x</b> *y* @everyone <@1> [a](https://b.c) `z` " * 110 + "END"
    await give_cards(world, member.id, {front: "# ||back||"})
    await member.start_slash("review")
    last = await member.sees("END")
    assert front in " ".join(shown.text for shown in member.messages)
    assert "Show answer" in last.labels
    await member.start_press("Show answer")
    assert "Knew it" in " ".join((await member.sees("# ||back||")).labels)
    assert not any(shown.pinged for shown in member.messages)


async def test_a_review_runs_under_simcord(world):
    async with simulated(world.engine) as (env, _):
        _, channel, ann = room(env)
        await give_cards(world, ann.id)
        card = await ann.slash(channel, "review")
        form = await ann.click(card.response, label="Answer")
        back = await ann.submit_modal(form, {"text": "Lima"})
        await ann.click(back.response, label="Knew it")
    assert await reviews(world) == [("Lima", GOOD)]


@asynccontextmanager
async def serving(discord):
    """A real `lorebound serve`, killed without warning at the end."""
    server = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", "serve", stdout=asyncio.subprocess.PIPE
    )
    try:
        assert b"Discord is up" in await asyncio.wait_for(server.stdout.readline(), 120)
        yield server
    finally:
        if server.returncode is None:
            server.kill()
        await server.wait()


async def test_kill_9_loses_no_review_and_doubles_none(world, discord, monkeypatch):
    for name, value in discord.environment.items():
        monkeypatch.setenv(name, value)
    discord.deadline = 60
    member = discord.person().at((await discord.server()).channel)
    await give_cards(world, member.id)
    async with serving(discord):
        await member.slash("review")
        await member.answer("Lima")
        await member.press("Knew it")
        unconfirmed = await member.answer("Bamako")
        spoiled = discord.fail("callback", 429, retry_after=600)
        await member.start_press("Knew it")
        await asyncio.wait_for(spoiled.struck.wait(), 60)  # stored, but never confirmed
    assert member.screen is unconfirmed
    async with serving(discord) as server:
        assert "Capital of Fiji?" in (await member.press("Knew it")).text
        server.send_signal(signal.SIGTERM)
        assert await asyncio.wait_for(server.wait(), 60) == 0
    assert await reviews(world) == [("Lima", GOOD), ("Bamako", GOOD)]
