"""`upload` and `download`: a whole collection as one SQLite file, handled in the sandbox."""

import asyncio
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from aiohttp import web

from bot.formats.archive import zstd
from bot.sync.calls import Call, let_in
from bot.sync.starting import take_mirror, when_ready
from bot.sync.unpacking import MAX_COLLECTION, TOO_LARGE, Summary
from bot.sync.wire import SIZE_HEADER, received
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.executor import Bench
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Workbench
from core.sync import views
from core.sync.logins import LOGINS
from core.sync.mirror import Mirror, State
from core.sync.replacing import HELD_UPLOAD, make_current, may_replace, tell
from storage.features.sync.session import SYNCS, SqlSession

PART = 2**20  # bytes of a file in one row, and so in one transaction
MOST_SILENCE = 20  # seconds. A client gives up after 30.
_SQLITE = b"SQLite format 3\0"

FAR_SMALLER = phrase(
    "This collection is far smaller than the one on Lorebound, so nothing was replaced. If you "
    "mean it, confirm it in the chat with /sync, and then upload again. "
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
            if (freed := await when_ready(call, partial(_judge, summary))) is None:
                raise Refusal(FAR_SMALLER)
            await call.take_room(max(summary.size - freed, path.stat().st_size))
            mirror = await call.run(partial(_receiving, summary))
            await store_file(path, mirror, Bench(call.engine, call.known.learner_id))
        await when_ready(call, partial(_accept, call, mirror))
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
            raise Refusal(tr("That collection was deleted or replaced meanwhile."))
        if not number:
            store.drop_parts(mirror)
        store.put_part(mirror, number, data)

    with path.open("rb") as file:
        for number, data in enumerate(iter(partial(file.read, PART), b"")):
            await bench.write(partial(put, number, data))


async def download(call: Call) -> web.StreamResponse:
    await call.body()
    size = await call.run(_size)
    with scratch_file() as path:
        packing = asyncio.create_task(_pack_for(call, path))
        try:
            if (await asyncio.wait([packing], timeout=MOST_SILENCE))[0]:
                return await _send(call.request, path, packing.result())
            return await _send_early(call.request, path, size, packing)
        finally:
            packing.cancel()
            await asyncio.wait([packing])


def _size(turn: Turn) -> int:
    let_in(turn)
    mirror = turn.use(SYNCS).current(turn.learner_id)
    return mirror.size if mirror else 0


async def _pack_for(call: Call, path: Path) -> int:
    def stamp(session: SqlSession) -> int:
        session.close(usn=session.mirror.usn + 1)
        return session.mirror.id

    mirror_id = await take_mirror(call, stamp)
    async with call.sandboxes:
        size = await pack(call.database, mirror_id, path)
    await call.run(lambda turn: turn.use(LOGINS).synced(call.known.id, turn.now))
    return size


async def _send(request: web.Request, path: Path, size: int) -> web.StreamResponse:
    response = web.StreamResponse(headers={SIZE_HEADER: str(size)})
    with path.open("rb") as file:
        response.content_length = os.fstat(file.fileno()).st_size
        await response.prepare(request)
        while data := await asyncio.to_thread(file.read, PART):
            await response.write(data)
    return response


async def _send_early(
    request: web.Request, path: Path, rough_size: int, packing: asyncio.Task[int]
) -> web.StreamResponse:
    """Keep the device waiting with the bytes that every SQLite file starts with, one at a time.

    Anki counts only unpacked bytes as a sign of life, and uses the size only for its progress bar.
    """
    response = web.StreamResponse(headers={SIZE_HEADER: str(rough_size), "X-Accel-Buffering": "no"})
    await response.prepare(request)
    stream, sent = zstd.ZstdCompressor(1), 0
    try:
        while not packing.done() and sent < len(_SQLITE):
            await response.write(stream.compress(_SQLITE[sent : sent + 1], stream.FLUSH_BLOCK))
            sent += 1
            await asyncio.wait([packing], timeout=MOST_SILENCE)
        await packing
        with zstd.ZstdFile(path) as file:
            file.seek(sent)
            while data := await asyncio.to_thread(file.read, PART):
                await response.write(await asyncio.to_thread(stream.compress, data))
        await response.write(stream.flush())
    except BaseException:
        if request.transport:
            request.transport.abort()  # it is too late for a status
        raise
    return response


async def pack(database: str, mirror_id: int, path: Path) -> int:
    """Write a mirror as a compressed file, and give its size unpacked."""
    return int(await isolated("bot.sync.packing:pack", database, mirror_id, path, seconds=600))
