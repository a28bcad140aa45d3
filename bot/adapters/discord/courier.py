"""Deliveries: posts in channels, DMs, and late results for one person."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import TypeVar

import aiohttp
import discord

from bot.adapters.discord.failures import TRANSIENT, Code, Postponed, describe, is_final
from bot.adapters.discord.outlets import ChannelOutlet, Outlet, Posted
from bot.adapters.discord.pacing import OUTAGE_SECONDS, Pacer
from bot.adapters.discord.pages import discard
from bot.adapters.discord.permissions import diagnose
from bot.adapters.discord.recent_users import Showing, Visitor, Visitors
from core.engine.delivery import (
    Delivery,
    Later,
    Obstacle,
    Priority,
    Receipt,
    Refused,
    Sent,
    Unknown,
)
from core.engine.gateway import Gateway
from core.engine.wording import phrase

TIMEOUT_SECONDS = 25.0
BAD_TOKEN_SECONDS = 300.0  # each 401 counts towards a ban of the address
DMS_TOO_FAST_SECONDS = 30.0

T = TypeVar("T")

_NO_ACCESS = (Code.MISSING_ACCESS, Code.MISSING_PERMISSIONS, Code.EMPTY_MESSAGE)


class DiscordCourier:
    """Sends deliveries. It needs no gateway connection, so it works during a reconnect."""

    def __init__(
        self,
        gateway: Gateway,
        log_in: Callable[[], Awaitable[discord.Client]],
        visitors: Visitors,
        pacer: Pacer,
    ) -> None:
        self._gateway = gateway
        self._log_in = log_in
        self._visitors = visitors
        self._pacer = pacer

    async def deliver(self, delivery: Delivery, nonce: str, ref: str) -> Receipt:
        try:
            with self._pacer.delivering(delivery.priority):
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    return await self._route(delivery, nonce, ref)
        except discord.LoginFailure:
            return Later(BAD_TOKEN_SECONDS)
        except TRANSIENT as error:
            return _receipt(error)

    async def _route(self, delivery: Delivery, nonce: str, ref: str) -> Receipt:
        place = delivery.place
        if not (delivery.recipient or place.chat).isdecimal():
            return Refused(Obstacle.GONE, "that is no Discord id")
        client = await _prepare(self._log_in())
        if delivery.recipient:
            visitor = self._visitors[int(delivery.recipient)]
            async with visitor.turn:  # a quick job's result must not overtake "Working…"
                return await self._tell(client, visitor, delivery, nonce, ref)
        if not place.group:
            outlet = await self._dm(client, int(place.chat))
            return _sent(outlet, await self._show(outlet, delivery, _named(outlet, ref), nonce))
        if delivery.priority is Priority.COSMETIC:
            self._pacer.spare(place.chat)
        outlet = ChannelOutlet(client, int(place.chat), dm=False)
        try:
            posted = await self._show(outlet, delivery, _named(outlet, ref), nonce)
        except discord.HTTPException as error:
            if error.code not in _NO_ACCESS:
                raise
            return await _prepare(diagnose(client, int(place.group), int(place.chat)))
        return _sent(outlet, posted, public=True)

    async def _tell(
        self, client: discord.Client, visitor: Visitor, delivery: Delivery, nonce: str, ref: str
    ) -> Sent:
        """Send to one person: where they last interacted if possible, else by DM.

        Never publicly.
        """
        for outlet, over in _nearby(visitor, delivery, ref):
            try:
                posted = await self._show(outlet, delivery, over, nonce)
                break
            except discord.HTTPException as error:
                if not is_final(error):
                    raise
        else:
            outlet = await self._dm(client, int(delivery.recipient))
            posted = await self._show(outlet, delivery, _named(outlet, ref), nonce)
        if delivery.replace:
            visitor.showing = Showing(outlet, posted, delivery.place.group)
        return _sent(outlet, posted)

    async def _show(
        self, outlet: Outlet, delivery: Delivery, over: Sequence[Posted], nonce: str
    ) -> list[Posted]:
        pages = await outlet.lay_out(delivery.screen, self._gateway.media)
        posted = await outlet.show(pages, over, nonce)
        discard(pages)
        return posted

    async def _dm(self, client: discord.Client, user: int) -> ChannelOutlet:
        channel = self._visitors.dm_channel(user)
        if channel is None:
            channel = (await _prepare(client.create_dm(discord.Object(user)))).id
        self._visitors.note_dm_channel(user, channel)
        return ChannelOutlet(client, channel, dm=True)


def _nearby(
    visitor: Visitor, delivery: Delivery, ref: str
) -> Iterator[tuple[Outlet, Sequence[Posted]]]:
    """The outlets through which someone was just answered, best first, each with what to edit."""
    showing, live, group = visitor.showing, visitor.live, delivery.place.group
    if showing and showing.outlet.is_open and showing.group == group:
        if delivery.replace:
            yield showing.outlet, [Posted(showing.posted[-1].id)]
        elif over := _named(showing.outlet, ref):
            yield showing.outlet, over
    if live and live.outlet.is_open and live.group == group and delivery.priority != Priority.BULK:
        yield live.outlet, _named(live.outlet, ref)


def _sent(outlet: Outlet, posted: Sequence[Posted], *, public: bool = False) -> Sent:
    """The receipt for posted messages. Only public ones are recorded as keeping their files."""
    messages = (f"{message.id}.{message.files if public else ''}" for message in posted)
    return Sent(f"{outlet.name}:{','.join(messages)}")


def _named(outlet: Outlet, ref: str) -> list[Posted]:
    """The messages in `ref`, if they went through this outlet."""
    name, _, messages = ref.partition(":")
    if name != outlet.name:
        return []
    parts = (message.partition(".") for message in messages.split(","))
    return [Posted(int(number), files) for number, _, files in parts]


async def _prepare(step: Awaitable[T]) -> T:
    """Run a request that shows nothing, so that its failure leaves no doubt about the delivery."""
    try:
        return await step
    except TRANSIENT as error:
        if isinstance(_receipt(error), Unknown):
            raise Postponed(OUTAGE_SECONDS) from error
        raise


def _receipt(error: Exception) -> Receipt:
    match error:
        case Postponed(seconds=seconds) | discord.RateLimited(retry_after=seconds):
            return Later(seconds)
        case aiohttp.ClientConnectorError():
            return Later(OUTAGE_SECONDS)
        case discord.HTTPException(status=401):
            return Later(BAD_TOKEN_SECONDS)
        case discord.HTTPException(code=Code.DMS_TOO_FAST):
            return Later(DMS_TOO_FAST_SECONDS)
        case discord.HTTPException(code=code) if code in Code.CLOSED_DM:
            return Refused(Obstacle.BLOCKED)
        case discord.HTTPException(code=code) if code in Code.UNKNOWN_PLACE:
            return Refused(Obstacle.GONE)
        case discord.HTTPException(code=code) if code in Code.CLOSED_THREAD:
            return Refused(Obstacle.FORBIDDEN, phrase("Manage Threads"))  # needed to post in one
    return Refused(Obstacle.REJECTED, describe(error)) if is_final(error) else Unknown()
