"""Conversations and work. None of this is a learner's lasting data."""

from datetime import datetime

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel

from storage.db.columns import (
    BIG,
    NEVER_REUSE_IDS,
    part_of,
    partial_index,
    refers_to,
    serial,
    table_of,
)

# A query must say it in these words for SQLite to use the index.
FINISHED = text("title = ''")


class ActivityRow(SQLModel, table=True):
    """One conversation's state."""

    __tablename__ = "activity"
    __table_args__ = (
        Index(None, "learner_id", "touched"),
        Index(None, "kind", "key", "learner_id"),
        partial_index("ix_activity_finished", "touched", where=FINISHED),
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
    account_id: str  # the platform's id of whoever last saw it, and no key of ours
    touched: datetime


class CheckpointRow(SQLModel, table=True):
    """A before-image on an activity's undo stack."""

    __tablename__ = "checkpoint"
    __table_args__ = NEVER_REUSE_IDS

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
    """An event that has been handled. `id` finds the oldest, and on SQLite costs a turn nothing."""

    __tablename__ = "seen_event"

    id: int = serial()
    key: str = Field(unique=True)
    at: datetime


class InboxRow(SQLModel, table=True):
    """An update that its platform has been told we have, until it has been handled."""

    __tablename__ = "inbox"

    source: str = Field(primary_key=True)
    number: int = Field(primary_key=True, sa_type=BIG)
    account: str
    payload: str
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
    shard_key: int | None = Field(sa_type=BIG)  # tells which of a platform's processes may send it


class PostedRow(SQLModel, table=True):
    """The platform's messages for one slot of an activity, which later deliveries edit."""

    __tablename__ = "posted"

    slot: str = Field(primary_key=True)
    ref: str
    at: datetime = Field(index=True)


class MediaRow(SQLModel, table=True):
    """A file, by the SHA-256 of its content."""

    __tablename__ = "media"

    digest: str = Field(primary_key=True)
    size: int = Field(sa_type=BIG)
    stored_at: datetime
    data: bytes


class LooseFileRow(SQLModel, table=True):
    """A file that no card uses, kept for a week, and whose quota it counts against."""

    __tablename__ = "loose_file"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int | None = refers_to("learner")
    digest: str = Field(index=True)
    made: bool  # for them, as an export is, and not sent by them
    at: datetime = Field(index=True)


ACTIVITY = table_of(ActivityRow)
CHECKPOINT = table_of(CheckpointRow)
FOCUS = table_of(FocusRow)
SEEN_EVENT = table_of(SeenEventRow)
INBOX = table_of(InboxRow)
WORK = table_of(WorkRow)
POSTED = table_of(PostedRow)
MEDIA = table_of(MediaRow)
LOOSE_FILE = table_of(LooseFileRow)
