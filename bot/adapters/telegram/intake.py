"""Stores polled updates while they are handled, so that Telegram need not wait for any turn."""

import asyncio
import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from bot.adapters.tasks import Tasks
from bot.adapters.telegram.transport import UPDATE_KINDS, Json
from core.engine.errors import Unavailable
from core.engine.events import Account, Platform
from core.engine.inbox import Inbox, Received

log = logging.getLogger(__name__)

MOST_IN_HAND = 2000  # beyond this many unfinished updates, the next ones wait at Telegram
_CLEAR_SECONDS = 0.25
_RECOVER_SECONDS = 60.0


class Intake:
    """Each batch is one write, which also deletes the updates that were finished before it.

    While somebody has updates in hand, their last finished one stays. After a crash its screen is
    then drawn first, so that text which they sent before seeing it is not taken as its answer.
    """

    def __init__(
        self, inbox: Inbox, bot: int, handle: Callable[[Json], asyncio.Task[None]], tasks: Tasks
    ) -> None:
        self._inbox, self._source = inbox, f"{Platform.TELEGRAM}:{bot}"
        self._handle, self._tasks = handle, tasks
        self._in_hand: dict[int, asyncio.Task[None]] = {}
        self._finished: set[int] = set()  # and not yet deleted
        self._unfinished: Counter[str] = Counter()  # by account
        self._last_finished: dict[str, int] = {}  # of each account among those
        self._recovered: set[int] = set()  # Telegram repeats one that it never heard was stored
        self._batch: list[Received] = []
        self._storing: asyncio.Task[None] | None = None
        self._writing, self._has_room = asyncio.Lock(), asyncio.Event()

    def accept(self, raw: Json) -> asyncio.Task[None]:
        """Start on an update. It may be confirmed to Telegram once the task has ended."""
        if self._storing is None:
            self._storing = self._tasks.start(self._store())
        if (number := raw["update_id"]) in self._recovered:
            self._recovered.remove(number)
        else:
            self._batch.append(Received(number, _account_in(raw), json.dumps(raw)))
            self._start(raw)
        return self._storing

    async def recover(self) -> None:
        """Start on the updates that a process stored and did not finish."""
        with suppress(Unavailable):
            async with self._writing:
                stored = await self._inbox.waiting(self._source)
                known = {*self._in_hand, *self._finished, *self._last_finished.values()}
                for number, _, payload in stored:
                    if number not in known:
                        self._recovered.add(number)
                        self._start(json.loads(payload))

    async def tend(self) -> None:
        """Never ends. It recovers again, since an earlier process may end after this one began."""
        recovered = time.monotonic()
        while True:
            await asyncio.sleep(_CLEAR_SECONDS)
            await self.clear()
            if time.monotonic() - recovered > _RECOVER_SECONDS:
                recovered = time.monotonic()
                await self.recover()

    async def clear(self) -> None:
        """Delete the finished updates now."""
        if self._finished:
            await self._write(())

    def _start(self, raw: Json) -> None:
        number, account = raw["update_id"], _account_in(raw)
        turn = self._in_hand[number] = self._handle(raw)
        self._unfinished[account] += 1
        turn.add_done_callback(partial(self._ended, number, account))

    def _ended(self, number: int, account: str, turn: asyncio.Task[None]) -> None:
        self._in_hand.pop(number, None)
        if not turn.cancelled():
            if account in self._last_finished:
                self._finished.add(self._last_finished.pop(account))
            self._unfinished[account] -= 1
            if self._unfinished[account]:
                self._last_finished[account] = number
            else:
                del self._unfinished[account]
                self._finished.add(number)
        if len(self._in_hand) <= MOST_IN_HAND:
            self._has_room.set()

    async def _store(self) -> None:
        batch, self._batch, self._storing = self._batch, [], None
        if not await self._write(batch):  # so Telegram must keep them until their turns are over
            await asyncio.gather(
                *(self._in_hand[one.number] for one in batch if one.number in self._in_hand),
                return_exceptions=True,
            )
        if len(self._in_hand) > MOST_IN_HAND:
            self._has_room.clear()
            await self._has_room.wait()

    async def _write(self, batch: Sequence[Received]) -> bool:
        async with self._writing:
            finished = set(islice(self._finished, MOST_IN_HAND))  # more pile up only in an outage
            try:
                await self._inbox.update(self._source, batch, finished)
            except Unavailable:  # the turns report it
                return False
            except Exception:
                log.exception("Telegram's updates could not be stored")
                return False
            self._finished -= finished
            return True


def _account_in(raw: Json) -> str:
    senders = (raw[kind]["from"] for kind in UPDATE_KINDS if "from" in raw.get(kind, ()))
    return next((str(Account(Platform.TELEGRAM, str(user["id"]))) for user in senders), "")
