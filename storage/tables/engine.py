"""Conversations and work. None of this is a learner's lasting data."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from storage.columns import BIG, NEVER_REUSE_IDS, part_of, serial, table_of


class ActivityRow(SQLModel, table=True):
    """One conversation's state."""

    __tablename__ = "activity"
    __table_args__ = (
        Index(None, "learner_id", "touched"),
        Index(None, "kind", "key", "learner_id"),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    learner_id: int | None = part_of("learner", index=False)
    kind: str
    key: str
    version: int
    step: int
    document: str
    title: str
    place: str
    account_id: str
    touched: datetime


class CheckpointRow(SQLModel, table=True):
    """A before-image on an activity's undo stack."""

    __tablename__ = "checkpoint"

    id: int = serial()
    activity_id: int = part_of("activity")
    document: str


class FocusRow(SQLModel, table=True):
    """What an account last saw in a room: an activity's step, or a screen of no activity."""

    __tablename__ = "focus"

    account_id: int = part_of("account", primary=True, index=False)
    room: str = Field(primary_key=True)
    activity_id: int | None = part_of("activity")
    step: int | None
    screen: str | None


class SeenEventRow(SQLModel, table=True):
    """An event that has been handled."""

    __tablename__ = "seen_event"

    key: str = Field(primary_key=True)
    at: datetime


class WorkRow(SQLModel, table=True):
    """A job, timer, task or outgoing message."""

    __tablename__ = "work"
    __table_args__ = (Index(None, "lane", "priority", "due"), NEVER_REUSE_IDS)

    id: int = serial()
    kind: str
    lane: str
    name: str
    payload: str
    key: str | None = Field(unique=True)
    priority: int
    due: datetime
    learner_id: int | None = part_of("learner")
    activity_id: int | None = part_of("activity")
    step: int | None
    revision: int
    attempts: int
    first_tried: datetime | None
    leased_until: datetime | None


class PostedRow(SQLModel, table=True):
    """The messages that a slot's deliveries edit."""

    __tablename__ = "posted"

    slot: str = Field(primary_key=True)
    ref: str
    at: datetime


class MediaRow(SQLModel, table=True):
    """A file, by the SHA-256 of its content."""

    __tablename__ = "media"

    digest: str = Field(primary_key=True)
    size: int = Field(sa_type=BIG)
    stored_at: datetime
    data: bytes


ACTIVITY = table_of(ActivityRow)
CHECKPOINT = table_of(CheckpointRow)
FOCUS = table_of(FocusRow)
SEEN_EVENT = table_of(SeenEventRow)
WORK = table_of(WorkRow)
POSTED = table_of(PostedRow)
MEDIA = table_of(MediaRow)
