"""Recording an answer and taking it back: the only way that a review reaches the schedule."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from core.engine.errors import Refusal
from core.engine.ports import Hook
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.store import CARDS, Studied
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.xp import Earned, answer_xp
from core.study.people.learners import LEARNERS, Learner, idle_days
from core.study.scheduling.memory import Memory, Review, reviewed
from core.study.scheduling.ratings import Answer

_REASON = "answers"


@dataclass(frozen=True, slots=True)
class Recorded:
    """A stored review, with the before-image that undoes it."""

    review_id: int
    card_id: int
    day: date
    before: Memory
    after: Memory
    xp: Earned


AFTER_REVIEW: Hook[Callable[[Learner, Studied, Review, Turn], None]] = Hook("after review")


def record(
    turn: Turn, learner: Learner, studied: Studied, answer: Answer, discerning: bool = True
) -> Recorded:
    """Schedule the card, store the review and pay its XP."""
    card, before, day = studied.card, studied.memory, learner.today(turn.now)
    scheduler = learner.scheduler(card.deck.options)
    after, review = reviewed(before, answer, scheduler, turn.now, day, seed=card.id)
    xp = answer_xp(answer.quality, before, day, discerning)
    is_first_today = turn.use(LEDGER).add(learner.id, day, XpKind.COMBAT, _REASON, xp.total)
    # An answer that earns nothing may be the first too, if its card was last seen days ago.
    if is_first_today or (not xp.total and review.elapsed > 1):
        days = turn.use(LEARNERS)
        last = days.last_studied_day(learner.id)
        days.rest(learner.id, idle_days(turn, learner, [last] if last else []))
    cards = turn.use(CARDS)
    cards.save_memory(learner.id, card, after)
    review_id = cards.add_review(learner.id, card.id, review, turn.activity_id)
    for follow in turn.all(AFTER_REVIEW):
        follow(learner, studied, review, turn)
    return Recorded(review_id, card.id, day, before, after, xp)


def take_back(turn: Turn, learner: Learner, recorded: Recorded) -> Studied:
    """Void the review and restore the memory and the XP that it changed."""
    cards = turn.use(CARDS)
    if cards.is_synced(recorded.review_id):
        raise Refusal(tr("That answer has already gone to Anki, so it can no longer be undone."))
    studied = cards.studied(learner.id, recorded.card_id)
    if studied is None or studied.memory.schedule != recorded.after.schedule:
        raise Refusal(tr("That card has changed since, so its answer can no longer be undone."))
    memory = replace(studied.memory, schedule=recorded.before.schedule, marks=recorded.before.marks)
    cards.save_memory(learner.id, studied.card, memory)
    cards.void_review(recorded.review_id)
    turn.use(LEDGER).add(learner.id, recorded.day, XpKind.COMBAT, _REASON, -recorded.xp.total)
    return Studied(studied.card, memory)
