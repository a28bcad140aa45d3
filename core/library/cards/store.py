"""What caring for cards needs from storage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.study.cards.card import Card, Content, Deck, Owner
from core.study.cards.selection import Selection
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Confidence, Rating


@dataclass(frozen=True, slots=True)
class Search:
    """A selection, narrowed to the cards that hold every one of the phrases."""

    selection: Selection = Selection()
    phrases: tuple[str, ...] = ()
    suspended: bool = False

    @property
    def line(self) -> str:
        """The words that search for the same cards again."""
        quoted = (f'"{one}"' if '"' not in one else one for one in self.phrases)
        return " ".join((self.selection.args, *quoted, "suspended" * self.suspended)).strip()


class Scope(NamedTuple):
    """A search made definite for one learner on one day."""

    search: Search
    learner_id: int
    deck_ids: tuple[int, ...]
    today: date


class Answered(NamedTuple):
    """A line of a card's history. `wait` is in seconds."""

    day: date
    rating: Rating
    confidence: Confidence | None
    typed: str
    wait: int


class CareStore(Protocol):
    """A change passes over whatever is neither the learner's nor of a group that they host."""

    def has_more_than(self, learner_id: int, cards: int) -> bool: ...

    def ids(self, scope: Scope) -> list[int]:
        """The oldest card first."""

    def page(self, scope: Scope, start: int, size: int) -> tuple[int, list[int]]:
        """How many cards match, and a run of their ids. Past the end, it finds nothing."""

    def tag_counts(self, scope: Scope) -> list[tuple[list[str], int]]:
        """Each set of tags among the cards that match, with how many cards have it."""

    def contents(self, card_ids: Sequence[int]) -> dict[int, Content]: ...

    def history(self, learner_id: int, card_id: int) -> list[Answered]:
        """The newest first."""

    def any_answered(self, card_ids: Sequence[int]) -> bool:
        """An answer counts here even if it was undone."""

    def siblings(self, note_id: int) -> dict[int, tuple[int, Content]]:
        """The id and content of each visible card of a note, by its ordinal."""

    def has_card(self, deck_id: int, content: Content) -> bool: ...

    def add_reverse(self, learner_id: int, card: Card, content: Content) -> int:
        """Give a note of one card its second, and give that card's id."""

    def memories(self, learner_id: int, card_ids: Sequence[int]) -> dict[int, Memory]: ...

    def set_memories(self, learner_id: int, memories: Mapping[int, Memory]) -> None: ...

    def tags(self, card_ids: Sequence[int]) -> dict[int, tuple[str, ...]]:
        """The tags of these cards' notes, by note."""

    def notes(self, note_ids: Sequence[int]) -> dict[int, tuple[tuple[str, ...], Owner]]:
        """The tags and the owner of each of these notes that still exists."""

    def set_tags(self, tags: Mapping[int, Sequence[str]]) -> None: ...

    def places(self, card_ids: Sequence[int], binned: bool = False) -> dict[int, tuple[int, Owner]]:
        """The deck and owner of each card that is visible or, with `binned`, in a `bin`."""

    def live_decks(self, deck_ids: Sequence[int]) -> list[Deck]: ...

    def move(self, decks: Mapping[int, int]) -> None:
        """Put each card in the deck given for it, if that is its owner's, and live or a `bin`."""

    def bin(self, owner: Owner, now: datetime) -> int:
        """A new deck that is already deleted, for cards to wait in until they are purged."""


CARE: Port[CareStore] = Port("care")
