"""`meta`, by which a device learns what sync it needs, and taking the mirror for that sync."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from aiohttp import web

from bot.sync.blank import blank_mirror
from bot.sync.calls import Call, let_in
from core.admin.access import check_learner
from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.sync.logins import LOGINS
from core.sync.mirror import MAPPERS, STILL_STORING, Mapper, Mirror, State
from core.sync.replacing import settle_later
from storage.features.sync.session import SYNCS, Progress, SqlSession

T = TypeVar("T")

# In seconds. A client gives up after 30 of silence.
WAIT_FOR_MIRROR, SEND_FOR = 20, 15
_LOOK_EVERY = 0.2


async def meta(call: Call) -> object:
    await call.body()
    try:
        return await when_ready(call, partial(_describe, call))
    except Refusal as refusal:
        return _meta(call.engine.clock().timestamp(), msg=str(refusal), cont=False)


async def when_ready(call: Call, then: Callable[[Turn], T]) -> T:
    """Run a transaction once the learner's mirror is whole, or refuse if that takes too long."""

    def look(first: bool, turn: Turn) -> list[T]:
        mirror = turn.use(SYNCS).current(turn.learner_id)
        if mirror is None or mirror.state is State.READY:
            return [then(turn)]
        if first:
            settle_later(turn)  # in case that job has been given up
        return []

    until, first = time.monotonic() + WAIT_FOR_MIRROR, True
    while not (done := await call.run(partial(look, first))):
        if time.monotonic() > until:
            raise Refusal(STILL_STORING)
        first = False
        await asyncio.sleep(_LOOK_EVERY)
    return done[0]


def _describe(call: Call, turn: Turn) -> object:
    check_learner(turn)
    store = turn.use(SYNCS)
    mirror = store.current(turn.learner_id) or blank_mirror(turn)
    turn.use(LOGINS).seen(call.known.id, call.client, turn.now)
    return _meta(
        turn.now.timestamp(),
        # One more, and not the time, which would make the device's own preferences seem older.
        mod=mirror.mod + bool(_waiting(mirror, turn)),
        scm=mirror.scm,
        usn=mirror.usn,
        # Cards made in the chat do not count, so an Anki that has cards can only upload at first.
        empty=not mirror.cards,
        media_usn=store.media(turn.learner_id).usn(),
    )


def _meta(now: float, **values: object) -> object:
    numbers = dict.fromkeys(("mod", "scm", "usn", "hostNum", "media_usn"), 0)
    return {**numbers, "ts": int(now), "msg": "", "cont": True, "empty": False, **values}


def _waiting(mirror: Mirror, turn: Turn) -> list[Mapper]:
    return [mapper for mapper in turn.all(MAPPERS) if mapper.waiting(mirror, turn)]


async def take_mirror(
    call: Call,
    then: Callable[[SqlSession], T],
    min_usn: int | None = None,
    client_is_newer: bool = False,
) -> T:
    """Open a session, and move the chat's changes into the mirror. A download has no `min_usn`."""

    def take(turn: Turn) -> tuple[bool, list[Mapper], list[T]]:
        let_in(turn)
        store = turn.use(SYNCS)
        mirror = store.current(turn.learner_id) or blank_mirror(turn)
        if min_usn is not None and mirror.at > call.known.seen_at:  # replaced since its `meta`
            raise web.HTTPConflict
        progress = Progress(call.attempt, min_usn or 0, client_is_newer)
        progress.in_conflict = progress.min_usn > mirror.usn  # as after a backup was restored here
        session = store.open(mirror, progress)
        left_over, mappers = session.drop_some(), _waiting(mirror, turn)
        return left_over, mappers, [] if left_over or mappers else [then(session)]

    left_over, mappers, at_once = await when_ready(call, take)
    if at_once:
        return at_once[0]
    while left_over:
        left_over = await call.in_session(lambda session, _turn: session.drop_some())
    with suppress(TimeoutError):  # the rest goes with the next sync
        async with asyncio.timeout(SEND_FOR):
            for mapper in mappers:
                await mapper.send(call)
    return await call.in_session(lambda session, _turn: then(session))
