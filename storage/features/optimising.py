"""The reviews that FSRS is fitted to, and the parameters that decks keep."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import false, select, update

from core.study.cards.card import Deck
from storage.db.sql import AnyRow, Store, among
from storage.study.rows import OPTIONS
from storage.tables.cards import CARD, DECK
from storage.tables.memory import REVIEW


class SqlParameters(Store):
    """Implements `ParameterStore`."""

    def set_parameters(self, decks: Sequence[Deck], parameters: tuple[float, ...]) -> None:
        for deck in decks:
            options = OPTIONS.dump(replace(deck.options, parameters=parameters))
            self.sql.run(update(DECK).where(DECK.c.id == deck.id).values(options=options))

    def reviews(self, learner_id: int, deck_ids: Sequence[int]) -> Sequence[AnyRow]:
        """The learner's reviews in these decks, by card and then oldest first."""
        columns = (REVIEW.c[name] for name in ("card_id", "at", "day", "rating", "phase", "source"))
        return self.sql.all(
            select(*columns)
            .join(CARD)
            .where(REVIEW.c.learner_id == learner_id, REVIEW.c.voided == false())
            .where(among(CARD.c.deck_id, deck_ids))
            .order_by(REVIEW.c.card_id, REVIEW.c.at)
        )
