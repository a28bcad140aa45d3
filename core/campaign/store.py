"""What maps and quests need from storage."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port


class MapCard(NamedTuple):
    """A card of a deck. `tier` is None if the learner has suspended it or does not have it yet."""

    card_id: int
    deck_id: int
    tags: str
    tier: int | None
    difficulty: float | None  # None until it is first answered
    leech: bool | None


class Trouble(NamedTuple):
    """What is wrong with a card, if anything."""

    card_id: int
    misconception: bool
    gap: bool
    missed: bool


class InHand(NamedTuple):
    """A reading, and the learner's place in it if they have begun."""

    reading_id: int
    chapter_id: int | None
    page: int | None


class CampaignStore(Protocol):
    """Reads cards and reviews. It writes only the bosses beaten and the cards of quests."""

    def map_cards(
        self, learner_id: int, deck_ids: Sequence[int], limit: int | None = None
    ) -> list[MapCard] | None:
        """The decks' cards in their source's order, or None if there are over `limit`."""

    def recent_decks(self, learner_id: int) -> list[int]:
        """The decks of the last few dozen reviews, the latest first."""

    def crowns(self, learner_id: int) -> dict[int, int]:
        """For each card of a beaten boss, the most stars for which it was beaten."""

    def set_crown(
        self, learner_id: int, card_ids: Sequence[int], stars: int, won: bool
    ) -> None: ...

    def troubles(self, learner_id: int, card_ids: Sequence[int], since: date) -> list[Trouble]:
        """`missed` looks at the reviews from that day on."""

    def quest_cards(self, learner_id: int) -> dict[str, set[int]]:
        """The cards of the current quests, by kind."""

    def set_quest_cards(self, learner_id: int, cards: Mapping[str, Collection[int]]) -> None: ...

    def newest_card_at(self, learner_id: int) -> datetime | None: ...

    def reading_in_hand(self, learner_id: int, since: datetime) -> InHand | None:
        """The reading last opened since then, or else their own that was last added since then."""


CAMPAIGN: Port[CampaignStore] = Port("campaign")
