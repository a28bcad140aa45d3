"""The phases of `/decks`."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from core.dialogs.paging import Paging
from core.engine.wording import Wording
from core.library.decks.store import Deletion
from core.library.lookup import Looking
from core.study.cards.card import Deck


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
    said: Wording = ""
    has_deleted: bool = False
    game: bool = True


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


@dataclass(frozen=True, slots=True)
class Bin:
    """What was deleted and can still be brought back, as it stood at `now`."""

    deletions: tuple[Deletion, ...]
    now: datetime
    page: int = 0


Browsing: TypeAlias = Looking | Level | Renaming | Tuning | Setting | Deleted | Bin
