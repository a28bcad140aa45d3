"""The wire format: a JSON header, and bodies that are zstd both ways and declare no size."""

import asyncio
from collections.abc import AsyncIterator
from functools import cache
from typing import Annotated, Any, NotRequired, TypeVar, cast

from aiohttp import web
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict  # pydantic takes no other before Python 3.12

from bot.formats.archive import MB, zstd

T = TypeVar("T")

PROTOCOL = 11
SIZE_HEADER = "anki-original-size"
_SILENCE = 60  # seconds
_WINDOW = {int(zstd.DecompressionParameter.window_log_max): 24}  # bounds the memory for one body

Number = Annotated[int, Field(gt=-(2**63), lt=2**63)]
Usn = Annotated[int, Field(gt=-(2**31), lt=2**31 - 1)]
Short = Annotated[str, Field(max_length=1000)]
_N = Number
_Note = tuple[_N, Short, _N, _N, _N, str, str, Short | _N, Short | _N, _N, Short]
_Card = tuple[_N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, _N, Short]
_Review = tuple[_N, _N, _N, _N, _N, _N, _N, _N, _N]


class Header(TypedDict):
    """The protocol's version, the login key, the client's version, and a name for the attempt."""

    v: int
    k: Short
    c: Short
    s: Short


class Login(TypedDict):
    """The request of `hostKey`."""

    u: Short
    p: Short


class Graves(TypedDict):
    """The ids of what was deleted."""

    cards: list[Number]
    notes: list[Number]
    decks: list[Number]


class Start(TypedDict):
    """`lnewer` says whether the client's collection is the newer one."""

    minUsn: Usn
    lnewer: bool
    graves: NotRequired[Graves | None]


@with_config(ConfigDict(extra="allow"))
class Named(TypedDict):
    """A deck or a preset. Its other keys are kept as they come."""

    id: Number
    name: str
    mod: Number


class NoteType(Named):
    """Its numbers of fields and templates can change only in a full sync."""

    flds: list[Any]
    tmpls: list[Any]


class Changes(TypedDict):
    """All that does not travel in chunks."""

    models: list[NoteType]
    decks: tuple[list[Named], list[Named]]
    tags: list[str]
    conf: NotRequired[dict[str, Any] | None]
    crt: NotRequired[Number | None]


class Chunk(TypedDict, total=False):
    """A batch of rows."""

    revlog: list[_Review]
    cards: list[_Card]
    notes: list[_Note]


def parse(shape: type[T], raw: bytes | str) -> T:
    try:
        return cast(T, _adapter(cast(Any, shape)).validate_json(raw))
    except ValidationError:
        raise malformed() from None


def argument(name: str, shape: type[T], raw: bytes) -> T:
    """The one value of a request that has no other."""
    return cast(T, parse(_holding(name, cast(Any, shape)), raw)[name])


def malformed() -> web.HTTPException:
    """Not 400, for which Anki would ask its user to check their database."""
    return web.HTTPUnprocessableEntity(text="That is not a request of Anki's sync protocol.\n")


def too_large(most: int) -> web.HTTPException:
    return web.HTTPRequestEntityTooLarge(most, most + 1, text=f"The limit is {most:,} bytes.\n")


async def received(request: web.Request) -> AsyncIterator[bytes]:
    """A request's body as it comes, until the client falls silent."""
    while True:
        try:
            async with asyncio.timeout(_SILENCE):
                data = await request.content.readany()
        except TimeoutError:
            raise web.HTTPRequestTimeout from None
        if not data:
            return
        yield data


async def unpacked(request: web.Request, most: int) -> AsyncIterator[bytes]:
    """A request's body, in pieces of a megabyte at most."""
    stream, size, packed = zstd.ZstdDecompressor(options=_WINDOW), 0, 0
    try:
        async for data in received(request):
            packed += len(data)
            while data or not (stream.needs_input or stream.eof):
                piece, data = stream.decompress(data, MB), b""
                size += len(piece)
                if max(size, packed) > most:
                    raise too_large(most)
                yield piece
    except (zstd.ZstdError, EOFError):
        raise malformed() from None
    if not stream.eof:
        raise malformed()


def packed_reply(body: bytes) -> web.Response:
    return web.Response(body=zstd.compress(body, 1), headers={SIZE_HEADER: str(len(body))})


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


@cache
def _holding(name: str, shape: Any) -> Any:
    return cast(Any, TypedDict)("Request", {name: shape})
