"""What is worth remembering about the people who were here lately. Losing it loses no data."""

import asyncio
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import NamedTuple

import discord

from bot.adapters.discord.outlets import InteractionOutlet, Outlet, Posted

MAX_VISITORS = 2000
MAX_DM_CHANNELS = 20_000
CROSSING_SECONDS = 2.0


class Showing(NamedTuple):
    """The messages that make up the screen that someone is looking at."""

    outlet: Outlet
    posted: list[Posted]
    group: str


class Live(NamedTuple):
    """Someone's latest interaction outside the DM, through which they can be told in private."""

    outlet: InteractionOutlet
    group: str


class Exchange(NamedTuple):
    """A typed message and our reply, by their ids, and when we heard that the reply was sent."""

    asked: int
    answered: int
    at: float


@dataclass(slots=True)
class Visitor:
    """One person's recent state. Hold the lock `turn` to run their turn or change their screen."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    screens: int = 0  # replies that have begun to leave
    showing: Showing | None = None
    live: Live | None = None
    exchange: Exchange | None = None

    def overtook(self, message: int) -> bool:
        """Whether Discord dated this message before our last reply, though it reached us after.

        Ids of one millisecond are in no order, so there the message gets the benefit of the doubt.
        """
        if self.exchange is None or time.monotonic() - self.exchange.at > CROSSING_SECONDS:
            return False
        dated = discord.utils.snowflake_time
        return self.exchange.asked < message and dated(message) < dated(self.exchange.answered)


class Visitors:
    """The latest visitors, and the DM channels of many more."""

    def __init__(self) -> None:
        self._visitors: OrderedDict[int, Visitor] = OrderedDict()
        self._channels: OrderedDict[int, int] = OrderedDict()

    def __getitem__(self, user: int) -> Visitor:
        visitor = self._visitors.setdefault(user, Visitor())
        self._visitors.move_to_end(user)
        if len(self._visitors) > MAX_VISITORS:
            idle = next(key for key, other in self._visitors.items() if not other.turn.locked())
            if idle != user:
                del self._visitors[idle]
        return visitor

    def dm_channel(self, user: int) -> int | None:
        return self._channels.get(user)

    def note_dm_channel(self, user: int, channel: int) -> None:
        self._channels[user] = channel
        self._channels.move_to_end(user)
        if len(self._channels) > MAX_DM_CHANNELS:
            self._channels.popitem(last=False)
