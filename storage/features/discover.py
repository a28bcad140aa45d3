"""Codes for decks, and the cards that a code gives."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, and_, delete, func, select

from core.discover.store import Shared
from core.study.cards.card import Deck
from core.study.cards.drafts import CardDraft, NoteDraft
from storage.db.sql import Store, among
from storage.study import rows
from storage.study.decks import LIVE
from storage.study.selection import ASKABLE
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.discover import DECK_CODE

_CODED = select(DECK, DECK_CODE.c.code).join_from(DECK, DECK_CODE).where(LIVE)


class SqlDiscoveries(Store):
    """Implements `DiscoverStore`."""

    def homes(self, learner_id: int, guids: Sequence[str]) -> dict[str, str]:
        held = (
            select(NOTE.c.guid, DECK.c.name)
            .join_from(NOTE, CARD)
            .join(DECK, DECK.c.id == CARD.c.deck_id + 0)  # the sum keeps SQLite on the GUIDs' index
            .where(NOTE.c.learner_id == learner_id, NOTE.c.guid.in_(guids), LIVE)
        )
        return {row.guid: row.name for row in self.sql.all(held)}

    def share(self, deck_id: int, code: str) -> None:
        self.sql.insert_if_new(DECK_CODE, deck_id=deck_id, code=code)

    def revoke(self, learner_id: int, code: str) -> None:
        theirs = DECK_CODE.c.deck_id.in_(select(DECK.c.id).where(DECK.c.learner_id == learner_id))
        self.sql.run(delete(DECK_CODE).where(DECK_CODE.c.code == code, theirs))

    def shared_by(self, learner_id: int) -> list[Shared]:
        found = self.sql.all(_CODED.where(DECK.c.learner_id == learner_id))
        return [Shared(rows.deck_from(row), row.code) for row in found]

    def behind(self, code: str) -> Deck | None:
        row = self.sql.first(_CODED.where(DECK_CODE.c.code == code))
        return rows.deck_from(row) if row else None

    def count(self, deck_ids: Sequence[int], limit: int) -> int:
        cards = select(CARD.c.id).where(_sent(deck_ids)).limit(limit).subquery()
        return int(self.sql.scalar(select(func.count()).select_from(cards)))

    def note_ids(self, deck_ids: Sequence[int], limit: int) -> list[int]:
        notes = select(CARD.c.note_id).where(_sent(deck_ids)).group_by(CARD.c.note_id)
        in_order = notes.order_by(func.min(CARD.c.position), CARD.c.note_id)
        return self.sql.scalars(in_order.limit(limit))

    def notes(self, deck_ids: Sequence[int], note_ids: Sequence[int]) -> list[NoteDraft]:
        cards = (
            select(NOTE.c.id, NOTE.c.guid, NOTE.c.tags, DECK.c.name, CARD.c.content, CARD.c.ordinal)
            .join_from(NOTE, CARD)
            .join(DECK, DECK.c.id == CARD.c.deck_id + 0)
            .where(NOTE.c.id.in_(note_ids), among(CARD.c.deck_id + 0, deck_ids), ASKABLE)
            .order_by(CARD.c.ordinal)
        )
        notes: dict[int, NoteDraft] = {}
        for row in self.sql.all(cards):
            note = notes.get(row.id) or NoteDraft((), row.guid, tuple(row.tags.split()))
            card = CardDraft(row.name, rows.CONTENT.load(row.content), row.ordinal)
            notes[row.id] = replace(note, cards=(*note.cards, card))
        return [notes[note_id] for note_id in note_ids if note_id in notes]


def _sent(deck_ids: Sequence[int]) -> ColumnElement[bool]:
    return and_(among(CARD.c.deck_id, deck_ids), ASKABLE)
