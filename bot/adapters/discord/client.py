"""discord.py's client, cut down to the events and caches that the bot needs."""

import asyncio
from collections.abc import Callable, Sequence

import aiohttp
import discord
import yarl

from bot.adapters.discord.incoming import server_place
from bot.adapters.discord.turns import Turns
from bot.adapters.tasks import Tasks
from core.engine.errors import Refusal
from core.engine.events import Outage, Platform, Reachable
from core.engine.gateway import Gateway

API_PATH = "/api/v10"


def use_api(url: str) -> None:
    """Point discord.py at a proxy. It keeps one address for the whole process."""
    root = url.rstrip("/").removesuffix("/v10").removesuffix("/api")
    discord.http.Route.BASE = root + API_PATH


def use_gateway(url: str) -> None:
    if not url.startswith(("ws://", "wss://", "http://", "https://")):
        raise Refusal("LOREBOUND_DISCORD_GATEWAY_URL must begin with wss:// or ws://.")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


class Client(discord.AutoShardedClient):
    """Passes events on, and tracks which are still being handled."""

    def __init__(
        self,
        gateway: Gateway,
        turns: Turns,
        trace: aiohttp.TraceConfig,
        shard_ids: Sequence[int] | None,
        shard_count: int | None,
    ) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            guild_ready_timeout=0.01,  # a server joined during this wait would go unnoticed
            max_messages=None,
            max_ratelimit_timeout=30,
            http_trace=trace,
        )
        self.shard_ids = list(shard_ids) if shard_ids else None
        self.shard_count = shard_count  # type: ignore[assignment]
        self.on_link: Callable[[bool], None] = lambda _up: None
        self._gateway = gateway
        self._turns = turns
        self._tasks = Tasks()

    async def finish_turns(self, patience: float) -> None:
        """Take no more events, and wait for those in hand."""
        self.on_link = lambda _up: None
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        await self._tasks.finish(patience)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self._tasks.start(self._turns.interaction(interaction))

    async def on_message(self, message: discord.Message) -> None:
        self._tasks.start(self._turns.message(self, message))

    async def on_guild_join(self, server: discord.Guild) -> None:
        place = server_place(server, server.system_channel.id if server.system_channel else None)
        self._tasks.start(self._gateway.notify(Reachable(place, reachable=True)))

    async def on_guild_remove(self, server: discord.Guild) -> None:
        self._tasks.start(self._gateway.notify(Reachable(server_place(server), reachable=False)))

    async def on_connect(self) -> None:
        await self._link_changed(up=True)

    async def on_resumed(self) -> None:
        await self._link_changed(up=True)

    async def on_disconnect(self) -> None:
        await self._link_changed(up=False)

    async def _link_changed(self, *, up: bool) -> None:
        self.on_link(up)
        self._tasks.start(self._gateway.notify(Outage(Platform.DISCORD)))
