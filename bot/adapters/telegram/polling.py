"""Long polling that confirms an update only after its turn, so that a crash loses none."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from telegram.error import Conflict, TelegramError

from bot.adapters.telegram.outage import Watch
from bot.adapters.telegram.transport import Api, Json
from core.engine.errors import Refusal

_LONG_POLL_SECONDS = 25
_SHORTEST_PAUSE = 0.03
_LONGEST_PAUSE = 0.25
_LONGEST_CONTEST = 30.0
_CONTEST_OVER_AFTER = 10.0


class Poller:
    """Fetches updates and hands each to `accept` once.

    Telegram takes an offset as confirming all before it, and answers at once while anything is
    unconfirmed. So with turns in hand there is no long poll, and the loop paces itself.
    """

    def __init__(
        self,
        bot: Api,
        accept: Callable[[Json], asyncio.Task[None]],
        watch: Watch,
    ) -> None:
        self._bot = bot
        self._accept = accept
        self._watch = watch
        self._unconfirmed: dict[int, asyncio.Task[None]] = {}
        self._started = time.monotonic()
        self._last_conflict = -math.inf
        self._yield_at = math.inf

    async def open(self) -> None:
        await self._bot.delete_webhook()
        self._started = time.monotonic()

    async def listen(self) -> None:
        pause = _SHORTEST_PAUSE
        while True:
            try:
                updates = await self._watch.outlast(self._fetch)
            except Conflict:
                await self._contest()
                continue
            known, news = self._unconfirmed, False
            self._unconfirmed = {}
            for update in updates:
                number = update["update_id"]
                news = news or number not in known
                self._unconfirmed[number] = known.get(number) or self._accept(update)
            pause = _SHORTEST_PAUSE if news else min(pause * 2, _LONGEST_PAUSE)
            if busy := [task for task in self._unconfirmed.values() if not task.done()]:
                await asyncio.wait(busy, timeout=pause)
            elif not news:
                await asyncio.sleep(_SHORTEST_PAUSE)  # a server that ignores the long poll

    async def close(self) -> None:
        """Confirm what was finished, so that the next start does not draw it again."""
        if self._unconfirmed:
            with suppress(TelegramError, TimeoutError):
                await asyncio.wait_for(self._bot.raw_updates(self._offset(), wait=0), 2)

    async def _fetch(self) -> list[Json]:
        wait = 0 if self._watch.is_down else _LONG_POLL_SECONDS  # so that a recovery shows at once
        return await self._bot.raw_updates(self._offset(), wait)

    def _offset(self) -> int | None:
        """The offset that confirms finished updates, or None if there are none.

        An old offset is not reused: after a quiet week the ids start anew, maybe lower.
        """
        for number, task in self._unconfirmed.items():
            if not task.done() or task.cancelled():
                return number
        return max(self._unconfirmed) + 1 if self._unconfirmed else None

    async def _contest(self) -> None:
        """Handle a conflict with another poller. The one that started later gives up first."""
        now = time.monotonic()
        if now - self._last_conflict > _CONTEST_OVER_AFTER:
            self._yield_at = now + min(now - self._started, _LONGEST_CONTEST)
        self._last_conflict = now
        if now >= self._yield_at:
            raise Refusal(
                "Another program is already receiving this Telegram bot's messages, by polling or"
                " by webhook. Nothing was lost. Stop that one, or give this one a token of its own."
            )
        await asyncio.sleep(_LONGEST_PAUSE)
