"""The same adapter under a simulated Discord that somebody else wrote."""

from contextlib import asynccontextmanager
from dataclasses import replace

import discord
import simcord

from bot.adapters.discord.adapter import DiscordAdapter
from core.engine.delivery import Delivery, Obstacle, Refused, Sent
from core.engine.events import Command, Message, Place, Platform, Press, Reply
from core.engine.screen import Address, Media, MediaKind, Screen, Select, go
from core.engine.text import text
from tests.bot.adapters.discord.scripted import CARD, saying


def new_adapter(gateway):
    """simcord replaces the client's transport, so the address is never dialled."""
    return DiscordAdapter(gateway, "unused", "http://127.0.0.1:9", shard_count=1)


@asynccontextmanager
async def simulated(gateway):
    """No fixture, since simcord must be entered and left in one task."""
    adapter = new_adapter(gateway)
    async with simcord.run(adapter.client) as env:
        await adapter.register_commands()
        yield env, adapter


def room(env):
    server = env.create_guild()
    return server, server.create_text_channel("study"), server.add_member(env.create_user("ann"))


async def test_a_card_is_answered_by_modal_in_a_server_across_a_restart(gateway):
    async with simulated(gateway) as (env, _):
        server, channel, ann = room(env)
        card = await ann.slash(channel, "review", deck="Maps")
        assert card.ephemeral
        assert (gateway.last.content, gateway.last.place.group) == (
            Command("review", "Maps"),
            str(server.id),
        )
        form = await ann.click(card.response, label="Answer")
        await env.restart_bot(new_adapter(gateway).client)
        gateway.will_show(saying("Right"))
        back = await ann.submit_modal(form, {"text": "Lima"})
        assert gateway.last.content == Message("Lima", prompt=Address(7, 3))
        assert (back.response.id, back.response.embeds[0].description) == (
            card.response.id,
            "Right",
        )


async def test_typing_pressing_and_choosing_work_in_a_dm(gateway):
    async with simulated(gateway) as (env, _):
        ann = env.create_user("ann")
        gateway.will_show(
            CARD, Screen(text("Pick"), (Select("Deck", (go("Maps", "review", "1"),)),))
        )
        await ann.send_dm("hello")
        picker = await ann.click(ann.dm_channel.last_message, label="Show answer")
        await ann.select(picker.response, ["/review 1"])
        assert [event.content for event in gateway.events] == [
            Message("hello"),
            Press("7.3.show"),
            Press("/review 1"),
        ]


async def test_long_text_with_a_picture_and_autocomplete_are_accepted(gateway):
    async with simulated(gateway) as (env, _):
        _, channel, ann = room(env)
        gateway.files = {"p": b"png"}
        picture = Media("p", MediaKind.PICTURE, "lima.png")
        gateway.will_show(replace(CARD, text=text("*@everyone* " * 500), media=(picture,)))
        result = await ann.slash(channel, "review")
        assert result.followups[-1].ephemeral
        assert [file.filename for file in result.followups[-1].attachments] == ["picture-1.png"]
        assert len(await ann.autocomplete(channel, "review", "deck", "m")) == 25


async def test_a_public_question_is_posted_pressed_and_edited(gateway):
    async with simulated(gateway) as (env, adapter):
        server, channel, ann = room(env)
        place = Place(Platform.DISCORD, str(channel.id), str(server.id))
        sent = await adapter.deliver(Delivery(place, CARD), "a", "")
        gateway.replies.append(Reply(toast="Noted"))
        toast = (await ann.click(channel.last_message, label="Stop")).response
        assert (toast.content, toast.ephemeral) == ("Noted", True)
        assert await adapter.deliver(Delivery(place, saying("Lima")), "b", sent.ref) == Sent(
            sent.ref
        )


async def test_a_missing_permission_is_named(gateway):
    async with simulated(gateway) as (env, adapter):
        server = env.create_guild()
        muted = {server.default_role: discord.PermissionOverwrite(send_messages=False)}
        channel = server.create_text_channel("news", overwrites=muted)
        place = Place(Platform.DISCORD, str(channel.id), str(server.id))
        receipt = await adapter.deliver(Delivery(place, CARD), "a", "")
        assert receipt == Refused(Obstacle.FORBIDDEN, "Send Messages")
