"""One call from a device: whose it is, its body, and the transactions that it runs for them."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from aiohttp import web

from bot.formats.archive import MB
from bot.sync.limits import Room
from bot.sync.wire import Header, unpacked
from core.admin.access import check_learner
from core.engine.engine import Engine
from core.engine.errors import Refusal
from core.engine.language import ENGLISH, speak
from core.engine.store import CONVERSATIONS
from core.engine.turn import Turn
from core.sync.logins import LOGINS, Device, digest_of
from core.sync.mirror import State
from storage.features.sync.session import SYNCS, SqlSession

T = TypeVar("T")

MAX_BODY = 32 * MB  # unpacked, of a call that carries no file
_UNCHECKED_BODY = MB // 4  # no more is read before the key has been checked


@dataclass
class Call:
    """It is also the `Workbench` of the sync that it belongs to, for as long as that is open."""

    request: web.Request
    header: Header
    engine: Engine
    database: str  # its address, for the sandbox
    room: Room
    sandboxes: asyncio.Semaphore  # held while a whole collection is checked or written
    device: Device | None = None  # known after the first transaction
    language: str = ""  # its learner's, likewise
    place = None

    @property
    def client(self) -> str:
        return "".join(filter(str.isprintable, self.header["c"]))[:80]

    @property
    def known(self) -> Device:
        assert self.device, "no transaction has checked the key yet"
        return self.device

    @property
    def attempt(self) -> str:
        return f"{self.known.id}:{self.header['s']}"

    async def body(self, most: int = MAX_BODY) -> bytes:
        pieces, size = [], 0
        async for piece in unpacked(self.request, most):
            pieces.append(piece)
            if (size := size + len(piece)) > _UNCHECKED_BODY:
                await (asyncio.sleep(0) if self.device else self.admit())
        return b"".join(pieces)

    async def run(self, change: Callable[[Turn], T]) -> T:
        """A transaction for the key's learner, and for nobody if the key is not good.

        From then on the call speaks their language, since Anki shows them its refusals.
        """

        def checked(turn: Turn) -> T:
            self.device = turn.use(LOGINS).device(digest_of(self.header["k"]))
            if self.device is None:
                raise web.HTTPForbidden
            turn.acting_for = self.device.learner_id
            turn.use(CONVERSATIONS).lock(turn.learner_id)
            self.language = self.language or turn.language_of(turn.learner_id)
            speak(self.language)
            return change(turn)

        try:
            return await self.engine.write(checked)
        finally:
            speak(self.language or ENGLISH)

    async def admit(self) -> None:
        await self.run(let_in)

    async def in_session(self, change: Callable[[SqlSession, Turn], T]) -> T:
        def held(turn: Turn) -> T:
            session = turn.use(SYNCS).session(turn.learner_id)
            if not session or session.progress.name != self.attempt:
                raise web.HTTPConflict
            if session.mirror.state is not State.READY:
                raise web.HTTPConflict
            return change(session, turn)

        return await self.run(held)

    async def write(self, change: Callable[[Turn], T]) -> T:
        return await self.in_session(lambda _session, turn: change(turn))

    async def read(self, query: Callable[[Turn], T]) -> T:
        def seated(turn: Turn) -> T:
            turn.acting_for = self.known.learner_id
            return query(turn)

        return await self.engine.read(seated)

    async def progress(self, note: str) -> None:
        """The protocol cannot show any."""

    async def take_room(self, size: int) -> None:
        await self.room.take(self.known.learner_id, size, self)


def let_in(turn: Turn) -> None:
    try:
        check_learner(turn)
    except Refusal:
        raise web.HTTPForbidden from None
