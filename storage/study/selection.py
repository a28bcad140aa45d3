"""A `Selection` as SQL."""

from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import ColumnElement, exists, false, func, or_, select

from core.study.cards.selection import MISSED_WITHIN_DAYS, Selection
from core.study.scheduling.ratings import Rating
from storage.db.sql import AnySelect, among
from storage.tables.cards import CARD, NOTE
from storage.tables.memory import MEMORY, REVIEW

MARKED = {"gaps": MEMORY.c.gap, "misconceptions": MEMORY.c.misconception, "leeches": MEMORY.c.leech}


def card_filters(
    selection: Selection,
    deck_ids: Sequence[int],
    card_id: ColumnElement[int],
    note_id: ColumnElement[int],
) -> list[ColumnElement[bool]]:
    """The conditions that need no learner, on whichever table has these two columns."""
    filters: list[ColumnElement[bool]] = []
    if selection.card_id is not None:
        filters.append(card_id == selection.card_id)
    if selection.tag:
        filters.append(_tagged(selection.tag, note_id))
    if selection.span:
        filters.append(card_id.in_(in_span(selection.span, selection.tag, deck_ids)))
    return filters


def in_span(span: tuple[int, int], tag: str, deck_ids: Sequence[int]) -> AnySelect:
    """The ids of the nth to the mth card. No index has this order, so it reads all the decks."""
    (first, last), card = span, CARD.alias()
    cards = select(card.c.id).where(among(card.c.deck_id, deck_ids), card.c.unusable == "")
    if tag:
        cards = cards.where(_tagged(tag, card.c.note_id))
    return cards.order_by(card.c.position, card.c.id).offset(first - 1).limit(last - first + 1)


def memory_filters(
    selection: Selection, deck_ids: Sequence[int], learner_id: int, today: date
) -> list[ColumnElement[bool]]:
    """Every condition but the learner and the decks themselves, on the memory table."""
    filters = card_filters(selection, deck_ids, MEMORY.c.card_id, MEMORY.c.note_id)
    if selection.mark:
        filters.append(MARKED[selection.mark])
    if selection.missed:
        missed = select(REVIEW.c.card_id).where(
            REVIEW.c.learner_id == learner_id,
            REVIEW.c.voided == false(),
            REVIEW.c.day > today - timedelta(MISSED_WITHIN_DAYS),
            REVIEW.c.rating == Rating.AGAIN.value,
        )
        filters.append(MEMORY.c.card_id.in_(missed))
    return filters


def _tagged(tag: str, note_id: ColumnElement[int]) -> ColumnElement[bool]:
    note = NOTE.alias()
    matches = (
        # SQLite's lower() knows only ASCII, so the tag is tried as typed too.
        column.contains(f" {spelling}{ending}", autoescape=True)
        for column, spelling in ((func.lower(note.c.tags), tag.lower()), (note.c.tags, tag))
        for ending in (" ", "::")
    )
    return exists().where(note.c.id == note_id, note.c.tags != "", or_(*matches))
