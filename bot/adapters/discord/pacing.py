"""Keeps deliveries under Discord's global limit, and behind the people who are waiting."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import aiohttp

from bot.adapters.base import Processes
from bot.adapters.discord.failures import Postponed, Unanswered
from core.engine.delivery import Priority

GAP = 1 / 42  # Discord allows 50 requests a second; the rest is for bursts and direct replies
BURST = 5 * GAP
RESERVED_EDITS = 2  # of the five that a channel allows in five seconds
YIELD_SECONDS = 0.1
OUTAGE_SECONDS = 5.0
PATIENCE = {Priority.URGENT: 5.0, Priority.NORMAL: 5.0, Priority.BULK: 5.0, Priority.COSMETIC: 1.0}

_delivering: ContextVar[Priority | None] = ContextVar("delivering", default=None)


class Pacer:
    """Watches every request that discord.py makes.

    The library sleeps through a 429 or a server error of any length. That suits a direct reply,
    but a delivery belongs back in the work queue, so for those the pacer raises instead.
    """

    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._before)
        self.trace.on_request_end.append(self._after)
        self._free_at = 0.0
        self._scarce_until: dict[str, float] = {}  # by channel
        self._slow_lane = asyncio.Lock()
        self._turns = 0
        self._idle = asyncio.Event()
        self._idle.set()

    @contextmanager
    def delivering(self, priority: Priority) -> Iterator[None]:
        reset = _delivering.set(priority)
        try:
            yield
        finally:
            _delivering.reset(reset)

    def spare(self, channel: str) -> None:
        """Put off a cosmetic edit that would leave a channel no budget for a question or reveal."""
        if (seconds := self._scarce_until.get(channel, 0) - time.monotonic()) > 0:
            raise Postponed(seconds)

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._turns += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._turns -= 1
            if not self._turns:
                self._idle.set()

    async def _before(self, _: object, __: object, sent: aiohttp.TraceRequestStartParams) -> None:
        if "Authorization" not in sent.headers:  # an interaction's token is outside the limit
            return
        priority = _delivering.get()
        if priority is None:
            self._book(GAP)  # no share: every DM comes to one process, and would use all of it
        elif priority < Priority.BULK:
            await self._wait(PATIENCE[priority], head_start=BURST)
        else:
            await self._wait_behind_others(PATIENCE[priority])

    async def _after(self, _: object, __: object, got: aiohttp.TraceRequestEndParams) -> None:
        status, headers = got.response.status, got.response.headers
        if got.method == "PATCH" and "channels" in got.url.parts:
            self._note_edit_budget(got.url.parts[-3], headers)
        if status != 429 and status < 500:
            return
        seconds = OUTAGE_SECONDS
        with suppress(KeyError, ValueError):
            seconds = float(headers["Retry-After"])
        if "X-RateLimit-Global" in headers:
            self._free_at = max(self._free_at, time.monotonic() + seconds + BURST)
        if _delivering.get() is not None:
            got.response.close()
            raise Postponed(seconds) if status in (429, 503) else Unanswered()

    def _note_edit_budget(self, channel: str, headers: Mapping[str, str]) -> None:
        with suppress(KeyError, ValueError):
            if int(headers["X-RateLimit-Remaining"]) <= RESERVED_EDITS:
                now = time.monotonic()
                self._scarce_until = {c: end for c, end in self._scarce_until.items() if end > now}
                self._scarce_until[channel] = now + float(headers["X-RateLimit-Reset-After"])

    async def _wait_behind_others(self, patience: float) -> None:
        """Wait for the rate budget one at a time, so that reminders cannot reserve it all."""
        give_up = time.monotonic() + patience
        async with self._slow_lane:
            with suppress(TimeoutError):
                async with asyncio.timeout(YIELD_SECONDS):
                    await self._idle.wait()
            await self._wait(give_up - time.monotonic(), head_start=0)

    async def _wait(self, patience: float, head_start: float) -> None:
        delay = self._free_at - head_start - time.monotonic()
        if delay > patience:
            raise Postponed(max(delay, 1.0))
        self._book(GAP * self._processes())
        await asyncio.sleep(delay)

    def _book(self, seconds: float) -> None:
        self._free_at = max(self._free_at, time.monotonic()) + seconds
