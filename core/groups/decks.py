"""What a group needs from storage about its decks, and about the flags on their cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.study.cards.card import Deck, tops
from core.study.cards.lessons import Lesson, Placed, lessons_of


class HeldLesson(NamedTuple):
    """A lesson that is still to be released."""

    number: int
    title: str
    cards: int


@dataclass(frozen=True, slots=True)
class Flag:
    """A remark on a card or a better answer for it or, with no `card_id`, a suggested card."""

    deck_id: int
    card_id: int | None
    remark: str = ""
    wording: str = ""
    id: int = 0


class GroupDeckStore(Protocol):
    """A group's decks. Callers check that the ids are the group's."""

    def sizes(self, deck_ids: Sequence[int]) -> dict[int, int]: ...

    def size(self, deck_ids: Sequence[int]) -> int: ...

    def placed(self, deck_ids: Sequence[int]) -> list[Placed]: ...

    def groups_with_decks(self, after: int, limit: int) -> list[int]: ...

    def lacking(self, group_id: int) -> tuple[int, list[int]] | None:
        """A member, and decks that they should have and do not."""

    def enrol(self, learner_id: int, deck_ids: Sequence[int]) -> list[int]:
        """Enrol a member in decks, and return those that are new to them.

        `align` adds the cards.
        """

    def is_enrolled(self, learner_id: int, deck_id: int) -> bool: ...

    def is_reviewed(self, learner_id: int, deck_id: int) -> bool:
        """Whether they are enrolled in the deck and have not paused it."""

    def set_paused(self, learner_id: int, deck: Deck, paused: bool) -> None: ...

    def unenrol(self, learner_id: int, deck_ids: Sequence[int]) -> None: ...

    def hold(self, top_id: int, lessons: Sequence[Lesson]) -> None:
        """Store a deck's lessons, with all but the first still unreleased."""

    def held(self, top_id: int) -> list[HeldLesson]: ...

    def release(self, top_id: int, up_to: int) -> None: ...

    def next_enrolled(self, deck_ids: Sequence[int], after: int) -> int | None:
        """The member who comes next by id, of those who have any of the decks."""

    def align(self, learner_id: int, deck_ids: Sequence[int], after: int) -> int | None:
        """Add a batch of released cards to a member, and remove unreleased ones not yet studied.

        Returns the `after` for the next batch, or None at the end.
        """

    def delete(self, deck_ids: Sequence[int], now: datetime) -> None: ...

    def restore(self, deck_ids: Sequence[int]) -> None: ...

    def live_ids(self, group_id: int) -> list[int]: ...

    def deleted_with(self, group_id: int, deck_id: int) -> list[int]:
        """The group's decks that were deleted together with this one, the top one first."""

    def deleted(self, deck_ids: Sequence[int]) -> list[Deck]: ...

    def discarded(self, group_id: int | None, had_by: int | None) -> list[list[Deck]]:
        """Deleted decks, each before its subdecks, optionally of one group or one learner."""


class FlagStore(Protocol):
    """What members have sent to the hosts."""

    def add(self, learner_id: int, flag: Flag) -> None:
        """Store a flag, replacing the member's earlier flag on the same card."""

    def waiting(self, group_id: int, learner_id: int | None = None) -> int: ...

    def first(self, group_id: int, from_id: int) -> Flag | None: ...

    def remove(self, flag_id: int) -> None: ...


GROUP_DECKS: Port[GroupDeckStore] = Port("group decks")
FLAGS: Port[FlagStore] = Port("flags")


def top_of(deck: Deck, decks: Sequence[Deck]) -> Deck:
    name = deck.paths[0]
    return next((top for top in tops(decks) if top.name == name and top.holds(deck)), deck)


def tree_ids(top: Deck, decks: Sequence[Deck]) -> list[int]:
    return [deck.id for deck in top.tree_in(decks)]


def lessons(turn: Turn, top: Deck, decks: Sequence[Deck]) -> list[Lesson]:
    return lessons_of(top, decks, turn.use(GROUP_DECKS).placed(tree_ids(top, decks)))
