"""Which groups there are, and who is in them."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import bindparam, select, update

from core.engine.events import Place, Platform
from core.study.people.groups import Group, GroupKind
from storage.db.sql import AnyRow, Store
from storage.features.groups.roster import zone_in
from storage.tables.groups import GROUP, MEMBER

_BY_ID = select(GROUP).where(GROUP.c.id == bindparam("id"))
_HERE = select(GROUP).where(
    GROUP.c.platform == bindparam("platform"), GROUP.c.key == bindparam("key")
)


class SqlGroups(Store):
    """Implements `GroupStore`."""

    def ensure(self, place: Place) -> Group:
        while (group := self.find(place)) is None:
            self.sql.insert_if_new(
                GROUP, platform=place.platform, key=place.group, title=place.title
            )
        if place.title and place.title != group.title:
            self.sql.run(update(GROUP).where(GROUP.c.id == group.id).values(title=place.title))
            return replace(group, title=place.title)
        return group

    def find(self, place: Place) -> Group | None:
        row = self.sql.first(_HERE, platform=place.platform, key=place.group)
        return _group(row) if row else None

    def get(self, group_id: int) -> Group | None:
        row = self.sql.first(_BY_ID, id=group_id)
        return _group(row) if row else None

    def of_member(self, learner_id: int) -> list[Group]:
        theirs = select(GROUP).join(MEMBER).where(MEMBER.c.learner_id == learner_id)
        return [_group(row) for row in self.sql.all(theirs.order_by(GROUP.c.id))]

    def join(self, group_id: int, learner_id: int, now: datetime) -> None:
        self.sql.insert_if_new(MEMBER, group_id=group_id, learner_id=learner_id, joined_at=now)

    def agreed(self, group_id: int) -> set[int]:
        members = select(MEMBER.c.learner_id).join(GROUP).where(MEMBER.c.group_id == group_id)
        agreed = members.where(GROUP.c.kind == GroupKind.CLASS, MEMBER.c.agreed_at.is_not(None))
        return {row.learner_id for row in self.sql.all(agreed)}

    def vouch(self, group_id: int, learner_id: int, until: datetime) -> None:
        member = update(MEMBER).filter_by(group_id=group_id, learner_id=learner_id)
        self.sql.run(member.values(vouched_until=until))

    def is_host(self, group_id: int, learner_id: int, vouched_at: datetime | None) -> bool:
        member = (MEMBER.c.group_id == group_id) & (MEMBER.c.learner_id == learner_id)
        row = self.sql.first(select(MEMBER.c.host, MEMBER.c.vouched_until).where(member))
        if row is None:
            return False
        return bool(
            row.host or (vouched_at and row.vouched_until and vouched_at < row.vouched_until)
        )


def _group(row: AnyRow) -> Group:
    platform, kind = Platform(row.platform), GroupKind(row.kind)
    return Group(row.id, platform, row.key, row.title, row.host_role, kind, zone_in(row.rules))
