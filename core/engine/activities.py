"""Stored activities as typed states."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from core.engine.documents import Codec
from core.engine.events import Place
from core.engine.ports import Hook, Port
from core.engine.screen import Screen
from core.engine.store import ConversationStore, Saved
from core.engine.wording import phrase

S = TypeVar("S")

_LOOK_BACK = 20
_KEPT_OFFERS = 4096

# By activity id: a hash of the state that was last drawn, and the actions that its view offered.
_offered: dict[int, tuple[int, tuple[str, ...]]] = {}


class Kind(ABC, Generic[S]):
    """How an `Activity` is stored and drawn: all of it that needs no turn.

    `states` is a frozen dataclass, or a union with one for each phase. A shared activity lives
    in a group's channel: any member may press, and its view is posted whenever its state changes.
    """

    kind: ClassVar[str]
    states: ClassVar[type | UnionType]
    version: ClassVar[int] = 1
    shared: ClassVar[bool] = False
    too_late: ClassVar[str] = phrase("That has closed.")  # answers a stale press, if shared

    @abstractmethod
    def view(self, state: S) -> Screen:
        """Pure: drawing it again is the remedy for every stale press and every crash."""

    def title(self, state: S) -> str:
        """What `/resume` calls it, as in "review". Empty when there is nothing to come back to."""
        return ""

    def undoes(self, state: S) -> str:
        """What its "undo" button takes back, as in "Moved 3 cards.", for `/undo` to ask about."""
        return ""

    def slot(self, state: S) -> str:
        """Which message a shared view is in. A new slot is a new message."""
        return ""

    def upgrade(self, version: int, document: str) -> str:
        """Rewrite a state that an older `version` stored."""
        return document

    def begin(self, state: S, key: str = "") -> "Begin":
        return Begin(self, state, key)


class Wiring(Protocol):
    """The part of the `Registry` that a turn looks things up in."""

    @property
    def activities(self) -> Mapping[str, Kind[Any]]: ...

    @property
    def factories(self) -> Mapping[Port[Any], Callable[[Any], Any]]: ...

    @property
    def hooks(self) -> Mapping[Hook[Any], Sequence[Any]]: ...


@dataclass(frozen=True)
class Begin:
    """Start an activity. A `key` names it for `turn.activities.find`, and closes its namesake."""

    activity: Kind[Any]
    state: Any
    key: str = ""


@dataclass(frozen=True)
class Live(Generic[S]):
    """An activity with its state read."""

    activity: Kind[S]
    saved: Saved
    state: S

    @property
    def id(self) -> int:
        return self.saved.id

    @property
    def reader(self) -> int | Place:
        """Whose language it is shown in: its learner's, unless the whole channel sees it."""
        saved = self.saved
        return saved.place if saved.learner_id is None or saved.place.public else saved.learner_id

    def view(self) -> Screen:
        screen = replace(self.activity.view(self.state), address=self.saved.address)
        if len(_offered) >= _KEPT_OFFERS:
            _offered.clear()
        _offered[self.id] = self._fingerprint, screen.actions()
        return screen

    def offers(self, action: str) -> bool:
        """Whether the view has this button. As a view is pure, its last drawing can say so."""
        drawn, actions = _offered.get(self.id, (None, ()))
        return action in (actions if drawn == self._fingerprint else self.view().actions())

    @property
    def _fingerprint(self) -> int:
        return hash((self.activity, self.saved.document))


class Activities:
    """Loads, finds and saves activities within one transaction."""

    def __init__(self, store: ConversationStore, registry: Wiring, now: datetime) -> None:
        self._store, self._kinds, self._now = store, registry.activities, now

    def load(self, activity_id: int, *, lock: bool = True) -> Live[Any] | None:
        return self._live(self._store.load(activity_id, lock=lock))

    def find(self, activity: Kind[S], key: str, learner_id: int | None) -> Live[S] | None:
        """The latest that began with this key. A shared activity has no learner."""
        return self._live(self._store.find(activity.kind, key, learner_id))

    def unfinished(self, learner_id: int) -> list[Saved]:
        """What the learner can come back to, the last touched first."""
        return self._store.recent(learner_id, _LOOK_BACK, titled=True)

    def title(self, saved: Saved) -> str:
        """In the current language. The stored one only marks the activity as unfinished."""
        live = self._live(saved)
        return str(live.activity.title(live.state)) if live else saved.title

    def latest(self, learner_id: int) -> int | None:
        """The id of the activity that the learner touched last."""
        return next((saved.id for saved in self._store.recent(learner_id, 1, titled=False)), None)

    def attended(self, activity_id: int, learner_id: int) -> bool:
        """Whether the learner has gone on to no other activity, nor to any other screen."""
        return self.latest(learner_id) == activity_id and self._store.is_watched(activity_id)

    def offering(self, action: str, learner_id: int) -> Live[Any] | None:
        """The learner's latest activity that has this button."""
        recent = map(self._live, self._store.recent(learner_id, _LOOK_BACK, titled=False))
        return next((live for live in recent if live and live.offers(action)), None)

    def create(self, begin: Begin, learner_id: int | None, place: Place, account: str) -> Live[Any]:
        activity = begin.activity
        saved = Saved(
            kind=activity.kind,
            version=activity.version,
            document=_codec(activity).dump(begin.state),
            learner_id=None if activity.shared else learner_id,
            place=place,
            account_id=account,
            touched=self._now,
            title=activity.title(begin.state),
            key=begin.key,
        )
        return Live(activity, self._store.create(saved), begin.state)

    def save(self, live: Live[S], state: S, *, advance: bool) -> Live[S]:
        saved = replace(
            live.saved,
            version=live.activity.version,
            document=_codec(live.activity).dump(state),
            title=live.activity.title(state),
            step=live.saved.step + advance,
            touched=self._now,
        )
        self._store.save(saved)
        return Live(live.activity, saved, state)

    def _live(self, saved: Saved | None) -> Live[Any] | None:
        if saved is None or (activity := self._kinds.get(saved.kind)) is None:
            return None
        document = saved.document
        if saved.version < activity.version:
            document = activity.upgrade(saved.version, document)
        return Live(activity, saved, _codec(activity).load(document))


@cache
def _codec(activity: Kind[Any]) -> Codec[Any]:
    return Codec(activity.states)
