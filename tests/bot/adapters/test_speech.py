"""Spoken cards and voice messages, through both platforms' client libraries."""

import asyncio

import pytest
from sqlalchemy import select

from bot.adapters.telegram.adapter import TelegramAdapter
from bot.work.worker import Worker
from core.engine.events import Account, Place, Platform, Sender
from core.engine.routing import TAP_INSTEAD, TYPE_INSTEAD
from storage.tables.engine import WORK
from storage.tables.memory import REVIEW
from tests.core.review.test_speech import MODELS, listening
from tests.pretend import Person
from tests.standins.discord import DiscordStandIn
from tests.standins.discord_people import File
from tests.standins.openai import with_model
from tests.standins.telegram import TOKEN, Telegram, running, without_hurry

IS_VOICE_MESSAGE = 1 << 13


@pytest.fixture(autouse=True)
async def _speech(world, monkeypatch):
    async with with_model(world, monkeypatch, **MODELS):
        yield


async def give_listening_cards(world, platform, user_id):
    account = Account(platform, str(user_id))
    owner = Person(world, Sender(account), Place.private(account))
    await owner.has_cards([listening("el gato"), listening("la luna")])


async def test_a_card_is_heard_and_answered_aloud_on_telegram(world, monkeypatch):
    without_hurry(monkeypatch)
    async with Telegram() as telegram:
        adapter = TelegramAdapter(world.engine, TOKEN, telegram.url)
        async with running(adapter):
            ada = telegram.person("Ada")
            await give_listening_cards(world, Platform.TELEGRAM, ada.id)
            card = await ada.send("/review")
            assert (card.form, card.file.data, "gato" in card.text) == (
                "audio",
                b"ID3el gato",
                False,
            )
            assert "Listening" in (await ada.upload("", b"OggSEl pato.", form="voice")).text
            worker = Worker(world.engine, {Platform.TELEGRAM: adapter})
            await worker.drain()
            for (due,) in await world.rows(select(WORK.c.due).filter_by(kind="send")):
                await asyncio.sleep((due - world.clock.now).total_seconds())  # the chat's budget
                world.clock.now = due
                await worker.drain()
            await ada.sees("I heard “El pato”")
            assert TAP_INSTEAD in (await ada.upload("", b"OggSEl gato", form="voice")).text
            assert await world.rows(select(REVIEW)) == []
            card = await ada.press("Knew it")
            assert (card.form, card.file.data) == ("audio", b"ID3la luna")

            member = ada.join(telegram.group())
            posted = await member.send("/help")
            reply = await member.upload("", b"OggSla luna", form="voice", reply_to=posted)
            assert TYPE_INSTEAD in reply.text


async def test_a_card_is_heard_and_answered_aloud_on_discord(world):
    async with DiscordStandIn() as discord, discord.running(discord.adapter(world.engine)) as bot:
        ann = discord.person("Ann")
        await give_listening_cards(world, Platform.DISCORD, ann.id)
        card = await ann.say("/review")
        assert (card.files, "gato" in card.text) == ({"sound-1.mp3": b"ID3el gato"}, False)
        voice = discord.host(File("voice-message.ogg", b"OggSEl gato."))
        voice |= {"content_type": "audio/ogg", "duration_secs": 1.2, "waveform": "AAEC"}
        assert "Listening" in (await ann.say(attachments=[voice], flags=IS_VOICE_MESSAGE)).text
        await Worker(world.engine, {Platform.DISCORD: bot}).drain()
        assert "✅" in (await ann.sees("I heard “El gato”")).text
        assert (await ann.press("Knew it")).files == {"sound-1.mp3": b"ID3la luna"}
        assert await world.rows(select(REVIEW.c.typed)) == [("El gato",)]
