"""Learners and their accounts."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, serial, table_of


class LearnerRow(SQLModel, table=True):
    """Deleting this row deletes everything about the learner."""

    __tablename__ = "learner"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    name: str
    settings: str = "{}"
    created_at: datetime


class AccountRow(SQLModel, table=True):
    """A learner on one platform."""

    __tablename__ = "account"
    __table_args__ = (UniqueConstraint("platform", "external_id"), NEVER_REUSE_IDS)

    id: int = serial()
    learner_id: int = part_of("learner")
    platform: str
    external_id: str


class LinkCodeRow(SQLModel, table=True):
    """The SHA-256 of a code that `/link` gave out."""

    __tablename__ = "link_code"

    digest: str = Field(primary_key=True)
    learner_id: int = part_of("learner")
    expires_at: datetime


class PreferenceRow(SQLModel, table=True):
    """A feature's settings for a learner."""

    __tablename__ = "preference"

    learner_id: int = part_of("learner", primary=True, index=False)
    name: str = Field(primary_key=True)
    document: str


class RestDayRow(SQLModel, table=True):
    """A study day that the streak passes over."""

    __tablename__ = "rest_day"

    learner_id: int = part_of("learner", primary=True, index=False)
    day: date = Field(primary_key=True)


class XpRow(SQLModel, table=True):
    """A day's XP for one reason. After a link there may be two, so totals are sums."""

    __tablename__ = "xp"
    __table_args__ = (Index(None, "learner_id", "day", "reason"), NEVER_REUSE_IDS)

    id: int = serial()
    learner_id: int = part_of("learner", index=False)
    day: date
    kind: str
    reason: str
    amount: int


LEARNER = table_of(LearnerRow)
ACCOUNT = table_of(AccountRow)
LINK_CODE = table_of(LinkCodeRow)
PREFERENCE = table_of(PreferenceRow)
REST_DAY = table_of(RestDayRow)
XP = table_of(XpRow)
