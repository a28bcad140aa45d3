"""One transaction, as a feature sees it: who, where, when, the stores, and work to queue."""

import secrets
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random
from typing import Any, Protocol, TypeVar

from core.engine.activities import Activities, Begin, Live, Wiring
from core.engine.delivery import Delivery, Priority
from core.engine.documents import Codec
from core.engine.errors import Refusal
from core.engine.events import TERMINAL_ACCOUNT, Account, Place, Sender
from core.engine.language import DEFAULT_LANGUAGE, ENGLISH, speaking
from core.engine.ports import Hook, Port
from core.engine.queue import (
    OUTGOING,
    Outgoing,
    Work,
    WorkKind,
    shard_key,
    timer_lane,
)
from core.engine.screen import Address, Screen
from core.engine.store import CONVERSATIONS, WORK
from core.engine.text import Part
from core.engine.wording import tr

T = TypeVar("T")

SEND_FOR = timedelta(days=1)


class Schedulable(Protocol[T]):
    """What a turn needs of a `Task` to queue it."""

    name: str
    payloads: Codec[T]

    @property
    def lane(self) -> str: ...


class Startable(Schedulable[T], Protocol):
    """What a turn needs of a `Job` to queue it."""

    patient: bool


class TurnAware:
    """A store that asks whom it acts for. `Turn.use` tells it."""

    turn: "Turn | None" = None


