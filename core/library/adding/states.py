"""The phases of `/add`."""

from dataclasses import dataclass
from typing import TypeAlias

from core.dialogs.decks import DeckList
from core.study.cards.card import Side


@dataclass(frozen=True, slots=True)
class Ready:
    """Waiting for a card."""

    deck: str


@dataclass(frozen=True, slots=True)
class HalfWritten:
    """A front that waits for its back."""

    deck: str
    front: Side


@dataclass(frozen=True, slots=True)
class Added:
    """The cards of the last message. `shown` has the first few, each as a front and a back."""

    deck: str
    deck_id: int
    card_ids: tuple[int, ...]
    one_way: tuple[int, ...]
    shown: tuple[tuple[str, str], ...]
    duplicates: int = 0
    unused: tuple[str, ...] = ()
    barred: tuple[int, ...] = ()  # cards with bars in their backs, perhaps meant to part options


@dataclass(frozen=True, slots=True)
class ChoosingDeck:
    """The choice holds for the cards just added, and for those to come."""

    decks: DeckList
    added: Added | None


Adding: TypeAlias = Ready | HalfWritten | Added | ChoosingDeck
