"""Suspending or burying the card that is showing, and bringing it back on Undo."""

from dataclasses import replace
from datetime import timedelta

from core.engine.text import dim
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.review.states import PutAway
from core.study.cards.store import CARDS
from core.study.people.learners import Learner

_SUSPENDED = phrase("⏸ Suspended. You can bring it back in /cards.")
_BURIED = phrase("💤 Buried until tomorrow.")


def apply(turn: Turn, learner: Learner, what: PutAway, *, undone: bool = False) -> None:
    cards = turn.use(CARDS)
    if (studied := cards.studied(learner.id, what.card_id)) is None:
        return
    if what.suspended:
        memory = replace(studied.memory, suspended=not undone)
    else:
        tomorrow = learner.today(turn.now) + timedelta(1)
        memory = replace(studied.memory, buried_until=None if undone else tomorrow)
    cards.save_memory(learner.id, studied.card, memory)
    if not undone:
        turn.note(dim(_SUSPENDED if what.suspended else _BURIED))
