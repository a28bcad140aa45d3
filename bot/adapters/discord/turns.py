"""From what a person did to what they see: one turn at a time for each person."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from bot.adapters.discord.controls import Prompt
from bot.adapters.discord.failures import TRANSIENT, describe, is_final
from bot.adapters.discord.incoming import (
    RemoteFile,
    Said,
    origin,
    payload,
    private_origin,
    said_by_message,
    said_in,
)
from bot.adapters.discord.outlets import ChannelOutlet, InteractionOutlet, Outlet, Posted
from bot.adapters.discord.pacing import Pacer
from bot.adapters.discord.pages import Page, discard, notice
from bot.adapters.discord.recent_users import Exchange, Live, Showing, Visitor, Visitors
from bot.adapters.languages import in_language, own_reply
from bot.adapters.messages import units
from core.engine.errors import Unavailable
from core.engine.events import Event, Outage, Place, Platform, Reply, Sender
from core.engine.gateway import Gateway
from core.engine.language import ENGLISH, nearest_language, speaking
from core.engine.screen import MAX_CHOICES
from core.engine.wording import phrase

DEFER_SECONDS = 1.0  # of Discord's three, which also cover the way here and the way back
SUGGEST_SECONDS = 2.0
RETRY_PAUSES = (0.1, 0.5, 2.0)

EMPTY_FORM = phrase("That was empty, so nothing changed. Type something or add a file.")
NO_DOWNLOAD = phrase(
    "I could not fetch that file from Discord, so nothing changed. Please send it again."
)
NO_TEXT = phrase("I can read text and files, but not that. /help lists what I do.")
NO_SCREEN = phrase(
    "Discord would not show the next screen. Nothing was lost: /resume or /start goes on."
)

log = logging.getLogger(__name__)


class Turns:
    """Handles events. It routes on what each one carries, so old buttons work after a restart."""

    def __init__(self, gateway: Gateway, visitors: Visitors, pacer: Pacer) -> None:
        self._gateway = gateway
        self._visitors = visitors
        self._pacer = pacer

    async def interaction(self, interaction: discord.Interaction) -> None:
        pressed = interaction.type is discord.InteractionType.component
        if interaction.type is discord.InteractionType.autocomplete:
            await self._suggest(interaction)
        elif pressed and (prompt := Prompt.parse(payload(interaction)["custom_id"])):
            # A form cannot be deferred, so there is no time to look up the learner's choice.
            with speaking(nearest_language(interaction.locale.value) or ENGLISH):
                form = _modal(interaction, prompt)
            await self._persist(partial(interaction.response.send_modal, form))
        else:
            outlet = InteractionOutlet(interaction)
            deadline = asyncio.create_task(self._defer_in_time(outlet))
            try:
                await self._answer(interaction, outlet)
            finally:
                deadline.cancel()
                outlet.lighten()

    async def message(self, client: discord.Client, message: discord.Message) -> None:
        if message.guild or message.author.bot or message.is_system():
            return
        sender, place = private_origin(message.author)
        visitor = self._visitors[message.author.id]
        self._visitors.note_dm_channel(message.author.id, message.channel.id)
        outlet = ChannelOutlet(client, message.channel.id, dm=True)
        screens_on_arrival = visitor.screens
        async with visitor.turn:
            visitor.live = None
            crossed = visitor.screens != screens_on_arrival or visitor.overtook(message.id)
            parts: list[Said | None] = [*said_by_message(message, crossed=crossed)]
            for at, said in enumerate(parts or [None]):
                key = f"{message.id}.{at}" if at else str(message.id)
                reply = await self._turn(client, key, sender, place, said, NO_TEXT)
                if reply.screen is not None:
                    pages = await outlet.lay_out(reply.screen, self._media, reply.toast)
                    if posted := await self._draw(visitor, place, outlet, pages, (), key):
                        visitor.exchange = Exchange(message.id, posted[-1].id, time.monotonic())
                    discard(pages)
                elif reply.toast:
                    await self._persist(partial(outlet.show, [notice(reply.toast)], (), key))

    async def _answer(self, interaction: discord.Interaction, outlet: InteractionOutlet) -> None:
        client, key = interaction.client, str(interaction.id)
        sender, place = origin(interaction)
        said = said_in(interaction, self._gateway.menu)
        visitor = self._visitors[interaction.user.id]
        dm = None if outlet.ephemeral else interaction.channel_id
        if dm:
            self._visitors.note_dm_channel(interaction.user.id, dm)
        async with visitor.turn:
            visitor.live = Live(outlet, place.group) if outlet.ephemeral else None
            reply = await self._turn(client, key, sender, place, said, EMPTY_FORM)
            if reply.screen is None:
                whisper = partial(outlet.whisper, notice(reply.toast))
                await self._persist(whisper if reply.toast else outlet.acknowledge)
                return
            pages = await outlet.lay_out(reply.screen, self._media, reply.toast)
            over = () if reply.fresh else outlet.pressed
            if not await self._draw(visitor, place, outlet, pages, over, key) and dm:
                await self._draw(visitor, place, ChannelOutlet(client, dm, dm=True), pages, (), key)
            discard(pages)

    async def _turn(
        self,
        client: discord.Client,
        key: str,
        sender: Sender,
        place: Place,
        said: Said | None,
        if_nothing: str,
    ) -> Reply:
        if said is None:
            return Reply(toast=await own_reply(if_nothing, self._gateway, sender, place))
        try:
            content = await said.download(client) if isinstance(said, RemoteFile) else said
        except TRANSIENT as error:
            log.warning("A download from Discord failed: %s", describe(error))
            return Reply(toast=await own_reply(NO_DOWNLOAD, self._gateway, sender, place))
        with self._pacer.answering():
            return await self._gateway.handle(Event(key, sender, place, content))

    async def _media(self, digest: str) -> bytes | None:
        try:
            return await self._gateway.media(digest)
        except Unavailable:  # the turn is stored, so its text is still worth showing
            return None

    async def _suggest(self, interaction: discord.Interaction) -> None:
        data = payload(interaction)
        focused = (option["value"] for option in data["options"] if option.get("focused"))
        typed = str(next(focused, ""))
        found: list[str] = []
        with suppress(TimeoutError):
            asking = self._gateway.suggest(*origin(interaction), data["name"], typed)
            found = await asyncio.wait_for(asyncio.shield(asking), SUGGEST_SECONDS)
        fitting = [text for text in found if text.strip() and units(text) <= 100][:MAX_CHOICES]
        choices = [discord.app_commands.Choice(name=text, value=text) for text in fitting]
        await self._persist(partial(interaction.response.autocomplete, choices))

    async def _defer_in_time(self, outlet: InteractionOutlet) -> None:
        await asyncio.sleep(DEFER_SECONDS)
        await self._persist(outlet.defer)

    async def _draw(
        self,
        visitor: Visitor,
        place: Place,
        outlet: Outlet,
        pages: list[Page],
        over: tuple[Posted, ...],
        nonce: str,
    ) -> list[Posted]:
        """Show a reply's screen. The result is empty if it could not be shown."""
        posted: list[Posted] = []

        async def show() -> None:
            posted.extend(await outlet.show(pages, over, nonce))

        visitor.screens += 1
        failure = await self._persist(show)
        if failure is None:
            visitor.showing = Showing(outlet, posted, place.group)
        elif isinstance(failure, discord.HTTPException) and failure.status == 400:
            apology = notice(in_language(pages[-1].language, NO_SCREEN))
            await self._persist(partial(outlet.show, [apology], (), f"{nonce}!"))
        return posted

    async def _persist(self, request: Callable[[], Awaitable[object]]) -> Exception | None:
        """Try a few times, and return the failure that remains.

        The turn is stored by now, and any button still on screen draws its result again.
        """
        for pause in (*RETRY_PAUSES, None):
            try:
                await request()
            except TRANSIENT as error:
                if pause is None or is_final(error):
                    log.warning("A reply on Discord failed: %s", describe(error))
                    if not is_final(error):
                        await self._gateway.notify(Outage(Platform.DISCORD))
                    return error
                await asyncio.sleep(pause)
            else:
                break
        return None


def _modal(interaction: discord.Interaction, prompt: Prompt) -> discord.ui.Modal:
    """The form for a press: its question comes from the message, and its title from the button."""
    message, custom_id = interaction.message, payload(interaction)["custom_id"]
    labels = (
        button.label
        for row in (message.components if message else ())
        for button in getattr(row, "children", ())
        if button.custom_id == custom_id
    )
    question = message.embeds[0].description if message and message.embeds else None
    return prompt.modal(next(labels, str(prompt.ask.label)), question or "")
