"""A change to every card of a search, in batches short enough to delay nobody.

Each batch commits with its before-image, so a job that is run again after a crash goes on where
it stopped, and whatever was done can be taken back.
"""

from dataclasses import dataclass
from functools import partial

from core.engine.documents import Codec
from core.engine.store import CONVERSATIONS
from core.engine.turn import Turn
from core.engine.work import Job, Lane, Workbench
from core.library.cards.changes import Before, Change, apply, take_back
from core.library.cards.store import CARE, Scope

BATCH = 200

_BEFORE = Codec(Before, terse=True)


@dataclass(frozen=True, slots=True)
class Order:
    """A change, the cards that it is for, and the activity whose undo stack it goes on."""

    activity_id: int
    change: Change
    scope: Scope


CHANGE_ALL = Job("change cards", Lane.FILES, Order, int)
UNDO_ALL = Job("undo a change of cards", Lane.FILES, int, int)


async def change_all(order: Order, bench: Workbench) -> int:
    """Gives the number of cards that it covered."""
    card_ids = await bench.read(lambda turn: turn.use(CARE).ids(order.scope))
    for start in range(0, len(card_ids), BATCH):
        await bench.write(partial(_change, order, card_ids[start : start + BATCH]))
    return len(card_ids)


async def undo_all(activity_id: int, bench: Workbench) -> int:
    """Gives the number of batches that it took back."""
    batches = 0
    while await bench.write(partial(_undo, activity_id)):
        batches += 1
    return batches


def _change(order: Order, card_ids: list[int], turn: Turn) -> None:
    before = apply(order.change, card_ids, turn)
    turn.use(CONVERSATIONS).push_checkpoint(order.activity_id, _BEFORE.dump(before))


def _undo(activity_id: int, turn: Turn) -> bool:
    document = turn.use(CONVERSATIONS).pop_checkpoint(activity_id)
    if document is not None:
        take_back(_BEFORE.load(document), turn)
    return document is not None
