"""Stored activities as typed states."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any, Generic, TypeVar

from core.engine.activity import Activity, Begin
from core.engine.documents import Codec
from core.engine.events import Place
from core.engine.registry import Registry
from core.engine.screen import Screen
from core.engine.store import ConversationStore, Saved

S = TypeVar("S")

_LOOK_BACK = 20


@dataclass(frozen=True)
class Live(Generic[S]):
    """An activity with its state read."""

    activity: Activity[S]
    saved: Saved
    state: S

    @property
    def id(self) -> int:
        return self.saved.id

    def view(self) -> Screen:
        return replace(self.activity.view(self.state), address=self.saved.address)


class Activities:
    """Loads, finds and saves activities within one transaction."""

    def __init__(self, store: ConversationStore, registry: Registry, now: datetime) -> None:
        self._store, self._kinds, self._now = store, registry.activities, now

    def load(self, activity_id: int, *, lock: bool = True) -> Live[Any] | None:
        return self._live(self._store.load(activity_id, lock=lock))

    def find(self, activity: Activity[S], key: str, learner_id: int | None) -> Live[S] | None:
        """The latest that began with this key. A shared activity has no learner."""
        return self._live(self._store.find(activity.kind, key, learner_id))

    def unfinished(self, learner_id: int) -> list[Saved]:
        """What the learner can come back to, the last touched first."""
        return self._store.recent(learner_id, _LOOK_BACK, titled=True)

    def latest(self, learner_id: int) -> int | None:
        """The id of the activity that the learner touched last."""
        return next((saved.id for saved in self._store.recent(learner_id, 1, titled=False)), None)

    def attended(self, activity_id: int, learner_id: int) -> bool:
        """Whether the learner has gone on to no other activity, nor to any other screen."""
        return self.latest(learner_id) == activity_id and self._store.is_watched(activity_id)

    def offering(self, action: str, learner_id: int) -> Live[Any] | None:
        """The learner's latest activity that has this button."""
        recent = map(self._live, self._store.recent(learner_id, _LOOK_BACK, titled=False))
        return next((live for live in recent if live and live.view().offers(action)), None)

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
def _codec(activity: Activity[Any]) -> Codec[Any]:
    return Codec(activity.states)
