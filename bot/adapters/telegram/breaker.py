"""A circuit breaker for sends that cannot be repeated, so that an outage loses few of them."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable

from telegram.error import TelegramError

from bot.adapters.telegram.transport import CONNECT_SECONDS, FRESH_SECONDS, Throttled
from core.engine.delivery import Later, Receipt, Refused, Sent, Unknown

FIRST_PAUSE, LONGEST_PAUSE = 2.0, 300.0
QUEUE_SECONDS = 1.5  # a send that waits holds one of the worker's slots


class Breaker:
    """Lets sends go together only while they are being answered.

    Otherwise `probe`, a request that changes nothing, must be answered, and then one send goes
    alone. A send that ends in doubt stops the rest, for twice as long each time in a row.
    """

    def __init__(
        self, probe: Callable[[], Awaitable[object]], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._probe, self._clock = probe, clock
        self._alone = asyncio.Lock()
        self._sent_at = self._probed_at = self._held_until = -math.inf
        self._pause = FIRST_PAUSE

    async def guard(self, send: Callable[[], Awaitable[Receipt]]) -> Receipt:
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                await self._alone.acquire()
        except TimeoutError:
            return Later(FIRST_PAUSE)
        try:
            if not self._is_fresh(self._sent_at):
                wait = await self._seconds_to_wait()
                return Later(wait) if wait else self._noted(await send())
        finally:
            self._alone.release()
        return self._noted(await send())

    def _is_fresh(self, moment: float) -> bool:
        return self._clock() - moment < FRESH_SECONDS

    async def _seconds_to_wait(self) -> float:
        if self._clock() >= self._held_until and not self._is_fresh(self._probed_at):
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await self._probe()
                self._probed_at = self._clock()
            except (TelegramError, TimeoutError) as error:
                pause = error.seconds if isinstance(error, Throttled) else FIRST_PAUSE
                self._held_until = self._clock() + pause
        return max(self._held_until - self._clock(), 0.0)

    def _noted(self, receipt: Receipt) -> Receipt:
        now = self._clock()
        if now < self._held_until:  # it left together with the one that caused the pause
            return receipt
        if isinstance(receipt, Sent | Refused):
            self._sent_at, self._pause = now, FIRST_PAUSE
        elif isinstance(receipt, Unknown):
            self._sent_at = self._probed_at = -math.inf
            self._held_until, self._pause = now + self._pause, min(2 * self._pause, LONGEST_PAUSE)
        return receipt
