"""What joins a learner's mirror to their cards.

These rows name decks, notes and cards without foreign keys, because they must outlast them: that
is how a deletion is noticed. They are never exported, and can be made again from GUIDs.
"""

from enum import IntEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, part_of, serial, table_of


class Changed(IntEnum):
    """What a row of `sync_change` says has changed here. The numbers are stored."""

    SETTINGS = 0  # some deck's name or options, or the learner's; its `row_id` is 0
    DECK = 1  # whether the learner has this deck, and so all its cards
    NOTE = 2  # this note, one of its cards, or the learner's memory or reviews of one


class SyncMappingRow(SQLModel, table=True):
    """A learner has at most one that is `live`. Each write of the mapper raises `version`.

    `sent` is the usn under which it last wrote the mirror.
    """

    __tablename__ = "sync_mapping"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int = part_of("learner")
    live: bool
    version: int
    sent: int
    syncs: str
    document: str


class SyncLinkRow(SQLModel, table=True):
    """An Anki note, our note, and how both stood when they last agreed."""

    __tablename__ = "sync_link"
    __table_args__ = (Index(None, "mapping_id", "guid"), Index(None, "note_id", "mapping_id"))

    mapping_id: int = part_of("sync_mapping", primary=True, index=False)
    anki_id: int = Field(primary_key=True, sa_type=BIG)
    note_id: int = Field(sa_type=BIG)
    guid: str
    document: str


class SyncChangeRow(SQLModel, table=True):
    """Something that the mirror has yet to hear of. `storage/triggers.py` writes these."""

    __tablename__ = "sync_change"

    mapping_id: int = part_of("sync_mapping", primary=True, index=False)
    kind: int = Field(primary_key=True)
    row_id: int = Field(primary_key=True, sa_type=BIG)
    version: int


class SyncFileUseRow(SQLModel, table=True):
    """An Anki note names this file, so its cards are rendered again when the file arrives."""

    __tablename__ = "sync_file_use"

    mapping_id: int = part_of("sync_mapping", primary=True, index=False)
    name: str = Field(primary_key=True)
    anki_id: int = Field(primary_key=True, sa_type=BIG)


SYNC_MAPPING = table_of(SyncMappingRow)
SYNC_LINK = table_of(SyncLinkRow)
SYNC_CHANGE = table_of(SyncChangeRow)
SYNC_FILE_USE = table_of(SyncFileUseRow)
