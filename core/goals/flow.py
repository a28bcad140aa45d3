"""`/goal`: which cards, by when, and for how long a day."""

from dataclasses import replace
from datetime import date, timedelta

from core.dialogs import amounts
from core.dialogs.paging import page_of
from core.dialogs.waiting import failed, retry
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Stopped, Typed
from core.engine.registry import Feature
from core.engine.screen import Go, Screen, go
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.goals import readiness, views
from core.goals.goal import GOALS, MAX_GOALS, MAX_MINUTES, STUDY_TIME, Goal, StudyTime
from core.goals.jobs import PLAN, PREVIEW, Draft, plan_tomorrow
from core.goals.readiness import label_of, todays_plan
from core.goals.states import Dating, Overview, Picking, Planning, Proposed, State, Timing, Weighing
from core.study.cards.card import SUBDECK
from core.study.cards.selection import DECK_GONE, Selection
from core.study.cards.store import decks_of, select, suggest_decks
from core.study.hooks import (
    HOME_BUTTONS,
    HOME_OFFERS,
    NEXT_STEPS,
    REMINDER_LINES,
    STATS_SECTIONS,
    SUMMARY_OFFERS,
)
from core.study.people.learners import learner_of, today_of
from core.study.time.dates import read_date, split_date

PICK = "pick"  # in place of the cards, it has the learner choose them


