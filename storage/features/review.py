"""The reads behind battles and recall styles."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, bindparam, false, func, select, update

from core.review.store import Traits
from core.study.cards.card import Card, Content, DeckOptions
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import Answer, Confidence, Quality, Rating, RecallStyle
from storage.study import rows
from storage.study.rights import GuardedStore
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.memory import REVIEW

_LOOK_BACK = 200
_MOST_SYNONYMS = 30
_WORDS = 400
_NEARBY, _MOST_TWINS = 2_000, 5

_LATEST = (
    select(REVIEW.c.quality, REVIEW.c.rating, REVIEW.c.confidence, REVIEW.c.style)
    .where(REVIEW.c.learner_id == bindparam("learner"), REVIEW.c.voided == false())
    .order_by(REVIEW.c.day.desc(), REVIEW.c.id.desc())
    .limit(_LOOK_BACK)
)
# In both of these, `+ 0` keeps SQLite on the cards' ids, and off the far wider index.
_MOST_MISSED = (
    select(REVIEW.c.card_id)
    .where(
        REVIEW.c.card_id.in_(bindparam("cards", expanding=True)),
        REVIEW.c.learner_id + 0 == bindparam("learner"),
        REVIEW.c.voided == false(),
        REVIEW.c.rating == Rating.AGAIN.value,
    )
    .group_by(REVIEW.c.card_id)
    .order_by(func.count().desc(), REVIEW.c.card_id)
)
_TRAITS = (
    select(CARD.c.id, CARD.c.note_id, func.substr(CARD.c.search, 1, _WORDS), NOTE.c.tags)
    .join(NOTE)
    .where(
        CARD.c.id.in_(bindparam("cards", expanding=True)), CARD.c.deck_id + 0 == bindparam("deck")
    )
)
_IN_DECK = select(CARD.c.id).where(CARD.c.deck_id == bindparam("deck")).limit(bindparam("limit"))
_FIRST_RATINGS = (
    select(REVIEW.c.rating)
    .join_from(CARD, REVIEW)
    .where(CARD.c.deck_id == bindparam("deck"), REVIEW.c.learner_id + 0 == bindparam("learner"))
    .where(REVIEW.c.phase == Phase.NEW.value, REVIEW.c.voided == false())
    .limit(bindparam("limit"))
)


class SqlReviews(GuardedStore):
    """Implements `ReviewStore`."""

    def latest_right(self, learner_id: int, limit: int) -> list[Answer]:
        answers = [
            Answer(Quality(quality), Rating(rating), said and Confidence(said), RecallStyle(style))
            for quality, rating, said, style in self.sql.all(_LATEST, learner=learner_id)
            if style != RecallStyle.IMPORTED and Quality(quality).right
        ]
        return answers[:limit][::-1]

    def most_missed(self, learner_id: int, card_ids: Sequence[int]) -> list[int]:
        return self.sql.scalars(_MOST_MISSED, learner=learner_id, cards=card_ids)

    def traits(self, deck_id: int, card_ids: Sequence[int]) -> list[Traits]:
        return [Traits(*row) for row in self.sql.all(_TRAITS, deck=deck_id, cards=card_ids)]

    def deck_size(self, deck_id: int, limit: int) -> int:
        return len(self.sql.all(_IN_DECK, deck=deck_id, limit=limit))

    def first_ratings(self, learner_id: int, deck_id: int, limit: int) -> list[Rating]:
        found = self.sql.scalars(_FIRST_RATINGS, learner=learner_id, deck=deck_id, limit=limit)
        return [Rating(rating) for rating in found]

    def set_options(self, options: Mapping[int, DeckOptions]) -> None:
        for wanted in set(options.values()):
            ids = [deck_id for deck_id, theirs in options.items() if theirs == wanted]
            decks = update(DECK).where(DECK.c.id.in_(ids), self.changeable(DECK))
            self.sql.run(decks.values(options=rows.OPTIONS.dump(wanted)))

    def fronts_sharing_back(self, card: Card, typed: str) -> list[str]:
        key = rows.content_values(card.content)["answer_key"]
        same = select(CARD.c.content).where(
            CARD.c.deck_id == card.deck.id, CARD.c.answer_key == key
        )
        found = self.sql.scalars(same.order_by(_has_front(typed).desc()).limit(_MOST_SYNONYMS))
        return [rows.CONTENT.load(content).front.plain for content in found]

    def asking_the_same(self, card: Card) -> list[Content]:
        same = select(CARD.c.content).where(
            CARD.c.id.between(card.id - _NEARBY, card.id + _NEARBY),
            CARD.c.deck_id + 0 == card.deck.id,
            CARD.c.note_id != card.note_id,
            _has_front(card.content.front.plain[:_WORDS]),
        )
        found = map(rows.CONTENT.load, self.sql.scalars(same.limit(_MOST_TWINS)))
        return [content for content in found if content.front == card.content.front]

    def is_another_front(self, card: Card, typed: str) -> bool:
        other = select(CARD.c.id).where(
            CARD.c.deck_id == card.deck.id, CARD.c.note_id != card.note_id, _has_front(typed)
        )
        return self.sql.first(other.limit(1)) is not None


def _has_front(typed: str) -> ColumnElement[bool]:
    return CARD.c.search.startswith(f"{rows.searchable(typed)}\n", autoescape=True)
