"""What a fit is made from, when it is adopted, and the store that both need."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.work import Job, Lane
from core.study.cards.card import Deck

MIN_REVIEWS = 400
HELD_OUT = 0.2  # the newest share of the reviews, which the fit never sees
MIN_GAIN = 0.005  # a smaller fall in log loss is noise


class Step(NamedTuple):
    """One review. `begins` is true where the card was learnt from the start."""

    card_id: int
    at: datetime
    rating: int
    elapsed: int  # study days since the one before
    begins: bool


@dataclass(frozen=True, slots=True)
class Fit:
    """A trial for the decks that share one set of parameters.

    With no `deck_ids` these are the learner's own. A loss is the log loss on the held-out reviews.
    """

    deck_ids: tuple[int, ...]
    reviews: int
    parameters: tuple[float, ...] = ()  # none if there were too few reviews
    loss_before: float = 0
    loss_after: float = 0

    @property
    def gain(self) -> float:
        return 1 - self.loss_after / self.loss_before if self.loss_before else 0

    @property
    def is_better(self) -> bool:
        return bool(self.parameters) and self.gain >= MIN_GAIN


@dataclass(frozen=True, slots=True)
class Trial:
    """One fit for each set of parameters that is in use."""

    fits: tuple[Fit, ...]


class ParameterStore(Protocol):
    """The parameters that decks have of their own."""

    def set_parameters(self, decks: Sequence[Deck], parameters: tuple[float, ...]) -> None: ...


PARAMETERS: Port[ParameterStore] = Port("parameters")
FIT: Job[int, Trial] = Job("fit", Lane.FILES, int, Trial)  # given the learner's id


def runs(steps: Iterable[Step]) -> Iterator[list[Step]]:
    """Each history that is known from its start. The steps come card by card, oldest first."""
    run: list[Step] = []
    for step in steps:
        if run and (step.begins or step.card_id != run[0].card_id):
            yield run
            run = []
        if step.begins:
            run.append(step._replace(elapsed=0))
        elif run:
            run.append(step)
    if run:
        yield run
