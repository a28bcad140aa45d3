"""Every platform that has a token, and the worker, in one process."""

import asyncio
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress

from bot.adapters.base import Adapter
from bot.app import open_app
from bot.settings import Settings
from bot.worker import Worker
from core.engine.errors import Refusal
from core.engine.events import Platform
from core.engine.gateway import Gateway

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> int:
    """Runs until a signal. The status is 1 if every platform gave up."""
    if not settings.has_token:
        raise Refusal(
            "No bot token is set. Put LOREBOUND_TELEGRAM_TOKEN or LOREBOUND_DISCORD_TOKEN in the "
            "environment or in .env, or study here with `lorebound chat`."
        )
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        app = await stack.enter_async_context(open_app(settings))
        adapters = _adapters(settings, app.engine)
        for adapter in adapters.values():
            stack.push_async_callback(adapter.aclose)
        await stack.enter_async_context(Worker(app.engine, adapters))
        await asyncio.gather(*(_run(name, adapter, stop) for name, adapter in adapters.items()))
    return 0 if stop.is_set() else 1


def _adapters(settings: Settings, gateway: Gateway) -> dict[str, Adapter]:
    adapters: dict[str, Adapter] = {}
    if token := settings.telegram_token:
        from bot.adapters.telegram.adapter import TelegramAdapter

        adapters[Platform.TELEGRAM] = TelegramAdapter(
            gateway, token.get_secret_value(), settings.telegram_api_url
        )
    if token := settings.discord_token:
        from bot.adapters.discord.adapter import DiscordAdapter

        adapters[Platform.DISCORD] = DiscordAdapter(
            gateway,
            token.get_secret_value(),
            settings.discord_api_url,
            settings.discord_gateway_url,
        )
    return adapters


async def _run(name: str, adapter: Adapter, stop: asyncio.Event) -> None:
    """One platform's end leaves the other running."""
    try:
        await adapter.run(stop, lambda line: print(line, flush=True))
    except Refusal as refusal:
        print(refusal, file=sys.stderr, flush=True)
    except Exception:
        log.exception("%s stopped", name.title())
