"""The mirror: every row of a learner's Anki collection, and how it meets their cards here.

Devices change it through the protocol. The chat changes it only in `Mapper.send`.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from core.engine.errors import Refusal
from core.engine.ports import Hook, Port
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.engine.work import Workbench
from core.sync.rows import Kind, Object

STILL_STORING = phrase("Lorebound is still storing your Anki collection. Try again in a minute.")


class State(StrEnum):
    """A learner has at most one mirror that is loading, applying or ready: their current one."""

    RECEIVING = "receiving"  # an upload's file is being stored
    LOADING = "loading"  # its file is being read into rows
    APPLYING = "applying"  # a finished sync is being written into its rows
    READY = "ready"
    REPLACED = "replaced"  # by an upload or a restore, and still in rows
    KEPT = "kept"  # replaced, and packed into a file
    DISCARDED = "discarded"


@dataclass(frozen=True, slots=True)
class Mirror:
    """One collection. A full upload or a restore makes a new one, with a new id."""

    id: int
    learner_id: int
    state: State
    crt: int  # seconds
    mod: int  # milliseconds
    scm: int  # milliseconds
    usn: int
    notes: int
    cards: int
    reviews: int
    size: int  # in bytes, of its rows and its file
    at: datetime  # when it was made or, once replaced, when that happened
    source: int = 0  # the id of the kept mirror that it is being restored from

    @property
    def set_aside(self) -> State:
        """The state that it takes when another becomes the current one."""
        if self.state is not State.READY:
            raise Refusal(STILL_STORING)
        return State.REPLACED if self.cards or self.reviews else State.DISCARDED


class MirrorRows(Protocol):
    """What the chat asks of a mirror's rows. The sync server uses their store directly."""

    def config(self) -> Object: ...

    def unmapped(self, kind: Kind, limit: int) -> dict[int, int]:
        """The usn by id, in order of id, of rows and graves from devices that wait to be mapped."""


class MediaFolder(Protocol):
    """One learner's media by name. It outlasts their mirrors, as it does in Anki."""

    def clear_some(self) -> bool:
        """Delete a batch of names, leaving no trace for devices. False if there were none."""


class MirrorStore(Protocol):
    """Learners' mirrors."""

    def current(self, learner_id: int) -> Mirror | None: ...

    def ready(self, learner_id: int) -> Mirror | None:
        """The current mirror, unless it is half written. `Mapper.arrived` follows the rest."""

    def rows(self, mirror: Mirror) -> MirrorRows: ...

    def media(self, learner_id: int) -> MediaFolder: ...

    def of_learner(self, learner_id: int, *states: State) -> list[Mirror]:
        """The latest first."""

    def create(
        self,
        learner_id: int,
        state: State,
        now: datetime,
        *,
        crt: int,
        mod: int,
        scm: int,
        usn: int,
        source: int = 0,
    ) -> Mirror:
        """An empty mirror."""

    def move(self, mirror: Mirror, state: State, at: datetime | None = None) -> None:
        """Change its state, which ends any sync that is under way."""

    def discard_all(self, learner_id: int) -> None: ...

    def expire(self, state: State, before: datetime) -> None:
        """Discard the mirrors that have been in this state since before then."""

    def sweep(self, learner_id: int | None = None) -> bool:
        """Delete a batch of what is discarded, or packed already. False if there was none."""


class Mapper(Protocol):
    """What joins a mirror to the learner's cards. Turns and benches act for that learner."""

    def waiting(self, mirror: Mirror, turn: Turn) -> bool:
        """Whether the chat has changes for the mirror. Every sync asks, in a read."""

    async def send(self, bench: Workbench) -> None:
        """Write the chat's changes into the ready mirror, as a sync or a download starts.

        Each write must leave a sound collection, since a long run is cancelled between two.
        """

    def finished(self, usn: int, min_usn: int, turn: Turn) -> None:
        """A sync has ended. Its rows have `usn`, and it had not seen those from `min_usn` on."""

    def replaced(self, turn: Turn) -> None:
        """An upload or a restore has become the ready mirror, and all its rows are unmapped."""

    def arrived(self, turn: Turn) -> None:
        """Queue the mapping of the ready mirror's unmapped rows and media."""

    def forget(self, turn: Turn) -> None:
        """The learner has no mirror any more."""


MIRRORS: Port[MirrorStore] = Port("mirrors")
MAPPERS: Hook[Mapper] = Hook("mappers")
