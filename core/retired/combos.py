"""The choice of a Combo's partner, which once took any card of a small deck."""

from collections.abc import Sequence

from core.review.relating import COMMON as COMMON_TAG
from core.review.relating import related
from core.review.store import Traits

__all__ = ["COMMON_TAG", "SMALL_DECK", "relatives"]

SMALL_DECK = 60


def relatives(card: Traits, others: Sequence[Traits], deck_size: int) -> list[int]:
    return related(card, others)
