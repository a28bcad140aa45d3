"""The phases of `/cards`: a list of cards, one card, and a change to many."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import TypeAlias

from core.dialogs.decks import DeckList
from core.dialogs.paging import Paging
from core.engine.wording import Wording
from core.library.cards.changes import Before, Change
from core.library.cards.editing import Field
from core.library.cards.searching import Query, Results
from core.library.cards.store import Answered
from core.library.cards.tag_list import TagList
from core.library.lookup import Looking
from core.study.cards.store import Studied


@dataclass(frozen=True, slots=True)
class Origin:
    """What a card was opened from: a list, or else the activity that is named, if any."""

    query: Query | None = None
    unfinished: str = ""


@dataclass(frozen=True, slots=True)
class Viewing:
    """One card, and what the last change to it overwrote."""

    studied: Studied
    tags: tuple[str, ...]
    today: date
    changeable: bool
    origin: Origin
    before: Before | None = None


@dataclass(frozen=True, slots=True)
class Editing:
    """Waiting for new words or media. `current` is the field as it would be typed."""

    card: Viewing
    field: Field
    current: str


@dataclass(frozen=True, slots=True)
class Tagging:
    """Waiting for tags."""

    card: Viewing


@dataclass(frozen=True, slots=True)
class Moving:
    """Waiting for a deck."""

    card: Viewing
    decks: DeckList


@dataclass(frozen=True, slots=True)
class History:
    """A page of a card's reviews."""

    card: Viewing
    total: int
    paging: Paging
    reviews: tuple[Answered, ...]


@dataclass(frozen=True, slots=True)
class Gone:
    """A card that was just deleted."""

    card: Viewing
    before: Before


CardState: TypeAlias = Viewing | Editing | Tagging | Moving | History | Gone
Browsing: TypeAlias = Looking | Results | TagList | CardState


@dataclass(frozen=True, slots=True)
class Choosing:
    """What to do with all the cards of a search."""

    results: Results


@dataclass(frozen=True, slots=True)
class TaggingAll:
    """Waiting for tags."""

    results: Results


@dataclass(frozen=True, slots=True)
class MovingAll:
    """Waiting for a deck."""

    results: Results
    decks: DeckList


@dataclass(frozen=True, slots=True)
class Working:
    """The change is being made, or taken back."""

    results: Results
    change: Change | None


@dataclass(frozen=True, slots=True)
class Finished:
    """`undo_until` is None once the change has been taken back."""

    results: Results
    outcome: Wording
    undo_until: datetime | None


Bulk: TypeAlias = Choosing | TaggingAll | MovingAll | Working | Finished
