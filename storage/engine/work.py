"""The work table. A claim is a lease, so the work of a process that died is taken up again."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache, lru_cache
from itertools import compress
from typing import Any

from sqlalchemy import and_, bindparam, case, delete, exists, func, null, or_, select, update

from core.engine.delivery import Priority
from core.engine.queue import Shards, Work, WorkKind
from core.engine.work import Lane
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, AnySelect, Store, conflicting
from storage.tables.engine import POSTED, WORK

_FIELDS = [WORK.c[name] for name in Work.__dataclass_fields__]
_REPLACED = (
    *("kind", "lane", "name", "payload", "due"),
    *("learner_id", "activity_id", "step", "shard_key"),
)
_READY = and_(
    WORK.c.priority.in_([int(priority) for priority in Priority]),  # so the index finds `due`
    WORK.c.due <= bindparam("now"),
    or_(WORK.c.leased_until.is_(None), WORK.c.leased_until <= bindparam("now")),
)
_THIS = and_(WORK.c.id == bindparam("work"), WORK.c.revision == bindparam("seen"))
_FINISH = Prepared(delete(WORK).where(_THIS))
_CANCEL = Prepared(delete(WORK).where(WORK.c.key == bindparam("key")))
_RELEASE = update(WORK).where(WORK.c.id == bindparam("work")).values(leased_until=None)


class SqlWork(Store):
    """Implements `WorkStore`."""

    def add(self, work: Work) -> None:
        values = {name: getattr(work, name) for name in Work.__dataclass_fields__ if name != "id"}
        if work.key is None:
            self.sql.insert(WORK, **values)
        else:
            self.sql.run(_replacing(self.sql.is_sqlite), **values)

    def cancel(self, key: str) -> None:
        self.sql.run(_CANCEL, key=key)

    def abandon(self, activity_id: int) -> None:
        its_own = and_(WORK.c.activity_id == activity_id, WORK.c.kind != WorkKind.SEND)
        self.sql.run(delete(WORK).where(its_own))

    def due_lanes(
        self, lanes: Sequence[str], now: datetime, only: int | Shards | None
    ) -> list[str]:
        return list(compress(lanes, self.sql.all(_any_ready(tuple(lanes), only), now=now)[0]))

    def is_busy(self, learner_id: int) -> bool:
        jobs = select(WORK.c.id).where(WORK.c.learner_id == learner_id, WORK.c.kind == WorkKind.JOB)
        return self.sql.first(jobs.where(WORK.c.lane != Lane.AHEAD).limit(1)) is not None

    def is_running(self, lane: str, now: datetime) -> bool:
        leased = select(WORK.c.id).where(WORK.c.lane == lane, WORK.c.leased_until > now)
        return self.sql.first(leased.limit(1)) is not None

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
        first = (
            select(WORK.c.id)
            .where(WORK.c.lane == lane, _READY, _for(only))
            .order_by(WORK.c.priority, WORK.c.due, WORK.c.id)
            .limit(limit)
            .with_for_update(skip_locked=True)
        )
        if not bulk:
            first = first.where(WORK.c.priority < int(Priority.BULK))
        if share:
            its = WORK.alias()
            theirs = its.c.learner_id == WORK.c.learner_id, its.c.lane == lane
            running = select(func.count()).where(*theirs, its.c.leased_until > now)
            first = first.where(running.scalar_subquery() < share)
        ids = self.sql.scalars(first, now=now)
        if not ids:
            return []
        leased = update(WORK).where(WORK.c.id.in_(ids)).returning(*_FIELDS)
        rows = self.sql.all(leased.values(leased_until=until, attempts=WORK.c.attempts + 1))
        return sorted(map(_work, rows), key=lambda work: ids.index(work.id))

    def renew(self, ids: Sequence[int], until: datetime) -> set[int]:
        held = and_(WORK.c.id.in_(ids), WORK.c.leased_until.is_not(None))
        self.sql.run(update(WORK).where(held).values(leased_until=until))
        return set(self.sql.scalars(select(WORK.c.id).where(WORK.c.id.in_(ids))))

    def finish(self, work: Work) -> bool:
        if self.sql.run(_FINISH, work=work.id, seen=work.revision):
            return True
        self.sql.run(_RELEASE, work=work.id)
        return False

    def put_off(self, work: Work, due: datetime, *, untried: bool) -> None:
        changes: dict[str, Any] = {"due": due}
        if untried:
            changes["attempts"] = work.attempts - 1
        # What has replaced it meanwhile keeps its own time.
        self.sql.run(update(WORK).where(_THIS).values(changes), work=work.id, seen=work.revision)
        self.sql.run(_RELEASE, work=work.id)

    def set_tried(self, work: Work, at: datetime | None) -> bool:
        unchanged = update(WORK).where(_THIS, WORK.c.first_tried == work.first_tried)
        return bool(
            self.sql.run(unchanged.values(first_tried=at), work=work.id, seen=work.revision)
        )

    def posted(self, slot: str) -> str:
        return self.sql.scalar(select(POSTED.c.ref).where(POSTED.c.slot == slot)) or ""

    def set_posted(self, slot: str, ref: str, now: datetime) -> None:
        self.sql.upsert(POSTED, slot=slot, ref=ref, at=now)


@lru_cache(maxsize=8)
def _any_ready(lanes: tuple[str, ...], only: int | Shards | None) -> AnySelect:
    """One query for ready work in any of the lanes, since an idle server runs it every second."""
    return select(*(exists().where(WORK.c.lane == lane, _READY, _for(only)) for lane in lanes))


@cache
def _replacing(is_sqlite: bool) -> Prepared:
    statement = conflicting(WORK, is_sqlite)
    new = statement.excluded
    changes: dict[str, Any] = {name: new[name] for name in _REPLACED}
    changes |= {
        "revision": WORK.c.revision + 1,
        "attempts": 0,
        "first_tried": null(),
        "priority": case((new.priority < WORK.c.priority, new.priority), else_=WORK.c.priority),
    }
    return Prepared(statement.on_conflict_do_update(index_elements=["key"], set_=changes))


def _for(only: int | Shards | None) -> Any:
    """The condition for a terminal's work: its learner's, and all that is sent to the terminal."""
    match only:
        case None:
            return WORK.c.id.is_not(None)
        case Shards(ids, count):
            return or_(WORK.c.shard_key.is_(None), (WORK.c.shard_key % count).in_(ids))
        case learner_id:
            return or_(WORK.c.learner_id == learner_id, WORK.c.kind == WorkKind.SEND)


def _work(row: AnyRow) -> Work:
    return Work(**{**row._asdict(), "kind": WorkKind(row.kind)})
