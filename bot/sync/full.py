"""`upload` and `download`: a whole collection as one SQLite file, handled in the sandbox."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from aiohttp import web

from bot.sync.calls import Call
from bot.sync.starting import take_mirror
from bot.sync.unpacking import MAX_COLLECTION, TOO_LARGE, Summary
from bot.sync.wire import SIZE_HEADER, received
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.executor import Bench
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.sync import views
from core.sync.logins import LOGINS
from core.sync.mirror import STILL_STORING, Mirror, State
from core.sync.replacing import HELD_UPLOAD, make_current, may_replace, tell
from storage.features.sync.session import SYNCS, SqlSession

PART = 2**20  # bytes of a file in one row, and so in one transaction

FAR_SMALLER = (
    "This collection is far smaller than the one on Lorebound, so nothing was replaced. "
    "If you mean it, confirm it in the chat with /sync, and then upload again. "
    "If this is a new device or profile, choose Download."
)


@contextmanager
def scratch_file() -> Iterator[Path]:
    """A path in a folder of its own, which goes with all that is put beside it."""
    with tempfile.TemporaryDirectory(prefix="lorebound-sync-") as folder:
        yield Path(folder, "collection.zst")


async def upload(call: Call) -> bytes:
    """The file is checked and stored as it came. A job reads it after the device has its answer."""
    await call.admit()
    try:
        with scratch_file() as path:
            await _receive(call.request, path)
            async with call.sandboxes:
                summary: Summary = await isolated("bot.sync.unpacking:check", path)
            if (freed := await call.run(partial(_judge, summary))) is None:
                raise Refusal(FAR_SMALLER)
            await call.take_room(max(summary.size - freed, path.stat().st_size))
            mirror = await call.run(partial(_receiving, summary))
            await store_file(path, mirror, Bench(call.engine, call.known.learner_id))
        await call.run(partial(_accept, call, mirror))
    except Refusal as refusal:
        return str(refusal).encode()
    return b"OK"


async def _receive(request: web.Request, path: Path) -> None:
    with path.open("wb") as file:
        async for data in received(request):
            if file.tell() + len(data) > MAX_COLLECTION:
                raise Refusal(TOO_LARGE)
            file.write(data)


def _judge(summary: Summary, turn: Turn) -> int | None:
    """The bytes that the upload frees, or None if the learner must confirm it first."""
    current = turn.use(SYNCS).current(turn.learner_id)
    if current and current.state is not State.READY:
        raise Refusal(STILL_STORING)
    if current and not may_replace(summary.cards, summary.reviews, turn):
        tell(views.held_upload(HELD_UPLOAD.get(turn), current), "upload", turn)
        return None
    return current.size if current else 0


def _receiving(summary: Summary, turn: Turn) -> Mirror:
    store, (crt, mod, scm, usn) = turn.use(SYNCS), summary.stamps
    return store.create(
        turn.learner_id, State.RECEIVING, turn.now, crt=crt, mod=mod, scm=scm, usn=usn
    )


def _accept(call: Call, mirror: Mirror, turn: Turn) -> None:
    make_current(mirror, turn)
    turn.use(LOGINS).seen(call.known.id, call.client, turn.now)
    turn.use(LOGINS).synced(call.known.id, turn.now)


async def store_file(path: Path, mirror: Mirror, bench: Workbench) -> None:
    def put(number: int, data: bytes, turn: Turn) -> None:
        store = turn.use(SYNCS)
        if not (now := store.get(mirror.id)) or now.state is not mirror.state:
            raise Refusal("That collection was deleted or replaced meanwhile.")
        if not number:
            store.drop_parts(mirror)
        store.put_part(mirror, number, data)

    with path.open("rb") as file:
        for number, data in enumerate(iter(partial(file.read, PART), b"")):
            await bench.write(partial(put, number, data))


async def download(call: Call) -> web.StreamResponse:
    await call.body()

    def stamp(session: SqlSession) -> int:
        session.close(usn=session.mirror.usn + 1)
        return session.mirror.id

    mirror_id = await take_mirror(call, stamp)
    with scratch_file() as path:
        async with call.sandboxes:
            size = await pack(call.database, mirror_id, path)
        await call.run(lambda turn: turn.use(LOGINS).synced(call.known.id, turn.now))
        response = web.StreamResponse(headers={SIZE_HEADER: str(size)})
        response.content_length = path.stat().st_size
        await response.prepare(call.request)
        with path.open("rb") as file:
            while data := await asyncio.to_thread(file.read, PART):
                await response.write(data)
    return response


async def pack(database: str, mirror_id: int, path: Path) -> int:
    """Write a mirror as a compressed file, and give its size unpacked."""
    return int(await isolated("bot.sync.packing:pack", database, mirror_id, path, seconds=600))
