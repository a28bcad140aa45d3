"""Claims due work and runs it, each lane with its own concurrency."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from typing import Any, Self

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from core.engine.delivery import Courier
from core.engine.engine import Engine
from core.engine.errors import Unavailable
from core.engine.events import Platform
from core.engine.executor import perform
from core.engine.queue import Shards, Work, WorkKind, timer_lane
from core.engine.registry import CHORES, Chore
from core.engine.store import WORK
from core.engine.work import Lane

CONCURRENCY: Mapping[str, int] = {
    **dict.fromkeys(map(timer_lane, Platform), 8),
    Lane.TASKS: 1,  # a burst of reminders must not crowd presses out of the write queue
    Lane.FILES: 2,
    Lane.PREVIEWS: 2,
    Lane.QUICK: 2,
    Lane.MODEL: 4,
    Lane.SPEECH: 4,
    Lane.SYNC: 2,
    Lane.AHEAD: 1,
    Platform.TELEGRAM: 8,
    Platform.DISCORD: 8,
    Platform.TERMINAL: 1,
}
# How many of a lane's slots one learner's jobs may hold: one is always left for the others.
SHARE: Mapping[str, int] = {lane: CONCURRENCY[lane] - 1 for lane in Lane if CONCURRENCY[lane] > 1}
TICK_SECONDS, RENEW_SECONDS, CHORE_SECONDS = 1, 3, 3600
LEASE = timedelta(seconds=15)
GRACE_SECONDS = 10
BETWEEN_BATCHES = 0.02  # seconds, in which turns and other processes get the write lock
GIVE_WAY_AFTER = 0.1  # seconds for which a turn has waited
GIVE_WAY_SECONDS = 0.5  # before each task and chore then, so that they slow down but never stop
_TASK_BATCH = 20

log = logging.getLogger(__name__)


class Worker:
    """Does anyone's work, or in a terminal only that of `learner_id`.

    It sends messages and fires timers on the platforms that it has a courier for, within its
    `shards` if it has any, and leaves the rest to other processes.
    """

    def __init__(
        self,
        engine: Engine,
        couriers: Mapping[str, Courier],
        learner_id: int | None = None,
        lanes: Iterable[Lane] = Lane,
        shards: Shards | None = None,
    ) -> None:
        self.learner_id = learner_id
        self._engine, self._couriers, self._shards = engine, couriers, shards
        timers = map(timer_lane, couriers)
        self._wanted = {lane: asyncio.Event() for lane in (*timers, *lanes, *couriers)}
        self._running: dict[int, tuple[Work, asyncio.Task[None]]] = {}
        self._pumps: list[asyncio.Task[None]] = []
        self._scheduler = AsyncIOScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
        )

    async def __aenter__(self) -> Self:
        self._engine.on_due = self.wake
        self._pumps = [asyncio.create_task(self._pump(lane)) for lane in self._wanted]
        for job, seconds in (
            (self._tick, TICK_SECONDS),
            (self._renew, RENEW_SECONDS),
            (self.do_chores, CHORE_SECONDS),
        ):
            self._scheduler.add_job(_quietly, "interval", (job,), seconds=seconds)
        rest = await self._one_batch_of_each(self._engine.registry.hooks[CHORES])
        self._pumps.append(asyncio.create_task(self._finish(rest)))
        await self._tick()
        self._scheduler.start()
        return self

    async def __aexit__(self, *_exception: object) -> None:
        """Let sends and turns finish. Jobs are given up, to be run again at the next start."""
        # `shutdown` acts only on the loop's next pass. A job submitted meanwhile would be cancelled
        # before its first line, where `_quietly` cannot catch that.
        self._scheduler.pause()
        self._scheduler.shutdown(wait=False)
        jobs = [(w, task) for w, task in self._running.values() if w.kind is WorkKind.JOB]
        for task in (*self._pumps, *(task for _, task in jobs)):
            task.cancel()
        if tasks := [*self._pumps, *(task for _, task in self._running.values())]:
            _, late = await asyncio.wait(tasks, timeout=GRACE_SECONDS)
            for task in late:
                task.cancel()
        with suppress(Unavailable):
            for work, _task in jobs:
                await self._release(work)

    def wake(self, lane: str) -> None:
        if wanted := self._wanted.get(lane):
            wanted.set()

    async def drain(self) -> None:
        """Do all that is due, and all that it makes due, one piece at a time."""
        while lanes := await self._due_lanes():
            for work in await self._claim(lanes[0], 1):
                await self._perform(work)

    async def settled(self) -> None:
        """Wait until the learner has no job left and all that is due has been done."""
        learner_id = self.learner_id or 0
        while (  # noqa: ASYNC110  (another process may have the job, so there is no event to await)
            await self._engine.read(lambda turn: turn.use(WORK).is_busy(learner_id))
            or await self._tick()
            or self._running
        ):
            await asyncio.sleep(0.02)

    async def do_chores(self) -> None:
        await self._finish(self._engine.registry.hooks[CHORES])

    async def _finish(self, chores: list[Chore]) -> None:
        while chores:
            await self._give_way()
            chores = await self._one_batch_of_each(chores)
            await asyncio.sleep(BETWEEN_BATCHES if chores else 0)

    async def _one_batch_of_each(self, chores: list[Chore]) -> list[Chore]:
        rest = []
        for chore in chores:
            try:
                rest.append(await self._engine.load.timed("chore", self._engine.write(chore)))
            except Exception:
                log.exception("A chore failed")
        return [chore for chore in rest if chore]

    @property
    def _turns_wait(self) -> bool:
        return self._engine.load.delay > GIVE_WAY_AFTER

    async def _give_way(self) -> None:
        if self._turns_wait:
            await asyncio.sleep(GIVE_WAY_SECONDS)

    async def _perform(self, work: Work) -> None:
        doing = "send" if work.kind is WorkKind.SEND else f"{work.kind} “{work.name}”"
        await self._engine.load.timed(doing, perform(work, self._engine, self._couriers))

    async def _tick(self) -> bool:
        """Finds what the clock, or another process, has made due."""
        lanes = []
        with suppress(Unavailable):
            lanes = await self._due_lanes()
        for lane in lanes:
            self.wake(lane)
        return bool(lanes)

    @property
    def _only(self) -> int | Shards | None:
        return self._shards or self.learner_id

    async def _due_lanes(self) -> list[str]:
        return await self._engine.read(
            lambda turn: turn.use(WORK).due_lanes(list(self._wanted), turn.now, self._only)
        )

    async def _claim(self, lane: str, limit: int, **rules: Any) -> list[Work]:
        return await self._engine.write(
            lambda turn: turn.use(WORK).claim(
                lane, turn.now, turn.now + LEASE, limit, self._only, **rules
            )
        )

    async def _release(self, work: Work) -> None:
        await self._engine.write(lambda turn: turn.use(WORK).put_off(work, turn.now, untried=True))

    async def _pump(self, lane: str) -> None:
        wanted, slots = self._wanted[lane], asyncio.Semaphore(CONCURRENCY[lane])
        # Other work is claimed only when it can start, since a crash delays what was claimed.
        room = _TASK_BATCH if lane == Lane.TASKS else CONCURRENCY[lane]
        while await wanted.wait():
            wanted.clear()
            held = sum(work.lane == lane for work, _ in self._running.values())
            if held == room or (lane == Lane.TASKS and held):
                continue
            share = SHARE.get(lane)  # such jobs are claimed singly, so that each counts against it
            try:
                limit = 1 if share else room - held
                claimed = await self._claim(lane, limit, share=share, bulk=not self._turns_wait)
            except Exception as error:
                log.warning("Could not claim work: %s", type(error).__name__)
                continue
            for work in claimed:
                if work.id not in self._running:
                    self._running[work.id] = work, asyncio.create_task(self._run(work, slots))
            if share and claimed:
                wanted.set()

    async def _run(self, work: Work, slots: asyncio.Semaphore) -> None:
        try:
            async with slots:
                if work.kind is WorkKind.TASK:
                    await self._give_way()
                await self._after_earlier_sends(work)
                await self._perform(work)
        except Unavailable as error:
            log.warning("Work must wait for the store: %s", error)  # its lease will run out
        finally:
            del self._running[work.id]
            self.wake(work.lane)

    async def _after_earlier_sends(self, work: Work) -> None:
        """Wait for earlier messages to the same chat, so that they go out in order."""
        earlier = []
        for other, task in self._running.values():
            if other.id == work.id:
                break
            if work.kind is WorkKind.SEND and (other.lane, other.name) == (work.lane, work.name):
                earlier.append(task)
        if earlier:
            await asyncio.wait(earlier)

    async def _renew(self) -> None:
        """Keep the leases alive, and stop the jobs that were cancelled."""
        if not (ids := list(self._running)):
            return
        with suppress(Unavailable):
            alive = await self._engine.write(
                lambda turn: turn.use(WORK).renew(ids, turn.now + LEASE)
            )
            for work, task in list(self._running.values()):
                if work.kind is WorkKind.JOB and work.id in ids and work.id not in alive:
                    task.cancel()


async def _quietly(job: Callable[[], Awaitable[object]]) -> None:
    """Run a job and swallow its cancellation, which APScheduler would log as a fault."""
    with suppress(asyncio.CancelledError):
        await job()
