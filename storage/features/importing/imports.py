"""The record of imports, with undo and the sweeping up of hidden rows."""

from datetime import datetime

from sqlalchemy import ColumnElement, delete, exists, false, func, or_, select, update

from core.library.importing.report import Report
from core.study.cards.card import Owner, deck_paths
from storage.db.sql import Sql
from storage.features.importing.changes import UNDO, take_back
from storage.features.importing.publishing import REPORT, publish_for_good, settle
from storage.features.importing.staging import cards_of, claim
from storage.study import rows
from storage.study.decks import LIVE
from storage.study.rights import GuardedStore
from storage.tables.cards import CARD, DECK, ENROLMENT, NOTE, DeckState
from storage.tables.imports import IMPORT, IMPORT_MEDIA, IMPORT_RECEIPT, ImportState
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import READING

SWEEP_CARDS = 300

_STAGED = IMPORT.c.state == ImportState.STAGED
_PUBLISHED = IMPORT.c.state == ImportState.PUBLISHED
_UNDONE = IMPORT.c.state == ImportState.UNDONE
_REPORTS = select(IMPORT_RECEIPT.c.report).join_from(IMPORT, IMPORT_RECEIPT).where(_PUBLISHED)
_DISCARD = update(IMPORT).values(state=ImportState.DISCARDED)


class SqlImports(GuardedStore):
    """Implements `ImportStore`."""

    def begin(self, owner: Owner, now: datetime) -> int:
        values = {"state": ImportState.STAGED, "touched_at": now}
        return self.sql.insert(IMPORT, **rows.owner_values(owner), **values)

    def percent(self, import_id: int) -> int:
        return int(self.sql.scalar(select(IMPORT.c.percent).where(IMPORT.c.id == import_id)) or 0)

    def report(self, import_id: int) -> Report | None:
        stored = self.sql.scalar(_REPORTS.where(IMPORT.c.id == import_id))
        return REPORT.load(stored) if stored else None

    def finish(self, import_id: int, report: Report, now: datetime) -> None:
        publish_for_good(self.sql, claim(self.sql, import_id, now), report)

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
        # A member may undo their own import into a group, so its flow decides about a group's.
        allowed = self.changeable(IMPORT) | IMPORT.c.group_id.is_not(None)
        receipts = select(IMPORT_RECEIPT, IMPORT.c.learner_id, IMPORT.c.group_id).join(IMPORT)
        found = sql.first(receipts.where(IMPORT.c.id == import_id, _PUBLISHED, allowed))
        if found is None or not found.undoable:
            return
        owner = Owner(found.learner_id, found.group_id)
        sql.run(update(IMPORT).filter_by(id=import_id).values(state=ImportState.UNDONE))
        receipt = update(IMPORT_RECEIPT).filter_by(import_id=import_id)
        sql.run(receipt.values(undoable=False, undo="", settled=False))
        take_back(sql, UNDO.load(found.undo), owner)
        reading = READING.c.id == REPORT.load(found.report).reading_id
        sql.run(delete(READING).where(reading, rows.owned_by(READING, owner)))
        settle(sql, import_id, owner.learner_id, voided=True)  # the sweep takes any beyond a batch
        self._hide(import_id, owner, now)

    def expire(self, staged_before: datetime, published_before: datetime) -> None:
        self.sql.run(_DISCARD.where(_STAGED, IMPORT.c.touched_at < staged_before))
        self.sql.run(_DISCARD.where(_UNDONE, ~exists().where(CARD.c.import_id == IMPORT.c.id)))
        old = select(IMPORT.c.id).where(IMPORT.c.touched_at < published_before, ~_UNDONE)
        spent = IMPORT_RECEIPT.c.import_id.in_(old), IMPORT_RECEIPT.c.settled
        self.sql.run(delete(IMPORT_RECEIPT).where(*spent))

    def sweep(self) -> bool:
        unsettled = select(IMPORT.c.id, IMPORT.c.learner_id, _UNDONE).join(IMPORT_RECEIPT)
        if row := self.sql.first(unsettled.where(~IMPORT_RECEIPT.c.settled).limit(1)):
            settle(self.sql, *row)
            return True
        discarded = select(func.min(IMPORT.c.id)).where(IMPORT.c.state == ImportState.DISCARDED)
        import_id = self.sql.scalar(discarded)
        if import_id and not clear(self.sql, import_id):
            self.sql.run(delete(IMPORT).where(IMPORT.c.id == import_id))
        return bool(import_id)

    def _hide(self, import_id: int, owner: Owner, now: datetime) -> None:
        """Put the cards that an import added into deleted decks.

        A deck that it made is deleted whole, unless it has other cards. Its cards in a deck that
        stays go to a deleted one of the same name.
        """
        sql, hidden = self.sql, {"state": DeckState.DELETED.value, "hidden_at": now}
        is_foreign = or_(CARD.c.import_id.is_(None), CARD.c.import_id != import_id)
        in_use = exists().where(CARD.c.deck_id == DECK.c.id, is_foreign).label("in_use")
        decks = sql.all(select(DECK, in_use).where(LIVE, rows.owned_by(DECK, owner)))
        staying = (deck for deck in decks if deck.in_use or deck.import_id != import_id)
        needed = {path for deck in staying for path in deck_paths(deck.name)}
        going = [deck.id for deck in decks if deck.name not in needed]
        sql.run(update(DECK).where(DECK.c.id.in_(going)).values(hidden))
        if owner.group_id and not self.reviews_since(import_id):  # so nobody is offered a copy
            sql.run(delete(ENROLMENT).where(ENROLMENT.c.deck_id.in_(going)))

        its_own = CARD.c.import_id == import_id
        holding = set(sql.scalars(select(CARD.c.deck_id).where(its_own).distinct()))
        for deck in (deck for deck in decks if deck.id in holding and deck.name in needed):
            twin = {"name": deck.name, "options": deck.options, **rows.owner_values(owner)}
            bin_id = sql.insert(DECK, **twin, **hidden)
            strays = CARD.c.import_id + 0 == import_id, CARD.c.deck_id == deck.id
            theirs = MEMORY.c.card_id.in_(select(CARD.c.id).where(*strays))
            sql.run(update(MEMORY).where(theirs).values(deck_id=bin_id))
            sql.run(update(CARD).where(*strays).values(deck_id=bin_id))


def republish(sql: Sql, restored: ColumnElement[bool]) -> None:
    """Undone imports that have cards in the `restored` decks count again, after the next sweep."""
    cards = select(CARD.c.id).join_from(CARD, DECK).where(CARD.c.import_id == IMPORT.c.id, restored)
    back = update(IMPORT).where(_UNDONE, cards.exists()).values(state=ImportState.PUBLISHED)
    if import_ids := sql.scalars(back.returning(IMPORT.c.id)):
        receipts = update(IMPORT_RECEIPT).where(IMPORT_RECEIPT.c.import_id.in_(import_ids))
        sql.run(receipts.values(settled=False))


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
