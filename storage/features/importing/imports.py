"""The record of imports, with undo and the sweeping up of hidden rows."""

from datetime import datetime

from sqlalchemy import delete, exists, false, func, or_, select, update

from core.library.importing.report import Report
from core.study.cards.card import Owner, deck_paths
from storage.db.sql import Sql, Store
from storage.features.importing.changes import UNDO, take_back
from storage.features.importing.publishing import REPORT, REVIEWS_AT_ONCE, settle
from storage.features.importing.staging import cards_of
from storage.study import rows
from storage.study.decks import LIVE
from storage.tables.cards import CARD, DECK, NOTE, DeckState
from storage.tables.imports import IMPORT, IMPORT_MEDIA, IMPORT_RECEIPT, ImportState
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import READING

SWEEP_CARDS = 300

_STAGED = IMPORT.c.state == ImportState.STAGED
_REPORTS = select(IMPORT_RECEIPT.c.report).join_from(IMPORT, IMPORT_RECEIPT)
_DISCARD = update(IMPORT).values(state=ImportState.DISCARDED)


class SqlImports(Store):
    """Implements `ImportStore`."""

    def begin(self, owner: Owner, now: datetime) -> int:
        values = {"state": ImportState.STAGED, "touched_at": now}
        return self.sql.insert(IMPORT, **rows.owner_values(owner), **values)

    def percent(self, import_id: int) -> int:
        return int(self.sql.scalar(select(IMPORT.c.percent).where(IMPORT.c.id == import_id)) or 0)

    def report(self, import_id: int) -> Report | None:
        stored = self.sql.scalar(_REPORTS.where(IMPORT.c.id == import_id))
        return REPORT.load(stored) if stored else None

    def abandon(self, import_id: int) -> None:
        self.sql.run(_DISCARD.where(IMPORT.c.id == import_id, _STAGED))

    def undoable(self, owner: Owner) -> Report | None:
        theirs = _REPORTS.where(rows.owned_by(IMPORT, owner), IMPORT_RECEIPT.c.undoable)
        stored = self.sql.scalar(theirs.order_by(IMPORT.c.id.desc()).limit(1))
        return REPORT.load(stored) if stored else None

    def reviews_since(self, import_id: int) -> int:
        made_here = REVIEW.c.sitting != 0, REVIEW.c.voided == false()
        theirs = select(func.count()).where(REVIEW.c.card_id.in_(cards_of(import_id)), *made_here)
        return int(self.sql.scalar(theirs))

    def undo(self, import_id: int, now: datetime) -> None:
        sql = self.sql
        taken = delete(IMPORT_RECEIPT).where(IMPORT_RECEIPT.c.import_id == import_id)
        receipt = sql.first(taken.returning(IMPORT_RECEIPT.c.report, IMPORT_RECEIPT.c.undo))
        if receipt is None:
            return
        discarded = _DISCARD.where(IMPORT.c.id == import_id)
        (owner,) = sql.all(discarded.returning(IMPORT.c.learner_id, IMPORT.c.group_id))
        take_back(sql, UNDO.load(receipt.undo), Owner(*owner))
        sql.run(delete(READING).where(READING.c.id == REPORT.load(receipt.report).reading_id))
        # The sweep, which starts at once, takes any beyond these.
        reviews = select(REVIEW.c.id).where(REVIEW.c.card_id.in_(cards_of(import_id)))
        some = REVIEW.c.id.in_(reviews.limit(REVIEWS_AT_ONCE).correlate(None))
        sql.run(update(REVIEW).where(some).values(voided=True))
        self._hide(import_id, Owner(*owner), now)

    def expire(self, staged_before: datetime, published_before: datetime) -> None:
        self.sql.run(_DISCARD.where(_STAGED, IMPORT.c.touched_at < staged_before))
        old = select(IMPORT.c.id).where(IMPORT.c.touched_at < published_before)
        spent = IMPORT_RECEIPT.c.import_id.in_(old), IMPORT_RECEIPT.c.settled
        self.sql.run(delete(IMPORT_RECEIPT).where(*spent))

    def sweep(self) -> bool:
        unsettled = select(IMPORT.c.id, IMPORT.c.learner_id).join(IMPORT_RECEIPT)
        if row := self.sql.first(unsettled.where(~IMPORT_RECEIPT.c.settled).limit(1)):
            settle(self.sql, row.id, row.learner_id)
            return True
        discarded = select(func.min(IMPORT.c.id)).where(IMPORT.c.state == ImportState.DISCARDED)
        import_id = self.sql.scalar(discarded)
        if import_id and not clear(self.sql, import_id):
            self.sql.run(delete(IMPORT).where(IMPORT.c.id == import_id))
        return bool(import_id)

    def _hide(self, import_id: int, owner: Owner, now: datetime) -> None:
        """Hide what an import added.

        A deck that it made is hidden whole, unless it has other cards.
        """
        sql, hidden = self.sql, {"state": DeckState.STAGED, "hidden_at": now}
        is_foreign = or_(CARD.c.import_id.is_(None), CARD.c.import_id != import_id)
        in_use = exists().where(CARD.c.deck_id == DECK.c.id, is_foreign)
        decks = sql.all(
            select(DECK.c.id, DECK.c.name, DECK.c.import_id, in_use.label("in_use")).where(
                LIVE, rows.owned_by(DECK, owner)
            )
        )
        staying = (deck for deck in decks if deck.in_use or deck.import_id != import_id)
        needed = {path for deck in staying for path in deck_paths(deck.name)}
        going = [deck.id for deck in decks if deck.name not in needed]
        sql.run(update(DECK).where(DECK.c.id.in_(going)).values(hidden))

        bin_id = sql.insert(
            DECK, name="", import_id=import_id, **rows.owner_values(owner), **hidden
        )
        strays = CARD.c.import_id == import_id, CARD.c.deck_id.not_in(going)
        theirs = MEMORY.c.card_id.in_(select(CARD.c.id).where(*strays))
        sql.run(update(MEMORY).where(theirs).values(deck_id=bin_id))
        sql.run(update(CARD).where(*strays).values(deck_id=bin_id))


def clear(sql: Sql, import_id: int) -> bool:
    """Delete a batch of an unpublished import's rows. True if there may be more."""
    some = delete(CARD).where(CARD.c.id.in_(cards_of(import_id).limit(SWEEP_CARDS).correlate(None)))
    if note_ids := sql.scalars(some.returning(CARD.c.note_id)):
        has_cards = exists().where(CARD.c.note_id == NOTE.c.id)
        sql.run(delete(NOTE).where(NOTE.c.id.in_(note_ids), ~has_cards))
        return True
    sql.run(delete(DECK).where(DECK.c.import_id == import_id, DECK.c.state == DeckState.STAGED))
    sql.run(delete(IMPORT_MEDIA).where(IMPORT_MEDIA.c.import_id == import_id))
    return False
