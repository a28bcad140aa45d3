"""Renaming, pausing, deleting and purging decks."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import JSON, BigInteger, cast, delete, exists, func, literal, or_, select, update

from core.library.decks.store import Deletion
from core.study.cards.card import Deck, DeckOptions
from storage.db.sql import among
from storage.features.importing.imports import republish
from storage.study import rows
from storage.study.decks import DECK_ROW, decks_from
from storage.study.rights import GuardedStore
from storage.tables.cards import CARD, DECK, ENROLMENT, NOTE, DeckState
from storage.tables.groups import MEMBER

PURGE_CARDS = 200

_DELETED = DECK.c.state == DeckState.DELETED.value


class SqlDeckCare(GuardedStore):
    """Implements `DeckCareStore`."""

    def rename(self, names: Mapping[int, str]) -> None:
        each = func.json_each if self.sql.is_sqlite else func.json_each_text
        new = each(literal(dict(names), JSON)).table_valued("key", "value")
        decks = update(DECK).where(DECK.c.id == cast(new.c.key, BigInteger), self.changeable(DECK))
        self.sql.run(decks.values(name=new.c.value))

    def set_options(self, deck_id: int, options: DeckOptions, alike: Sequence[int] = ()) -> None:
        self._set([deck_id, *alike], options=rows.OPTIONS.dump(options))

    def set_paused(self, learner_id: int, deck: Deck, paused: bool) -> None:
        if deck.owner.group_id is None:
            self._set([deck.id], paused=paused)
        else:
            self.sql.upsert(ENROLMENT, learner_id=learner_id, deck_id=deck.id, paused=paused)

    def delete(self, deck_ids: Sequence[int], now: datetime) -> None:
        self._set(deck_ids, state=DeckState.DELETED.value, hidden_at=now)

    def deleted(self, deck_ids: Sequence[int]) -> list[Deck]:
        whole = among(DECK.c.id, deck_ids), _DELETED, DECK.c.hidden_at.is_not(None)
        return decks_from(self.sql.all(DECK_ROW.where(*whole)))

    def deletions(self, learner_id: int, limit: int) -> list[Deletion]:
        filled = exists().where(CARD.c.deck_id == DECK.c.id).label("filled")
        groups = select(MEMBER.c.group_id).where(MEMBER.c.learner_id == learner_id)
        hosted = DECK.c.group_id.in_(groups) & self.changeable(DECK)
        gone = select(DECK.c.id, DECK.c.name, DECK.c.hidden_at, filled).where(
            (DECK.c.learner_id == learner_id) | hosted, _DELETED, DECK.c.hidden_at.is_not(None)
        )
        decks = self.sql.all(gone.order_by(DECK.c.hidden_at.desc(), func.length(DECK.c.name)))
        families = (list(family) for _, family in groupby(decks, lambda deck: deck.hidden_at))
        return [
            Deletion(family[0].name, tuple(deck.id for deck in family), family[0].hidden_at)
            for family in families
            if any(deck.filled for deck in family)
        ][:limit]

    def restore(self, deck_ids: Sequence[int]) -> None:
        self._set(deck_ids, state=DeckState.LIVE.value, hidden_at=None)
        republish(self.sql, among(DECK.c.id, deck_ids) & (DECK.c.state == DeckState.LIVE.value))

    def purge(self, before: datetime, groups_before: datetime) -> bool:
        old = or_(
            DECK.c.group_id.is_(None) & (DECK.c.hidden_at < before),
            DECK.c.hidden_at < groups_before,
        )
        # Clearing the date marks a deck as part erased, so that it can no longer be restored.
        self.sql.run(update(DECK).where(_DELETED, old).values(hidden_at=None))
        doomed = select(DECK.c.id).where(_DELETED, DECK.c.hidden_at.is_(None))
        batch = select(CARD.c.id).where(CARD.c.deck_id.in_(doomed)).limit(PURGE_CARDS)
        notes = self.sql.scalars(delete(CARD).where(CARD.c.id.in_(batch)).returning(CARD.c.note_id))
        if notes:
            has_cards = exists().where(CARD.c.note_id == NOTE.c.id)
            self.sql.run(delete(NOTE).where(NOTE.c.id.in_(notes), ~has_cards))
            return True
        empty = delete(DECK).where(DECK.c.id.in_(doomed.limit(PURGE_CARDS).correlate(None)))
        return self.sql.run(empty) == PURGE_CARDS

    def _set(self, deck_ids: Sequence[int], **values: Any) -> None:
        decks = update(DECK).where(among(DECK.c.id, deck_ids), self.changeable(DECK))
        self.sql.run(decks.values(values))
