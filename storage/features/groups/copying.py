"""Moves or copies cards to another owner, with one learner's memory and reviews of them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import and_, bindparam, delete, exists, func, select, update

from core.groups.copying import DECKS_AT_ONCE
from core.study.cards.card import CardKind, Deck, Owner
from core.study.scheduling.memory import Memory
from storage.db.batches import delete_some
from storage.db.sql import AnyRow, Store, among
from storage.study import rows
from storage.study.decks import LIVE
from storage.study.neighbours import answers
from storage.study.selection import IS_HELD
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA
from storage.tables.memory import MEMORY, REVIEW

NOTES_AT_ONCE = 100

_NOTE_SOURCE = NOTE.c.source.label("note_source")
_CARDS = select(CARD, NOTE.c.guid, NOTE.c.tags, _NOTE_SOURCE).join_from(CARD, NOTE)
_CARRIED = (CARD.c.kind != CardKind.CONCEPT.value, ~IS_HELD)
_COPIED = [c.name for c in CARD.c if not c.foreign_keys and not c.primary_key]
_MEMORY_OF = and_(MEMORY.c.card_id == bindparam("old"), MEMORY.c.learner_id == bindparam("me"))
# The sum keeps the planner on the card's index, and off that of all the learner's reviews.
_REVIEWS_OF = and_(REVIEW.c.card_id == bindparam("old"), REVIEW.c.learner_id + 0 == bindparam("me"))

Home = Mapping[str, int]  # a card's own id, with those of its deck and note


class SqlCarrier(Store):
    """Implements `CarryStore`."""

    def decks(self, deck_ids: Sequence[int]) -> list[Deck]:
        found = self.sql.all(select(DECK).where(among(DECK.c.id, deck_ids)).order_by(DECK.c.id))
        return [rows.deck_from(row) for row in found]

    def carry(
        self, learner_id: int, targets: dict[int, int], to: Owner, after: int, now: datetime
    ) -> int | None:
        ours = among(CARD.c.deck_id, "decks"), *_CARRIED
        notes = select(CARD.c.note_id).where(*ours, CARD.c.note_id > after).distinct()
        notes = notes.order_by(CARD.c.note_id).limit(NOTES_AT_ONCE)
        note_ids = self.sql.scalars(notes, decks=list(targets))
        theirs = _CARDS.where(*_CARRIED, CARD.c.note_id.in_(note_ids)).order_by(CARD.c.id)
        cards = [card for card in self.sql.all(theirs) if card.deck_id in targets]
        goals = {targets[card.deck_id] for card in cards}
        live = select(DECK.c.id).where(DECK.c.id.in_(goals), LIVE, rows.owned_by(DECK, to))
        if len(self.sql.all(live)) < len(goals):  # deleted on the way, so the rest stay behind
            return None
        homes = self._twins(cards, to)
        homes |= self._copy([card for card in cards if card.id not in homes], targets, to, now)
        self._move_history(learner_id, cards, homes)
        done = len(note_ids) < NOTES_AT_ONCE
        if to.group_id is not None:
            self._vacate([card.id for card in cards], note_ids)
            done = done and self._drop_emptied(list(targets)) < DECKS_AT_ONCE
        return None if done else max(note_ids, default=after)

    def _twins(self, cards: Sequence[AnyRow], to: Owner) -> dict[int, Home]:
        """The cards that the owner has already, in any deck."""
        decks = select(DECK.c.id).where(LIVE, rows.owned_by(DECK, to))
        keys, guids = {card.answer_key for card in cards}, {card.guid for card in cards}
        notes = select(NOTE.c.id).where(rows.owned_by(NOTE, to), NOTE.c.guid.in_(guids))
        deck_count = self.sql.scalar(select(func.count()).select_from(decks.subquery()))
        known = {
            name: {"card_id": twin.id, "deck_id": twin.deck_id, "note_id": twin.note_id}
            for alike in (
                and_(CARD.c.deck_id.in_(decks), answers(keys, deck_count)),
                and_((CARD.c.deck_id + 0).in_(decks), CARD.c.note_id.in_(notes)),
            )
            for twin in self.sql.all(_CARDS.where(alike))
            for name in _names(twin)
        }
        return {c.id: known[name] for c in cards for name in _names(c) if name in known}

    def _copy(
        self, cards: Sequence[AnyRow], targets: dict[int, int], to: Owner, now: datetime
    ) -> dict[int, Home]:
        owner = rows.owner_values(to) | {"created_at": now}
        notes = {
            card.note_id: owner | {"guid": card.guid, "tags": card.tags, "source": card.note_source}
            for card in cards
        }
        made = dict(zip(notes, self.sql.insert_all_for_ids(NOTE, [*notes.values()]), strict=True))
        media = self.sql.all(select(NOTE_MEDIA).where(NOTE_MEDIA.c.note_id.in_(made)))
        self.sql.insert_all(NOTE_MEDIA, [m._asdict() | {"note_id": made[m.note_id]} for m in media])
        places = [{"deck_id": targets[c.deck_id], "note_id": made[c.note_id]} for c in cards]
        copies = [
            {name: getattr(card, name) for name in _COPIED} | place
            for card, place in zip(cards, places, strict=True)
        ]
        ids = self.sql.insert_all_for_ids(CARD, copies)
        return {
            card.id: {"card_id": card_id, **place}
            for card, card_id, place in zip(cards, ids, places, strict=True)
        }

    def _move_history(self, me: int, cards: Sequence[AnyRow], homes: dict[int, Home]) -> None:
        """Move memory and reviews to the new cards. If both were studied, the later state wins."""
        ids = [*homes, *(home["card_id"] for home in homes.values())]
        mine = select(MEMORY).where(MEMORY.c.learner_id == me, MEMORY.c.card_id.in_(ids))
        memories = {row.card_id: row._asdict() for row in self.sql.all(mine)}
        kept: dict[int, dict[str, Any]] = {}
        for card in (card for card in cards if not card.unusable):
            new = homes[card.id]["card_id"]
            blank = rows.memory_values(Memory(position=card.position)) | {"learner_id": me}
            rivals = memories.get(card.id), kept.get(new), memories.get(new), blank
            latest = max((memory for memory in rivals if memory), key=_last_studied)
            kept[new] = {**latest, **homes[card.id]}
        self.sql.run_each(
            delete(MEMORY).where(_MEMORY_OF), [{"old": i, "me": me} for i in memories]
        )
        self.sql.insert_all(MEMORY, list(kept.values()))
        moves = [{"old": old, "me": me, "card_id": home["card_id"]} for old, home in homes.items()]
        self.sql.run_each(update(REVIEW).where(_REVIEWS_OF), moves)

    def _vacate(self, cards: Sequence[int], notes: Sequence[int]) -> None:
        self.sql.run(delete(CARD).where(CARD.c.id.in_(cards)))
        has_cards = exists().where(CARD.c.note_id == NOTE.c.id)
        self.sql.run(delete(NOTE).where(NOTE.c.id.in_(notes), ~has_cards))

    def _drop_emptied(self, decks: Sequence[int]) -> int:
        is_filled = exists().where(CARD.c.deck_id == DECK.c.id)
        return len(delete_some(self.sql, DECK, among(DECK.c.id, decks) & ~is_filled, DECKS_AT_ONCE))


def _names(card: AnyRow) -> Iterator[tuple[object, ...]]:
    """The keys by which two cards count as the same: equal content, or a common original."""
    yield (card.content,)
    yield card.guid, card.ordinal, card.original


def _last_studied(memory: Mapping[str, Any]) -> float:
    return float(memory["last_at"].timestamp()) if memory["last_at"] else 0.0
