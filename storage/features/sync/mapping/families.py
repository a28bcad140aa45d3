"""Reads a batch of notes as both sides have them. The mapper changes these values in place."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from core.library.importing.matching import CardState, NoteState
from core.study.cards.card import Deck
from core.study.cards.drafts import PastReview
from core.study.scheduling.memory import Memory, Review
from core.study.scheduling.ratings import Answer
from core.sync.rows import AnkiNote, CardRow, LogRow
from storage.db.sql import AnyRow, Sql, among
from storage.features.importing.existing import card_state, logged
from storage.features.sync.mapping.links import LINK, Link
from storage.features.sync.rows import SqlMirrorRows
from storage.study import rows
from storage.tables.cards import CARD, NOTE
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.sync_mapping import SYNC_LINK
from storage.takeout.reading import past_review

BIN = 0  # as a deck's id: the card is to be deleted


class OurReview(NamedTuple):
    """A stored review. Once it is in the mirror, `past.source_id` is its id there."""

    id: int
    voided: bool
    answer: Answer
    past: PastReview


@dataclass(slots=True)
class OurCard:
    """A card with the learner's memory and reviews of it. A new one has the id 0."""

    id: int
    ordinal: int
    position: int
    deck_id: int
    state: CardState
    memory: Memory | None = None  # an unusable card has none
    visible: bool = True
    reviews: list[OurReview] = field(default_factory=list)  # oldest first
    arrived: list[tuple[Review, PastReview]] = field(default_factory=list)
    named: dict[int, int] = field(default_factory=dict)  # Anki's ids for reviews that had none
    stored: tuple[int, int, CardState, Memory | None] | None = None  # ordinal, deck and so on


@dataclass(slots=True)
class OurNote:
    """A note of the learner's or of a group's. A new one has the id 0."""

    id: int
    guid: str
    state: NoteState
    group_id: int | None = None
    created: int = 0  # milliseconds
    cards: list[OurCard] = field(default_factory=list)
    stored: NoteState | None = None

    @property
    def visible(self) -> bool:
        return any(card.visible for card in self.cards)


@dataclass(slots=True)
class Family:
    """One note and its cards. Either side may lack it, and they may not be linked yet."""

    anki_id: int = 0
    link: Link | None = None
    ours: OurNote | None = None
    theirs: AnkiNote | None = None
    rows: dict[int, CardRow] = field(default_factory=dict)
    usns: dict[int, int] = field(default_factory=dict)  # of those rows
    note_ids: set[int] = field(default_factory=set)  # ours, and any that it takes over from
    replaces: int | None = None  # the Anki note to which ours was linked before
    stored: str = ""  # the link's document


