"""Media sync. Files have a usn of their own, one for each change, and travel in small zips."""

import asyncio
import io
import zipfile
from functools import partial
from typing import Annotated

from aiohttp import web
from pydantic import Field
from pydantic_core import to_json

from bot.formats.archive import MB, archive_in
from bot.sync import wire
from bot.sync.calls import Call, let_in
from core.engine.errors import Refusal
from core.engine.store import MEDIA
from core.engine.turn import Turn
from core.sync.mirror import MAPPERS
from storage.features.sync.media import SqlMediaFolder
from storage.features.sync.session import SYNCS

MAX_FILE = 100 * MB  # as in Anki, which closes a zip once it is past 2.5 MB
_MAX_ZIP, _FULL_ZIP = MAX_FILE + 5 * MB, 5 * MB // 2
_MOST_FILES, _MOST_CHANGES, _LONGEST_NAME = 100, 1000, 255
_LISTING = "_meta"
_Names = Annotated[list[wire.Short], Field(min_length=1, max_length=_MOST_CHANGES)]
_Listing = Annotated[list[tuple[wire.Short, wire.Short | None]], Field(max_length=_MOST_FILES)]


def _folder(turn: Turn) -> SqlMediaFolder:
    let_in(turn)
    return turn.use(SYNCS).media(turn.learner_id)


def _wrapped(data: object) -> object:
    return {"data": data, "err": ""}


async def begin(call: Call) -> object:
    await call.body()
    return _wrapped({"usn": await call.run(lambda t: _folder(t).usn()), "sk": call.header["k"]})


async def changes(call: Call) -> object:
    last = wire.argument("lastUsn", wire.Usn, await call.body())
    files = await call.run(lambda turn: _folder(turn).changes(last, _MOST_CHANGES))
    return _wrapped([(file.name, file.usn, file.sha1) for file in files])


async def sanity(call: Call) -> object:
    theirs = wire.argument("local", int, await call.body())
    ours = await call.run(lambda turn: _folder(turn).count())
    return _wrapped("OK" if ours == theirs else "mediaSanity")


async def download(call: Call) -> bytes:
    """The first few of the files that are asked for. The device asks again for the rest."""
    names: list[str] = wire.argument("files", _Names, await call.body())
    known = await call.run(lambda turn: _folder(turn).files(list(filter(_is_name, names))))

    def read(turn: Turn) -> list[bytes]:
        found: list[bytes] = []
        for name in names[:_MOST_FILES]:
            data = turn.use(MEDIA).get(known[name].digest) if name in known else None
            if data is None or sum(map(len, found)) > _FULL_ZIP:
                break
            found.append(data)
        return found

    if not (files := await call.read(read)):
        raise web.HTTPConflict  # another device has just deleted it
    return await asyncio.to_thread(_zipped, names, files)


def _zipped(names: list[str], files: list[bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number, data in enumerate(files):
            archive.writestr(str(number), data)
        archive.writestr(_LISTING, to_json(dict(enumerate(names[: len(files)]))))
    return buffer.getvalue()


async def upload(call: Call) -> object:
    await call.admit()
    files = await asyncio.to_thread(_unzipped, await call.body(_MAX_ZIP))
    await call.take_room(sum(len(data or b"") for _, data in files))

    def store(batch: list[tuple[str, bytes | None]], turn: Turn) -> int:
        folder = _folder(turn)
        for name, data in batch:
            folder.put(name, data, turn.now, arrived=True)
        for mapper in turn.all(MAPPERS):
            mapper.arrived(turn)
        return folder.usn()

    # Only the last file of a zip can be large, so it has a transaction to itself.
    for batch in (files[:-1], files[-1:]):
        usn = await call.run(partial(store, batch))
    return _wrapped([len(files), usn])


def _unzipped(body: bytes) -> list[tuple[str, bytes | None]]:
    """The names in a zip, each with its file, or with None if it was deleted."""
    try:
        with archive_in(body, _MAX_ZIP) as archive:
            listing: list[tuple[str, str | None]] = wire.parse(_Listing, archive.read(_LISTING, MB))
            if not all(_is_name(name) for name, _ in listing):
                raise wire.malformed()
            return [(name, archive.read(at, MAX_FILE) if at else None) for name, at in listing]
    except Refusal:
        raise wire.malformed() from None


def _is_name(name: str) -> bool:
    """Other devices make a file of this name, so it must not lead out of their folder."""
    unfit = name in ("", ".", "..") or any(char in "/\\" or char < " " for char in name)
    return not unfit and len(name.encode()) <= _LONGEST_NAME
