"""Admins' decisions, their alerts, and who sent which file."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.columns import refers_to, serial, table_of


class RuleRow(SQLModel, table=True):
    """It names an account or group by text, since it may precede them and must outlast them."""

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


class UploadRow(SQLModel, table=True):
    """A file in the media store that may have no other owner, for the week that it stays."""

    __tablename__ = "upload"

    id: int = serial()
    learner_id: int | None = refers_to("learner")
    digest: str = Field(index=True)
    at: datetime


RULE = table_of(RuleRow)
ALERT = table_of(AlertRow)
UPLOAD = table_of(UploadRow)