class Families:
    """Loads families, and joins notes that have the same GUID and are free on both sides."""

    def __init__(
        self, sql: Sql, mapping_id: int, learner_id: int, decks: Collection[Deck], mirror_id: int
    ) -> None:
        self._sql, self._mapping_id, self._learner_id = sql, mapping_id, learner_id
        self._mirror = SqlMirrorRows(sql, mirror_id)
        self._decks = {deck.id for deck in decks}
        self._groups = {deck.owner.group_id for deck in decks if deck.owner.group_id}
        self.history: dict[int, list[LogRow]] = {}  # by Anki's card

    def load(self, anki_ids: Collection[int], note_ids: Collection[int]) -> list[Family]:
        linked = self._linked(among(SYNC_LINK.c.anki_id, anki_ids)) if anki_ids else {}
        linked |= self._linked(among(SYNC_LINK.c.note_id, note_ids)) if note_ids else {}
        families = {key: Family(key) for key in anki_ids} | linked
        notes = self._notes({*note_ids, *(key for f in linked.values() for key in f.note_ids)})
        for key, theirs in self._mirror.notes(families).items():
            families[key].theirs = theirs
        for family in linked.values():
            family.ours = notes.pop(min(family.note_ids), None)
        self._join(families, notes)
        for row, usn in self._mirror.cards_of(families).items():
            families[row.nid].rows[row.id], families[row.nid].usns[row.id] = row, usn
        alone = {*note_ids} - {key for family in families.values() for key in family.note_ids}
        found = [*families.values()]
        found += [Family(ours=notes.get(key), note_ids={key}) for key in sorted(alone)]
        pairs = (pair for family in found if family.link for pair in family.link.pairs)
        self.load_history(
            [*(key for one in found for key in one.rows), *(p.anki_id for p in pairs)]
        )
        return found

    def load_history(self, card_ids: Collection[int]) -> None:
        if unknown := {*card_ids} - self.history.keys():
            self.history |= {key: [] for key in unknown}
            for entry in self._mirror.reviews_of(unknown):
                self.history[entry.cid].append(entry)

    def taken_guids(self, guids: Collection[str]) -> set[str]:
        """Those that a note of the mirror has."""
        linked = self._linked(SYNC_LINK.c.guid.in_(guids))
        return {note.guid for note in self._mirror.notes(linked).values()}

    def _join(self, families: dict[int, Family], free: dict[int, OurNote]) -> None:
        """A deck that was imported earlier is recognised so, as is one that a group was given."""
        if guids := {note.guid for note in free.values() if note.visible}:
            others = self._linked(SYNC_LINK.c.guid.in_(guids))
            notes = self._notes({key for family in others.values() for key in family.note_ids})
            for key, theirs in self._mirror.notes(others.keys() - families.keys()).items():
                family = others[key]
                family.theirs, family.ours = theirs, notes.get(min(family.note_ids))
                if not (family.ours and family.ours.visible):
                    families[key] = family
        lacking = {
            family.theirs.guid: family
            for family in reversed(families.values())
            if family.theirs and not (family.ours and family.ours.visible)
        }
        if not (wanted := [guid for guid in lacking if "\0" not in guid]):
            return
        # An upload may bring, under another id, a note that we had sent.
        others = self._linked(SYNC_LINK.c.guid.in_(wanted))
        lost = others.keys() - families.keys() - self._mirror.notes(others).keys()
        replaced = {min(others[key].note_ids): key for key in lost}
        ids = [*replaced, *self._unlinked(wanted)]
        notes = self._notes(ids)
        for note in filter(None, map(notes.get, ids)):
            if note.visible and note.guid in lacking:
                family = lacking.pop(note.guid)
                family.ours, family.link, family.replaces = note, None, replaced.get(note.id)
                family.note_ids.add(note.id)

    def _unlinked(self, guids: Collection[str]) -> list[int]:
        """The learner's own notes come first."""
        owners = [NOTE.c.learner_id == self._learner_id]
        owners += [NOTE.c.group_id == group_id for group_id in sorted(self._groups)]
        link = select(SYNC_LINK).filter_by(mapping_id=self._mapping_id, note_id=NOTE.c.id)
        alike = select(NOTE.c.id).where(NOTE.c.guid.in_(guids), ~link.exists())
        return [key for owner in owners for key in self._sql.scalars(alike.where(owner))]

    def _linked(self, which: ColumnElement[bool]) -> dict[int, Family]:
        links = select(SYNC_LINK).where(SYNC_LINK.c.mapping_id == self._mapping_id, which)
        return {
            row.anki_id: Family(
                row.anki_id, LINK.load(row.document), note_ids={row.note_id}, stored=row.document
            )
            for row in self._sql.all(links)
        }

    def _notes(self, ids: Collection[int]) -> dict[int, OurNote]:
        if not ids:
            return {}
        notes = {}
        for row in self._sql.all(select(NOTE).where(among(NOTE.c.id, ids))):
            state = NoteState(tuple(row.tags.split()), row.source)
            created = int(row.created_at.timestamp() * 1000)
            notes[row.id] = OurNote(row.id, row.guid, state, row.group_id, created, stored=state)
        stored = self._sql.all(select(CARD).where(among(CARD.c.note_id, ids)).order_by(CARD.c.id))
        card_ids, me = [row.id for row in stored], self._learner_id
        mine = select(MEMORY).where(among(MEMORY.c.card_id, card_ids), MEMORY.c.learner_id == me)
        memories = {row.card_id: rows.memory_from(row) for row in self._sql.all(mine)}
        cards = {row.id: self._card(row, memories.get(row.id)) for row in stored}
        for row in stored:
            notes[row.note_id].cards.append(cards[row.id])
        # Adding 0 keeps the planner on the cards' ids, and off all that the learner has.
        past = select(REVIEW).where(among(REVIEW.c.card_id, cards), REVIEW.c.learner_id + 0 == me)
        for row in self._sql.all(past.order_by(REVIEW.c.at, REVIEW.c.id)):
            review = OurReview(row.id, row.voided, logged(row).answer, past_review(row))
            cards[row.card_id].reviews.append(review)
        return notes

    def _card(self, row: AnyRow, memory: Memory | None) -> OurCard:
        state = card_state(row)
        visible = row.deck_id in self._decks and bool(memory or row.unusable)
        stored = row.ordinal, row.deck_id, state, memory
        return OurCard(
            row.id, row.ordinal, row.position, row.deck_id, state, memory, visible, stored=stored
        )
