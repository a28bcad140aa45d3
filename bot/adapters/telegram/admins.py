"""Who a group's admins are, without a request for every press."""

import asyncio
import math
import time
from dataclasses import dataclass

from telegram import Bot
from telegram.error import TelegramError

from bot.adapters.recent import Recent
from bot.adapters.tasks import Tasks

_REFRESH_SECONDS = 20.0
_TRUST_SECONDS = 120.0
_FAILING_SECONDS = 600.0  # of failed refreshes, after which nobody counts as an admin


@dataclass(slots=True)
class _Roster:
    ids: frozenset[int] = frozenset()
    fetched: float = -math.inf
    asked: float = -math.inf
    failing_since: float = math.inf
    fetching: asyncio.Task[None] | None = None


class Admins:
    """Caches each group's admins, and refreshes the list in the background."""

    def __init__(self, bot: Bot, tasks: Tasks) -> None:
        self._bot = bot
        self._tasks = tasks
        self._rosters: Recent[int, _Roster] = Recent()

    async def include(self, chat: int, user: int, patience: float) -> bool:
        """Whether the user is an admin of the chat.

        It waits up to `patience` from the start of the request, so a slow one delays a crowd only
        once.
        """
        roster = self._rosters.get_or_make(chat, _Roster)
        now = time.monotonic()
        if now - roster.asked > _REFRESH_SECONDS:
            roster.asked = now
            roster.fetching = self._tasks.start(self._fetch(chat, roster))
        if roster.fetching and now - roster.fetched > _TRUST_SECONDS:
            await asyncio.wait([roster.fetching], timeout=max(roster.asked + patience - now, 0))
        return user in roster.ids

    async def _fetch(self, chat: int, roster: _Roster) -> None:
        try:
            members = await self._bot.get_chat_administrators(chat)
        except TelegramError:
            roster.asked -= _REFRESH_SECONDS - 1  # ask again in a second
            roster.failing_since = min(roster.failing_since, now := time.monotonic())
            if now - roster.failing_since >= _FAILING_SECONDS:
                roster.ids = frozenset()
        else:
            roster.ids = frozenset(member.user.id for member in members)
            roster.fetched, roster.failing_since = time.monotonic(), math.inf
