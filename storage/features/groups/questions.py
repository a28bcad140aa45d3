"""A group's cards, as a round draws them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Subquery, bindparam, case, exists, false, func, select

from core.study.cards.card import Card, Content
from core.study.cards.selection import MISSED_WITHIN_DAYS, Selection
from core.study.scheduling.queue import Line
from core.study.scheduling.ratings import Rating
from storage.db.sql import AnyRow, Store, among
from storage.study import rows
from storage.study.decks import LIVE
from storage.study.neighbours import neighbours
from storage.study.selection import ASKABLE, IS_HELD, MARKED, card_filters
from storage.tables.cards import CARD, DECK
from storage.tables.groups import ROUND_ANSWER
from storage.tables.memory import MEMORY, REVIEW

MOST_WEIGHED, FEWEST_CONSULTED = 15_000, 3  # members' cards, and members

_BEGUN = MEMORY.c.line.in_([Line.STEPS.value, Line.FLAGGED.value, Line.REVIEW.value])
_CARDS = (
    select(DECK, CARD.c.id.label("card_id"), CARD.c.note_id, CARD.c.content)
    .join_from(CARD, DECK)
    .where(LIVE, ASKABLE)
)


class SqlQuestions(Store):
    """Implements `QuestionStore`."""

    def neediest(
        self,
        deck_ids: Sequence[int],
        selection: Selection,
        learner_ids: Sequence[int],
        now: datetime,
        limit: int,
        unasked: bool = False,
    ) -> list[Card]:
        need = _need(deck_ids, self._consulted(deck_ids, learner_ids), now)
        best = (
            select(CARD.c.id)
            .outerjoin(need, need.c.card_id == CARD.c.id)
            .where(among(CARD.c.deck_id, deck_ids), ASKABLE, ~IS_HELD)
            .where(*card_filters(selection, deck_ids, CARD.c.id, CARD.c.note_id))
            .where(*_troubles(selection, learner_ids, now))
            .order_by(func.coalesce(need.c.need, 0).desc(), CARD.c.position, CARD.c.id)
        )
        if unasked:
            best = best.where(~exists().where(ROUND_ANSWER.c.card_id == CARD.c.id))
        ids = self.sql.scalars(best.limit(limit))
        cards = {row.card_id: _card(row) for row in self.sql.all(_CARDS.where(CARD.c.id.in_(ids)))}
        return [cards[card_id] for card_id in ids]

    def _consulted(self, deck_ids: Sequence[int], learner_ids: Sequence[int]) -> Sequence[int]:
        """The learners whose memory a round weighs: all, or fewer if that would be too slow."""
        studied = select(func.count()).where(MEMORY.c.learner_id == bindparam("learner"), _BEGUN)
        studied, left = studied.where(among(MEMORY.c.deck_id + 0, deck_ids)), MOST_WEIGHED
        for taken, learner_id in enumerate(learner_ids, 1):
            left -= self.sql.scalar(studied, learner=learner_id)
            if left <= 0 and taken >= FEWEST_CONSULTED:
                return learner_ids[:taken]
        return learner_ids

    def card(self, card_id: int) -> Card | None:
        row = self.sql.first(_CARDS.where(CARD.c.id == card_id))
        return _card(row) if row else None

    def neighbours(self, card: Card, deck_ids: Sequence[int], limit: int) -> list[Content]:
        return neighbours(self.sql, [card.id], deck_ids, limit).get(card.id, [])


def _need(deck_ids: Sequence[int], learner_ids: Sequence[int], now: datetime) -> Subquery:
    """A score for each card: higher for each member to whom it is due, and lower if it is not due.

    A new card counts zero. The queue's index holds all that this reads, and each `+ 0` keeps the
    planner off another.
    """
    line, ahead = MEMORY.c.line, MEMORY.c.rank - now.date().toordinal()
    need = case(
        (line == Line.STEPS.value, case((MEMORY.c.rank <= int(now.timestamp()), 2.0), else_=-0.3)),
        ((line == Line.FLAGGED.value) & (ahead <= 0), 3.0),
        (line == Line.FLAGGED.value, 0.5),
        (ahead <= 0, 2.0 - 7.0 / (7 - ahead)),
        else_=1.0 / (1 + ahead) - 1.0,
    )
    return (
        select(MEMORY.c.card_id, func.sum(need).label("need"))
        .where(MEMORY.c.learner_id.in_(learner_ids), _BEGUN)
        .where(among(MEMORY.c.deck_id + 0, deck_ids))
        .group_by(MEMORY.c.card_id + 0, MEMORY.c.card_id)
        .subquery()
    )


def _troubles(
    selection: Selection, learner_ids: Sequence[int], now: datetime
) -> list[ColumnElement[bool]]:
    """The selection's conditions on memory, each of which any one of the learners may meet."""
    filters: list[ColumnElement[bool]] = []
    if selection.mark:
        marked = select(MEMORY.c.card_id).where(MEMORY.c.learner_id.in_(learner_ids))
        filters.append(CARD.c.id.in_(marked.where(MARKED[selection.mark])))
    if selection.missed:
        missed = select(REVIEW.c.card_id).where(
            REVIEW.c.learner_id.in_(learner_ids),
            REVIEW.c.voided == false(),
            REVIEW.c.day >= now.date() - timedelta(MISSED_WITHIN_DAYS),
            REVIEW.c.rating == Rating.AGAIN.value,
        )
        filters.append(CARD.c.id.in_(missed))
    return filters


def _card(row: AnyRow) -> Card:
    return Card(row.card_id, row.note_id, rows.deck_from(row), rows.CONTENT.load(row.content))
