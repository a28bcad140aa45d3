"""What is worth remembering about the people who were here lately. Losing it loses no data."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.adapters.discord.outlets import InteractionOutlet, Outlet, Posted
from bot.adapters.messages import has_crossed
from bot.adapters.recent import Recent, RecentOrInUse

MAX_VISITORS = 2000
MAX_DM_CHANNELS = 20_000
_SEQUENCE_BITS = 22  # of an id, below its time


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


@dataclass(slots=True, weakref_slot=True)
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
        if self.exchange is None:
            return False
        asked, answered, at = self.exchange
        its_millisecond = answered >> _SEQUENCE_BITS << _SEQUENCE_BITS
        return has_crossed(asked, message, its_millisecond, time.monotonic() - at)


class Visitors:
    """The latest visitors, and the DM channels of many more."""

    def __init__(self) -> None:
        self._visitors: Recent[int, Visitor] = RecentOrInUse(MAX_VISITORS)
        self._channels: Recent[int, int] = Recent(MAX_DM_CHANNELS)

    def __getitem__(self, user: int) -> Visitor:
        return self._visitors.get_or_make(user, Visitor)

    def dm_channel(self, user: int) -> int | None:
        return self._channels.get(user)

    def note_dm_channel(self, user: int, channel: int) -> None:
        self._channels[user] = channel
