"""Learners' mirrors: their states, their files, and clearing them away."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import Table, bindparam, delete, exists, or_, select, update

from core.sync.mirror import Mirror, State
from storage.db.batches import delete_some
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store
from storage.features.sync.logins import SqlLogins
from storage.features.sync.media import SqlMediaFolder
from storage.features.sync.rows import SqlMirrorRows
from storage.tables.sync import MIRROR, MIRROR_FILE, MIRROR_ITEM, MIRROR_STAGED

_MIRRORS = select(*(MIRROR.c[field.name] for field in fields(Mirror)))
_IS_CURRENT = or_(
    *(MIRROR.c.state == state.value for state in (State.LOADING, State.APPLYING, State.READY))
)
_CURRENT = Prepared(_MIRRORS.where(MIRROR.c.learner_id == bindparam("learner"), _IS_CURRENT))
_ROWS_A_BATCH = 1000
# What a mirror has no use for in which states, and how many such rows go at once.
_LEFT_OVER: tuple[tuple[Table, tuple[State, ...], int], ...] = (
    (MIRROR_ITEM, (State.KEPT, State.DISCARDED), _ROWS_A_BATCH),
    (MIRROR_STAGED, (State.KEPT, State.DISCARDED), _ROWS_A_BATCH),
    (MIRROR_FILE, (State.READY, State.DISCARDED), 4),
)


class SqlMirrors(Store):
    """Implements `MirrorStore`."""

    def current(self, learner_id: int) -> Mirror | None:
        row = self.sql.first(_CURRENT, learner=learner_id)
        return _mirror(row) if row else None

    def ready(self, learner_id: int) -> Mirror | None:
        mirror = self.current(learner_id)
        return mirror if mirror and mirror.state is State.READY else None

    def get(self, mirror_id: int) -> Mirror | None:
        row = self.sql.first(_MIRRORS.where(MIRROR.c.id == mirror_id))
        return _mirror(row) if row else None

    def of_learner(self, learner_id: int, *states: State) -> list[Mirror]:
        theirs = _MIRRORS.where(MIRROR.c.learner_id == learner_id, MIRROR.c.state.in_(states))
        latest = theirs.order_by(MIRROR.c.at.desc(), MIRROR.c.id.desc())
        return [_mirror(row) for row in self.sql.all(latest)]

    def rows(self, mirror: Mirror) -> SqlMirrorRows:
        return SqlMirrorRows(self.sql, mirror.id)

    def media(self, learner_id: int) -> SqlMediaFolder:
        return SqlMediaFolder(self.sql, learner_id)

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
        values = {"crt": crt, "mod": mod, "scm": scm, "usn": usn, "source": source}
        values |= dict.fromkeys(("notes", "cards", "reviews", "size"), 0)
        made = self.sql.insert(MIRROR, learner_id=learner_id, state=state.value, at=now, **values)
        return Mirror(made, learner_id, state, at=now, **values)

    def move(self, mirror: Mirror, state: State, at: datetime | None = None) -> None:
        self.set(mirror, state=state.value, session="", at=at or mirror.at)

    def set(self, mirror: Mirror, **values: Any) -> None:
        self.sql.run(update(MIRROR).where(MIRROR.c.id == mirror.id).values(values))

    def put_part(self, mirror: Mirror, number: int, data: bytes) -> None:
        self.sql.upsert(MIRROR_FILE, mirror_id=mirror.id, number=number, data=data)

    def part(self, mirror_id: int, number: int) -> bytes | None:
        wanted = select(MIRROR_FILE.c.data).filter_by(mirror_id=mirror_id, number=number)
        data: bytes | None = self.sql.scalar(wanted)
        return data

    def drop_parts(self, mirror: Mirror) -> None:
        self.sql.run(delete(MIRROR_FILE).where(MIRROR_FILE.c.mirror_id == mirror.id))

    def discard_all(self, learner_id: int) -> None:
        self._discard(MIRROR.c.learner_id == learner_id)

    def expire(self, state: State, before: datetime) -> None:
        restoring = MIRROR.alias()
        needed = exists().where(
            restoring.c.source == MIRROR.c.id, restoring.c.state == State.LOADING
        )
        self._discard(MIRROR.c.state == state, MIRROR.c.at < before, ~needed)

    def sweep(self, learner_id: int | None = None) -> bool:
        theirs = [] if learner_id is None else [MIRROR.c.learner_id == learner_id]
        for table, states, limit in _LEFT_OVER:
            has_some = exists().where(table.c.mirror_id == MIRROR.c.id)
            found = select(MIRROR.c.id).where(*theirs, MIRROR.c.state.in_(states), has_some)
            if mirror_id := self.sql.scalar(found.limit(1).with_for_update()):
                return bool(delete_some(self.sql, table, table.c.mirror_id == mirror_id, limit))
        self.sql.run(delete(MIRROR).where(*theirs, MIRROR.c.state == State.DISCARDED))
        return False

    def merge(self, kept: int, gone: int, now: datetime) -> None:
        """Prepare for two learners to become one, who can have only one current mirror."""
        ours, theirs = self.current(kept), self.current(gone)
        if ours and theirs:
            lesser = theirs if ours.cards or ours.state is not State.READY else ours
            self.move(lesser, lesser.set_aside, now)
            SqlLogins(self.sql).remove(lesser.learner_id)
        self.media(kept).follow(self.media(gone))

    def _discard(self, *which: Any) -> None:
        self.sql.run(update(MIRROR).where(*which).values(state=State.DISCARDED.value, session=""))


def _mirror(row: AnyRow) -> Mirror:
    return Mirror(row[0], row[1], State(row[2]), *row[3:])
