"""How ready the learner is for each goal at this moment, and the lines that say so."""

from dataclasses import dataclass
from datetime import date

from core.engine.screen import Button, Look, go
from core.engine.text import Text, clip, count, lines, text
from core.engine.turn import Turn
from core.goals.goal import GOALS, DayPlan, Forecast, Goal, Standing
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.hooks import NextStep, Offer, Rank
from core.study.people.learners import Learner, learner_of
from core.study.scheduling.scheduler import recall_after

SHOWN_ELSEWHERE = 3  # goals, on other features' screens


@dataclass(frozen=True, slots=True)
class Readiness:
    """`ready` is the recall to expect on the day with no more study. `waiting` is today's rest."""

    goal: Goal
    label: str  # empty for all cards
    today: date
    cards: int
    ready: float
    waiting: int
    forecast: Forecast | None


def todays_plan(learner: Learner, turn: Turn) -> DayPlan | None:
    """None with no goal, and until a new day is planned. The ordinary schedule then holds."""
    plan = turn.use(GOALS).plan(learner.id)
    return plan if plan and plan.day == learner.today(turn.now) else None


def readiness(turn: Turn) -> list[Readiness]:
    """The goals that are ahead first, by their dates."""
    if (plan := turn.use(GOALS).plan(turn.learner_id)) is None:
        return []
    if plan.day != learner_of(turn).today(turn.now):
        return []
    standings = sorted(plan.standings, key=lambda each: each.goal.day < plan.day or each.goal.ended)
    return [_readiness(standing, plan.day, turn) for standing in standings]


def label_of(selection: Selection, turn: Turn) -> str:
    return selection.label(decks_of(turn))


def name(label: str) -> str:
    return clip(label, 60) or "All my cards"


def percent(share: float) -> str:
    """Never "100%", which no forecast can promise."""
    return f"{min(share, 0.99):.0%}"


def line(each: Readiness) -> str:
    title, days, ready = name(each.label), (each.goal.day - each.today).days, percent(each.ready)
    if each.forecast:
        expected = percent(max(each.forecast.recall, each.ready))
        if days == 1:
            return f"🎯 {title}, tomorrow: {ready} ready, on course for {expected}."
        return f"🎯 {title}, in {days:,} days: {ready} ready, on course for {expected}."
    if days == 0 and not each.goal.ended:
        return f"🎯 {title}: today is the day, and you are {ready} ready. Good luck!"
    return f"🎯 {title}: easing back to your usual schedule."


def study_button(each: Readiness, look: Look = Look.PLAIN) -> Button:
    return go("Study for it", "review", Selection(each.goal.selection.deck_id).args, look)


def summary(turn: Turn) -> Text:
    """For `/stats` and reminders."""
    return lines(*map(line, _shown(turn)))


def next_step(turn: Turn) -> NextStep | None:
    if (each := _pressing(_shown(turn))) is None:
        return None
    said = text(f"{line(each)} {count(each.waiting, 'card')} to do today.")
    return NextStep(Rank.GOAL, said, study_button(each))


def at_home(turn: Turn) -> Offer | None:
    """The goals other than that of the next step."""
    shown = _shown(turn)
    others = [line(each) for each in shown if each is not _pressing(shown)]
    return Offer(lines(*others)) if others else None


def after_a_sitting(turn: Turn) -> Offer | None:
    ahead = [line(each) for each in _shown(turn) if each.forecast]
    return Offer(lines(*ahead)) if ahead else None


def _pressing(shown: list[Readiness]) -> Readiness | None:
    return next((each for each in shown if each.forecast and each.waiting), None)


def _shown(turn: Turn) -> list[Readiness]:
    return [each for each in readiness(turn) if each.cards][:SHOWN_ELSEWHERE]


def _readiness(standing: Standing, today: date, turn: Turn) -> Readiness:
    goal, days = standing.goal, max((standing.goal.day - today).days, 0)
    cards = turn.use(GOALS).cards_among(turn.learner_id, today, standing.today)
    seen = [card for card in cards if card.stability]
    live = sum(recall_after(max(days - c.last, 0), c.stability, standing.decay) for c in seen)
    waiting = [c for c in cards if not c.buried and (c.last < 0 or not c.stability)]
    is_there = goal.selection.decks(decks_of(turn))
    return Readiness(
        goal=goal,
        label=label_of(goal.selection, turn),
        today=today,
        cards=standing.cards if is_there else 0,
        ready=max(standing.banked + live, 0) / max(standing.cards, 1),
        waiting=len(waiting),
        forecast=standing.forecast,
    )
