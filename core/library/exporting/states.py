"""The phases of `/export`."""

from dataclasses import dataclass
from typing import TypeAlias

from core.engine.screen import Media
from core.engine.wording import Wording
from core.library.exporting.jobs import Oversize
from core.library.exporting.order import Order, Tally


@dataclass(frozen=True, slots=True)
class Choosing:
    """The format, for one deck or, with none, for everything."""

    deck_id: int | None = None
    title: str = ""


@dataclass(frozen=True, slots=True)
class PickingDeck:
    """Ids and titles of the decks, top ones first. Only an earlier release left out `more`."""

    decks: tuple[tuple[int, str], ...]
    more: bool = False
    page: int = 0


@dataclass(frozen=True, slots=True)
class Writing:
    """The job is running."""

    choice: Choosing
    order: Order


@dataclass(frozen=True, slots=True)
class Done:
    """The file, and what is in it."""

    order: Order
    tally: Tally
    file: Media


@dataclass(frozen=True, slots=True)
class TooLarge:
    """`account` is how the shell names this learner, and empty for the terminal's."""

    asked: Writing
    file: Oversize
    account: str


@dataclass(frozen=True, slots=True)
class Ended:
    """Stopped or failed."""

    remark: Wording


State: TypeAlias = Choosing | PickingDeck | Writing | Done | TooLarge | Ended
