"""The two ways out to Discord: a channel, and the token of an interaction."""

import asyncio
import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import discord

from bot.adapters.discord.attachments import Fetch, load
from bot.adapters.discord.failures import TRANSIENT, Code, is_final
from bot.adapters.discord.incoming import in_bot_dm, installed_for_user_only
from bot.adapters.discord.pages import Page, Surface, render
from core.engine.language import speaking
from core.engine.screen import Screen
from core.engine.wording import phrase

TOKEN_SECONDS = 14 * 60  # a minute short of Discord's limit
USER_INSTALL_MESSAGES = 5
ORIGINAL = 0  # in place of an id: the message that an interaction's first response made or changed


class Posted(NamedTuple):
    """A message of ours, with the fingerprint of its files if it is certain to have them still."""

    id: int
    files: str = ""


class Outlet(ABC):
    """Shows pages, over earlier messages where it can."""

    name: str
    surface: Surface

    @property
    def is_open(self) -> bool:
        return True

    async def lay_out(self, screen: Screen, fetch: Fetch, toast: str = "") -> list[Page]:
        with speaking(screen.language):
            media = await load(screen.media, fetch, self.surface.file_limit)
            return render(screen, media, self.surface, toast)

    async def show(self, pages: Sequence[Page], over: Sequence[Posted], nonce: str) -> list[Posted]:
        posted: list[Posted] = []
        unused = list(over)
        in_place = True
        for at, page in enumerate(pages):
            old = unused.pop(0) if unused and in_place else None
            own_nonce = _nonce(nonce, at)
            try:
                posted.append(await self._put(page, old, own_nonce))
            except discord.HTTPException as error:
                if not (page.files and is_final(error)) or error.code in Code.CLOSED_DM:
                    raise
                forbidden = error.code == Code.MISSING_PERMISSIONS
                reason = (
                    phrase("I lack the Attach Files permission")
                    if forbidden
                    else phrase("Discord refused it")
                )
                posted.append(await self._put(page.without_files(reason), old, own_nonce))
            in_place = old is not None and posted[-1].id == old.id
        for left in unused:
            with suppress(*TRANSIENT):
                await self._delete(left.id)
        return posted

    async def _put(self, page: Page, old: Posted | None, nonce: str) -> Posted:
        files = page.fingerprint
        if old is not None:
            fields = {"view": None, **page.fields()}
            if not files or files != old.files:
                fields["attachments"] = page.uploads()
            try:
                await self._edit(old.id, fields)
            except discord.HTTPException as error:
                if not is_final(error) or (page.files and error.code not in Code.UNEDITABLE):
                    raise
            else:
                return Posted(old.id, files)
        fields = {**page.fields(), "files": page.uploads()} if page.files else page.fields()
        return Posted(await self._send(fields, nonce), files)

    @abstractmethod
    async def _send(self, fields: dict[str, Any], nonce: str) -> int: ...

    @abstractmethod
    async def _edit(self, message: int, fields: dict[str, Any]) -> None: ...

    @abstractmethod
    async def _delete(self, message: int) -> None: ...


class ChannelOutlet(Outlet):
    """A server's channel, a thread or a DM."""

    def __init__(self, client: discord.Client, channel: int, *, dm: bool) -> None:
        self.name = f"c{channel}"
        self.surface = Surface(typing=dm)
        self._client = client
        self._channel = client.get_partial_messageable(channel)

    @property
    def is_open(self) -> bool:
        return not self._client.is_closed()

    async def _send(self, fields: dict[str, Any], nonce: str) -> int:
        message: discord.Message = await self._channel.send(nonce=nonce, **fields)
        return message.id

    async def _edit(self, message: int, fields: dict[str, Any]) -> None:
        await self._channel.get_partial_message(message).edit(**fields)

    async def _delete(self, message: int) -> None:
        await self._channel.get_partial_message(message).delete()


class InteractionOutlet(Outlet):
    """The one first response, and then edits and follow-ups. Outside the DM all are ephemeral."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.name = f"i{interaction.id}"
        self.surface = Surface(
            typing=in_bot_dm(interaction),
            file_limit=interaction.filesize_limit,
            max_messages=USER_INSTALL_MESSAGES if installed_for_user_only(interaction) else None,
        )
        self.ephemeral = not self.surface.typing
        pressed = interaction.message
        private = pressed is not None and (self.surface.typing or pressed.flags.ephemeral)
        self.pressed = (Posted(ORIGINAL),) if private else ()  # a public message is never edited
        self._interaction = interaction
        self._is_command = pressed is None
        self._expires = time.monotonic() + TOKEN_SECONDS
        self._first_response = asyncio.Lock()
        self._answered = False
        self._thinking = False  # a deferred command shows a placeholder, which the reply must fill

    @property
    def is_open(self) -> bool:
        return time.monotonic() < self._expires and not self._interaction.client.is_closed()

    def lighten(self) -> None:
        """Drop the interaction's payload to save memory, since its token is kept for minutes."""
        self._interaction.message = self._interaction.data = None

    async def defer(self) -> None:
        """Meet the three-second deadline without showing anything yet."""
        if await self._respond("defer", {"ephemeral": self.ephemeral and self._is_command}):
            self._thinking = self._is_command

    async def acknowledge(self) -> None:
        """Finish with nothing to show."""
        await self.defer()
        if self._thinking:
            await self._interaction.delete_original_response()
            self._thinking = False

    async def whisper(self, page: Page) -> None:
        """Show a line to the sender alone. After a press it stays out of a DM's history too."""
        await self._send(page.fields(), "", ephemeral=not self._is_command)

    async def show(self, pages: Sequence[Page], over: Sequence[Posted], nonce: str) -> list[Posted]:
        if pages[0].files:  # an upload may outlast the deadline
            await self.defer()
        return await super().show(pages, over, nonce)

    async def _send(self, fields: dict[str, Any], nonce: str, *, ephemeral: bool = False) -> int:
        flagged = {**fields, "ephemeral": ephemeral or self.ephemeral}
        if await self._respond("send_message", flagged):
            return ORIGINAL
        if self._thinking:
            edit = {"attachments" if key == "files" else key: fields[key] for key in fields}
            await self._interaction.edit_original_response(**edit)
            self._thinking = False
            return ORIGINAL
        message: discord.WebhookMessage = await self._interaction.followup.send(
            wait=True, **flagged
        )
        return message.id

    async def _edit(self, message: int, fields: dict[str, Any]) -> None:
        if message != ORIGINAL:
            await self._interaction.followup.edit_message(message, **fields)
        elif not await self._respond("edit_message", fields):
            await self._interaction.edit_original_response(**fields)

    async def _delete(self, message: int) -> None:
        if message == ORIGINAL:
            await self._interaction.delete_original_response()
        else:
            await self._interaction.followup.delete_message(message)

    async def _respond(self, how: str, fields: dict[str, Any]) -> bool:
        """Make the first response, unless it has been made."""
        async with self._first_response:
            if self._answered:
                return False
            # `interaction.response` would be a cycle, which outlives the next press by minutes.
            response = discord.InteractionResponse(self._interaction)
            try:
                await getattr(response, how)(**fields)
            except discord.HTTPException as error:
                if error.code != Code.ALREADY_ANSWERED:  # an earlier try did arrive
                    raise
                self._answered = True
                return False
            self._answered = True
            return True


def _nonce(nonce: str, page: int) -> str:
    return hashlib.sha256(f"{nonce}.{page}".encode()).hexdigest()[:25] if page else nonce
