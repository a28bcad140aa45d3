"""Study groups and their members."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlmodel import SQLModel

from storage.columns import NEVER_REUSE_IDS, part_of, serial, table_of


class GroupRow(SQLModel, table=True):
    """A Discord server or a Telegram chat."""

    __tablename__ = "study_group"
    __table_args__ = (UniqueConstraint("platform", "key"), NEVER_REUSE_IDS)

    id: int = serial()
    platform: str
    key: str
    title: str
    host_role: str = ""


class MemberRow(SQLModel, table=True):
    """A learner in a group."""

    __tablename__ = "member"

    group_id: int = part_of("study_group", primary=True, index=False)
    learner_id: int = part_of("learner", primary=True)
    host: bool = False
    joined_at: datetime


GROUP = table_of(GroupRow)
MEMBER = table_of(MemberRow)
