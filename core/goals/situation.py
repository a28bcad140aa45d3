"""Reading all that a plan is made from, a page at a time and outside the write lock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from core.engine.turn import Turn
from core.engine.work import Workbench
from core.goals.goal import GOALS, CardState, Goal
from core.goals.pace import SAMPLE, Answered
from core.study.cards.selection import Found, Selection
from core.study.cards.store import decks_of
from core.study.people.learners import LEARNERS, learner_of
from core.study.scheduling.queue import QUEUE, Claim, Pool, pool_of
from core.study.scheduling.scheduler import Policy

PAGE = 4_000


@dataclass(frozen=True)
class Situation:
    """A learner's goals, the soonest first, with the cards of each and how the learner studies."""

    today: date
    goals: Sequence[Goal]
    claims: Sequence[Claim]
    policies: Mapping[int, Policy]  # by deck id
    reviews: Sequence[Answered]
    holidays: frozenset[int]  # in days from today
    new_per_day: int
    reviews_per_day: int
    cards: Sequence[Sequence[CardState]] = ()


async def situation_of(goals: Sequence[Goal], bench: Workbench) -> Situation:
    situation = await bench.read(partial(_without_cards, goals))
    claims, cards = [], []
    for claim in situation.claims:
        found = await bench.read(partial(_found, claim, situation.today))
        own: list[CardState] = []
        while page := await bench.read(partial(_page, found, own[-1].card_id if own else 0)):
            own += page
        # Cards that are added later in the day are left to the ordinary queue until the next plan.
        span = found.selection.found or Found((0, own[-1].card_id if own else 0))
        claims.append(replace(claim, selection=replace(claim.selection, found=span)))
        cards.append(own)
    return replace(situation, claims=claims, cards=cards)


def _without_cards(goals: Sequence[Goal], turn: Turn) -> Situation:
    learner, decks = learner_of(turn), decks_of(turn)
    today, settings = learner.today(turn.now), learner.settings
    pools = [pool_of(turn, learner, goal.selection, decks) for goal in goals]
    named = {goal.selection.deck_id for goal in goals}
    options = [deck.options for deck in decks if deck.id in named]
    own_new = [each.new_per_day for each in options if each.new_per_day is not None]
    own_reviews = [each.reviews_per_day for each in options if each.reviews_per_day is not None]
    policies = {each: learner.scheduler(each).policy for each in {deck.options for deck in decks}}
    rested = turn.use(LEARNERS).rested_days(learner.id)
    return Situation(
        today=today,
        goals=goals,
        claims=[Claim(pool.deck_ids, pool.selection) for pool in pools],
        policies={deck.id: policies[deck.options] for deck in decks},
        reviews=turn.use(GOALS).latest_reviews(learner.id, today, SAMPLE),
        holidays=frozenset((day - today).days for day in rested if day > today),
        new_per_day=sum(own_new) if own_new else settings.new_per_day,
        reviews_per_day=sum(own_reviews) if own_reviews else settings.reviews_per_day,
    )


def _found(claim: Claim, today: date, turn: Turn) -> Pool:
    selection = claim.selection
    pool = Pool(turn.learner_id, claim.deck_ids, selection, today)
    if selection == Selection(selection.deck_id):
        return pool
    return replace(pool, selection=replace(selection, found=turn.use(QUEUE).find(pool)))


def _page(pool: Pool, after_id: int, turn: Turn) -> list[CardState]:
    return turn.use(GOALS).cards(pool, after_id, PAGE)
