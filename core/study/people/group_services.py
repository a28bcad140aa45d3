"""What study groups do for other features: their notices, their lessons and their rounds."""

from collections.abc import Sequence
from typing import Protocol

from core.engine.events import Place
from core.engine.ports import Port
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.study.cards.card import Deck
from core.study.cards.lessons import Lesson
from core.study.cards.selection import Selection
from core.study.people.groups import Group


class GroupServices(Protocol):
    """Callers check that the sender is a host."""

    def place(self, group: Group, turn: Turn) -> Place:
        """The group's channel that the turn is in, or else the one for its notices."""

    def tell(self, group: Group, learner_id: int, screen: Screen, turn: Turn) -> None:
        """Write to one member in private."""

    def select(self, group: Group, line: str, turn: Turn) -> Selection:
        """Read a choice of the group's cards, as after `/round`."""

    def lessons(self, top: Deck, decks: Sequence[Deck], turn: Turn) -> list[Lesson]: ...

    def start_round(self, group: Group, card_ids: Sequence[int], turn: Turn) -> None:
        """Open the lobby of a round on these cards, at `place`."""


GROUP_SERVICES: Port[GroupServices] = Port("group services")
