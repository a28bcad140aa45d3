"""Rounds through the real discord.py, against the stand-in."""

import asyncio

import pytest
from sqlalchemy import select

from bot.work.worker import Worker
from core.engine.events import Place, Platform, Reachable
from storage.tables.engine import WORK
from storage.tables.memory import REVIEW
from tests.core.groups.scenes import CAPITALS, country_in, give_notes, letter_in, notes_of
from tests.standins.discord import DiscordStandIn


@pytest.fixture
async def discord(world):
    async with DiscordStandIn() as standin:
        standin.deadline = 60  # benchmarks/round.py holds it to three seconds
        async with standin.running(standin.adapter(world.engine)) as adapter:
            world.worker = Worker(world.engine, {Platform.DISCORD: adapter})
            await adapter.client.wait_until_ready()  # until then, no server counts as new
            yield standin


@pytest.fixture
async def server(world, discord):
    made = await discord.server()
    place = Place(Platform.DISCORD, made.id, made.id)
    await world.engine.write(lambda turn: give_notes(turn, place, notes_of(CAPITALS)))
    return made


async def start(world, host, **options):
    await host.slash("round", **options)
    await world.worker.drain()
    return host.channel.public[-1] if host.channel.public else None


async def test_a_server_is_greeted_only_in_the_channel_for_welcomes(world, discord, monkeypatch):
    heard, notify = asyncio.Queue(), world.engine.notify

    async def noting(notice):
        await notify(notice)
        if isinstance(notice, Reachable):
            heard.put_nowait(notice)

    monkeypatch.setattr(world.engine, "notify", noting)
    quiet, server = await discord.server(has_bot=False), await discord.server(has_bot=False)
    server.system_channel = server.channel
    for joined in (quiet, server):
        await discord.add_bot(joined)
        await asyncio.wait_for(heard.get(), 30)
    assert len(await world.rows(select(WORK))) == 1
    await world.worker.drain()
    (greeting,) = server.channel.public
    menu = await discord.person().at(server.channel).press("Open the group menu", on=greeting)
    assert (menu.ephemeral, "needs a deck" in menu.text) == (True, True)
    assert (server.channel.public, quiet.channel.public) == ([greeting], [])


async def test_a_hundred_members_pressing_at_once_are_each_counted_once(world, discord, server):
    members = [discord.person(f"M{number}").at(server.channel) for number in range(100)]
    question = await start(world, members[0])
    wrong = letter_in(question.text, right=False)
    receipts = await asyncio.gather(*(m.press(wrong, on=question) for m in members + members[:9]))
    assert all(receipt.ephemeral and "noted" in receipt.text for receipt in receipts)
    await world.worker.drain()
    (counted,) = server.channel.public
    assert ("100 answered" in counted.text, counted.edits) == (True, 1)
    await world.wait(seconds=30)
    reviewers = await world.rows(select(REVIEW.c.learner_id))
    assert len(reviewers) == len(set(reviewers)) == 100


async def test_a_typed_round_in_a_thread_uses_a_form_and_ends_in_private(world, discord, server):
    thread = discord.channel(server, parent=server.channel)
    ann = discord.person("Ann").at(thread)
    assert await ann.complete("round", "deck", "cap") == ["Capitals"]
    question = await start(world, ann, questions=1, deck="Capitals", options="typed")
    receipt = await ann.answer(CAPITALS[country_in(question.text)], on=question)
    assert receipt.ephemeral
    await ann.press("Certain", on=question)
    await world.wait(seconds=30)
    await world.wait(seconds=8)
    assert "🥇 Ann · 3" in thread.public[-1].text
    assert (await ann.sees("1 of 1 right")).ephemeral
    results = thread.public[-1]
    assert (await ann.press("My reflection", on=results)).ephemeral
    assert (thread.public[-1], server.channel.public) == (results, [])


async def test_a_deleted_question_is_posted_again(world, discord, server):
    ann = discord.person("Ann").at(server.channel)
    question = await start(world, ann)
    server.channel.delete(question)
    again = await start(world, ann)
    assert (again.text, again.id != question.id) == (question.text, True)
    await ann.press(letter_in(again.text, right=False), on=again)
    server.channel.delete(again)
    await world.wait(seconds=30)
    assert "✅" in server.channel.public[-1].text


async def test_a_missing_permission_is_named_to_the_host(world, discord, server):
    ann = discord.person("Ann").at(server.channel)
    server.channel.denied.add("embed_links")
    assert await start(world, ann) is None
    assert (await ann.sees("“Embed Links”")).ephemeral
    assert "“Embed Links”" in (await ann.slash("group")).text
    server.channel.denied.clear()
    assert "Question 1" in (await start(world, ann)).text


async def test_a_scheduled_round_notifies_the_opt_in_role(world, discord, server):
    admin = discord.person("Olga").at(server.channel, admin=True)
    await admin.slash("group", setting="ping", value="<@&55555>")
    await admin.slash("group", setting="schedule")
    await admin.answer("Monday 13:00", label="Set days")
    await world.wait(hours=1)
    assert server.channel.public[-1].pinged == ["55555"]


async def test_a_message_command_suggests_a_card_in_private(world, discord, server):
    place = Place(Platform.DISCORD, server.id, server.id)
    await world.engine.write(lambda turn: give_notes(turn, place, notes_of({"a": "b"}, "Biology")))
    ann, host = (
        discord.person("Ann").at(server.channel),
        discord.person().at(server.channel, admin=True),
    )
    assert "no text" in (await ann.use_on("Make a card", "")).text
    asked = await ann.use_on("Make a card", "<@12345> Leaves look green as they reflect green.")
    assert asked.ephemeral
    await ann.answer("x" * 1000, label="Write the question")
    assert "up to 1,000 characters" in ann.screen.text
    await ann.answer("Why are leaves green?", label="Write the question")
    assert "Suggested" in (await ann.press("Biology")).text
    waiting = await host.slash("group", setting="flags")
    assert "Why are leaves green?" in waiting.text
    assert "12345" not in waiting.text
    assert "Added 1 card to “Biology”" in (await host.press("Accept")).text
    assert server.channel.public == []


async def test_only_its_host_sees_an_exams_draft(world, discord, server):
    host = discord.person("Hal").at(server.channel, admin=True)
    await host.slash("groupexam", exam="Capitals 1-4 by friday")
    await world.worker.drain()
    assert (await host.sees("Paris")).ephemeral
    assert server.channel.public == []
    await host.press("Post it")
    await world.worker.drain()
    (notice,) = server.channel.public
    status = await host.press("For hosts", on=notice)
    assert (status.ephemeral, "Handed in: 0" in status.text) == (True, True)
