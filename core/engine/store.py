"""What the engine needs from storage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol, TypeVar

from core.engine.events import Account, Place, Sender
from core.engine.ports import Port
from core.engine.queue import Shards, Work
from core.engine.screen import Address, Screen

T = TypeVar("T")


class Database(Protocol):
    """Runs a plain function in a transaction, whose handle only stores understand."""

    async def write(self, change: Callable[[Any], T]) -> T:
        """Commit if it returns and roll back if it raises. It may be run again after a clash."""

    async def write_first(self, change: Callable[[Any], T]) -> T:
        """Like `write`, ahead of the writes that are waiting. It must take no learner's lock."""

    async def read(self, query: Callable[[Any], T]) -> T: ...


@dataclass(frozen=True, slots=True)
class Saved:
    """A stored activity. It has no learner if it is shared, or an anonymous admin began it."""

    kind: str
    version: int
    document: str
    learner_id: int | None
    place: Place  # where it was last shown
    account_id: str  # and to whom
    touched: datetime
    title: str = ""
    key: str = ""
    step: int = 0
    id: int = 0

    @property
    def address(self) -> Address:
        return Address(self.id, self.step)


@dataclass(frozen=True, slots=True)
class Focus:
    """The last screen that an account was shown in a room: typed text answers this or nothing."""

    account_id: int
    room: str
    shown: Address | Screen | None
    language: str = ""  # the learner's, if they have one


class ConversationStore(Protocol):
    """Who is speaking, and where each conversation stands."""

    def identify(self, sender: Sender, room: str, now: datetime) -> tuple[int, Focus]:
        """The sender's learner, locked until the turn ends. A new one gets `sender.language`."""

    def learner_of(self, account: Account) -> int | None: ...

    def learner_language(self, learner_id: int) -> str:
        """Empty if they have none, as with a group's."""

    def group_language(self, place: Place) -> str: ...

    def lock(self, learner_id: int) -> None: ...

    def first_sight(self, event_key: str, now: datetime) -> bool: ...

    def set_focus(self, focus: Focus) -> None: ...

    def is_watched(self, activity_id: int) -> bool: ...

    def follow(self, activity_id: int, shown: Address | Screen) -> bool:
        """Move on whoever is looking at the activity, and say whether anyone is."""

    def load(self, activity_id: int, *, lock: bool = True) -> Saved | None: ...

    def create(self, saved: Saved) -> Saved: ...

    def save(self, saved: Saved) -> None: ...

    def find(self, kind: str, key: str, learner_id: int | None) -> Saved | None: ...

    def recent(self, learner_id: int, limit: int, *, titled: bool) -> list[Saved]:
        """The learner's activities, the last touched first."""

    def push_checkpoint(self, activity_id: int, document: str) -> None: ...

    def pop_checkpoint(self, activity_id: int) -> str | None: ...

    def move_group(self, place: Place, new_group: str) -> None: ...

    def prune(self, now: datetime) -> bool:
        """Delete a batch of what has expired, and say whether there may be more."""


class WorkStore(Protocol):
    """The work table, and the messages that its sends have posted."""

    def add(self, work: Work) -> None: ...

    def cancel(self, key: str) -> None: ...

    def abandon(self, activity_id: int) -> None: ...

    def due_lanes(
        self, lanes: Sequence[str], now: datetime, only: int | Shards | None
    ) -> list[str]:
        """Those with work to claim: all of it, or `only` that of one learner or of some shards."""

    def is_busy(self, learner_id: int) -> bool:
        """Whether a job of the learner's is waiting or running, other than in the ahead lane."""

    def is_running(self, lane: str, now: datetime) -> bool:
        """Whether any process is doing work of this lane."""

    def claim(
        self,
        lane: str,
        now: datetime,
        until: datetime,
        limit: int,
        only: int | Shards | None,
        *,
        share: int | None = None,
        bulk: bool = True,
    ) -> list[Work]:
        """Lease the first work that is due, but none of a learner who has `share` leases here.

        Without `bulk`, work of that priority or a lower one is left waiting.
        """

    def renew(self, ids: Sequence[int], until: datetime) -> set[int]:
        """Extend the leases, and say which of the rows are still there."""

    def finish(self, work: Work) -> bool:
        """Delete it. False if it was cancelled, or was replaced and is now free to be claimed."""

    def put_off(self, work: Work, due: datetime, *, untried: bool) -> None: ...

    def set_tried(self, work: Work, at: datetime | None) -> bool:
        """Change `first_tried`. False if the row is gone or replaced, or another claim did so."""

    def posted(self, slot: str) -> str: ...

    def set_posted(self, slot: str, ref: str, now: datetime) -> None: ...


class MediaStore(Protocol):
    """Files by the SHA-256 of their content. One that no note refers to is kept for a week."""

    def put(self, data: bytes, now: datetime) -> str: ...

    def put_sent(self, data: bytes, learner_id: int | None, now: datetime) -> str:
        """A file from a learner, which counts against their quota."""

    def sent_by(self, learner_id: int, start: str) -> str | None:
        """The digest that starts so, of a file that this learner sent lately."""

    def put_made(self, data: bytes, learner_id: int, now: datetime) -> str:
        """An export or a chart. No quota refuses one, so only a learner's last few are kept."""

    def get(self, digest: str) -> bytes | None: ...

    def prune(self, now: datetime, after: str) -> str | None:
        """Look through a batch of files. Gives the digest to go on after, or None at the end."""


CONVERSATIONS: Port[ConversationStore] = Port("conversations")
WORK: Port[WorkStore] = Port("work")
MEDIA: Port[MediaStore] = Port("media")
