"""Study groups and their members."""

from datetime import datetime

from sqlalchemy import select

from core.engine.events import Place, Platform
from core.study.groups import Group
from storage.sql import AnyRow, Store
from storage.tables.groups import GROUP, MEMBER


class SqlGroups(Store):
    """Implements `GroupStore`."""

    def ensure(self, place: Place) -> Group:
        here = select(GROUP).where(GROUP.c.platform == place.platform, GROUP.c.key == place.group)
        while (row := self.sql.first(here)) is None:
            self.sql.insert_if_new(
                GROUP, platform=place.platform, key=place.group, title=place.title
            )
        return _group(row)

    def of_member(self, learner_id: int) -> list[Group]:
        theirs = select(GROUP).join(MEMBER).where(MEMBER.c.learner_id == learner_id)
        return [_group(row) for row in self.sql.all(theirs.order_by(GROUP.c.id))]

    def join(self, group_id: int, learner_id: int, now: datetime) -> None:
        self.sql.insert_if_new(MEMBER, group_id=group_id, learner_id=learner_id, joined_at=now)

    def is_host(self, group_id: int, learner_id: int) -> bool:
        member = (MEMBER.c.group_id == group_id) & (MEMBER.c.learner_id == learner_id)
        return bool(self.sql.scalar(select(MEMBER.c.host).where(member)))


def _group(row: AnyRow) -> Group:
    return Group(row.id, Platform(row.platform), row.key, row.title, row.host_role)
