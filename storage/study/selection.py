"""A `Selection` as SQL."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import ColumnElement, and_, exists, false, func, literal, or_, select, tuple_

from core.study.cards.card import CardKind
from core.study.cards.selection import MISSED_WITHIN_DAYS, Found, Selection
from core.study.scheduling.ratings import Rating
from storage.db.sql import AnySelect, Sql, among
from storage.tables.cards import CARD, NOTE
from storage.tables.groups import HELD_CARD
from storage.tables.memory import MEMORY, REVIEW

MOST_FOUND = 2_000  # ids, which a sitting's state then carries through every turn

IS_HELD = exists().where(HELD_CARD.c.card_id == CARD.c.id)  # in a lesson not yet released
# Cards that can be asked anywhere. A concept of the feed means nothing without its reading.
ASKABLE = and_(CARD.c.unusable == "", CARD.c.kind != CardKind.CONCEPT.value)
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
    if found := selection.found:
        filters.append((card_id + 0).between(*found.between))
        if found.ids:
            return [*filters, among(card_id + 0, found.ids)]
    filters += _tag_filters(selection, note_id)
    if found and found.ends:
        card = CARD.alias()
        first, last = (tuple_(*map(literal, end)) for end in found.ends)
        within = tuple_(card.c.position, card.c.id).between(first, last)
        filters.append(exists().where(card.c.id == card_id, within))
    elif selection.span and not found:
        filters.append(card_id.in_(in_span(selection, deck_ids)))
    return filters


def in_span(selection: Selection, deck_ids: Sequence[int]) -> AnySelect:
    """The ids of the nth to the mth card. No index has this order, so it reads all the decks."""
    cards = _placed(selection, deck_ids)
    return cards.with_only_columns(cards.selected_columns.id)


def find(sql: Sql, selection: Selection, deck_ids: Sequence[int], learner_id: int) -> Found:
    """Search the decks for the selection's tag, range and mark."""
    cards = _placed(selection, deck_ids).subquery()
    wanted = select(cards.c.id).limit(MOST_FOUND + 1)
    if selection.mark:
        marked = MEMORY.c.learner_id == learner_id, MARKED[selection.mark]
        wanted = wanted.where(cards.c.id.in_(select(MEMORY.c.card_id).where(*marked)))
    ids = sorted(sql.scalars(wanted))
    if len(ids) <= MOST_FOUND:
        return Found((ids[0], ids[-1]) if ids else (0, 0), tuple(ids))
    ((lowest, highest),) = sql.all(select(func.min(cards.c.id), func.max(cards.c.id)))
    orders = (cards.c, [column.desc() for column in cards.c]) if selection.span else ()
    ends = (end for order in orders for end in sql.all(select(cards).order_by(*order).limit(1)))
    return Found((lowest, highest), ends=tuple((end.position, end.id) for end in ends))


def _placed(selection: Selection, deck_ids: Sequence[int]) -> AnySelect:
    card = CARD.alias()
    place = card.c.position, card.c.id
    cards = select(*place).where(among(card.c.deck_id, deck_ids), card.c.unusable == "")
    cards = cards.where(*_tag_filters(selection, card.c.note_id))
    if span := selection.span:
        cards = cards.order_by(*place).offset(span[0] - 1).limit(span[1] - span[0] + 1)
    return cards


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


def holds(column: ColumnElement[str], text: str) -> ColumnElement[bool]:
    """Whether the column contains the text, where `*` is any characters and `\\*` is a star."""
    pattern = re.sub(r"(?<!\\)\*+", "%", re.sub(r"[/%_]", r"/\g<0>", text)).replace("\\*", "*")
    return column.like(f"%{pattern}%", escape="/")


def _tag_filters(selection: Selection, note_id: ColumnElement[int]) -> list[ColumnElement[bool]]:
    wanted = [_tagged(tag, note_id) for tag in selection.tags]
    return wanted + [~_tagged(tag, note_id) for tag in selection.without_tags]


def _has_tag(tags: ColumnElement[str], tag: str) -> ColumnElement[bool]:
    roughly = or_(*(holds(tags, f" {tag}{ending}") for ending in (" ", "::")))
    if not re.search(r"(?<!\\)\*", tag.strip("*")):
        return roughly
    # LIKE would let a * in the middle run on from one tag into the next.
    pattern = "[^ ]*".join(map(re.escape, tag.split("*")))
    return roughly & tags.regexp_match(f" {pattern}( |::)")


def _tagged(tag: str, note_id: ColumnElement[int]) -> ColumnElement[bool]:
    note = NOTE.alias()
    # SQLite's lower() knows only ASCII, so the tag is tried as typed too.
    matches = _has_tag(func.lower(note.c.tags), tag.lower()), _has_tag(note.c.tags, tag)
    return exists().where(note.c.id == note_id, note.c.tags != "", or_(*matches))
