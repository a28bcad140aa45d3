"""The course of a review: which card comes next, and how it ends."""

from dataclasses import replace
from datetime import date, timedelta

from core.engine.turn import Turn
from core.review.states import Aftermath, Asking, Face, Sitting, Summary, Tally
from core.study.collection import CARDS, Studied, decks_of
from core.study.hooks import SUMMARY_OFFERS
from core.study.learners import Learner, streak_of
from core.study.queue import LEARN_AHEAD, QUEUE, Plan, plan
from core.study.selection import Selection

WINDOW = 100


def open_sitting(turn: Turn, learner: Learner, selection: Selection, extra: int = 0) -> Sitting:
    planned = plan(turn, learner, selection, extra)
    return _following(planned, selection.label(decks_of(turn)), Tally())


def next_card(turn: Turn, learner: Learner, sitting: Sitting, last: Aftermath) -> Asking | Summary:
    """Learning cards that are due, then the plan, then learning cards early."""
    if learner.today(turn.now) != sitting.pool.today or (sitting.beyond and not sitting.upcoming):
        planned = plan(turn, learner, sitting.pool.selection)
        sitting = _following(planned, sitting.label, sitting.tally)
    steps = turn.use(QUEUE).steps(sitting.pool, turn.now + LEARN_AHEAD)
    due = [step.card_id for step in steps if step.due <= turn.now]
    early = [step.card_id for step in steps if step.due > turn.now]
    early.sort(key=lambda card_id: card_id == sitting.last_card)
    stepping = {*due, *early}

    cards, upcoming = turn.use(CARDS), list(sitting.upcoming)
    for card_id in (*due, *sitting.upcoming, *([] if sitting.beyond else early)):
        if card_id in upcoming:
            upcoming.remove(card_id)
        studied = cards.studied(learner.id, card_id)
        if studied and (card_id in stepping or _still_waits(studied, sitting)):
            others = len(stepping - {card_id, *upcoming})
            rest = replace(sitting, upcoming=tuple(upcoming), steps=others, last_card=card_id)
            return Asking(rest, Face.of(studied), turn.now, last)
    if sitting.beyond:
        return next_card(turn, learner, replace(sitting, upcoming=()), last)
    return summary(turn, learner, sitting, last)


def summary(turn: Turn, learner: Learner, sitting: Sitting, last: Aftermath = None) -> Summary:
    queue, selection = turn.use(QUEUE), sitting.pool.selection
    planned = plan(turn, learner, selection)
    counts = queue.counts(planned.pool).values() if planned.limited else ()
    steps = queue.steps(planned.pool, turn.now + timedelta(days=1))
    offers = [offer(turn) for offer in turn.all(SUMMARY_OFFERS)] if sitting.tally.answers else []
    return Summary(
        sitting=replace(sitting, pool=planned.pool),
        last=last,
        streak=streak_of(turn, learner).days,
        waiting=0 if selection.is_drill else planned.size,
        held_due=max(sum(count.due for count in counts) - len(planned.due), 0),
        held_new=max(sum(count.new for count in counts) - len(planned.new), 0),
        next_step=max(steps[0].due - turn.now, timedelta()) if steps else None,
        next_day=queue.next_due(planned.pool),
        offers=tuple(offer for offer in offers if offer),
    )


def _following(planned: Plan, label: str, tally: Tally) -> Sitting:
    cards = planned.cards
    return Sitting(planned.pool, label, cards[:WINDOW], len(cards[WINDOW:]), tally=tally)


def _still_waits(studied: Studied, sitting: Sitting) -> bool:
    """A planned card may since have been answered elsewhere, suspended or buried."""
    memory, today = studied.memory, sitting.pool.today
    if memory.suspended or (memory.buried_until or date.min) > today:
        return False
    return sitting.pool.selection.is_drill or (memory.schedule.due_day or today) <= today
