"""Interactions and direct messages in the engine's terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import discord

from bot.adapters.discord.attachments import MIB
from bot.adapters.discord.commands import ON_MESSAGE, arguments
from bot.adapters.discord.controls import TEXT_FIELD, Prompt, token_of
from core.engine.events import (
    Account,
    Command,
    Message,
    OversizeUpload,
    Place,
    Platform,
    Press,
    Sender,
    Upload,
)
from core.engine.gateway import MenuEntry
from core.engine.text import clean

DOWNLOAD_LIMIT = 50 * MIB

_MENTION = re.compile(r"<(?:@[!&]?|#)[0-9]+>")
_TYPED_COMMAND = re.compile(r"/([A-Za-z][A-Za-z0-9_]{0,31})(?:\s+(.*))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class RemoteFile:
    """An upload that is still on Discord's side."""

    name: str
    size: int
    url: str
    caption: str

    async def download(self, client: discord.Client) -> Upload | OversizeUpload:
        if self.size > DOWNLOAD_LIMIT:
            return OversizeUpload(self.name, self.size, DOWNLOAD_LIMIT)
        return Upload(self.name, await client.http.get_from_cdn(self.url), self.caption)


Said: TypeAlias = Command | Press | Message | RemoteFile


def in_bot_dm(interaction: discord.Interaction) -> bool:
    return interaction.guild_id is None and not interaction.context.private_channel


def installed_for_user_only(interaction: discord.Interaction) -> bool:
    """Whether the user brought the app to a conversation that the bot is no part of."""
    if interaction.guild_id is None:
        return not in_bot_dm(interaction)
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def private_origin(user: discord.User | discord.Member) -> tuple[Sender, Place]:
    account = Account(Platform.DISCORD, str(user.id))
    return Sender(account, clean(user.display_name)), Place.private(account)


def origin(interaction: discord.Interaction) -> tuple[Sender, Place]:
    user, server = interaction.user, interaction.guild
    sender, place = private_origin(user)
    sender = replace(sender, language=interaction.locale.value)  # a plain message names none
    if not (server and isinstance(user, discord.Member)) or installed_for_user_only(interaction):
        return sender, place
    is_admin = interaction.permissions.administrator or interaction.permissions.manage_guild
    roles = tuple(map(str, user._roles))  # `roles` leaves out those that are not in the cache
    return (
        replace(sender, is_admin=is_admin, roles=roles),
        server_place(server, interaction.channel_id),
    )


def server_place(server: discord.Guild, channel: int | None = None) -> Place:
    chat = str(channel or server.id)
    return Place(Platform.DISCORD, chat, group=str(server.id), title=clean(server.name))


def payload(interaction: discord.Interaction) -> Mapping[str, Any]:
    return interaction.data or {}


def said_in(interaction: discord.Interaction, menu: Sequence[MenuEntry]) -> Said | None:
    """What an interaction says, in the engine's terms. None for a modal that was left empty."""
    data = payload(interaction)
    match interaction.type:
        case discord.InteractionType.application_command if data.get("type") == ON_MESSAGE:
            return _on_message(data, menu)
        case discord.InteractionType.application_command:
            args = clean(arguments(menu, data))
            return _attached(data, args) or Command(data["name"], args)
        case discord.InteractionType.modal_submit:
            typed = clean(_typed(data["components"])).strip()
            prompt = Prompt.parse(data["custom_id"])
            answer = Message(typed, prompt=prompt.address if prompt else None)
            return _attached(data, typed) or (answer if typed else None)
        case _:
            return Press(token_of((data.get("values") or [data["custom_id"]])[0]))


def said_by_message(message: discord.Message, *, crossed: bool) -> Iterator[Said]:
    """A DM's contents: each of its files, or else its text. A sticker gives nothing."""
    forwarded = bool(message.message_snapshots)
    source = message.message_snapshots[0] if forwarded else message
    typed = clean(source.content).strip()
    command = None if forwarded else _TYPED_COMMAND.fullmatch(typed)
    rest = command[2] or "" if command else typed
    for file in source.attachments:
        yield RemoteFile(clean(file.filename), file.size, file.url, rest)
    if typed and not source.attachments:
        yield Command(command[1].lower(), rest) if command else Message(typed, forwarded, crossed)


def _on_message(data: Mapping[str, Any], menu: Sequence[MenuEntry]) -> Command:
    """Discord sends the chosen message's text along, even without the message content intent."""
    content = data["resolved"]["messages"][data["target_id"]].get("content") or ""
    entry = next((entry for entry in menu if entry.on_message == data["name"]), None)
    return entry.used_on(clean(_MENTION.sub("", content))) if entry else Command(data["name"])


def _attached(data: Mapping[str, Any], caption: str) -> RemoteFile | None:
    for file in (data.get("resolved") or {}).get("attachments", {}).values():
        return RemoteFile(clean(file["filename"]), file["size"], file["url"], caption)
    return None


def _typed(components: Sequence[Mapping[str, Any]]) -> str:
    for wrapper in components:
        for field in wrapper.get("components") or [wrapper.get("component", {})]:
            if field.get("custom_id") == TEXT_FIELD:
                return str(field.get("value") or "")
    return ""
