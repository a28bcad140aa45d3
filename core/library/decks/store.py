"""What looking after decks needs from storage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.ports import Port
from core.engine.wording import phrase
from core.study.cards.card import Deck, DeckOptions

BIN = phrase("Deleted cards")  # the deck that they wait in, which is stored under its English name


@dataclass(frozen=True, slots=True)
class Deletion:
    """Decks that were deleted together, by the name of the top one."""

    name: str
    deck_ids: tuple[int, ...]
    at: datetime


def shown_name(deleted: str) -> str:
    return str(BIN) if deleted == BIN else deleted


class DeckCareStore(Protocol):
    """A change passes over any deck that is neither the learner's nor of a group that they host."""

    def rename(self, names: Mapping[int, str]) -> None: ...

    def set_options(self, deck_id: int, options: DeckOptions, alike: Sequence[int] = ()) -> None:
        """The decks in `alike` get the same options."""

    def set_paused(self, learner_id: int, deck: Deck, paused: bool) -> None:
        """A group's deck is paused for this member alone."""

    def delete(self, deck_ids: Sequence[int], now: datetime) -> None:
        """Hide the decks, and so their cards, until they are restored or purged."""

    def deleted(self, deck_ids: Sequence[int]) -> list[Deck]:
        """Those of these decks that can still be restored."""

    def deletions(self, learner_id: int, limit: int) -> list[Deletion]:
        """Those that hold cards and that the learner can restore, the latest first."""

    def restore(self, deck_ids: Sequence[int]) -> None: ...

    def purge(self, before: datetime, groups_before: datetime) -> bool:
        """Erase a little of what was deleted before then, and say whether there was any."""


DECK_CARE: Port[DeckCareStore] = Port("deck care")
