"""What the bot needs in a server, and which of it is missing."""

from collections.abc import Mapping, Sequence
from typing import Any

import discord

from bot.adapters.discord.failures import Code
from core.engine.delivery import Obstacle, Refused
from core.engine.wording import phrase

_NAMES = {
    "view_channel": phrase("View Channel"),
    "send_messages": phrase("Send Messages"),
    "send_messages_in_threads": phrase("Send Messages in Threads"),
    "embed_links": phrase("Embed Links"),
    "attach_files": phrase("Attach Files"),
}


def invite_link(application: int) -> str:
    needed = discord.Permissions(**dict.fromkeys(_NAMES, True))
    return discord.utils.oauth_url(application, permissions=needed)


async def servers_lacking_permissions(client: discord.Client) -> list[str]:
    """Phrases such as "Embed Links in Study Club", for the first 200 servers.

    A channel may differ.
    """
    found = []
    servers: Sequence[Mapping[str, Any]] = await client.http.get_guilds(200, with_counts=False)
    for server in servers:
        granted = discord.Permissions(int(server["permissions"]))
        missing = [name for flag, name in _NAMES.items() if not getattr(granted, flag)]
        if missing and not granted.administrator:
            found.append(f"{', '.join(missing)} in {server['name']}")
    return found


async def diagnose(client: discord.Client, server_id: int, channel_id: int) -> Refused:
    """Why a channel refused a message. Discord's error does not say, so this asks."""
    try:
        server = await client.fetch_guild(server_id, with_counts=False)
        me = await server.fetch_member(client.user.id if client.user else 0)
    except (discord.NotFound, discord.Forbidden):
        return Refused(Obstacle.GONE, "the bot is no longer in the server")
    try:
        channel = await server.fetch_channel(channel_id)
        unneeded = "send_messages_in_threads"
        if isinstance(channel, discord.Thread):
            channel, unneeded = await server.fetch_channel(channel.parent_id), "send_messages"
    except discord.HTTPException as error:
        if error.code != Code.MISSING_ACCESS:
            raise
        return Refused(Obstacle.FORBIDDEN, _NAMES["view_channel"])
    granted = channel.permissions_for(me)
    needed = {flag: name for flag, name in _NAMES.items() if flag != unneeded}
    missing = [name for flag, name in needed.items() if not getattr(granted, flag)]
    # Each permission is void without those before it, so the first one missing is the cause.
    return Refused(Obstacle.FORBIDDEN, missing[0] if missing else ", ".join(needed.values()))
