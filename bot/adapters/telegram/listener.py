"""Receives updates over HTTP, and answers only after the commit, so that a crash loses none."""

import asyncio
import hmac
from collections.abc import Callable
from contextlib import AsyncExitStack

from aiohttp import web
from telegram import Bot
from telegram.error import BadRequest, TelegramError

from bot.adapters.telegram.transport import UPDATE_KINDS, AiohttpRequest, Json
from bot.adapters.telegram.webhook import Webhook
from bot.listening import listening
from core.engine.errors import Refusal

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


class Listener:
    """One of any number of processes behind the webhook's address."""

    def __init__(
        self, bot: Bot, accept: Callable[[Json], asyncio.Task[None]], webhook: Webhook
    ) -> None:
        self._bot = bot
        self._accept = accept
        self._webhook = webhook
        self._port: AsyncExitStack | None = None
        self._stopping = False

    async def open(self) -> None:
        """It is called again after an outage, and then only registers the webhook."""
        webhook = self._webhook
        self._port = self._port or await self._open_port()
        try:
            await self._bot.set_webhook(
                webhook.url, None, 100, UPDATE_KINDS, secret_token=webhook.secret
            )
        except BadRequest as error:
            raise Refusal(
                f"Telegram refused the webhook's address ({error.message})."
                " It must be public HTTPS, on port 443, 80, 88 or 8443."
            ) from None

    async def listen(self) -> None:
        try:
            await asyncio.Event().wait()
        finally:
            self._stopping = True

    async def close(self) -> None:
        """Stop listening. The webhook stays registered, for other processes and the next start."""
        if self._port:
            await self._port.aclose()

    async def _open_port(self) -> AsyncExitStack:
        site, port = web.Application(), AsyncExitStack()
        site.router.add_post("/{path:.*}", self._receive)  # a proxy may keep or strip the path
        where = self._webhook.host, self._webhook.port
        name, advice = "The Telegram webhook", "Give each process a free port."
        await port.enter_async_context(
            listening(site, *where, name=name, advice=advice, shutdown_timeout=1)
        )
        return port

    async def _receive(self, request: web.Request) -> web.Response:
        offered = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(offered, self._webhook.secret.encode()):
            raise web.HTTPForbidden
        try:
            update = AiohttpRequest.parse_json_payload(await request.read())
        except TelegramError:
            update = {}
        if "update_id" not in update:
            raise web.HTTPBadRequest
        if self._stopping:
            raise web.HTTPServiceUnavailable
        turn = self._accept(update)
        await asyncio.wait([turn])
        if turn.cancelled():
            raise web.HTTPServiceUnavailable
        return web.Response()
