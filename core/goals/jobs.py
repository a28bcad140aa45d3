"""Planning, which is a job: at each new study day, and whenever the goals change."""

import asyncio
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from math import ceil
from typing import TYPE_CHECKING

from core.engine.errors import Refusal
from core.engine.registry import CHORES, Chore, Feature
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Job, Lane, Task, Workbench
from core.goals.goal import (
    GOALS,
    MAX_EASING_DAYS,
    MAX_MINUTES,
    ROUND_MINUTES,
    STUDY_TIME,
    DayPlan,
    Forecast,
    Goal,
)
from core.goals.readiness import label_of, todays_plan
from core.goals.situation import Situation, situation_of
from core.study.cards.store import CARDS
from core.study.hooks import AFTER_CALENDAR_CHANGE, AFTER_LINK
from core.study.people.learners import Learner, learner_of
from core.study.scheduling.queue import EXTRA_CARDS, Extra

if TYPE_CHECKING:
    from core.goals.planning.planner import Planner


USUAL_MINUTES = 20
LEARNERS_A_BATCH = 50


@dataclass(frozen=True, slots=True)
class Draft:
    """A goal that is not stored yet, or a change to one that is."""

    goal: Goal
    label: str
    minutes: int = 0


@dataclass(frozen=True, slots=True)
class Preview:
    """What a draft would lead to."""

    cards: int
    unseen: int
    planned: Forecast
    without_plan: float
    longer: tuple[Forecast, ...]
    others: tuple[tuple[str, float], ...]  # the label and recall of each goal that shares the time
    first_left_out: int | None  # a card's id
    left_out_from: str = ""  # that card's front


PREVIEW = Job("preview goal", Lane.QUICK, Draft, Preview)
PLAN = Job("plan goals", Lane.QUICK, int, int, patient=True)  # its payload and result are unused


def plan_tomorrow(turn: Turn) -> None:
    learner = learner_of(turn)
    tomorrow = learner.calendar.start_of(learner.today(turn.now) + timedelta(1))
    turn.schedule(_NEW_DAY, 0, tomorrow, f"{_NEW_DAY.name}:{learner.id}")


def _replan(turn: Turn) -> None:
    if turn.use(GOALS).of_learner(turn.learner_id):
        plan_tomorrow(turn)
        turn.start_ahead(PLAN, 0, turn.now, f"{PLAN.name}:{turn.learner_id}")


def _plan_the_missed(after_id: int, turn: Turn) -> Chore | None:
    """Goals that came from a backup have no task yet. No study day is two days behind UTC."""
    stale = turn.now.date() - timedelta(2)
    missed = turn.use(GOALS).unplanned(stale, after_id, LEARNERS_A_BATCH)
    for learner_id in missed:
        turn.schedule_for(learner_id, _NEW_DAY, 0, turn.now, f"{_NEW_DAY.name}:{learner_id}")
    return partial(_plan_the_missed, missed[-1]) if len(missed) == LEARNERS_A_BATCH else None


async def _plan(_unused: int, bench: Workbench) -> int:
    goals, minutes = wanted = await bench.read(_wanted)
    situation = await situation_of(goals, bench)
    plan, finished = DayPlan(situation.today), list[Goal]()
    if goals:
        plan, finished = await asyncio.to_thread(lambda: _planner(situation).plan(minutes))

    def store(turn: Turn) -> None:
        if _wanted(turn) == wanted:  # or else the change has started a job of its own
            _store(plan, finished, turn)

    await bench.write(store)
    return 0


def _wanted(turn: Turn) -> tuple[list[Goal], int]:
    minutes = STUDY_TIME.get(turn).minutes or USUAL_MINUTES
    return turn.use(GOALS).of_learner(turn.learner_id), minutes


def _store(plan: DayPlan, finished: list[Goal], turn: Turn) -> None:
    store, kept = turn.use(GOALS), []
    for claim, standing in zip(plan.claims, plan.standings, strict=True):
        goal = standing.goal
        if goal in finished or (plan.day - goal.day).days > MAX_EASING_DAYS:
            store.remove(turn.learner_id, goal.id)
        else:
            kept.append((claim, standing))
    claims, standings = tuple(claim for claim, _ in kept), tuple(each for _, each in kept)
    store.set_plan(
        turn.learner_id, replace(plan, claims=claims, standings=standings) if kept else None
    )


async def _preview(draft: Draft, bench: Workbench) -> Preview:
    stored, _ = await bench.read(_wanted)
    others = [goal for goal in stored if goal.id != draft.goal.id]
    goals = sorted([*others, draft.goal], key=lambda goal: goal.day)
    labels = await bench.read(lambda turn: {g: label_of(g.selection, turn) for g in others})
    preview = await asyncio.to_thread(_weigh, draft, await situation_of(goals, bench), labels)
    if (card_id := preview.first_left_out) is None:
        return preview
    studied = await bench.read(lambda turn: turn.use(CARDS).studied(turn.learner_id, card_id))
    return replace(preview, left_out_from=studied.card.content.front.plain[:200] if studied else "")


def _weigh(draft: Draft, situation: Situation, labels: dict[Goal, str]) -> Preview:
    planner, goal, minutes = _planner(situation), draft.goal, draft.minutes
    forecasts = planner.forecasts(minutes)
    if goal not in forecasts:
        raise Refusal(
            tr("There are no cards there to study, or the day has come. Nothing was changed.")
        )
    enough = planner.minutes_to_fit(goal) if forecasts[goal].left_out else None
    more = {_rounded_up(1.5 * minutes), enough or _rounded_up(2 * minutes)}
    longer = sorted(each for each in more if minutes < each <= MAX_MINUTES)
    return Preview(
        *planner.cards(goal),
        planned=forecasts.pop(goal),
        without_plan=planner.recall_without_plan(goal, minutes),
        longer=tuple(planner.forecasts(each)[goal] for each in longer),
        others=tuple((labels[other], forecast.recall) for other, forecast in forecasts.items()),
        first_left_out=planner.first_left_out(goal, minutes),
    )


def _rounded_up(minutes: float) -> int:
    return ROUND_MINUTES * ceil(minutes / ROUND_MINUTES)


def _planner(situation: Situation) -> "Planner":
    from core.goals.planning.planner import Planner

    return Planner(situation)


def _extra_cards(learner: Learner, turn: Turn) -> Extra | None:
    plan = todays_plan(learner, turn)
    return Extra(plan.new, plan.reviews, plan.claims) if plan else None


_NEW_DAY = Task("goal day", int, lambda _unused, turn: _replan(turn))

FEATURE: Feature = (
    PREVIEW.run_by(_preview),
    PLAN.run_by(_plan),
    _NEW_DAY,
    CHORES.add(partial(_plan_the_missed, 0)),
    AFTER_CALENDAR_CHANGE.add(_replan),
    AFTER_LINK.add(lambda _gone, turn: _replan(turn)),
    EXTRA_CARDS.add(_extra_cards),
)
