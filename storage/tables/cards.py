"""Decks, notes and cards."""

from datetime import datetime
from enum import StrEnum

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


class DeckState(StrEnum):
    """A card is visible exactly while its deck is live."""

    LIVE = "live"
    STAGED = "staged"  # an import is still writing it
    DELETED = "deleted"  # kept for a while, for undo


class DeckRow(SQLModel, table=True):
    """A learner's deck or a group's."""

    __tablename__ = "deck"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int | None = part_of("learner")
    group_id: int | None = part_of("study_group")
    name: str
    options: str = "{}"
    paused: bool = False
    state: str = DeckState.LIVE.value
    hidden_at: datetime | None = None
    import_id: int | None = refers_to("file_import")
    source: str = ""


class EnrolmentRow(SQLModel, table=True):
    """A group's deck among a member's own."""

    __tablename__ = "enrolment"

    learner_id: int = part_of("learner", primary=True, index=False)
    deck_id: int = part_of("deck", primary=True)
    paused: bool = False


def _guid_index(owner: str) -> Index:
    """An index on GUID for one kind of owner. It is partial, so an import writes to only one."""
    return partial_index(None, owner, "guid", where=text(f"{owner} IS NOT NULL"))


class NoteRow(SQLModel, table=True):
    """What sibling cards share. `tags` has a space before and after each tag."""

    __tablename__ = "note"
    __table_args__ = (_guid_index("learner_id"), _guid_index("group_id"), NEVER_REUSE_IDS)

    id: int = serial()
    learner_id: int | None = part_of("learner", index=False)
    group_id: int | None = part_of("study_group", index=False)
    guid: str
    tags: str
    source: str
    created_at: datetime


class NoteMediaRow(SQLModel, table=True):
    """Keeps a file in the media store for as long as the note lives."""

    __tablename__ = "note_media"

    note_id: int = part_of("note", primary=True, index=False)
    digest: str = Field(primary_key=True, index=True)
    name: str


class CardRow(SQLModel, table=True):
    """A card.

    `search` and `answer_key` are derived from `content`. An unusable card has no memory rows.
    """

    __tablename__ = "card"
    __table_args__ = (Index(None, "deck_id", "answer_key"), NEVER_REUSE_IDS)

    id: int = serial()
    note_id: int = part_of("note")
    deck_id: int = part_of("deck", index=False)
    ordinal: int = Field(sa_type=BIG)
    position: int = Field(sa_type=BIG)
    kind: str
    unusable: str
    answer_key: str
    import_id: int | None = refers_to("file_import")
    original: str  # the fingerprint of the content as it arrived, which an edit here leaves alone
    source_id: str
    search: str
    content: str
    source: str


DECK = table_of(DeckRow)
ENROLMENT = table_of(EnrolmentRow)
NOTE = table_of(NoteRow)
NOTE_MEDIA = table_of(NoteMediaRow)
CARD = table_of(CardRow)
