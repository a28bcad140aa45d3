"""The connection to Discord: logging in, staying connected and stopping cleanly."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial

import discord
from aiohttp import InvalidURL, NonHttpUrlClientError

from bot.adapters.base import Processes, alone
from bot.adapters.discord.client import Client, use_api, use_gateway
from bot.adapters.discord.commands import entry_points, slash_commands
from bot.adapters.discord.courier import DiscordCourier
from bot.adapters.discord.failures import TRANSIENT, Postponed, describe, is_final
from bot.adapters.discord.pacing import OUTAGE_SECONDS, Pacer
from bot.adapters.discord.permissions import invite_link, servers_lacking_permissions
from bot.adapters.discord.recent_users import Visitors
from bot.adapters.discord.turns import Turns
from bot.adapters.tasks import until_stopped
from core.engine.delivery import Delivery, Receipt
from core.engine.errors import Refusal
from core.engine.events import Outage, Platform
from core.engine.gateway import Gateway

FIRST_PAUSE = 1.0
LONGEST_PAUSE = 120.0
QUIET_SECONDS = 15.0  # Discord drops connections routinely; a shorter gap is not news
DRAIN_SECONDS = 20.0
SPARE_LOGINS = 10  # Discord resets the token of a bot that uses up its day's logins

BAD_TOKEN = (
    "Discord refused the token. Copy a new one from the Bot page of your application at "
    "https://discord.com/developers/applications into LOREBOUND_DISCORD_TOKEN."
)
BAD_SHARDS = "Discord refused the shard settings. Leave them unset, and it chooses for itself."
ENDPOINT_SET = (
    "This Discord application has an Interactions Endpoint URL, so no command would reach the "
    "bot. Clear it on the application's General Information page."
)
_FATAL_CLOSES = {4004: BAD_TOKEN, 4010: BAD_SHARDS, 4011: BAD_SHARDS}

log = logging.getLogger(__name__)


class DiscordAdapter:
    """An `Adapter`. `deliver` works until `aclose`, whether or not `run` has connected."""

    repeat_window = 120.0

    def __init__(
        self,
        gateway: Gateway,
        token: str,
        api_url: str | None = None,
        gateway_url: str | None = None,
        shard_ids: Sequence[int] | None = None,
        shard_count: int | None = None,
        processes: Processes = alone,
    ) -> None:
        if shard_ids and not all(0 <= shard < (shard_count or 0) for shard in shard_ids):
            raise Refusal(
                "Each of LOREBOUND_DISCORD_SHARD_IDS must be below the shard count. "
                "Set that in LOREBOUND_DISCORD_SHARD_COUNT."
            )
        if api_url:
            use_api(api_url)
        visitors, pacer = Visitors(), Pacer(processes)
        turns = Turns(gateway, visitors, pacer)
        self._gateway = gateway
        self._token = token.strip().removeprefix("Bot ")
        self._gateway_url = gateway_url
        self._new_client = partial(Client, gateway, turns, pacer.trace, shard_ids, shard_count)
        self._courier = DiscordCourier(gateway, self._log_in, visitors, pacer)
        self._logging_in = asyncio.Lock()
        self._closed = False
        self.client = self._new_client()

    async def run(self, stop: asyncio.Event, announce: Callable[[str], None]) -> None:
        status = _Status(announce)
        try:
            await until_stopped(stop, self._serve(status))
        finally:
            status.close()
            await self.client.finish_turns(DRAIN_SECONDS)

    async def deliver(self, delivery: Delivery, nonce: str, ref: str) -> Receipt:
        return await self._courier.deliver(delivery, nonce, ref)

    async def aclose(self) -> None:
        self._closed = True
        if self.client.application is not None:
            await self.client.close()

    async def check(self) -> str:
        """Check the token and permissions, and return the invite link.

        A `Refusal` says what to fix.
        """
        if self._gateway_url:
            use_gateway(self._gateway_url)
        try:
            client = await self._log_in()
            _require_gateway_events(client)
            lacking = await servers_lacking_permissions(client)
        except (discord.LoginFailure, *TRANSIENT) as error:
            advice = "Check the network, and LOREBOUND_DISCORD_API_URL if you set it."
            away = f"Discord is out of reach ({describe(error)}). {advice}"
            raise Refusal(_fatal(error) or away) from None
        invite = invite_link(client.application_id or 0)
        if lacking:
            listed = "; ".join(lacking)
            raise Refusal(f"On Discord the bot lacks {listed}. Invite it again: {invite}")
        return invite

    async def register_commands(self) -> None:
        """Replace the slash commands with the menu, for users too if the application allows it."""
        client = await self._log_in()
        application = client.application_id or 0
        kept = entry_points(await client.http.get_global_commands(application))
        replace = partial(client.http.bulk_upsert_global_commands, application)
        try:
            await replace(kept + slash_commands(self._gateway.menu, user_install=True))
        except discord.HTTPException as error:
            if not is_final(error):
                raise
            await replace(kept + slash_commands(self._gateway.menu, user_install=False))
            log.warning("User install is off. Discord's Installation page turns it on.")

    async def _serve(self, status: "_Status") -> None:
        pause = FIRST_PAUSE
        while True:
            try:
                await self._connect(status)
            except Refusal:
                raise
            except Exception as error:
                if sentence := _fatal(error):
                    raise Refusal(sentence) from None
                log.warning("Discord is out of reach: %s", describe(error))
            pause = FIRST_PAUSE if status.is_up else min(pause * 2, LONGEST_PAUSE)
            status.down()
            await self._gateway.notify(Outage(Platform.DISCORD))
            await asyncio.sleep(pause / 2)

    async def _connect(self, status: "_Status") -> None:
        client = await self._log_in()
        _require_gateway_events(client)
        if not client.shard_ids or 0 in client.shard_ids:
            await self.register_commands()
        advised_shards, url, logins = await client.http.get_bot_gateway()
        if logins["remaining"] <= SPARE_LOGINS:
            seconds = logins["reset_after"] / 1000
            status.down(f"it allows no more logins for {seconds / 60:.0f} minutes")
            await asyncio.sleep(seconds)
        use_gateway(self._gateway_url or url)
        client.shard_count = client.shard_count or advised_shards
        client.on_link = partial(status.link, invite_link(client.application_id or 0))
        client.on_link(False)
        await client.connect()

    async def _log_in(self) -> Client:
        async with self._logging_in:
            if self._closed:
                raise Postponed(OUTAGE_SECONDS)
            if self.client.is_closed():  # discord.py cannot open a client twice
                self.client = self._new_client()
            if self.client.application is None:
                if not (self._token.isascii() and self._token.isprintable()):
                    raise discord.LoginFailure
                try:
                    await self.client.login(self._token)
                except BaseException:
                    await self.client.close()
                    raise
            return self.client


class _Status:
    """Tells the operator when the platform comes up or goes down, once each time."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._timer: asyncio.TimerHandle | None = None
        self.is_up: bool | None = None

    def link(self, invite: str, connected: bool) -> None:
        if connected:
            self.close()
            if not self.is_up:
                self._announce(f"Discord is up. Invite the bot: {invite}")
            self.is_up = True
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(QUIET_SECONDS, self.down)

    def down(self, cause: str = "it cannot be reached") -> None:
        if self.is_up is not False:
            self._announce(f"Discord is down: {cause}. The bot will keep trying.")
        self.is_up = False

    def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None


def _require_gateway_events(client: Client) -> None:
    if client.application and client.application.interactions_endpoint_url:
        raise Refusal(ENDPOINT_SET)


def _fatal(error: Exception) -> str | None:
    """The sentence for a failure that waiting cannot mend."""
    match error:
        case discord.LoginFailure() | discord.HTTPException(status=401):
            return BAD_TOKEN
        case discord.ConnectionClosed(code=code):
            return _FATAL_CLOSES.get(code)
        case discord.HTTPException(status=400):
            return f"Discord refused the slash commands: {error.text}"
        case discord.HTTPException(status=404) | InvalidURL() | NonHttpUrlClientError():
            return "No Discord API answers at that address. Check LOREBOUND_DISCORD_API_URL."
    return None
