"""What battles and styles need from storage, beyond the queue and the cards."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.study.cards.card import Card, Content, DeckOptions
from core.study.scheduling.ratings import Answer, Rating


class Traits(NamedTuple):
    """What may relate a card to another: its case-folded words, and its note's tags."""

    card_id: int
    note_id: int
    words: str
    tags: str


class ReviewStore(Protocol):
    """Queries for battles and recall styles. Each reads a bounded number of rows."""

    def latest_right(self, learner_id: int, limit: int) -> list[Answer]:
        """Recent right answers that were given here, oldest first and without their text."""

    def most_missed(self, learner_id: int, card_ids: Sequence[int]) -> list[int]:
        """The ids among `card_ids` that the learner ever missed, the most often missed first."""

    def traits(self, deck_id: int, card_ids: Sequence[int]) -> list[Traits]:
        """The words and tags of each of `card_ids` that is in this deck."""

    def deck_size(self, deck_id: int, limit: int) -> int: ...

    def first_ratings(self, learner_id: int, deck_id: int, limit: int) -> list[Rating]:
        """The ratings that the deck's cards got when they were new."""

    def set_options(self, options: Mapping[int, DeckOptions]) -> None:
        """By deck id. A deck that the learner may not change is passed over."""

    def fronts_sharing_back(self, card: Card, typed: str) -> list[str]:
        """Fronts in the card's deck that have the same back.

        If the list is cut short, `typed` is kept in it.
        """

    def asking_the_same(self, card: Card) -> list[Content]:
        """Other notes' cards with the very same front, among those added near it in its deck."""

    def is_another_front(self, card: Card, typed: str) -> bool: ...


REVIEWS: Port[ReviewStore] = Port("reviews")
