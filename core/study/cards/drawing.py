"""Having the pictures of a sitting's next cards drawn before they are shown."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from core.engine.capabilities import capabilities_at
from core.engine.ports import Port
from core.engine.screen import Media
from core.engine.turn import Turn
from core.engine.work import Job, Lane
from core.study.cards.card import Card, Content
from core.study.cards.figures import is_figure

_LOOKED_AT, _FIGURES_AHEAD = 30, 16


@dataclass(frozen=True, slots=True)
class Upcoming:
    """A learner's next cards, or the keys of the figures on their next screens, in order."""

    learner_id: int
    card_ids: tuple[int, ...]
    figures: tuple[str, ...] = ()


class DrawingStore(Protocol):
    """Says which files a recipe may be drawn from."""

    def share_a_note(self, digests: Collection[str]) -> bool:
        """Whether one note has all of these files."""


DRAWINGS: Port[DrawingStore] = Port("drawings")
DRAW_AHEAD = Job("draw ahead", Lane.QUICK, Upcoming, int)


def drawn_in(content: Content) -> list[str]:
    """The digests of a card's recipes, and the keys of its figures."""
    shown = (media for side in content.sides for media in side.shown)
    return [media.digest for media in shown if media.parts or is_figure(media.digest)]


def draw_ahead(turn: Turn, learner_id: int, card: Card, following: Sequence[int]) -> None:
    """Only a card that is drawn itself queues the job, so that other decks pay nothing."""
    if drawn_in(card.content):
        _queue(Upcoming(learner_id, (card.id, *following[:_LOOKED_AT])), turn)


def draw_figures_ahead(turn: Turn, following: Iterable[Media]) -> None:
    """Have the figures among the media of the next screens drawn."""
    keys = (media.digest for media in following if is_figure(media.digest))
    if figures := tuple(islice(keys, _FIGURES_AHEAD)):
        _queue(Upcoming(turn.learner_id, (), figures), turn)


def _queue(upcoming: Upcoming, turn: Turn) -> None:
    if capabilities_at(turn.place).shows_pictures:
        turn.start_ahead(DRAW_AHEAD, upcoming, turn.now, f"{DRAW_AHEAD.name}:{upcoming.learner_id}")
