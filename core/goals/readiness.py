"""How ready the learner is for each goal at this moment, and the lines that say so."""

from dataclasses import dataclass
from datetime import date

from core.engine.screen import Button, Look, go
from core.engine.text import Text, clip, lines, text
from core.engine.turn import Turn
from core.engine.wording import format_number, tr, tr_n
from core.goals.goal import GOALS, CardState, DayPlan, Forecast, Goal, Standing
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.hooks import NextStep, Offer, Rank
from core.study.people.learners import Learner, today_of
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
    if plan.day != today_of(turn):
        return []
    standings = sorted(plan.standings, key=lambda each: each.goal.day < plan.day or each.goal.ended)
    return [_readiness(standing, plan.day, turn) for standing in standings]


def label_of(selection: Selection, turn: Turn) -> str:
    return selection.label(decks_of(turn))


def name(label: str) -> str:
    return clip(label, 60) or tr("All my cards")


def percent(share: float) -> str:
    """Never "100%", which no forecast can promise."""
    return format_number(min(share, 0.99), ".0%")


def line(each: Readiness) -> str:
    title, days, ready = name(each.label), (each.goal.day - each.today).days, percent(each.ready)
    if each.forecast:
        expected = percent(max(each.forecast.recall, each.ready))
        if days == 1:
            return tr(
                "🎯 {title}, tomorrow: {ready} ready, on course for {expected}.",
                title=title,
                ready=ready,
                expected=expected,
            )
        return tr_n(
            "🎯 {title}, in {n} day: {ready} ready, on course for {expected}.",
            "🎯 {title}, in {n} days: {ready} ready, on course for {expected}.",
            days,
            title=title,
            ready=ready,
            expected=expected,
        )
    if days == 0 and not each.goal.ended:
        return tr(
            "🎯 {title}: today is the day, and you are {ready} ready. Good luck!",
            title=title,
            ready=ready,
        )
    return tr("🎯 {title}: easing back to your usual schedule.", title=title)


def study_button(each: Readiness, look: Look = Look.PLAIN) -> Button:
    return go(tr("Study for it"), "review", Selection(each.goal.selection.deck_id).args, look)


def summary(turn: Turn) -> Text:
    """For `/stats` and reminders."""
    return lines(*map(line, _shown(turn)))


def next_step(turn: Turn) -> NextStep | None:
    if (each := _pressing(_shown(turn))) is None:
        return None
    return NextStep(Rank.GOAL, text(_with_waiting(each)), study_button(each))


def at_home(turn: Turn) -> Offer | None:
    """The goals other than that of the next step."""
    shown = _shown(turn)
    others = [line(each) for each in shown if each is not _pressing(shown)]
    return Offer(lines(*others)) if others else None


def after_a_sitting(turn: Turn) -> Offer | None:
    """A sitting may have been for one goal of several, so it leads on to the next."""
    ahead = [each for each in _shown(turn) if each.forecast]
    if len(ahead) > 1 and (pressing := _pressing(ahead)):
        return Offer(lines(*map(_with_waiting, ahead)), (study_button(pressing),))
    return Offer(lines(*map(line, ahead))) if ahead else None


def to_do(cards: int) -> str:
    return tr_n("{n} card to do today.", "{n} cards to do today.", cards)


def _with_waiting(each: Readiness) -> str:
    return f"{line(each)} {to_do(each.waiting)}" if each.waiting else line(each)


def _pressing(shown: list[Readiness]) -> Readiness | None:
    return next((each for each in shown if each.forecast and each.waiting), None)


def _shown(turn: Turn) -> list[Readiness]:
    return [each for each in readiness(turn) if each.cards][:SHOWN_ELSEWHERE]


def _waits(card: CardState) -> bool:
    is_open = card.last < 0 or not card.stability or (card.in_steps and card.due <= 0)
    return is_open and not card.buried


def _readiness(standing: Standing, today: date, turn: Turn) -> Readiness:
    goal, days = standing.goal, max((standing.goal.day - today).days, 0)
    cards = turn.use(GOALS).cards_among(turn.learner_id, today, standing.today)
    seen = [card for card in cards if card.stability]
    live = sum(recall_after(max(days - c.last, 0), c.stability, standing.decay) for c in seen)
    waiting = [card for card in cards if _waits(card)]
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
