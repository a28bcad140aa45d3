"""The course of a sitting: which card comes next, and how it ends."""

from dataclasses import replace
from datetime import timedelta

from core.engine.turn import Turn
from core.review.presenting import ask, deal, still_waits
from core.review.scoring import run_out
from core.review.states import (
    HELD_COUNTED,
    STEPS_COUNTED,
    Outlook,
    Reviewing,
    Sitting,
    Summary,
)
from core.review.store import REVIEWS
from core.study.cards.drawing import draw_ahead
from core.study.cards.store import CARDS, decks_of
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.visibility import shows_game
from core.study.game.xp import RATINGS_JUDGED, is_discerning
from core.study.hooks import BEFORE_SITTING, SUMMARY_NOTES, SUMMARY_OFFERS, Offer
from core.study.people.learners import Learner, streak_of
from core.study.reflection.journal import Figures, Occasion, Question, reflect
from core.study.scheduling.queue import LEARN_AHEAD, QUEUE, Plan, Pool, plan
from core.study.speech.speaking import speak_ahead

WINDOW = 100


def open_sitting(turn: Turn, pool: Pool) -> Sitting:
    """A sitting that has no cards yet."""
    for prepare in turn.all(BEFORE_SITTING):
        prepare(turn)
    latest = turn.use(REVIEWS).latest_right(pool.learner_id, 2 * RATINGS_JUDGED)
    return Sitting(
        pool=pool,
        label=pool.selection.label(decks_of(turn)),
        began=turn.now,
        seed=turn.chance.getrandbits(32),
        xp_before=turn.use(LEDGER).total(pool.learner_id, XpKind.COMBAT),
        discerning=is_discerning([answer.confidence for answer in latest if answer.confidence]),
        game=shows_game(turn),
    )


def following(sitting: Sitting, planned: Plan) -> Sitting:
    cards = planned.cards
    window, beyond = cards[:WINDOW], len(cards[WINDOW:])
    return replace(sitting, pool=planned.pool, upcoming=window, beyond=beyond, new=len(planned.new))


def next_card(turn: Turn, learner: Learner, sitting: Sitting) -> Reviewing:
    if sitting.bout is None:
        return _next_in_review(turn, learner, sitting)
    if sitting.bout.ending:
        return summary(turn, learner, sitting)
    if asking := _first_of(turn, learner, sitting, sitting.upcoming, set()):
        return asking
    return summary(turn, learner, run_out(turn, learner, sitting, sitting.bout))


def summary(turn: Turn, learner: Learner, sitting: Sitting) -> Summary:
    planned = plan(turn, learner, sitting.pool.selection)
    answered = bool(sitting.tally.answers)
    offers, notes = (
        tuple(_worded(offer) for make in turn.all(hook) if answered and (offer := make(turn)))
        for hook in (SUMMARY_OFFERS, SUMMARY_NOTES)
    )
    return Summary(
        sitting=replace(sitting, pool=planned.pool),
        outlook=_outlook(turn, planned),
        streak=streak_of(turn, learner).days,
        offers=offers,
        question=_reflect(turn, learner, sitting) if answered and sitting.game else None,
        notes=notes,
    )


def _worded(offer: Offer) -> Offer:
    """A label that is a phrase would be stored as its English."""
    return replace(offer, buttons=tuple(replace(b, label=str(b.label)) for b in offer.buttons))


def _next_in_review(turn: Turn, learner: Learner, sitting: Sitting) -> Reviewing:
    """Learning cards that are due, then the plan, then learning cards early."""
    # A link may have given the learner another id since the plan was made.
    stale = (learner.id, learner.today(turn.now)) != (sitting.pool.learner_id, sitting.pool.today)
    if stale or (sitting.beyond and not sitting.upcoming):
        sitting = following(sitting, plan(turn, learner, sitting.pool.selection))
    steps = turn.use(QUEUE).steps(sitting.pool, turn.now + LEARN_AHEAD, limit=STEPS_COUNTED + 1)
    due = [step.card_id for step in steps if step.due <= turn.now]
    early = [step.card_id for step in steps if step.due > turn.now]
    early.sort(key=lambda card_id: card_id == sitting.last_card)
    order = (*due, *sitting.upcoming, *([] if sitting.beyond else early))
    if asking := _first_of(turn, learner, sitting, order, {*due, *early}):
        return asking
    if sitting.beyond:
        return _next_in_review(turn, learner, replace(sitting, upcoming=()))
    return summary(turn, learner, sitting)


def _first_of(
    turn: Turn, learner: Learner, sitting: Sitting, order: tuple[int, ...], stepping: set[int]
) -> Reviewing | None:
    upcoming = list(sitting.upcoming)
    for card_id in order:
        if card_id in upcoming:
            upcoming.remove(card_id)
        studied = turn.use(CARDS).studied(learner.id, card_id)
        if studied and (card_id in stepping or still_waits(studied, sitting)):
            draw_ahead(turn, learner.id, studied.card, upcoming)
            speak_ahead(turn, learner.id, studied.card, upcoming)
            others = len(stepping.difference([card_id], upcoming))
            rest = replace(sitting, upcoming=tuple(upcoming), steps=others)
            return ask(turn, learner, rest, deal(turn, learner, rest, studied))
    return None


def _outlook(turn: Turn, planned: Plan) -> Outlook:
    queue, pool = turn.use(QUEUE), planned.pool
    ordinary = planned.unclaimed or pool
    at_most = planned.size + HELD_COUNTED + 1
    due, new = queue.due_and_new(ordinary, at_most) if planned.limited else (0, 0)
    steps = queue.steps(pool, turn.now + timedelta(days=1), limit=1)
    return Outlook(
        waiting=0 if pool.selection.is_drill else planned.size,
        held_due=max(due - len(planned.due), 0),
        held_new=max(new - len(planned.new), 0),
        next_step=max(steps[0].due - turn.now, timedelta()) if steps else None,
        next_day=None if planned.catching_up else queue.next_due(ordinary),
        by_plan=planned.has_claims and any(queue.due_and_new(pool, 1)),
    )


def _reflect(turn: Turn, learner: Learner, sitting: Sitting) -> Question:
    tally = sitting.tally
    kind = Occasion.BATTLE if sitting.bout else Occasion.REVIEW
    deck = sitting.label or tally.deck
    figures = Figures(deck, tally.cards, tally.right / tally.answers, tally.missed)
    return reflect(turn, learner, Occasion.PRACTICE if sitting.practice else kind, figures)
