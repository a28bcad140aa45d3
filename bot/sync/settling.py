"""The job that does what a device need not wait for. After a crash it starts again, harmlessly."""

import asyncio
import itertools
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.sync.applying import apply_some
from bot.sync.full import pack, scratch_file, store_file
from bot.work.importing.running import in_batches
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.sync import views
from core.sync.items import Item, item_of
from core.sync.mirror import MAPPERS, Mirror, State
from core.sync.replacing import announce_ready, tell
from core.sync.rows import Kind
from storage.features.sync.session import BATCH, SYNCS

_BETWEEN_BATCHES = 0.002  # seconds


class _Overtaken(Exception):
    """The mirror is no longer in the state that the work was for. Another job follows."""


async def settle(database: str, bench: Workbench) -> None:
    await in_batches(partial(bench.write, _apply_some))
    with suppress(_Overtaken):
        for mirror in await _in_state(bench, State.LOADING):
            await _load(mirror, database, bench)
        others = await _in_state(bench, State.LOADING, State.REPLACED)
        # One that has begun loading since needs the rows of the one that it replaced.
        if all(mirror.state is State.REPLACED for mirror in others):
            for mirror in others:
                await _keep(mirror, database, bench)
    await in_batches(partial(bench.write, _sweep_some))


def _apply_some(turn: Turn) -> bool:
    session = turn.use(SYNCS).session(turn.learner_id)
    return bool(session and session.mirror.state is State.APPLYING and apply_some(session, turn))


def _sweep_some(turn: Turn) -> bool:
    return turn.use(SYNCS).sweep(turn.learner_id)


async def _load(mirror: Mirror, database: str, bench: Workbench) -> None:
    replaced = await _in_state(bench, State.REPLACED)
    before = next((old for old in replaced if old.id != mirror.source), None)
    try:
        for source in (old for old in replaced if old.id == mirror.source):
            await _keep(source, database, bench)
        await _read_file(mirror, bench)
    except Refusal as refusal:
        await bench.write(partial(_give_up, mirror, before, str(refusal)))
        return
    after: int | None = 0
    while before and after is not None:
        after = await bench.write(partial(_carry_reviews, before, mirror, after))
    await bench.write(partial(_make_ready, mirror))


async def _read_file(mirror: Mirror, bench: Workbench) -> None:
    def part(number: int, turn: Turn) -> bytes | None:
        return turn.use(SYNCS).part(mirror.source or mirror.id, number)

    def write(batch: list[Item], turn: Turn) -> None:
        _require(mirror, turn)
        turn.use(SYNCS).rows(mirror).write(batch, arrived=True)

    with scratch_file() as path:
        with path.open("wb") as file:
            for number in itertools.count():
                if (data := await bench.read(partial(part, number))) is None:
                    break
                file.write(data)
        batches = path.with_name("batches")
        await isolated("bot.sync.unpacking:unpack", path, batches, seconds=900)
        for batch in _batches_in(batches):
            await bench.write(partial(write, batch))
            await asyncio.sleep(_BETWEEN_BATCHES)


def _batches_in(path: Path) -> Iterator[list[Item]]:
    with path.open("rb") as file, suppress(EOFError):
        while True:
            yield list(map(Item._make, pickle.load(file)))


def _carry_reviews(old: Mirror, new: Mirror, after: int, turn: Turn) -> int | None:
    """Copy a batch of the reviews that a new collection lacks, of the cards that it has."""
    _require(new, turn)
    store = turn.use(SYNCS)
    before, rows = store.rows(old), store.rows(new)
    ids = before.ids(Kind.REVIEW, after, 2 * BATCH)
    lacking = before.reviews(set(ids) - set(rows.sizes(Kind.REVIEW, ids))).values()
    cards = rows.cards({review.cid for review in lacking})
    if carried := [item_of(review, new.usn) for review in lacking if review.cid in cards]:
        rows.write(carried, arrived=True)
        store.set(new, mod=new.mod + 1)  # so that the device that uploaded fetches them
    return ids[-1] if ids else None


def _make_ready(mirror: Mirror, turn: Turn) -> None:
    _require(mirror, turn)
    store = turn.use(SYNCS)
    store.move(mirror, State.READY)
    if source := store.get(mirror.source):
        store.move(source, State.DISCARDED)
    announce_ready(turn)


def _give_up(mirror: Mirror, before: Mirror | None, reason: str, turn: Turn) -> None:
    """Put back the collection that an unreadable one was to replace."""
    _require(mirror, turn)
    turn.use(SYNCS).move(mirror, State.DISCARDED)
    if before:
        _require(before, turn)
        turn.use(SYNCS).move(before, State.READY, turn.now)
        for mapper in turn.all(MAPPERS):
            mapper.arrived(turn)
    tell(views.not_stored(reason), "upload", turn)


async def _keep(mirror: Mirror, database: str, bench: Workbench) -> None:
    """Pack a replaced mirror into a file, a tenth of the size of its rows."""

    def packed(size: int, turn: Turn) -> None:
        _require(mirror, turn)
        turn.use(SYNCS).set(mirror, state=State.KEPT.value, size=size)

    with scratch_file() as path:
        await pack(database, mirror.id, path)
        await store_file(path, mirror, bench)
        await bench.write(partial(packed, path.stat().st_size))


def _require(mirror: Mirror, turn: Turn) -> None:
    now = turn.use(SYNCS).get(mirror.id)
    if now is None or now.state is not mirror.state:
        raise _Overtaken


async def _in_state(bench: Workbench, *states: State) -> list[Mirror]:
    return await bench.read(lambda turn: turn.use(SYNCS).of_learner(turn.learner_id, *states))
