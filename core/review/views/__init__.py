"""The screens of reviews and battles."""

from typing import assert_never

from core.engine.screen import Screen
from core.review.states import Asking, Correcting, Introducing, Judging, Reviewing, Summary
from core.review.views import card, ending, teaching
from core.review.views.ending import EXTRA_CARDS

__all__ = ["EXTRA_CARDS", "screen"]


def screen(state: Reviewing) -> Screen:
    return teaching.with_offer(_of_phase(state), state)


def _of_phase(state: Reviewing) -> Screen:
    match state:
        case Introducing():
            return teaching.introducing(state)
        case Asking():
            return card.asking(state)
        case Judging():
            return card.judging(state)
        case Correcting():
            return card.correcting(state)
        case Summary():
            return ending.summary(state)
        case _:
            assert_never(state)
