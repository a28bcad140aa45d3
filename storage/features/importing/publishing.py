"""The one transaction in which an import becomes visible."""

from dataclasses import replace

from sqlalchemy import bindparam, delete, exists, false, func, select, true, update

from core.engine.documents import Codec
from core.library.importing.planning import Plan
from core.library.importing.refreshing import RENDERING
from core.library.importing.report import Report
from core.study.cards.card import Owner
from core.study.readings.reading import ReadingFile
from storage.db.prepared import Prepared
from storage.db.sql import Sql, among
from storage.features.importing.changes import UNDO, Changes, Undo, move_cards
from storage.features.importing.staging import Claim
from storage.study import rows
from storage.study.decks import LIVE
from storage.study.readings import SqlShelf
from storage.tables.cards import CARD, DECK, DeckState
from storage.tables.groups import GROUP
from storage.tables.imports import IMPORT, IMPORT_RECEIPT, IMPORT_SOURCE, ImportState
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER

REPORT = Codec(Report, terse=True)
REVIEWS_AT_ONCE = 20_000


def published_so_far(sql: Sql, owner: Owner) -> int:
    """A version number that changes whenever one of the owner's imports is published or undone."""
    published = rows.owned_by(IMPORT, owner), IMPORT.c.state == ImportState.PUBLISHED
    return int(sql.scalar(select(func.sum(IMPORT.c.id)).where(*published)) or 0)


def is_overtaken(sql: Sql, owner: Owner, seen: int) -> bool:
    """Lock the owner against other imports, and say whether one has come in since `seen`."""
    owners = LEARNER if owner.group_id is None else GROUP
    theirs = select(owners.c.id).where(owners.c.id == (owner.learner_id or owner.group_id))
    sql.all(theirs.with_for_update(key_share=True))
    return published_so_far(sql, owner) != seen


def publish_for_good(sql: Sql, held: Claim, report: Report) -> None:
    """Record an import that cannot be undone."""
    held.renew(sql, state=ImportState.PUBLISHED)
    receipt = {"report": REPORT.dump(report), "undo": "", "settled": True, "undoable": False}
    sql.insert_all(IMPORT_RECEIPT, [{"import_id": held.import_id, **receipt}])


def publish_cards(sql: Sql, held: Claim, plan: Plan, changes: Changes, seen: int) -> Report | None:
    """Make an import visible.

    None if another import came in between, so it must be planned again.
    """
    if is_overtaken(sql, held.owner, seen):
        return None
    report = _record(sql, held, plan.report, changes.undo)
    changes.apply(sql)
    sources = [{"key": key, "source": text} for key, text in plan.sources.items()]
    common: dict[str, int | str] = {"import_id": held.import_id, "rendering": RENDERING}
    sql.insert_all(IMPORT_SOURCE, [common | row for row in sources])
    if report.reviews:
        settle(sql, held.import_id, held.owner.learner_id)
    show_decks(sql, held)
    move_cards(sql, held.owner, plan.moves)
    return report


def publish_reading(sql: Sql, held: Claim, reading: ReadingFile, report: Report) -> Report:
    if report.chapters:
        report = replace(report, reading_id=SqlShelf(sql).add(held.owner, reading, held.now))
    return _record(sql, held, report, UNDO.dump(Undo()))


def settle(sql: Sql, import_id: int, learner_id: int | None, voided: bool = False) -> bool:
    """Let the reviews that an import brought count, or void them. True if more are waiting.

    Only a history of many years needs a second call, which keeps the write lock short.
    """
    its_card = exists().where(CARD.c.id == REVIEW.c.card_id, CARD.c.import_id == import_id)
    waiting = select(REVIEW.c.id).where(
        REVIEW.c.learner_id == learner_id,
        REVIEW.c.voided == (false() if voided else true()),
        REVIEW.c.sitting == 0,
        its_card,
    )
    some = update(REVIEW).where(REVIEW.c.id.in_(waiting.limit(REVIEWS_AT_ONCE).correlate(None)))
    if sql.run(some.values(voided=voided)) == REVIEWS_AT_ONCE:
        return True
    receipt = update(IMPORT_RECEIPT).where(IMPORT_RECEIPT.c.import_id == import_id)
    sql.run(receipt.values(settled=True))
    return False


def _record(sql: Sql, held: Claim, report: Report, undo: str) -> Report:
    if report.changes_something:
        report = replace(report, import_id=held.import_id)
    held.renew(sql, state=ImportState.PUBLISHED)
    receipt = {"report": REPORT.dump(report.for_chat()), "undo": undo}
    flags = {"settled": not report.reviews, "undoable": report.changes_something}
    sql.insert_all(IMPORT_RECEIPT, [{"import_id": held.import_id, **receipt, **flags}])
    return report


def show_decks(sql: Sql, held: Claim) -> None:
    """Make staged decks live, merging each into any live deck of the same name."""
    owned = select(DECK.c.name, DECK.c.id).where(rows.owned_by(DECK, held.owner))
    live = {deck[0]: deck[1] for deck in sql.all(owned.where(LIVE))}
    staged = DECK.c.import_id == held.import_id
    new = sql.all(owned.where(staged))
    if twins := [(deck_id, live[name]) for name, deck_id in new if name in live]:
        for table in (CARD, MEMORY):
            moved = update(table).where(table.c.deck_id == bindparam("new"))
            sql.run_many(Prepared(moved), ("new", "deck_id"), twins)
        sql.run(delete(DECK).where(among(DECK.c.id, [deck_id for deck_id, _ in twins])))
    sql.run(update(DECK).where(staged).values(state=DeckState.LIVE, hidden_at=None))
