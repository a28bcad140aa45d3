"""A platform's updates, stored from when they arrive until they have been handled.

An adapter can then confirm them to the platform at once, and still lose none in a crash.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.store import Database

KEEP_UPDATES = timedelta(days=1)  # as Telegram does; so an old backup replays nothing


class Received(NamedTuple):
    """One update, in the platform's own form."""

    number: int
    account: str  # of its sender, whose `/forget` deletes it; empty if it has none
    payload: str


class InboxStore(Protocol):
    """A `source` names one bot, whose updates are numbered in the order of their arrival."""

    def add(self, source: str, updates: Sequence[Received], now: datetime) -> None:
        """One that is already there is left as it is."""

    def remove(self, source: str, numbers: Collection[int]) -> None: ...

    def waiting(self, source: str, since: datetime) -> list[Received]: ...


INBOX: Port[InboxStore] = Port("inbox")


class Inbox:
    """What an adapter uses. Both methods raise `Unavailable` while the database is."""

    def __init__(
        self, database: Database, store: Callable[[Any], InboxStore], clock: Callable[[], datetime]
    ) -> None:
        self._database, self._store, self._clock = database, store, clock

    async def update(self, source: str, new: Sequence[Received], handled: Collection[int]) -> None:
        """One write, which does not queue behind turns: an overload would stay out of sight."""

        def change(transaction: Any) -> None:
            store = self._store(transaction)
            store.add(source, new, self._clock())
            store.remove(source, handled)

        await self._database.write_first(change)

    async def waiting(self, source: str) -> list[Received]:
        """The oldest first."""
        since = self._clock() - KEEP_UPDATES
        return await self._database.read(lambda sql: self._store(sql).waiting(source, since))
