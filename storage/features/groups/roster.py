"""A group's members, channels and rules."""

from datetime import datetime

from sqlalchemy import ColumnElement, and_, delete, exists, func, select, update
from sqlmodel import SQLModel

from core.engine.documents import Codec
from core.groups.roster import Channel, ChannelRules, GroupRules, Member, Room
from core.study.people.groups import Group, GroupKind
from storage.db.sql import AnyRow, Store
from storage.tables.cards import DECK, ENROLMENT
from storage.tables.groups import CHANNEL, GROUP, MEMBER
from storage.tables.people import ACCOUNT, LEARNER

_GROUP_RULES = Codec(GroupRules, terse=True)
_CHANNEL_RULES = Codec(ChannelRules, terse=True)

# `+ ""` keeps the planner on the learner's index, and off that of all the platform's accounts.
_ACCOUNT_THERE = select(func.min(ACCOUNT.c.external_id)).where(
    ACCOUNT.c.learner_id == MEMBER.c.learner_id, ACCOUNT.c.platform + "" == GROUP.c.platform
)
_MEMBERS = (
    select(
        MEMBER.c.learner_id,
        LEARNER.c.name,
        func.coalesce(_ACCOUNT_THERE.scalar_subquery(), ""),
        MEMBER.c.host,
        MEMBER.c.follows,
        MEMBER.c.hidden | (GROUP.c.kind == GroupKind.CLASS.value),
        MEMBER.c.pinged,
        MEMBER.c.agreed_at.is_not(None),
    )
    .join_from(MEMBER, LEARNER)
    .join(GROUP, GROUP.c.id == MEMBER.c.group_id)
    .order_by(MEMBER.c.joined_at.desc(), MEMBER.c.learner_id)
)


class SqlRoster(Store):
    """Implements `RosterStore`."""

    def lock(self, group_id: int) -> None:
        self.sql.all(
            select(GROUP.c.id).where(GROUP.c.id == group_id).with_for_update(key_share=True)
        )

    def rules(self, group_id: int) -> GroupRules:
        document = self.sql.scalar(select(GROUP.c.rules).where(GROUP.c.id == group_id))
        return _GROUP_RULES.load(document or "{}")

    def set_rules(self, group_id: int, rules: GroupRules) -> None:
        self._change(group_id, rules=_GROUP_RULES.dump(rules))

    def set_host_role(self, group_id: int, role: str) -> None:
        self._change(group_id, host_role=role)

    def set_kind(self, group_id: int, kind: GroupKind) -> None:
        self._change(group_id, kind=kind.value)
        self.sql.run(update(MEMBER).filter_by(group_id=group_id).values(agreed_at=None))

    def channel(self, room: Room) -> Channel:
        row = self.sql.first(select(CHANNEL).filter_by(**room._asdict()))
        return _channel(row) if row else Channel(room)

    def channels(self, group_id: int) -> list[Channel]:
        theirs = select(CHANNEL).where(CHANNEL.c.group_id == group_id)
        return [_channel(row) for row in self.sql.all(theirs.order_by(*CHANNEL.primary_key))]

    def save_channel(self, channel: Channel) -> None:
        document = _CHANNEL_RULES.dump(channel.rules)
        values = {**channel.room._asdict(), "deck_id": channel.deck_id, "document": document}
        self.sql.upsert(CHANNEL, **values)

    def member(self, group_id: int, learner_id: int) -> Member | None:
        row = self.sql.first(_MEMBERS.where(_member(group_id, learner_id)))
        return Member(*row) if row else None

    def members(self, group_id: int) -> list[Member]:
        return [Member(*row) for row in self.sql.all(_MEMBERS.where(MEMBER.c.group_id == group_id))]

    def change_member(
        self, group_id: int, learner_id: int, **values: bool | datetime | None
    ) -> None:
        self.sql.run(update(MEMBER).where(_member(group_id, learner_id)).values(values))

    def remove_member(self, group_id: int, learner_id: int) -> None:
        its_decks = ENROLMENT.c.deck_id.in_(select(DECK.c.id).where(DECK.c.group_id == group_id))
        self.sql.run(delete(ENROLMENT).where(ENROLMENT.c.learner_id == learner_id, its_decks))
        self.sql.run(delete(MEMBER).where(_member(group_id, learner_id)))

    def move(self, group: Group, new_key: str) -> None:
        there = select(GROUP.c.id).filter_by(platform=group.platform, key=new_key)
        newcomer = self.sql.scalar(there)
        if newcomer not in (None, group.id):
            self._take_in(newcomer, group.id)
        self._change(group.id, key=new_key)

    def _take_in(self, gone: int, kept: int) -> None:
        """Merge one group into another.

        Where both have a member or channel, the older group's wins.
        """
        for table in SQLModel.metadata.tables.values():
            for column in (key.parent for key in table.foreign_keys if key.references(GROUP)):
                moved = update(table).where(column == gone).values({column.name: kept})
                if column.primary_key:
                    ours = table.alias()
                    same = (ours.c[c.name] == c for c in table.primary_key if c is not column)
                    moved = moved.where(~exists().where(ours.c[column.name] == kept, *same))
                self.sql.run(moved)
        self.sql.run(delete(GROUP).where(GROUP.c.id == gone))

    def _change(self, group_id: int, **values: str) -> None:
        self.sql.run(update(GROUP).where(GROUP.c.id == group_id).values(values))


def _member(group_id: int, learner_id: int) -> ColumnElement[bool]:
    return and_(MEMBER.c.group_id == group_id, MEMBER.c.learner_id == learner_id)


def _channel(row: AnyRow) -> Channel:
    room = Room(row.group_id, row.chat, row.topic)
    return Channel(room, row.deck_id, _CHANNEL_RULES.load(row.document))


def zone_in(rules: str) -> str:
    """The time zone in a group's stored rules."""
    return _GROUP_RULES.load(rules).zone
