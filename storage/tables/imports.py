"""Imports, and what they bring besides cards."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, serial, table_of


class ImportState(StrEnum):
    """Only what a published import brought can be seen."""

    STAGED = "staged"
    PUBLISHED = "published"
    UNDONE = "undone"  # its cards wait in deleted decks, and restoring one publishes it again
    DISCARDED = "discarded"  # abandoned, or undone and purged, and being swept away


class ImportRow(SQLModel, table=True):
    """One file brought in by a learner or a group."""

    __tablename__ = "file_import"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int | None = part_of("learner")
    group_id: int | None = part_of("study_group")
    state: str
    touched_at: datetime
    key: str = ""  # names the process that may write it
    percent: int = 0


class ImportReceiptRow(SQLModel, table=True):
    """What a recent import did. Its documents hold ids, so it is never exported."""

    __tablename__ = "import_receipt"

    import_id: int = part_of("file_import", primary=True, index=False)
    settled: bool  # the reviews that it brought are voided only if it is undone
    undoable: bool
    report: str
    undo: str


class ImportSourceRow(SQLModel, table=True):
    """Text that many notes' sources refer to. Of an owner's rows for a key, the newest counts."""

    __tablename__ = "import_source"

    import_id: int = part_of("file_import", primary=True, index=False)
    key: str = Field(primary_key=True)
    source: str
    rendering: int = 0  # the `RENDERING` that the cards of its notes have had


class ImportMediaRow(SQLModel, table=True):
    """Keeps a file under its name for export, whether or not a card shows it."""

    __tablename__ = "import_media"

    import_id: int = part_of("file_import", primary=True, index=False)
    name: str = Field(primary_key=True)
    digest: str = Field(index=True)


IMPORT = table_of(ImportRow)
IMPORT_RECEIPT = table_of(ImportReceiptRow)
IMPORT_SOURCE = table_of(ImportSourceRow)
IMPORT_MEDIA = table_of(ImportMediaRow)
