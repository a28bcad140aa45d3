"""The cards near a card in its deck, whose answers may serve as its wrong options."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, case, func, or_, select, union_all

from core.study.cards.card import CardKind, Content
from storage.db.sql import Sql, among
from storage.study import rows
from storage.study.selection import ASKABLE
from storage.tables.cards import CARD

FEW_DECKS = 100

_DIRECTION = case((CARD.c.kind == CardKind.CLOZE.value, -1), else_=CARD.c.ordinal).label("way")
_CARDS = select(CARD.c.id, CARD.c.note_id, _DIRECTION)


def answers(keys: Collection[str], decks: int) -> ColumnElement[bool]:
    """The cards with one of these answers, in a query over this many decks.

    Looking up each answer in each of many decks takes longer than reading their index once.
    """
    return (CARD.c.answer_key if decks <= FEW_DECKS else CARD.c.answer_key + "").in_(keys)


def neighbours(
    sql: Sql, card_ids: Sequence[int], deck_ids: Sequence[int], limit: int
) -> dict[int, list[Content]]:
    """See `CardStore.neighbours`. The rows looked at are bounded, whatever the deck holds."""
    asked = sql.all(_CARDS.add_columns(CARD.c.search).where(CARD.c.id.in_(card_ids)))
    if not asked:
        return {}
    ids, first, reach = CARD.c.id, card_ids[0], limit // len(asked) // 2
    close = or_(*(ids.between(card.id - reach, card.id + reach) for card in asked))
    around = select(ids).where(close | ids.between(first - 2 * limit, first + 2 * limit))
    # Cards that were added one by one have far-flung ids, so some are taken from anywhere.
    indexed = select(ids).where(among(CARD.c.deck_id, deck_ids)).limit(limit)
    anywhere = select(indexed.subquery())
    cards = _CARDS.add_columns(CARD.c.answer_key, CARD.c.content).where(
        among(CARD.c.deck_id + 0, deck_ids),  # keeps the planner off the deck's index
        ASKABLE,
        _DIRECTION.in_({card.way for card in asked}),
    )
    nearest = cards.where(ids.in_(union_all(around, anywhere))).limit(limit)
    near = sql.all(nearest.order_by(~close, func.abs(ids - first), ids))
    # A far card with an asked card's front makes its answer right, whichever near card offers it.
    same_answer = indexed.where(answers({card.answer_key for card in near} - {""}, len(deck_ids)))
    fronts = {card.search.partition("\n")[0] + "\n" for card in asked}
    same_front = or_(*(CARD.c.search.startswith(front, autoescape=True) for front in fronts))
    twins = sql.all(cards.where(ids.in_(same_answer.limit(2 * limit)), same_front).order_by(ids))
    loaded = {row[0]: (*row[:3], rows.CONTENT.load(row.content)) for row in (*near, *twins)}
    return {
        card_id: [
            content
            for _, note, way, content in sorted(loaded.values(), key=lambda c: abs(c[0] - card_id))
            if way == direction and note != note_id
        ]
        for card_id, note_id, direction, _ in asked
    }
