"""The HTTP server that Anki's apps sync with."""

import asyncio
import ipaddress
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from datetime import date
from functools import partial

from aiohttp import web
from pydantic_core import to_json

from bot.app import App
from bot.formats.archive import MB
from bot.listening import listening
from bot.sync import full, media, normal, starting, wire
from bot.sync.calls import Call, let_in
from bot.sync.limits import WRONG_WITHIN, Attempts, Room, Running
from core.engine.errors import Refusal, Unavailable
from core.engine.language import ENGLISH, speaking
from core.engine.turn import Turn
from core.study.people.learners import Preference, learner_of
from core.sync import views
from core.sync.logins import learner_with, new_key, plain_username
from core.sync.replacing import tell

GREETING = "This is Lorebound's sync server. Give this address to Anki, not to a browser.\n"
PORT_ADVICE = "Choose another LOREBOUND_SYNC_PORT or LOREBOUND_SYNC_HOST."
_LOGIN_BYTES = 4096
_SANDBOXES = 2
_TOLD_ON = Preference("told of a stopped sync", date.min)

log = logging.getLogger(__name__)


class SyncServer:
    """Keeps nothing between calls but its limits, so several processes can share the work."""

    def __init__(self, app: App, disk_is_low: Callable[[], bool] = lambda: False) -> None:
        self._app, clock = app, app.engine.clock
        self._attempts, self._room = Attempts(clock), Room(clock, disk_is_low)
        self._running, self._sandboxes = Running(), asyncio.Semaphore(_SANDBOXES)
        self._calls: Mapping[str, Callable[[Call], Awaitable[object]]] = {
            "sync/hostKey": self._log_in,
            "sync/meta": starting.meta,
            "sync/start": normal.start,
            "sync/applyGraves": normal.apply_graves,
            "sync/applyChanges": normal.apply_changes,
            "sync/chunk": normal.chunk,
            "sync/applyChunk": normal.apply_chunk,
            "sync/sanityCheck2": normal.sanity_check,
            "sync/finish": normal.finish,
            "sync/abort": normal.abort,
            "sync/upload": full.upload,
            "sync/download": full.download,
            "msync/begin": media.begin,
            "msync/mediaChanges": media.changes,
            "msync/downloadFiles": media.download,
            "msync/uploadChanges": media.upload,
            "msync/mediaSanity": media.sanity,
        }

    def listening(self, host: str, port: int) -> AbstractAsyncContextManager[None]:
        site = web.Application()
        # Under any path, so that a proxy need not strip its own.
        site.router.add_post("/{under:(?:.*/)?}{kind:m?sync}/{name}", self.answer)
        site.router.add_get("/{any:.*}", _greet)
        options = {"shutdown_timeout": 5, "auto_decompress": False}
        return listening(site, host, port, name="Sync", advice=PORT_ADVICE, **options)

    async def answer(self, request: web.Request) -> web.StreamResponse:
        name = "{kind}/{name}".format_map(request.match_info)
        if (handle := self._calls.get(name)) is None:
            raise web.HTTPNotFound
        if "anki-sync" not in request.headers:
            raise web.HTTPNotImplemented  # which an Anki from before 2023 shows as "too old"
        header = wire.parse(wire.Header, request.headers["anki-sync"].encode(errors="replace"))
        if header["v"] != wire.PROTOCOL:
            raise web.HTTPNotImplemented
        engine = self._app.engine
        call = Call(
            request, header, engine, self._app.settings.database, self._room, self._sandboxes
        )
        try:
            with self._running.one_more(header["k"]):
                reply = await engine.load.timed(name, _run(handle, call))
        except Unavailable as error:
            log.error("The store is unavailable: %s", error)
            raise web.HTTPServiceUnavailable from None
        except ConnectionError:
            raise web.HTTPRequestTimeout from None  # nobody is there to hear it
        if isinstance(reply, web.StreamResponse):
            return reply
        body = reply if isinstance(reply, bytes) else to_json(reply)
        if len(body) > MB:
            return await asyncio.to_thread(wire.packed_reply, body)
        return wire.packed_reply(body)

    async def _log_in(self, call: Call) -> object:
        given = wire.parse(wire.Login, await call.body(_LOGIN_BYTES))
        who = plain_username(given["u"]), _address_of(call.request)
        if not self._attempts.begin(*who):
            raise web.HTTPTooManyRequests(headers={"Retry-After": str(WRONG_WITHIN)})

        def log_in(turn: Turn) -> str:
            turn.acting_for = learner_with(given["u"], given["p"], turn)
            if turn.acting_for is None:
                raise web.HTTPForbidden
            let_in(turn)
            return new_key(call.client, turn)

        key = await call.engine.write(log_in)
        self._attempts.was_right(*who)
        return {"key": key}


async def _run(handle: Callable[[Call], Awaitable[object]], call: Call) -> object:
    with speaking(ENGLISH):  # until the call has found whose key it has
        try:
            return await handle(call)
        except Refusal as refusal:
            await call.run(partial(_say_why, str(refusal)))
            raise web.HTTPInsufficientStorage(text=str(refusal)) from None


def _say_why(reason: str, turn: Turn) -> None:
    """Once a day, since the apps try again by themselves."""
    if _TOLD_ON.get(turn) != (today := learner_of(turn).today(turn.now)):
        _TOLD_ON.set(turn, today)
        tell(views.stopped(reason), "stopped", turn)


async def _greet(_request: web.Request) -> web.Response:
    return web.Response(text=GREETING)


def _address_of(request: web.Request) -> str:
    """The client's address. Only a proxy on this machine or its network is believed about it."""
    peer = request.remote or ""
    with suppress(ValueError):
        if ipaddress.ip_address(peer).is_private:
            forwarded = request.headers.get("X-Forwarded-For", peer)
            return str(ipaddress.ip_address(forwarded.rpartition(",")[2].strip()))
    return peer
