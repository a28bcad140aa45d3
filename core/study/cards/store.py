"""What every feature needs from storage about decks, cards, memory and reviews."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.study.cards.card import Card, CardKind, Content, Deck, DeckOptions, Owner
from core.study.cards.drafts import NoteDraft
from core.study.cards.expected_answer import readings_of
from core.study.cards.selection import Selection, complete_deck, parse_selection
from core.study.grading import DeckContext
from core.study.scheduling.memory import Memory, Review


@dataclass(frozen=True, slots=True)
class Studied:
    """A card and one learner's memory of it. A `held` one is in a lesson not yet released."""

    card: Card
    memory: Memory
    held: bool = False


class DeckStore(Protocol):
    """Live decks. A staged or deleted deck is hidden, and so is every card in it."""

    def of_learner(self, learner_id: int) -> list[Deck]:
        """Their own decks and the groups' decks that they are enrolled in, by name."""

    def one_of_learner(self, learner_id: int, deck_id: int) -> Deck | None:
        """One of those, without reading the rest."""

    def parents(self, learner_id: int) -> Mapping[int, int]:
        """The `parent_ids` of all of those."""

    def owned_by(self, owner: Owner) -> list[Deck]: ...

    def ensure(self, owner: Owner, name: str, options: DeckOptions = DeckOptions()) -> Deck:
        """The deck of this name, created with its parents if it is new."""

    def ensure_all(self, owner: Owner, wanted: Mapping[str, DeckOptions]) -> dict[str, Deck]:
        """The same for many, by name."""


class CardStore(Protocol):
    """Cards, and each learner's memory and reviews of them."""

    def add(self, owner: Owner, notes: Sequence[NoteDraft], now: datetime) -> list[int]:
        """Store new cards for their owner, or for all who are enrolled, and give their ids."""

    def put_first(self, learner_id: int, card_ids: Sequence[int], now: datetime) -> None:
        """Move new cards that the learner has just written ahead of their other new cards.

        Those of one day keep their order. A long list goes behind them, as a backlog of its own.
        """

    def studied(self, learner_id: int, card_id: int) -> Studied | None:
        """A card with the learner's memory of it, or None if deleted or hidden.

        It is also None unless the card is the learner's, or belongs to one of their groups.
        """

    def set_content(self, card_id: int, content: Content) -> None: ...

    def has_answer(self, deck_id: int, key: str, except_note: int) -> bool: ...

    def neighbours(
        self, card_ids: Sequence[int], deck_ids: Sequence[int], limit: int
    ) -> dict[int, list[Content]]:
        """For each card, other notes' cards that are asked the same way round, nearest first.

        About `limit` are read in all. Nearness is by the order in which cards were added.
        """

    def save_memory(self, learner_id: int, card: Card, memory: Memory) -> None: ...

    def add_review(self, learner_id: int, card_id: int, review: Review, sitting: int) -> int: ...

    def void_review(self, review_id: int) -> None: ...

    def is_synced(self, review_id: int) -> bool:
        """Whether Anki has the review, which it cannot be made to forget."""


DECKS: Port[DeckStore] = Port("decks")
CARDS: Port[CardStore] = Port("cards")


def decks_of(turn: Turn) -> list[Deck]:
    return turn.use(DECKS).of_learner(turn.learner_id)


def family(deck: Deck, turn: Turn) -> list[Deck]:
    """A deck with its subdecks, whoever owns it."""
    return deck.tree_in(turn.use(DECKS).owned_by(deck.owner))


def group_decks(turn: Turn, group_id: int) -> list[Deck]:
    return turn.use(DECKS).owned_by(Owner(group_id=group_id))


def select(line: str, turn: Turn) -> Selection:
    return parse_selection(line, decks_of(turn)) if line else Selection()


def suggest_decks(typed: str, turn: Turn) -> list[str]:
    return complete_deck(typed, decks_of(turn))


def grading_context(card: Card, turn: Turn) -> DeckContext:
    cards = turn.use(CARDS)
    return DeckContext(
        accepted=card.content.accepted,
        strict_spelling=card.deck.options.strict_spelling,
        is_other_answer=lambda key: cards.has_answer(card.deck.id, key, card.note_id),
        question=_question(card.content),
        readings=readings_of(card.content),
        require_articles=card.deck.options.require_articles,
    )


def _question(content: Content) -> str:
    """The front, with a cloze's hints written as the gaps that they are."""
    front, back = content.front.plain, content.back.plain
    if content.kind is not CardKind.CLOZE:
        return front
    return re.sub(r"\[[^\[\]]+\]", lambda found: found[0] if found[0] in back else "[...]", front)
