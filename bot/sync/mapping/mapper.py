"""The mapper as the sync server knows it, and the job that maps what has arrived.

A few reviews are mapped in this process. Anything longer, and all rendering, is done by the same
steps in the sandbox.
"""

import asyncio
import logging
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bot.settings import Settings
from bot.sync.mapping.context import NeedsSandbox, Order
from bot.work.importing.running import MEGABYTES, MOST_SECONDS, in_batches
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.work import Job, Lane, Workbench
from core.sync import days
from core.sync.mirror import MIRRORS, Mirror
from core.sync.rows import Kind
from storage.db.database import connect
from storage.db.sql import Sql
from storage.features.importing.bulk import enlarge_cache
from storage.features.sync.mapping.lookups import Lookups
from storage.features.sync.mapping.mappings import SqlMappings

if TYPE_CHECKING:
    from bot.sync.mapping.steps import Run

T = TypeVar("T")

MAPPINGS: Port[SqlMappings] = Port("sync mappings")
MAP = Job("map mirror", Lane.FILES, bool, bool)

# A sync does not wait for the mapping of more notes than this. It gets our changes next time.
_BACKLOG = 5000

log = logging.getLogger(__name__)


class CardMapper:
    """Implements `Mapper`."""

    def __init__(self, settings: Settings) -> None:
        self._database = settings.database

    def waiting(self, mirror: Mirror, turn: Turn) -> bool:
        return turn.use(MAPPINGS).waiting(mirror)

    async def send(self, bench: Workbench) -> None:
        def begin(turn: Turn) -> tuple[Order, str] | None:
            mappings, mirror = turn.use(MAPPINGS), turn.use(MIRRORS).ready(turn.learner_id)
            if (
                not mirror
                or len(turn.use(MIRRORS).rows(mirror).unmapped(Kind.NOTE, _BACKLOG)) == _BACKLOG
            ):
                return None
            mappings.ensure(turn.learner_id)
            return Order(turn.learner_id, turn.now, True), Lookups(mappings.sql, mirror).session()

        if begun := await bench.write(begin):
            try:
                await self._run(bench, *begun)
            except Refusal as refusal:
                log.warning("Changes wait for the next sync: %s", refusal)

    def finished(self, usn: int, min_usn: int, turn: Turn) -> None:
        turn.use(MAPPINGS).finished(turn.learner_id, usn, min_usn)

    def replaced(self, turn: Turn) -> None:
        days.adopt(turn)
        turn.use(MAPPINGS).look_again(turn.learner_id)

    def arrived(self, turn: Turn) -> None:
        turn.use(MAPPINGS).expect_conflicts(turn.learner_id)
        turn.start_ahead(MAP, True, turn.now, f"{MAP.name}:{turn.learner_id}")

    def forget(self, turn: Turn) -> None:
        turn.use(MAPPINGS).end(turn.learner_id)
        self.arrived(turn)

    def after_link(self, _gone: int, turn: Turn) -> None:
        """Links to a collection that was not kept would read as deletions, so all start afresh."""
        mirror = turn.use(MIRRORS).current(turn.learner_id)
        if turn.use(MAPPINGS).live(turn.learner_id):
            self.forget(turn)
        if mirror:
            self.replaced(turn)
            self.arrived(turn)

    async def map(self, _payload: bool, bench: Workbench) -> bool:
        def prepare(turn: Turn) -> bool:
            days.adopt(turn)
            return turn.use(MAPPINGS).sweep(turn.learner_id)

        await in_batches(lambda: bench.write(prepare))
        await self._run(
            bench, await bench.read(lambda turn: Order(turn.learner_id, turn.now, False))
        )
        return True

    async def _run(self, bench: Workbench, order: Order, session: str = "") -> None:
        try:
            run = await asyncio.to_thread(_load_run)
            faults = await run(_OnBench(bench), order, session).run()
        except NeedsSandbox:
            with tempfile.TemporaryDirectory() as scratch:
                errand = self._database, replace(order, scratch=Path(scratch)), session
                target = f"{__name__}:run_in_sandbox"
                faults = await isolated(target, *errand, seconds=MOST_SECONDS, megabytes=MEGABYTES)
        for fault in faults:
            log.error("A note could not be mapped:\n%s", fault)


def _load_run() -> "type[Run]":
    """Anki's formats, and the HTML and picture libraries, are 11 MB that only syncing needs."""
    from bot.sync.mapping.steps import Run

    return Run


@dataclass(frozen=True, slots=True)
class _OnBench:
    bench: Workbench

    async def read(self, query: Callable[[Sql], T]) -> T:
        return await self.bench.read(lambda turn: query(turn.use(MAPPINGS).sql))

    async def write(self, change: Callable[[Sql], T]) -> T:
        return await self.bench.write(lambda turn: change(turn.use(MAPPINGS).sql))


def run_in_sandbox(address: str, order: Order, session: str) -> set[str]:
    async def run() -> set[str]:
        database = connect(address)
        try:
            await database.write(enlarge_cache)
            return await _load_run()(database, order, session).run()
        finally:
            await database.close()

    return asyncio.run(run())
