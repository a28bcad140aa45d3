"""How each kind of claimed work is carried out. A result and its row's removal commit together."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, TypeVar

from core.engine.activities import Live
from core.engine.delivery import (
    Courier,
    Later,
    Obstacle,
    OnceCourier,
    Receipt,
    Refused,
    Sent,
    Unknown,
)
from core.engine.engine import Engine, announce
from core.engine.errors import Refusal, Unavailable
from core.engine.events import Place, Reachable
from core.engine.inputs import (
    Delivered,
    Input,
    JobDone,
    JobFailed,
    JobProgress,
    TimerFired,
    Undelivered,
)
from core.engine.language import speak, speaking
from core.engine.navigation import wake
from core.engine.queue import OUTGOING, Outgoing, Work, WorkKind
from core.engine.registry import REGISTRY
from core.engine.store import CONVERSATIONS, WORK
from core.engine.turn import Turn
from core.engine.wording import phrase, tr

T = TypeVar("T")

MAX_JOB_ATTEMPTS = 3
MAX_ATTEMPTS = 8
LATE = timedelta(seconds=5)
JOB_FAULT = phrase("Something went wrong on my side, and nothing was changed.")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bench:
    """The `Workbench` of a job, or of a shell command acting for a learner."""

    engine: Engine
    learner_id: int | None = None
    place: Place | None = None
    work: Work | None = None

    async def write(self, change: Callable[[Turn], T]) -> T:
        def run(turn: Turn) -> T:
            if self.learner_id is not None:
                turn.use(CONVERSATIONS).lock(self.learner_id)
            return change(self._seated(turn))

        return await self.engine.write(run)

    async def read(self, query: Callable[[Turn], T]) -> T:
        return await self.engine.read(lambda turn: query(self._seated(turn)))

    async def progress(self, note: str) -> None:
        if work := self.work:
            await self.write(lambda turn: _report(work, JobProgress(work.name, str(note)), turn))

    def _seated(self, turn: Turn) -> Turn:
        turn.acting_for, turn.place = self.learner_id, self.place
        return turn


async def perform(work: Work, engine: Engine, couriers: Mapping[str, Courier]) -> None:
    """Do one piece of work. One that keeps failing is put off for longer, and then dropped."""
    try:
        match work.kind:
            case WorkKind.TIMER:
                await engine.write(lambda turn: _fire(work, engine, turn))
            case WorkKind.TASK:
                await engine.write(lambda turn: _run_task(work, turn))
            case WorkKind.JOB:
                await _run_job(work, engine)
            case WorkKind.SEND:
                await _send(work, engine, couriers[work.lane])
    except Unavailable:
        raise
    except Exception:
        log.exception("Work failed: %s in %s", work.kind, work.lane)
        await engine.write(lambda turn: _try_later(work, turn))


def _try_later(work: Work, turn: Turn) -> None:
    if work.attempts >= MAX_ATTEMPTS:
        turn.use(WORK).finish(work)
    else:
        turn.use(WORK).put_off(work, turn.now + timedelta(seconds=2**work.attempts), untried=False)


def _waiting(work: Work, turn: Turn, *, lock: bool = True) -> Live[Any] | None:
    """The activity that asked for the work, unless it has moved on."""
    if work.activity_id is None:
        return None
    live = turn.activities.load(work.activity_id, lock=False)
    if live and lock:
        if live.saved.learner_id is not None:
            turn.use(CONVERSATIONS).lock(live.saved.learner_id)
        live = turn.activities.load(work.activity_id)
    return live if live and work.step in (None, live.saved.step) else None


def _report(work: Work, given: Input, turn: Turn) -> None:
    if live := _waiting(work, turn):
        wake(live, given, turn)


def _fire(work: Work, engine: Engine, turn: Turn) -> None:
    live = _waiting(work, turn)
    if turn.use(WORK).finish(work) and live:
        steady = engine.steady_since(live.saved.place.platform)
        disturbed = steady > datetime.fromisoformat(work.payload) or turn.now - work.due > LATE
        wake(live, TimerFired(work.name, disturbed), turn)


def _run_task(work: Work, turn: Turn) -> None:
    if work.learner_id is not None:
        turn.use(CONVERSATIONS).lock(work.learner_id)
    if turn.use(WORK).finish(work):
        turn.acting_for = work.learner_id
        speak(turn.language_of(work.learner_id))
        task = turn.use(REGISTRY).tasks[work.name]
        task.run(task.payloads.load(work.payload), turn)


async def _run_job(work: Work, engine: Engine) -> None:
    def look(turn: Turn) -> tuple[Live[Any] | None, str]:
        live = _waiting(work, turn, lock=False)
        return live, turn.language_of(live.reader if live else work.learner_id)

    live, language = await engine.read(look)
    bench = Bench(engine, work.learner_id, live.saved.place if live else None, work)
    with speaking(language):
        outcome = await _outcome(work, bench) if live or work.activity_id is None else None

    def finish(turn: Turn) -> None:
        if turn.use(WORK).finish(work) and outcome:
            _report(work, outcome, turn)

    await bench.write(finish)


async def _outcome(work: Work, bench: Bench) -> JobDone | JobFailed:
    if work.attempts > MAX_JOB_ATTEMPTS:
        return JobFailed(work.name, tr("It was interrupted several times, so I gave up."))
    runner = bench.engine.registry.runners[work.name]
    try:
        result = await runner.run(runner.job.payloads.load(work.payload), bench)
        return JobDone(work.name, runner.job.results.dump(result))
    except (Refusal, Unavailable) as error:
        return JobFailed(work.name, str(error))
    except Exception:
        log.exception("Job failed: %s", work.name)
        return JobFailed(work.name, str(JOB_FAULT))


@dataclass
class _Try:
    """The record that a `once` send has left. Only one claim of a row can make it."""

    work: Work
    engine: Engine
    recorded: datetime | None = None

    async def record(self) -> bool:
        def mark(turn: Turn) -> datetime | None:
            return turn.now if turn.use(WORK).set_tried(self.work, turn.now) else None

        if not (self.work.first_tried or self.recorded):
            self.recorded = await self.engine.write(mark)
        return bool(self.work.first_tried or self.recorded)

    def withdraw(self, turn: Turn) -> None:
        if self.recorded:
            turn.use(WORK).set_tried(replace(self.work, first_tried=self.recorded), None)


async def _send(work: Work, engine: Engine, courier: Courier) -> None:
    outgoing = OUTGOING.load(work.payload)
    delivery, this_try = outgoing.delivery, _Try(work, engine)
    receipt: Receipt | None = None
    if _worth_trying(work, outgoing, engine.clock(), courier):
        slot = delivery.slot
        ref = await engine.read(lambda turn: turn.use(WORK).posted(slot)) if slot else ""
        if delivery.once and isinstance(courier, OnceCourier):
            receipt = await courier.deliver_once(delivery, outgoing.nonce, ref, this_try.record)
        elif not delivery.once or await this_try.record():
            receipt = await courier.deliver(delivery, outgoing.nonce, ref)
        else:
            receipt = Later(LATE.total_seconds())

    def settle(turn: Turn) -> None:
        if isinstance(receipt, Later):
            this_try.withdraw(turn)
        _settle(work, outgoing, receipt, turn)

    await engine.write(settle)


def _worth_trying(work: Work, outgoing: Outgoing, now: datetime, courier: Courier) -> bool:
    if outgoing.delivery.once and work.first_tried:
        # Another process's clock may be ahead of this one's.
        return abs(now - work.first_tried).total_seconds() < courier.repeat_window
    return now <= outgoing.expires


def _settle(work: Work, outgoing: Outgoing, receipt: Receipt | None, turn: Turn) -> None:
    store, delivery = turn.use(WORK), outgoing.delivery
    match receipt:
        case Later(seconds):
            due = turn.now + timedelta(seconds=seconds)
            store.put_off(work, due, untried=True)
        case Unknown():
            _try_later(work, turn)
        case Sent(ref):
            live = _waiting(work, turn)
            store.finish(work)
            if delivery.slot:
                store.set_posted(delivery.slot, ref, turn.now)
            if live:
                wake(live, Delivered(), turn)
        case Refused(obstacle):
            live = _waiting(work, turn)
            store.finish(work)
            if obstacle is Obstacle.BLOCKED:
                place = delivery.place
                private = Place(place.platform, delivery.recipient or place.chat)
                announce(Reachable(private, reachable=False), turn)
            if live:
                wake(live, Undelivered(receipt), turn)
        case None:
            store.finish(work)
