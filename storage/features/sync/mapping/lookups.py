"""The mapper's questions about one learner's mirror and cards, besides loading families."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, LargeBinary, exists, false, func, select, update

from core.study.scheduling.ratings import RecallStyle
from core.sync.mirror import Mirror
from core.sync.rows import Kind
from storage.db.sql import AnyRow, Sql, Store, among
from storage.tables.cards import CARD, DECK
from storage.tables.engine import MEDIA
from storage.tables.memory import REVIEW
from storage.tables.sync import MIRROR, MIRROR_ITEM, UNMAPPED
from storage.tables.sync_mapping import SYNC_FILE_USE

_ITEM = MIRROR_ITEM.c
_HEAD = 512


class Lookups(Store):
    """Each goes by an index, unless it says otherwise."""

    def __init__(self, sql: Sql, mirror: Mirror) -> None:
        super().__init__(sql)
        self._mirror = mirror

    def session(self) -> str:
        return str(self.sql.scalar(select(MIRROR.c.session).where(MIRROR.c.id == self._mirror.id)))

    def parents(self, kind: Kind, ids: Collection[int]) -> dict[int, int]:
        """Each card's note or review's card. A grave keeps that of the row that it replaced."""
        found = select(_ITEM.anki_id, _ITEM.parent).where(self._of(kind), among(_ITEM.anki_id, ids))
        return {row.anki_id: row.parent for row in self.sql.all(found)}

    def mapped_notes(self, note_type: int) -> list[int]:
        its = self._of(Kind.NOTE), _ITEM.parent == note_type, ~_ITEM.unmapped
        return self.sql.scalars(select(_ITEM.anki_id).where(*its))

    def mark_mapped(self, kind: Kind, ids: Collection[int]) -> None:
        if ids:
            listed = update(MIRROR_ITEM).where(self._of(kind), among(_ITEM.anki_id, ids), UNMAPPED)
            self.sql.run(listed.values(unmapped=False))

    def holds_cards(self, anki_deck: int) -> bool:
        """Reads all the mirror's cards, so it is asked only before a deck is deleted."""
        its = self._of(Kind.CARD), _ITEM.document.contains(f",{anki_deck},")
        return bool(self.sql.scalar(select(exists().where(*its))))

    def users_of(self, mapping_id: int, names: Collection[str]) -> list[int]:
        uses = select(SYNC_FILE_USE.c.anki_id).filter_by(mapping_id=mapping_id)
        return self.sql.scalars(uses.where(SYNC_FILE_USE.c.name.in_(names)))

    def head(self, digest: str) -> bytes:
        """The first bytes of a file."""
        first = func.substr(MEDIA.c.data, 1, _HEAD, type_=LargeBinary)
        return self.sql.scalar(select(first).where(MEDIA.c.digest == digest)) or b""

    def notes_in(self, deck_ids: Collection[int]) -> list[int]:
        return self.sql.scalars(
            select(CARD.c.note_id).where(among(CARD.c.deck_id, deck_ids)).distinct()
        )

    def filled(self, deck_ids: Collection[int]) -> set[int]:
        has_cards = exists().where(CARD.c.deck_id == DECK.c.id)
        return {*self.sql.scalars(select(DECK.c.id).where(among(DECK.c.id, deck_ids), has_cards))}

    def sent_since(self, start: datetime) -> list[AnyRow]:
        """How many of the chat's answers the mirror has, by deck and by the phase before each."""
        counted = select(CARD.c.deck_id, REVIEW.c.phase, func.count()).join_from(REVIEW, CARD)
        counted = counted.where(
            REVIEW.c.learner_id == self._mirror.learner_id,
            REVIEW.c.voided == false(),
            REVIEW.c.day >= start.date() - timedelta(2),
            REVIEW.c.at >= start,
            REVIEW.c.style != RecallStyle.IMPORTED.value,
            REVIEW.c.source_id != "",
        )
        return [*self.sql.all(counted.group_by(CARD.c.deck_id, REVIEW.c.phase))]

    def change_deck(self, deck_id: int, values: Mapping[str, object]) -> None:
        own = DECK.c.id == deck_id, DECK.c.learner_id == self._mirror.learner_id
        self.sql.run(update(DECK).where(*own).values(values))

    def _of(self, kind: Kind) -> ColumnElement[bool]:
        return (_ITEM.mirror_id == self._mirror.id) & (_ITEM.kind == kind.value)
