"""Carries the feed over when a reading's chapters are split, joined or replaced."""

from collections.abc import Sequence

from core.engine.turn import Turn
from core.feed.store import CONCEPTS


def follow_chapters(old_ids: Sequence[int], new_ids: Sequence[int], turn: Turn) -> None:
    """Keep everybody's cards when the old chapters become the new ones.

    Call it while both are stored. A chapter may be among both.
    """
    if new_ids:
        gone = [one for one in old_ids if one not in new_ids]
        turn.use(CONCEPTS).move(gone, new_ids[0])
        turn.use(CONCEPTS).outdate(new_ids)
