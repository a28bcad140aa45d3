"""The calls of a normal sync, from `start` to `finish`. No transaction stays open between two."""

from collections.abc import Callable
from functools import partial
from typing import Any

from aiohttp import web

from bot.sync import wire
from bot.sync.applying import apply_some
from bot.sync.calls import Call
from bot.sync.merging import exchange_changes
from bot.sync.starting import take_mirror
from core.admin.quotas import learner_quota
from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.sync.items import Item, grave, row_item
from core.sync.logins import LOGINS
from core.sync.mirror import MAPPERS, State
from core.sync.replacing import settle_later
from core.sync.rows import Kind
from storage.features.sync.session import BATCH, SqlSession

_ROWS = {Kind.NOTE: "notes", Kind.CARD: "cards", Kind.REVIEW: "revlog"}
_GRAVES = {Kind.CARD: "cards", Kind.NOTE: "notes", Kind.DECK: "decks"}
_MOST_ROWS = 10 * BATCH  # in one request; Anki sends 250
# A sync that adds no more is let through unmeasured, so that a full quota stops nobody's reviews.
_SMALL_GROWTH = 256 * 1024  # bytes
_CHUNK_BYTES = 4 * 2**20
_FIRST = -(2**63)

OVER_QUOTA = phrase(
    "Your Anki collection has outgrown your space here. Ask this bot’s admins for more."
)


async def start(call: Call) -> object:
    given = wire.parse(wire.Start, await call.body())
    graves = await take_mirror(
        call,
        lambda session: session.changed(*_GRAVES, graves=True),
        given["minUsn"],
        given["lnewer"],
    )
    if theirs := given.get("graves"):
        await _stage(call, partial(_graves, theirs))
    return {
        name: [item.anki_id for item in graves if item.kind == kind]
        for kind, name in _GRAVES.items()
    }


async def apply_graves(call: Call) -> None:
    await _stage(call, partial(_graves, wire.argument("chunk", wire.Graves, await call.body())))


def _graves(given: Any, session: SqlSession) -> list[Item]:
    """A note's cards go with it, those that the device never saw too."""
    usn, cards = session.mirror.usn, session.rows.cards_of(given["notes"])
    graves = [grave(kind, key, usn) for kind, name in _GRAVES.items() for key in given[name]]
    return graves + [grave(Kind.CARD, card.id, usn) for card in cards]


async def apply_changes(call: Call) -> object:
    theirs = wire.argument("changes", wire.Changes, await call.body())
    ours: dict[str, object] = {}

    def exchange(session: SqlSession) -> list[Item]:
        arrivals, reply = exchange_changes(theirs, session)
        ours.update(reply)
        return arrivals

    await _stage(call, exchange, most=10 * _MOST_ROWS)
    return ours


async def chunk(call: Call) -> bytes:
    await call.body()
    return await call.in_session(_next_chunk)


def _next_chunk(session: SqlSession, _turn: Turn) -> bytes:
    """The stored documents go out as they are."""
    progress, parts, rows, size = session.progress, [], BATCH, _CHUNK_BYTES
    sent = progress.sent or (0, 0, 0)
    for kind, name in _ROWS.items():
        if kind < sent[0] or rows <= 0 or size <= 0:
            continue
        documents = []
        after = sent[1:] if kind == sent[0] else (progress.min_usn, _FIRST)
        for item in session.unsent(kind, after, rows):
            documents.append(document := item.document or "")
            progress.sent, rows = (kind, item.usn, item.anki_id), rows - 1
            if (size := size - len(document)) <= 0:
                break
        parts.append(f'"{name}":[{",".join(documents)}]')
    if more := rows <= 0 or size <= 0:
        session.save()
    return f'{{"done":{"false" if more else "true"},{",".join(parts)}}}'.encode()


async def apply_chunk(call: Call) -> None:
    given: Any = wire.argument("chunk", wire.Chunk, await call.body())

    def arrivals(session: SqlSession) -> list[Item]:
        # The client has seen our rows and judged already, so what it sends always wins.
        usn = session.mirror.usn
        return [row_item(k, row, usn) for k, name in _ROWS.items() for row in given.get(name, ())]

    await _stage(call, arrivals)


async def _stage(
    call: Call, arrivals: Callable[[SqlSession], list[Item]], most: int = _MOST_ROWS
) -> None:
    def stage(items: list[Item] | None, session: SqlSession, _: Turn) -> tuple[list[Item], int]:
        progress, items = session.progress, arrivals(session) if items is None else items
        if len(items) > most:
            raise web.HTTPRequestEntityTooLarge(most, len(items))
        before = max(progress.growth, _SMALL_GROWTH)
        session.stage(items[:BATCH])
        return items[BATCH:], progress.growth - before

    rest: list[Item] | None = None
    while rest is None or rest:
        rest, growth = await call.in_session(partial(stage, rest))
        await call.take_room(growth)


async def sanity_check(call: Call) -> object:
    theirs = wire.argument("client", list[Any], await call.body())

    def compare(session: SqlSession, _turn: Turn) -> object:
        counts = session.counts()
        rows = [counts[kind] for kind in (Kind.CARD, Kind.NOTE, Kind.REVIEW)]
        objects = [counts[kind] for kind in (Kind.NOTETYPE, Kind.DECK, Kind.PRESET)]
        # The cards that are due, and the graves, may differ.
        if theirs[1:4] == rows and theirs[5:] == objects and not session.progress.in_conflict:
            return {"status": "ok"}
        session.close()
        return {"status": "bad", "c": theirs, "s": [[0, 0, 0], *rows, 0, *objects]}

    return await call.in_session(compare)


async def finish(call: Call) -> object:
    """From here on the sync counts, though a large one is still to be applied, by a job."""
    await call.body()

    def commit(session: SqlSession, turn: Turn) -> int:
        mirror, progress = session.mirror, session.progress
        if progress.growth > 0 and mirror.size + progress.growth > learner_quota(turn):
            raise Refusal(OVER_QUOTA)
        mod = max(int(turn.now.timestamp() * 1000), mirror.mod + 1)
        crt = mirror.crt if progress.crt is None else progress.crt
        session.save(state=State.APPLYING.value, mod=mod, usn=mirror.usn + 1, crt=crt)
        turn.use(LOGINS).synced(call.known.id, turn.now)
        for mapper in turn.all(MAPPERS):
            mapper.finished(mirror.usn, progress.min_usn, turn)
        if apply_some(session, turn):
            settle_later(turn)
        return mod

    return await call.in_session(commit)


async def abort(call: Call) -> None:
    await call.body()
    await call.in_session(lambda session, _turn: session.close())
