"""Learners' mirrors."""

from dataclasses import fields
from datetime import datetime

from sqlalchemy import bindparam, or_, select

from core.sync.mirror import Mirror, State
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store
from storage.features.sync.media import SqlMediaFolder
from storage.features.sync.rows import SqlMirrorRows
from storage.tables.sync import MIRROR

_MIRRORS = select(*(MIRROR.c[field.name] for field in fields(Mirror)))
_IS_CURRENT = or_(
    *(MIRROR.c.state == state.value for state in (State.LOADING, State.APPLYING, State.READY))
)
_CURRENT = Prepared(_MIRRORS.where(MIRROR.c.learner_id == bindparam("learner"), _IS_CURRENT))


class SqlMirrors(Store):
    """Implements `MirrorStore`."""

    def current(self, learner_id: int) -> Mirror | None:
        row = self.sql.first(_CURRENT, learner=learner_id)
        return _mirror(row) if row else None

    def ready(self, learner_id: int) -> Mirror | None:
        mirror = self.current(learner_id)
        return mirror if mirror and mirror.state is State.READY else None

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
    ) -> Mirror:
        """An empty mirror."""
        values = {"crt": crt, "mod": mod, "scm": scm, "usn": usn}
        values |= dict.fromkeys(("notes", "cards", "reviews", "size"), 0)
        made = self.sql.insert(MIRROR, learner_id=learner_id, state=state.value, at=now, **values)
        return Mirror(made, learner_id, state, at=now, **values)


def _mirror(row: AnyRow) -> Mirror:
    return Mirror(row[0], row[1], State(row[2]), *row[3:])