class Aiming(Activity[State]):
    """Setting, changing and looking at goals."""

    kind = "goal"
    states = State

    def view(self, state: State) -> Screen:
        return views.screen(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case _, Pressed("cancel") | Stopped():
                has_goals = turn.use(GOALS).of_learner(turn.learner_id)
                return (
                    Advance(_overview(turn)) if has_goals else Leave(Overview((), 0), Go("start"))
                )
            case Weighing(draft), JobDone(PREVIEW.name):
                preview = PREVIEW.result(given)
                return Advance(Proposed(draft, today_of(turn), preview, _moved_from(draft, turn)))
            case Weighing(draft), JobFailed(PREVIEW.name, reason):
                turn.note(reason)
                return Advance(_picking(0, None, turn))
            case Planning(), JobDone():
                return Advance(_listed(turn))
            case Planning(), JobFailed(_, reason):
                kept = tr(
                    "Your goals are kept, and until there is a plan the usual schedule holds."
                )
                return Leave(
                    state, failed(tr("Planning failed"), reason, kept, again=retry(Go("goal")))
                )
        following = _asked(state, given, turn) or _decided(state, given, turn)
        return Advance(following) if following else Stay(state)


AIMING = Aiming()


def _goal(args: str, turn: Turn) -> Destination:
    if not decks_of(turn):
        turn.note(tr("A goal needs cards, and you have none yet."))
        return Go("start")
    if args:
        state = _requested(args, None, turn)
    elif turn.use(GOALS).of_learner(turn.learner_id):
        state = _overview(turn)
    else:
        state = _picking(0, None, turn)
    return AIMING.begin(state, AIMING.kind)


def _requested(line: str, day: date | None, turn: Turn) -> State:
    """Read the words of `/review`, and a date after them. A deck's own name is never a date."""
    words, when = line, None
    if all(deck.name.casefold() != line.strip().casefold() for deck in decks_of(turn)):
        words, when = split_date(line, turn.now, learner_of(turn).calendar.zone)
    day = when.day if when else day
    if words == PICK:
        return _picking(0, day, turn)
    try:
        selection = select(words, turn)
    except Refusal as refusal:
        if day:
            turn.note(str(refusal))
            return _picking(0, day, turn)
        raise Refusal(
            f"{refusal} " + tr("A date goes last, as in /goal Biology 12 March.")
        ) from None
    if selection.card_id is not None:
        raise Refusal(tr("A goal is for a deck, a tag or a range, as in /goal Biology 12 March."))
    return _with_cards(selection, day, turn)


def _asked(state: State, given: Input, turn: Turn) -> State | None:
    """The phase after an answer to one of the three questions."""
    match state, given:
        case Picking(), Pressed("page", number):
            return _picking(int(number), state.day, turn)
        case Picking(), Pressed("deck" | "all", deck_id):
            return _with_cards(select(deck_id and f"deck:{deck_id}", turn), state.day, turn)
        case Picking(), Typed(typed):
            return _requested(typed, state.day, turn)
        case Dating(), Pressed("weeks", weeks):
            day = today_of(turn) + timedelta(weeks=int(weeks))
            return _timing(state.selection, day, state.stored, turn)
        case Dating(), Typed(typed):
            day = read_date(typed, turn.now, learner_of(turn).calendar.zone).day
            return _timing(state.selection, day, state.stored, turn)
        case Timing() | Proposed(), Pressed("minutes", typed) | Typed(typed):
            return _weighing(
                replace(state.draft, minutes=amounts.minutes_a_day(typed, MAX_MINUTES)), turn
            )
    return None


def _decided(state: State, given: Input, turn: Turn) -> State | None:
    match state, given:
        case Overview(), Pressed("new"):
            return _picking(0, None, turn)
        case Overview(), Pressed("change", goal_id):
            goal = _stored(int(goal_id), turn)
            return Dating(goal.selection, label_of(goal.selection, turn), today_of(turn), goal)
        case Overview(), Pressed("time", goal_id):
            goal = _stored(int(goal_id), turn)
            return _timing(goal.selection, goal.day, goal, turn)
        case Dating(stored=Goal(id=stored_id)), Pressed("end"):
            return _end(_stored(stored_id, turn), turn)
        case Proposed(draft), Pressed("both"):
            return _weighing(replace(draft, goal=replace(draft.goal, id=0)), turn)
        case Proposed(draft), Pressed("save"):
            return _save(draft, turn)
    return None


def _picking(page: int, day: date | None, turn: Turn) -> Picking:
    decks, paging = page_of(sorted(decks_of(turn), key=lambda deck: deck.name.count(SUBDECK)), page)
    return Picking(tuple((deck.id, deck.title) for deck in decks), paging, day)


def _with_cards(selection: Selection, day: date | None, turn: Turn) -> State:
    """A goal for the same cards is changed rather than doubled."""
    same = [g for g in turn.use(GOALS).of_learner(turn.learner_id) if g.selection == selection]
    stored = min(same, key=lambda goal: goal.day != day, default=None)
    if day is None:
        return Dating(selection, label_of(selection, turn), today_of(turn), stored)
    return _timing(selection, day, stored, turn)


def _timing(selection: Selection, day: date, stored: Goal | None, turn: Turn) -> Timing:
    today = today_of(turn)
    goal = Goal(selection, day, today, stored.id if stored else 0)
    if stored and stored.day == day:
        goal = replace(goal, set_on=stored.set_on)
    others = [other for other in _check(goal, turn) if other.is_ahead(today)]
    draft = Draft(goal, label_of(selection, turn), STUDY_TIME.get(turn).minutes)
    return Timing(draft, today, len(others))


def _check(goal: Goal, turn: Turn) -> list[Goal]:
    """Refuse a goal that cannot be set now, and give the learner's others."""
    if goal.day <= today_of(turn):
        raise Refusal(tr("A plan needs a date after today. To study right now, send /review."))
    if not goal.selection.decks(decks_of(turn)):
        raise Refusal(DECK_GONE)
    others = [each for each in turn.use(GOALS).of_learner(turn.learner_id) if each.id != goal.id]
    if len(others) >= MAX_GOALS:
        raise Refusal(
            tr_n(
                "You have {n} goal, which is the most. End one in /goal first.",
                "You have {n} goals, which is the most. End one in /goal first.",
                MAX_GOALS,
            )
        )
    return others


def _weighing(draft: Draft, turn: Turn) -> Weighing:
    _check(draft.goal, turn)
    turn.start(PREVIEW, draft)
    return Weighing(draft)


def _moved_from(draft: Draft, turn: Turn) -> date | None:
    goals, today = turn.use(GOALS).of_learner(turn.learner_id), today_of(turn)
    days = (goal.day for goal in goals if goal.id == draft.goal.id and goal.is_ahead(today))
    return next((day for day in days if day != draft.goal.day), None)


def _save(draft: Draft, turn: Turn) -> Planning:
    goal = draft.goal
    twins = [g for g in _check(goal, turn) if (g.selection, g.day) == (goal.selection, goal.day)]
    for twin in twins:
        turn.use(GOALS).remove(turn.learner_id, twin.id)
    turn.use(GOALS).save(turn.learner_id, goal)
    STUDY_TIME.set(turn, StudyTime(draft.minutes))
    return _planning(turn)


def _end(goal: Goal, turn: Turn) -> Planning:
    """A goal that is ahead eases back first, if it must. One that is easing back ends at once."""
    if goal.is_ahead(today := today_of(turn)):
        turn.use(GOALS).save(turn.learner_id, replace(goal, day=today, ended=True))
    else:
        turn.use(GOALS).remove(turn.learner_id, goal.id)
    turn.note(tr("That goal has ended."))
    return _planning(turn)


def _planning(turn: Turn) -> Planning:
    plan_tomorrow(turn)
    turn.start(PLAN, 0)
    return Planning()


def _overview(turn: Turn) -> Overview | Planning:
    plan = todays_plan(learner_of(turn), turn)
    planned = [standing.goal for standing in plan.standings] if plan else []
    return (
        _listed(turn) if planned == turn.use(GOALS).of_learner(turn.learner_id) else _planning(turn)
    )


def _listed(turn: Turn) -> Overview:
    return Overview(tuple(readiness.readiness(turn)), STUDY_TIME.get(turn).minutes)


def _stored(goal_id: int, turn: Turn) -> Goal:
    for goal in turn.use(GOALS).of_learner(turn.learner_id):
        if goal.id == goal_id:
            return goal
    raise Refusal(tr("That goal has ended. /goal shows the ones you have."))


FEATURE: Feature = (
    AIMING,
    CommandSpec(
        "goal",
        _goal,
        phrase("Plan your study towards a date"),
        (Argument("goal", phrase("A deck and a date, as in: Biology 12 March"), suggested=True),),
        suggest=suggest_decks,
    ),
    HOME_BUTTONS.add(go(phrase("Goal"), "goal")),
    NEXT_STEPS.add(readiness.next_step),
    HOME_OFFERS.add(readiness.at_home),
    SUMMARY_OFFERS.add(readiness.after_a_sitting),
    STATS_SECTIONS.add(readiness.summary),
    REMINDER_LINES.add(readiness.summary),
)
