"""Putting one collection in the place of another, by an upload or a restore, without loss."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.engine.delivery import Delivery, Priority
from core.engine.errors import Refusal
from core.engine.events import Place
from core.engine.registry import Chore
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Job, Lane, Task
from core.study.people.learners import LEARNERS, Preference
from core.sync.mirror import MAPPERS, MIRRORS, STILL_STORING, Mirror, State

KEEP_FOR = timedelta(days=30)
CONFIRM_WITHIN = timedelta(days=1)
_RECEIVE_WITHIN = timedelta(hours=1)
_FEW_REVIEWS = 100  # the chat may have sent as many that the uploading device has not fetched

# Does what a learner's mirrors still need: applying, loading, packing and sweeping.
SETTLE = Job("settle mirrors", Lane.SYNC, bool, bool)


@dataclass(frozen=True, slots=True)
class HeldUpload:
    """The size of an upload that was refused as too small, and whether the learner wants it."""

    cards: int = 0
    reviews: int = 0
    at: datetime | None = None
    confirmed: bool = False

    def is_recent(self, now: datetime) -> bool:
        return self.at is not None and now - self.at < CONFIRM_WITHIN


HELD_UPLOAD = Preference("held upload", HeldUpload())


def settle_later(turn: Turn) -> None:
    turn.start_ahead(SETTLE, True, turn.now, f"settle mirrors:{turn.learner_id}")


def may_replace(cards: int, reviews: int, turn: Turn) -> bool:
    """Whether an upload of this size may go ahead. If not, it is noted for the learner to judge."""
    old, held = turn.use(MIRRORS).current(turn.learner_id), HELD_UPLOAD.get(turn)
    if old is None or (2 * cards >= old.cards and 2 * reviews + _FEW_REVIEWS >= old.reviews):
        return True
    if held.confirmed and held.is_recent(turn.now) and cards >= held.cards:
        return True
    HELD_UPLOAD.set(turn, HeldUpload(cards, reviews, turn.now))
    return False


def answer_upload(turn: Turn, *, wanted: bool) -> None:
    if not (held := HELD_UPLOAD.get(turn)).is_recent(turn.now):
        raise Refusal(tr("No upload is waiting for your word. /sync shows how things stand."))
    HELD_UPLOAD.set(turn, replace(held, confirmed=True) if wanted else HeldUpload())


def make_current(mirror: Mirror, turn: Turn) -> None:
    """Start loading a mirror from its file, and keep the one that it replaces."""
    store = turn.use(MIRRORS)
    if old := store.current(turn.learner_id):
        store.move(old, old.set_aside, turn.now)
    store.move(mirror, State.LOADING, turn.now)
    if HELD_UPLOAD.get(turn).at:
        HELD_UPLOAD.set(turn, HeldUpload())
    settle_later(turn)


def kept(turn: Turn) -> list[Mirror]:
    """The collections that can be restored, the latest first."""
    found = turn.use(MIRRORS).of_learner(turn.learner_id, State.REPLACED, State.KEPT)
    return [mirror for mirror in found if turn.now - mirror.at < KEEP_FOR]


def restore(old: Mirror, turn: Turn) -> None:
    """A new `scm` tells every device that it needs a full sync."""
    store, now = turn.use(MIRRORS), int(turn.now.timestamp() * 1000)
    current = store.current(turn.learner_id) or old
    stamp = max(now, current.mod, current.scm, old.mod, old.scm) + 1
    values = {"crt": old.crt, "mod": stamp, "scm": stamp, "usn": old.usn + 1, "source": old.id}
    make_current(store.create(turn.learner_id, State.RECEIVING, turn.now, **values), turn)


def drop(old: Mirror, turn: Turn) -> None:
    """Delete a kept collection, unless the one that is being loaded may still need it."""
    store = turn.use(MIRRORS)
    if store.of_learner(turn.learner_id, State.LOADING):
        raise Refusal(STILL_STORING)
    store.move(old, State.DISCARDED)
    settle_later(turn)


def announce_ready(turn: Turn) -> None:
    """Have all of a mirror that is new to the learner mapped."""
    for mapper in turn.all(MAPPERS):
        mapper.replaced(turn)
        mapper.arrived(turn)


def delete_all(turn: Turn) -> None:
    """Delete the learner's mirrors and media folder. Their cards here stay."""
    turn.use(MIRRORS).discard_all(turn.learner_id)
    for mapper in turn.all(MAPPERS):
        mapper.forget(turn)
    settle_later(turn)
    _clear_media(True, turn)


def _clear_media(_payload: bool, turn: Turn) -> None:
    if turn.use(MIRRORS).media(turn.learner_id).clear_some():
        turn.schedule(CLEAR_MEDIA, True, turn.now, f"clear media folder:{turn.learner_id}")


CLEAR_MEDIA = Task("clear media folder", bool, _clear_media)


def tell(screen: Screen, topic: str, turn: Turn) -> None:
    """Say in the chat what the protocol has no room for."""
    for account in turn.use(LEARNERS).accounts(turn.learner_id):
        delivery = Delivery(Place.private(account), screen, Priority.URGENT)
        turn.send(delivery, key=f"sync:{topic}:{account}")


def after_link(_gone: int, turn: Turn) -> None:
    store = turn.use(MIRRORS)
    if store.of_learner(turn.learner_id, *State):
        settle_later(turn)
    if store.ready(turn.learner_id):
        announce_ready(turn)


def expire(turn: Turn) -> Chore | None:
    store = turn.use(MIRRORS)
    store.expire(State.RECEIVING, turn.now - _RECEIVE_WITHIN)
    for state in (State.REPLACED, State.KEPT):
        store.expire(state, turn.now - KEEP_FOR)
    return _sweep(turn)


def _sweep(turn: Turn) -> Chore | None:
    return _sweep if turn.use(MIRRORS).sweep() else None
