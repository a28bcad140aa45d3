"""Accounts, activities and what each account is looking at."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import and_, bindparam, delete, func, insert, select, update

from core.engine.documents import Codec
from core.engine.events import Account, Place, Sender
from core.engine.inbox import KEEP_UPDATES
from core.engine.screen import Address, Screen
from core.engine.store import Focus, Saved
from storage.db.batches import delete_some
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store
from storage.tables.engine import ACTIVITY, CHECKPOINT, FINISHED, FOCUS, INBOX, POSTED, SEEN_EVENT
from storage.tables.groups import GROUP
from storage.tables.people import ACCOUNT, LEARNER

KEEP_EVENTS = timedelta(days=3)  # Telegram redelivers for one
KEEP_FINISHED = timedelta(days=30)
PRUNED_ROWS, PRUNED_ACTIVITIES = 1000, 25  # in one batch; an activity takes its undo stack along

_PLACE, _SCREEN = Codec(Place, common=True), Codec(Screen)

_ACCOUNT = and_(
    ACCOUNT.c.platform == bindparam("platform"), ACCOUNT.c.external_id == bindparam("id")
)
_WHO = (
    select(ACCOUNT.c.id, ACCOUNT.c.learner_id, LEARNER.c.name, LEARNER.c.settings)
    .join(LEARNER)
    .where(_ACCOUNT)
)
# FOR NO KEY UPDATE, which lets other transactions go on adding rows that refer to the learner.
_WHO_LOCKED = Prepared(_WHO.with_for_update(of=LEARNER, key_share=True))
_LOCK = select(LEARNER.c.id).where(LEARNER.c.id == bindparam("id")).with_for_update(key_share=True)
_SETTINGS = Prepared(select(LEARNER.c.settings).where(LEARNER.c.id == bindparam("id")))
_RULES = Prepared(
    select(GROUP.c.rules).where(
        GROUP.c.platform == bindparam("platform"), GROUP.c.key == bindparam("key")
    )
)
_FOCUS = Prepared(
    select(FOCUS).where(
        FOCUS.c.account_id == bindparam("account"), FOCUS.c.room == bindparam("room")
    )
)
_LOAD = select(ACTIVITY).where(ACTIVITY.c.id == bindparam("id"))
_LOAD_LOCKED = Prepared(_LOAD.with_for_update(key_share=True))
_SAVE = Prepared(update(ACTIVITY).where(ACTIVITY.c.id == bindparam("activity")))
_PUSH = Prepared(insert(CHECKPOINT))


class SqlConversations(Store):
    """Implements `ConversationStore`."""

    def identify(self, sender: Sender, room: str, now: datetime) -> tuple[int, Focus]:
        account = sender.account
        while not (who := self.sql.first(_WHO_LOCKED, platform=account.platform, id=account.id)):
            self._register(sender, now)
        if sender.name and sender.name != who.name:
            self.sql.run(update(LEARNER).where(LEARNER.c.id == who.learner_id), name=sender.name)
        shown: Address | Screen | None = None
        # Read apart from the lock, so that it is what the turn before this one left.
        if row := self.sql.first(_FOCUS, account=who.id, room=room):
            shown = _SCREEN.load(row.screen) if row.screen else Address(row.activity_id, row.step)
        return who.learner_id, Focus(who.id, room, shown, _language(who.settings))

    def learner_of(self, account: Account) -> int | None:
        who = self.sql.first(_WHO, platform=account.platform, id=account.id)
        return who.learner_id if who else None

    def learner_language(self, learner_id: int) -> str:
        row = self.sql.first(_SETTINGS, id=learner_id)
        return _language(row.settings) if row else ""

    def group_language(self, place: Place) -> str:
        row = self.sql.first(_RULES, platform=place.platform, key=place.group)
        return _language(row.rules) if row else ""

    def lock(self, learner_id: int) -> None:
        if not self.sql.is_sqlite:
            self.sql.first(_LOCK, id=learner_id)

    def first_sight(self, event_key: str, now: datetime) -> bool:
        return self.sql.insert_if_new(SEEN_EVENT, key=event_key, at=now)

    def set_focus(self, focus: Focus) -> None:
        self.sql.upsert(FOCUS, account_id=focus.account_id, room=focus.room, **_shown(focus.shown))

    def is_watched(self, activity_id: int) -> bool:
        watching = select(FOCUS.c.account_id).where(FOCUS.c.activity_id == activity_id)
        return self.sql.first(watching.limit(1)) is not None

    def follow(self, activity_id: int, shown: Address | Screen) -> bool:
        watching = update(FOCUS).where(FOCUS.c.activity_id == activity_id)
        return self.sql.run(watching.values(_shown(shown))) > 0

    def load(self, activity_id: int, *, lock: bool = True) -> Saved | None:
        row = self.sql.first(_LOAD_LOCKED if lock else _LOAD, id=activity_id)
        return _saved(row) if row else None

    def create(self, saved: Saved) -> Saved:
        if saved.key:
            namesakes = _named(saved.kind, saved.key, saved.learner_id)
            self.sql.run(update(ACTIVITY).where(namesakes, ACTIVITY.c.title != "").values(title=""))
        fixed = {"kind": saved.kind, "key": saved.key, "learner_id": saved.learner_id}
        return replace(saved, id=self.sql.insert(ACTIVITY, **fixed, **_changing(saved)))

    def save(self, saved: Saved) -> None:
        self.sql.run(_SAVE, activity=saved.id, **_changing(saved))

    def find(self, kind: str, key: str, learner_id: int | None) -> Saved | None:
        named = select(ACTIVITY).where(_named(kind, key, learner_id))
        row = self.sql.first(named.order_by(ACTIVITY.c.id.desc()).limit(1))
        return _saved(row) if row else None

    def recent(self, learner_id: int, limit: int, *, titled: bool) -> list[Saved]:
        query = select(ACTIVITY).where(ACTIVITY.c.learner_id == learner_id)
        if titled:
            query = query.where(ACTIVITY.c.title != "")
        query = query.order_by(ACTIVITY.c.touched.desc(), ACTIVITY.c.id.desc()).limit(limit)
        return [_saved(row) for row in self.sql.all(query)]

    def push_checkpoint(self, activity_id: int, document: str) -> None:
        self.sql.run(_PUSH, activity_id=activity_id, document=document)

    def pop_checkpoint(self, activity_id: int) -> str | None:
        last = select(func.max(CHECKPOINT.c.id)).where(CHECKPOINT.c.activity_id == activity_id)
        popped = delete(CHECKPOINT).where(CHECKPOINT.c.id == last.scalar_subquery())
        document: str | None = self.sql.scalar(popped.returning(CHECKPOINT.c.document))
        return document

    def move_group(self, place: Place, new_group: str) -> None:
        there = self.sql.json_field(ACTIVITY.c.place, "group") == place.group
        for row in self.sql.all(select(ACTIVITY).where(there)):
            saved = _saved(row)
            if saved.place.platform is place.platform:
                self.save(
                    replace(saved, place=replace(saved.place, chat=new_group, group=new_group))
                )

    def prune(self, now: datetime) -> bool:
        first = select(SEEN_EVENT.c.id).order_by(SEEN_EVENT.c.id).limit(PRUNED_ROWS).subquery()
        oldest = SEEN_EVENT.c.id <= select(func.max(first.c.id)).scalar_subquery()
        finished = and_(FINISHED, ACTIVITY.c.touched < now - KEEP_FINISHED)
        return bool(
            self.sql.run(delete(SEEN_EVENT).where(oldest, SEEN_EVENT.c.at < now - KEEP_EVENTS))
            or delete_some(self.sql, ACTIVITY, finished, PRUNED_ACTIVITIES)
            or self.sql.run(delete(INBOX).where(INBOX.c.at < now - KEEP_UPDATES))
            or delete_some(self.sql, POSTED, POSTED.c.at < now - KEEP_FINISHED, PRUNED_ROWS)
        )

    def _register(self, sender: Sender, now: datetime) -> None:
        settings = to_json({"language": sender.language} if sender.language else {}).decode()
        learner_id = self.sql.insert(LEARNER, name=sender.name, settings=settings, created_at=now)
        platform, external_id = sender.account.platform, sender.account.id
        if not self.sql.insert_if_new(
            ACCOUNT, learner_id=learner_id, platform=platform, external_id=external_id
        ):  # another process met them first
            self.sql.run(delete(LEARNER).where(LEARNER.c.id == learner_id))


def _language(document: str) -> str:
    """From a learner's settings or a group's rules."""
    return str(from_json(document).get("language", ""))


def _named(kind: str, key: str, learner_id: int | None) -> Any:
    return and_(ACTIVITY.c.kind == kind, ACTIVITY.c.key == key, ACTIVITY.c.learner_id == learner_id)


def _shown(shown: Address | Screen | None) -> dict[str, Any]:
    if isinstance(shown, Screen):
        return {"activity_id": None, "step": None, "screen": _SCREEN.dump(shown)}
    activity_id, step = shown or (None, None)
    return {"activity_id": activity_id, "step": step, "screen": None}


def _changing(saved: Saved) -> dict[str, Any]:
    return {
        "version": saved.version,
        "step": saved.step,
        "document": saved.document,
        "title": saved.title,
        "place": _PLACE.dump(saved.place),
        "account_id": saved.account_id,
        "touched": saved.touched,
    }


def _saved(row: AnyRow) -> Saved:
    return Saved(**{**row._asdict(), "place": _PLACE.load(row.place)})
