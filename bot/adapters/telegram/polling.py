"""Long polling that confirms an update only once it is safe, so that a crash loses none."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from telegram.error import Conflict, TelegramError

from bot.adapters.telegram.outage import Watch
from bot.adapters.telegram.transport import Api, Json
from core.engine.errors import Refusal

_LONG_POLL_SECONDS = 25
_REPEAT_SECONDS = 0.55  # an offset that is repeated within half a second gets only one update
_IDLE_PAUSE = 0.03
_CONTEST_PAUSE = 0.25
_LONGEST_CONTEST = 30.0
_CONTEST_OVER_AFTER = 10.0


class Poller:
    """Fetches updates and hands each to `accept` once. It is confirmed when that task has ended.

    Telegram takes an offset as confirming all before it, and sends the others again at once.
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
        while True:
            offset = self._offset()
            try:
                updates = await self._watch.outlast(partial(self._fetch, offset))
            except Conflict:
                await self._contest()
                continue
            known = self._unconfirmed
            self._unconfirmed = {n: known[n] for n in known if offset is not None and n >= offset}
            news = [update for update in updates if update["update_id"] not in self._unconfirmed]
            self._unconfirmed |= {update["update_id"]: self._accept(update) for update in news}
            if busy := {task for task in self._unconfirmed.values() if not task.done()}:
                await asyncio.wait(busy, timeout=_REPEAT_SECONDS)
            elif not news:
                await asyncio.sleep(_IDLE_PAUSE)  # a server that ignores the long poll

    async def close(self) -> None:
        """Confirm what is safe, so that the next start does not draw it again."""
        with suppress(TelegramError, TimeoutError):
            async with asyncio.timeout(2):
                # First with no offset, since Telegram would hold a repeated one for three seconds.
                if self._unconfirmed and await self._bot.raw_updates(None, wait=0):
                    await self._bot.raw_updates(self._offset(), wait=0)

    async def _fetch(self, offset: int | None) -> list[Json]:
        wait = 0 if self._watch.is_down else _LONG_POLL_SECONDS  # so that a recovery shows at once
        return await self._bot.raw_updates(offset, wait)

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
        await asyncio.sleep(_CONTEST_PAUSE)
