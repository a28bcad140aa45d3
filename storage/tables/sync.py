"""Sync with Anki: logins, and the mirror of each learner's collection."""

from datetime import datetime

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, part_of, partial_index, serial, table_of

# A query must say it in this word for SQLite to use the index.
UNMAPPED = text("unmapped")


def _unmapped_index(table: str, *columns: str) -> Index:
    return partial_index(f"ix_{table}_unmapped", *columns, where=UNMAPPED)


class SyncLoginRow(SQLModel, table=True):
    """A user name, and the SHA-256 of its generated password."""

    __tablename__ = "sync_login"

    learner_id: int = part_of("learner", primary=True, index=False)
    username: str = Field(unique=True)
    digest: str


class SyncDeviceRow(SQLModel, table=True):
    """An app that has logged in, and the SHA-256 of its key."""

    __tablename__ = "sync_device"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int = part_of("learner")
    digest: str = Field(unique=True)
    client: str
    seen_at: datetime
    synced_at: datetime | None


class MirrorRow(SQLModel, table=True):
    """A collection. `session` is a document about the sync that may write it, if there is one.

    While it is being restored, `source` is the id of the mirror whose file it is read from.
    """

    __tablename__ = "mirror"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int = part_of("learner")
    state: str
    crt: int = Field(sa_type=BIG)
    mod: int = Field(sa_type=BIG)
    scm: int = Field(sa_type=BIG)
    usn: int
    notes: int
    cards: int
    reviews: int
    size: int = Field(sa_type=BIG)
    at: datetime
    session: str = ""
    source: int = Field(0, sa_type=BIG)


class MirrorItemRow(SQLModel, table=True):
    """A row of a collection, as the JSON that travels. Without a document it is a grave."""

    __tablename__ = "mirror_item"
    __table_args__ = (
        Index(None, "mirror_id", "kind", "usn", "anki_id"),
        Index(None, "mirror_id", "kind", "parent", "anki_id"),
        _unmapped_index("mirror_item", "mirror_id", "kind", "anki_id", "usn"),
    )

    mirror_id: int = part_of("mirror", primary=True, index=False)
    kind: int = Field(primary_key=True)
    anki_id: int = Field(primary_key=True, sa_type=BIG)
    parent: int = Field(sa_type=BIG)
    usn: int
    unmapped: bool
    document: str | None


class MirrorStagedRow(SQLModel, table=True):
    """A row or a grave that a device has sent, until its sync is finished and applied."""

    __tablename__ = "mirror_staged"

    mirror_id: int = part_of("mirror", primary=True, index=False)
    kind: int = Field(primary_key=True)
    anki_id: int = Field(primary_key=True, sa_type=BIG)
    parent: int = Field(sa_type=BIG)
    usn: int
    document: str | None


class MirrorFileRow(SQLModel, table=True):
    """A part of a collection's compressed file: an upload not yet read, or one that is kept."""

    __tablename__ = "mirror_file"

    mirror_id: int = part_of("mirror", primary=True, index=False)
    number: int = Field(primary_key=True)
    data: bytes


class MirrorMediaRow(SQLModel, table=True):
    """A name in a learner's media folder. The hashes of a deleted file are empty."""

    __tablename__ = "mirror_media"
    __table_args__ = (
        Index(None, "learner_id", "usn"),
        _unmapped_index("mirror_media", "learner_id", "usn"),
    )

    learner_id: int = part_of("learner", primary=True, index=False)
    name: str = Field(primary_key=True)
    usn: int
    sha1: str
    digest: str = Field(index=True)
    size: int = Field(sa_type=BIG)
    unmapped: bool


SYNC_LOGIN = table_of(SyncLoginRow)
SYNC_DEVICE = table_of(SyncDeviceRow)
MIRROR = table_of(MirrorRow)
MIRROR_ITEM = table_of(MirrorItemRow)
MIRROR_STAGED = table_of(MirrorStagedRow)
MIRROR_FILE = table_of(MirrorFileRow)
MIRROR_MEDIA = table_of(MirrorMediaRow)