class Turn:
    """All that a step may touch. `sender` is None when the clock or a job started the turn."""

    def __init__(self, transaction: Any, registry: Wiring, now: datetime, chance: Random) -> None:
        self.now, self.chance, self.registry = now, chance, registry
        self.sender: Sender | None = None
        self.place: Place | None = None
        self.acting_for: int | None = None  # the learner, where there is one
        self.activity_id = 0  # of the activity whose step is running
        self.notes: list[Part] = []
        self.toasted = ""
        self.due_lanes: set[str] = set()
        self._transaction = transaction
        self._stores: dict[Port[Any], Any] = {}
        self._jobs: list[tuple[Work, bool]] = []
        self._timers: dict[str, datetime] = {}
        self.activities = Activities(self.use(CONVERSATIONS), registry, now)

    @property
    def learner_id(self) -> int:
        if self.acting_for is None:
            raise Refusal(tr("You are posting anonymously. Use your own account for this."))
        return self.acting_for

    def use(self, port: Port[T]) -> T:
        if port not in self._stores:
            self._stores[port] = made = self.registry.factories[port](self._transaction)
            if isinstance(made, TurnAware):
                made.turn = self
        store: T = self._stores[port]
        return store

    def end(self) -> None:
        """Stores refer back to their turn, so without this all would wait for the collector."""
        self._stores.clear()

    def all(self, hook: Hook[T]) -> Sequence[T]:
        return self.registry.hooks.get(hook, ())

    @property
    def default_language(self) -> str:
        return next(iter(self.all(DEFAULT_LANGUAGE)), ENGLISH)

    def language_of(self, reader: int | Account | Place | None) -> str:
        """The language of a learner, by id, account or private chat, or of a group's channel.

        A learner who has none came before there was a choice, and stays in English. The
        terminal's learner follows the default.
        """
        store, default = self.use(CONVERSATIONS), self.default_language
        match reader:
            case Place() if reader.group:
                return store.group_language(reader) or default
            case Place(platform, chat):
                return self.language_of(Account(platform, chat))
            case Account():
                return self.language_of(store.learner_of(reader))
            case None:
                return default
        follows = default != ENGLISH and reader == store.learner_of(TERMINAL_ACCOUNT)
        return store.learner_language(reader) or (default if follows else ENGLISH)

    def speaking_to(self, reader: int | Account | Place | None) -> AbstractContextManager[None]:
        """Inside this, messages are worded for somebody other than whom the turn answers."""
        return speaking(self.language_of(reader))

    def note(self, remark: Part) -> None:
        """Put a line above the next screen, this once."""
        self.notes.append(remark)

    def toast(self, remark: str) -> None:
        """Tell the sender alone, in at most 200 characters."""
        self.toasted = remark

    def checkpoint(self, codec: Codec[T], value: T) -> None:
        """Keep a before-image on this activity's undo stack."""
        self.use(CONVERSATIONS).push_checkpoint(self.activity_id, codec.dump(value))

    def last_checkpoint(self, codec: Codec[T]) -> T | None:
        """Take the newest before-image off the stack."""
        document = self.use(CONVERSATIONS).pop_checkpoint(self.activity_id)
        return None if document is None else codec.load(document)

    def start(self, job: Startable[T], payload: T) -> None:
        """Queue a job for the activity and the step on which this turn ends."""
        work = Work(WorkKind.JOB, job.lane, job.name, job.payloads.dump(payload), self.now)
        self._jobs.append((work, not job.patient))

    def start_ahead(
        self,
        job: Schedulable[T],
        payload: T,
        due: datetime,
        key: str,
        learner_id: int | None = None,
    ) -> None:
        """Queue a job whose result goes to no activity, in place of any under the same key.

        It is this turn's learner's, unless a chore names one.
        """
        work = Work(WorkKind.JOB, job.lane, job.name, job.payloads.dump(payload), due, key)
        self._queue(replace(work, priority=Priority.BULK, learner_id=learner_id or self.acting_for))

    def set_timer(self, name: str, due: datetime) -> None:
        """Wake the activity on which this turn ends, if by then it is still at that step."""
        self._timers[name] = due

    def abandon(self) -> None:
        """Cancel this activity's jobs and timers, running ones too."""
        self.use(WORK).abandon(self.activity_id)

    def schedule(self, task: Schedulable[T], payload: T, due: datetime, key: str) -> None:
        """Run a task for this turn's learner, in place of any that waits under the same key."""
        self.schedule_for(self.acting_for, task, payload, due, key)

    def schedule_for(
        self, learner_id: int | None, task: Schedulable[T], payload: T, due: datetime, key: str
    ) -> None:
        """The same for another learner or, as with a group's own task, for none."""
        document = task.payloads.dump(payload)
        work = Work(WorkKind.TASK, task.lane, task.name, document, due, key)
        self._queue(replace(work, learner_id=learner_id))

    def cancel(self, key: str) -> None:
        """Drop the task of this key, or the message that waits for this slot."""
        self.use(WORK).cancel(key)

    def send(
        self,
        delivery: Delivery,
        expires: datetime | None = None,
        about: Address | None = None,
        key: str = "",
    ) -> None:
        """Queue a message, in place of one that still waits for its slot or under its `key`.

        The step that it is `about` hears whether it arrived. On Discord it goes through the shard
        that knows what the place has on screen, but a reminder needs no particular one.
        """
        outgoing = Outgoing(delivery, secrets.token_hex(12), expires or self.now + SEND_FOR)
        self._queue(
            Work(
                kind=WorkKind.SEND,
                lane=delivery.place.platform,
                name=delivery.place.chat,
                payload=OUTGOING.dump(outgoing),
                due=self.now,
                key=delivery.slot or key or None,
                priority=delivery.priority,
                activity_id=about.activity if about else None,
                step=about.step if about else None,
                shard_key=None if delivery.priority is Priority.BULK else shard_key(delivery.place),
            )
        )

    def launch(self, begin: Begin, place: Place) -> Screen:
        """Start an activity that nobody asked for, and give its first screen.

        A shared one is posted at once. Any other is the caller's to `send`, and takes no typed
        text until one of its buttons is pressed, so it never steals an answer.
        """
        account = "" if place.group else place.chat
        live = self.activities.create(begin, self.acting_for, place, account)
        self.bind(live)
        if begin.activity.shared:
            self.publish(live, Priority.URGENT)
        with self.speaking_to(live.reader):
            return live.view()

    def slot(self, activity_id: int, name: str) -> str:
        """The delivery slot of one of a shared activity's messages."""
        return f"activity:{activity_id}:{name}"

    def publish(self, live: Live[Any], priority: Priority) -> None:
        slot = self.slot(live.id, live.activity.slot(live.state))
        with self.speaking_to(live.saved.place):
            delivery = Delivery(live.saved.place, live.view(), priority, slot)
        self.send(delivery, about=live.saved.address)

    def bind(self, live: Live[Any] | None) -> None:
        """Queue the jobs and timers that were asked for, now that their activity is known."""
        activity_id, step = live.saved.address if live else (None, None)
        shared = live is not None and live.activity.shared
        timers = [(self._timer(live, name), True) for name in self._timers] if live else []
        for work, tied in (*self._jobs, *timers):
            self._queue(
                replace(
                    work,
                    priority=Priority.BULK if self._has_a_job(work) else work.priority,
                    learner_id=None if shared else self.acting_for,
                    activity_id=activity_id,
                    step=step if tied else None,
                )
            )
        self._jobs.clear()
        self._timers.clear()

    def _timer(self, live: Live[Any], name: str) -> Work:
        place = live.saved.place
        return Work(
            kind=WorkKind.TIMER,
            lane=timer_lane(place.platform),
            name=name,
            payload=self.now.isoformat(),
            due=self._timers[name],
            key=f"timer:{live.id}:{name}",
            shard_key=shard_key(place),
        )

    def _has_a_job(self, work: Work) -> bool:
        """A learner's second job waits behind everyone's first, so nobody can fill a lane."""
        learner_id = self.acting_for if work.kind is WorkKind.JOB else None
        return learner_id is not None and self.use(WORK).is_busy(learner_id)

    def _queue(self, work: Work) -> None:
        self.use(WORK).add(work)
        if work.due <= self.now:
            self.due_lanes.add(work.lane)
