"""Which rows are one learner's. Tables are found by their foreign keys, so a new one joins in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, exists, false, select, true
from sqlmodel import SQLModel

from storage.db.sql import AnySelect
from storage.study.decks import LIVE
from storage.tables.cards import CARD, DECK, ENROLMENT, NOTE, NOTE_MEDIA
from storage.tables.groups import MEMBER
from storage.tables.imports import IMPORT, IMPORT_MEDIA, IMPORT_SOURCE, ImportState
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER
from storage.tables.readings import READING

# Tables that no export holds, nor any table that is part of them.
LEFT_OUT = {
    "activity": "a conversation under way",
    "focus": "a conversation under way",
    "work": "queued work",
    "inbox": "a message on its way in",
    "chapter_outline": "made again from the chapter",
    "speech_clip": "made again from the cards",
    "goal_plan": "made again each day",
    "model_reply": "work in progress, kept for a few days",
    "link_code": "a secret that lasts minutes",
    "deck_code": "a secret",
    "sync_login": "a secret",
    "sync_device": "a secret",
    "sync_mapping": "made again from the GUIDs of notes",
    "mirror": "a copy of what the learner's Anki holds, which a sync brings again",
    "mirror_media": "a copy of what the learner's Anki holds, which a sync brings again",
    "import_receipt": "what undoes a recent import",
    "model_usage": "the operator's account of costs",
    "held_card": "a group's plan of lessons",
    "assignment": "a class's plan of work",
    "carried_tokens": "the operator's account of costs",
    "loose_file": "the operator's account of disk space",
    "access_rule": "the operator's",
    "alert": "the operator's",
    "seen_event": "nobody's",
    "posted": "nobody's",
    "media": "exported apart, by the rows that name a file",
}
OF_DECKS = (IMPORT, IMPORT_SOURCE, IMPORT_MEDIA, DECK, NOTE, NOTE_MEDIA, CARD, MEMORY, REVIEW)


def target_of(column: Column[Any]) -> Table | None:
    """The table that a column refers to."""
    return next((key.column.table for key in column.foreign_keys), None)


def parents(table: Table) -> list[tuple[Column[Any], Table]]:
    """A table's required foreign keys, each with the table that it refers to."""
    required = (column for column in table.c if not column.nullable)
    return [(column, target) for column in required if (target := target_of(column)) is not None]


def learner_column(table: Table) -> Column[Any] | None:
    """The column that says whose row it is, as against one that only mentions a learner."""
    owning = (key for key in table.foreign_keys if key.ondelete == "CASCADE")
    columns = [key.parent for key in owning if key.references(LEARNER)]
    return min(columns, key=lambda column: column.name != "learner_id", default=None)


@cache
def personal_tables() -> tuple[Table, ...]:
    """Every table that holds a learner's lasting data, each after those that it refers to."""
    found, passing = [LEARNER], set(LEFT_OUT)
    for table in SQLModel.metadata.sorted_tables:
        above = [parent for _, parent in parents(table)]
        if table.name in passing or any(parent.name in passing for parent in above):
            passing.add(table.name)
        elif learner_column(table) is not None or any(parent in found for parent in above):
            found.append(table)
    return tuple(found)


@dataclass(frozen=True, slots=True)
class Scope:
    """All that a learner has, or only some decks. What a group shares with them is included."""

    learner_id: int
    deck_ids: Sequence[int] | None = None

    @property
    def tables(self) -> Sequence[Table]:
        return personal_tables() if self.deck_ids is None else OF_DECKS

    def rows(self, table: Table, *columns: ColumnElement[Any]) -> AnySelect:
        chosen = select(*(columns or table.c)).select_from(table).where(self.holds(table))
        return chosen.order_by(*table.primary_key)

    def holds(self, table: Table) -> ColumnElement[bool]:
        me = self.learner_id
        if table is LEARNER:
            return LEARNER.c.id == me
        if table is DECK:
            enrolled = select(ENROLMENT.c.deck_id).where(ENROLMENT.c.learner_id == me)
            chosen = true() if self.deck_ids is None else DECK.c.id.in_(self.deck_ids)
            return LIVE & chosen & ((DECK.c.learner_id == me) | DECK.c.id.in_(enrolled))
        if table is CARD:
            # Of a group's cards, only those that its hosts have handed out.
            own = self._ids(DECK).where(DECK.c.learner_id == me)
            mine = MEMORY.alias()
            handed = exists().where(mine.c.learner_id == me, mine.c.card_id == CARD.c.id)
            return CARD.c.deck_id.in_(self._ids(DECK)) & (CARD.c.deck_id.in_(own) | handed)
        if table is NOTE:
            return NOTE.c.id.in_(self._of_cards(CARD.c.note_id))
        if table is MEMORY or table is REVIEW:
            counts = REVIEW.c.voided == false() if table is REVIEW else true()
            return (table.c.learner_id == me) & counts & table.c.card_id.in_(self._ids(CARD))
        if table is IMPORT:
            theirs = (IMPORT.c.learner_id == me) | IMPORT.c.id.in_(self._of_cards(CARD.c.import_id))
            return (IMPORT.c.state == ImportState.PUBLISHED) & theirs
        if table is IMPORT_MEDIA:
            imports = self._ids(IMPORT).where(IMPORT.c.learner_id == me)
            if self.deck_ids is not None:
                imports = imports.where(IMPORT.c.id.in_(self._of_cards(CARD.c.import_id)))
            return IMPORT_MEDIA.c.import_id.in_(imports)
        if table is READING:
            groups = select(MEMBER.c.group_id).where(MEMBER.c.learner_id == me)
            return (READING.c.learner_id == me) | READING.c.group_id.in_(groups)
        if (owner := learner_column(table)) is not None:
            return owner == me
        column, parent = next(pair for pair in parents(table) if pair[1] in personal_tables())
        return column.in_(self._ids(parent))

    def _of_cards(self, column: Column[Any]) -> AnySelect:
        return select(column).where(self.holds(CARD)).correlate(None)

    def _ids(self, table: Table) -> AnySelect:
        return select(table.c.id).where(self.holds(table)).correlate(None)
