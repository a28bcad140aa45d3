"""Admins' decisions, and their alerts."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import table_of


class RuleRow(SQLModel, table=True):
    """A rule for an account or group. It has no foreign key, as it may precede and outlast them."""

    __tablename__ = "access_rule"

    subject: str = Field(primary_key=True)
    access: str
    disk_mb: int | None
    tokens: int | None
    at: datetime


class AlertRow(SQLModel, table=True):
    """The last alert on a topic."""

    __tablename__ = "alert"

    topic: str = Field(primary_key=True)
    sentence: str
    at: datetime


RULE = table_of(RuleRow)
ALERT = table_of(AlertRow)
