"""Waits for Telegram to come back, and tells the engine and the operator that it was away."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram.error import BadRequest, Conflict, InvalidToken, TelegramError

from bot.adapters.telegram.transport import BadRoute, Throttled
from core.engine.events import Outage, Platform
from core.engine.gateway import Gateway

T = TypeVar("T")

OUTAGE = Outage(Platform.TELEGRAM)
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 10.0
_QUIET_FAILURES = 2  # one dropped connection is no news


class Watch:
    """Retries essential calls through an outage, and reports the outage."""

    def __init__(self, gateway: Gateway, announce: Callable[[str], None]) -> None:
        self._gateway = gateway
        self._announce = announce
        self._failures = 0

    @property
    def is_down(self) -> bool:
        return self._failures > 0

    async def outlast(self, call: Callable[[], Awaitable[T]]) -> T:
        """Repeat the call until Telegram answers it, one way or the other."""
        pause = _FIRST_PAUSE
        while True:
            try:
                result = await call()
            except (BadRequest, Conflict, InvalidToken):
                raise
            except Throttled as error:
                await asyncio.sleep(error.seconds)
            except TelegramError as error:
                await self._failed(error)
                await asyncio.sleep(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
            else:
                await self._answered()
                return result

    async def _failed(self, error: TelegramError) -> None:
        self._failures += 1
        if self._failures == _QUIET_FAILURES:
            self._announce(f"{out_of_reach(error)} Still trying.")
        await self._gateway.notify(OUTAGE)

    async def _answered(self) -> None:
        failures, self._failures = self._failures, 0
        if failures >= _QUIET_FAILURES:
            self._announce("Telegram is back.")
        if failures:
            await self._gateway.notify(OUTAGE)


def out_of_reach(error: TelegramError) -> str:
    if isinstance(error, BadRoute):
        return error.message
    return f"Telegram is down or out of reach ({error.message.split('.')[0][:60]})."
