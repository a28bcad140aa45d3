"""The phases of `/decks`."""

from dataclasses import dataclass
from typing import TypeAlias

from core.library.lookup import Looking
from core.library.paging import Paging
from core.study.cards import Deck


@dataclass(frozen=True, slots=True)
class Tally:
    """A deck with its subdecks: all their cards, and those that `/review` would show today."""

    deck: Deck
    cards: int
    due: int
    new: int


@dataclass(frozen=True, slots=True)
class Level:
    """One deck and a page of the decks directly in it, or a page of the top ones."""

    opened: Tally | None
    inside: tuple[Tally, ...]
    paging: Paging
    parent_id: int | None = None
    changeable: bool = False
    said: str = ""


@dataclass(frozen=True, slots=True)
class Renaming:
    """Waiting for a name."""

    deck: Deck


@dataclass(frozen=True, slots=True)
class Tuning:
    """The deck's options."""

    deck: Deck


@dataclass(frozen=True, slots=True)
class Setting:
    """Waiting for one option's value."""

    deck: Deck
    option: str


@dataclass(frozen=True, slots=True)
class Deleted:
    """A deck and its subdecks, hidden but not yet purged."""

    deck: Deck
    cards: int
    deck_ids: tuple[int, ...]


Browsing: TypeAlias = Looking | Level | Renaming | Tuning | Setting | Deleted
