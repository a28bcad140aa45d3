"""What adding a deck, and sending one to a friend, need from storage and from the host."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.study.cards.card import Deck
from core.study.cards.drafts import NoteDraft


class Shared(NamedTuple):
    """A deck that its owner has made a code for."""

    deck: Deck
    code: str


class DiscoverStore(Protocol):
    """Codes, and the cards behind them. Only live decks count."""

    def homes(self, learner_id: int, guids: Sequence[str]) -> dict[str, str]:
        """For each of these notes that the learner has, the name of its deck."""

    def share(self, deck_id: int, code: str) -> None:
        """Give the deck this code, unless it has one."""

    def revoke(self, learner_id: int, code: str) -> None:
        """Drop the code, if it is the learner's."""

    def shared_by(self, learner_id: int) -> list[Shared]: ...

    def behind(self, code: str) -> Deck | None: ...

    def count(self, deck_ids: Sequence[int], limit: int) -> int:
        """How many cards of these decks would be sent, counted up to `limit`."""

    def note_ids(self, deck_ids: Sequence[int], limit: int) -> list[int]:
        """The notes that would be sent, in the order in which their cards are learnt."""

    def notes(self, deck_ids: Sequence[int], note_ids: Sequence[int]) -> list[NoteDraft]:
        """Their cards in these decks, with no progress and no source."""


DISCOVERIES: Port[DiscoverStore] = Port("discoveries")


class OperatorDeck(NamedTuple):
    """A file in the operator's folder."""

    key: str
    title: str


class Folder(Protocol):
    """The operator's own decks."""

    def decks(self) -> list[OperatorDeck]: ...


FOLDER: Port[Folder] = Port("operator's decks")
