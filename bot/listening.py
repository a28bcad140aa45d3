"""Opening a port, for the monitor, sync and Telegram's webhook."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web

from core.engine.errors import Refusal


@asynccontextmanager
async def listening(
    site: web.Application, host: str, port: int, *, name: str, advice: str, **options: Any
) -> AsyncIterator[None]:
    """Serve the site, or refuse with its `name` and the `advice`. `options` are the runner's."""
    runner = web.AppRunner(site, access_log=None, **options)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise Refusal(
                f"{name} cannot listen on {host}:{port} ({error.strerror}). {advice}"
            ) from None
        yield
    finally:
        await runner.cleanup()
