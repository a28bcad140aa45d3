"""The screens of `/goal`."""

from datetime import date
from itertools import pairwise

from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.waiting import working
from core.engine.screen import HOME, Act, Ask, Look, Screen, Select, act, grid, row, rows
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs
from core.goals.goal import MAX_GOALS, Forecast
from core.goals.jobs import Draft
from core.goals.readiness import Readiness, line, name, percent, study_button
from core.goals.states import Dating, Overview, Picking, Planning, Proposed, State, Timing, Weighing
from core.study.time.dates import date_text

WEEKS = (1, 2, 4, 6, 12)
MINUTES = (10, 15, 20, 30, 45, 60)
WORTH_MORE_TIME = 0.005  # of recall

_CANCEL = act("Cancel", "cancel")
_ASK_MINUTES = Ask("Type minutes", "25")


def screen(state: State) -> Screen:
    match state:
        case Overview():
            return _overview(state)
        case Picking():
            return _picking(state)
        case Dating():
            return _dating(state)
        case Timing():
            return _timing(state)
        case Weighing():
            return working("Working out what to expect")
        case Proposed():
            return _proposed(state)
        case Planning():
            return working("Planning today")


def _overview(state: Overview) -> Screen:
    if not state.goals:
        body = paragraphs(bold("🎯 No goals"), "Your cards follow the usual schedule.")
        return Screen(body, (row(act("New goal", "new", Look.PRIMARY), HOME),))
    ahead = [each for each in state.goals if each.forecast]
    body = paragraphs(
        bold(f"Your goals: {count(state.minutes, 'minute')} a day"),
        *map(_standing, state.goals),
        dim("“Ready” is what you would recall on the day if you stopped now.") if ahead else None,
        dim("Pick a goal to change or end it.") if len(state.goals) > 1 else None,
    )
    study = next((study_button(each, Look.PRIMARY) for each in ahead if each.waiting), None)
    changes = tuple(act(_short(each), f"change:{each.goal.id}") for each in state.goals)
    if len(changes) == 1:
        changes = (act("Change or end it", f"change:{state.goals[0].goal.id}"),)
    minutes = act("Minutes a day", f"time:{ahead[0].goal.id}") if ahead else None
    new = act("New goal", "new") if len(state.goals) < MAX_GOALS else None
    controls = Select("Change a goal…", changes) if len(changes) > 1 else changes
    return Screen(body, rows(row(study), controls, row(minutes, new), row(HOME)))


def _short(each: Readiness) -> str:
    return f"{clip(name(each.label), 22)}, {each.goal.day.day} {each.goal.day:%B}"


def _standing(each: Readiness) -> Text:
    if not each.cards:
        return lines(f"🎯 The goal for {date_text(each.goal.day, each.today)} has no cards now.")
    left_out = each.forecast.left_out if each.forecast else 0
    return lines(
        line(each),
        f"{date_text(each.goal.day, each.today)} · {count(each.cards, 'card')}"
        if each.forecast
        else None,
        f"{count(each.waiting, 'card')} to do today."
        if each.waiting
        else "Nothing is waiting today.",
        f"⚠️ There is no time to begin {count(left_out, 'card')}." if left_out else None,
    )


def _picking(state: Picking) -> Screen:
    heading = lines(
        bold("🎯 Which cards do you need to know?"),
        "Give me a date, and I plan each day so that you remember the most on it.",
    )
    options = (deck_button(title, Act(f"deck:{deck_id}")) for deck_id, title in state.decks)
    return deck_picker(heading, options, state.paging, row(act("All my cards", "all"), _CANCEL))


def _dating(state: Dating) -> Screen:
    stored = state.stored
    is_ahead = stored is not None and stored.is_ahead(state.today)
    body = paragraphs(
        bold(f"🎯 {name(state.label)}: by when?"),
        f"It is set for {date_text(stored.day, state.today)}." if stored and is_ahead else None,
        dim("Pick one, or type a date such as 12 March or friday."),
    )
    weeks = [act(f"In {count(number, 'week')}", f"weeks:{number}") for number in WEEKS]
    end = act("End this goal", "end", Look.DANGER) if stored else None
    return Screen(body, (*grid(weeks, 3), row(end, _CANCEL)), Ask("Type a date", "12 March"))


def _timing(state: Timing) -> Screen:
    goals, minutes = state.others + 1, count(state.draft.minutes, "minute")
    together = f"Your {goals} goals will share this time, which is now {minutes}."
    body = paragraphs(
        _heading(state.draft, state.today),
        lines(bold("How many minutes a day?"), together if state.others else None),
        dim("Pick one, or type a number."),
    )
    choices = [act(f"{minutes} min", f"minutes:{minutes}") for minutes in MINUTES]
    return Screen(body, (*grid(choices, 3), row(_CANCEL)), _ASK_MINUTES)


def _proposed(state: Proposed) -> Screen:
    preview, planned = state.preview, state.preview.planned
    longer = [
        more
        for less, more in pairwise((planned, *preview.longer))
        if more.recall >= less.recall + WORTH_MORE_TIME or more.left_out < less.left_out
    ]
    body = paragraphs(
        lines(
            _heading(state.draft, state.today),
            dim(f"{count(preview.cards, 'card')}, {preview.unseen:,} not seen yet"),
        ),
        lines(
            f"Recall to expect on the day, at {count(planned.minutes, 'minute')} a day:",
            bold(f"{percent(planned.recall)} with the plan"),
            f"{percent(preview.without_plan)} without it",
        ),
        _left_out(state),
        lines(*(_buys(each, planned) for each in longer)) or "More minutes would add little.",
        lines(
            *(
                f"It shares the time with {name(label)}, which would reach {percent(recall)}."
                for label, recall in preview.others
            )
        ),
        f"This moves your goal from {date_text(state.moves, state.today)}."
        if state.moves
        else None,
        dim("These are estimates. To try other minutes, type a number."),
    )
    more = tuple(act(f"{each.minutes} min", f"minutes:{each.minutes}") for each in longer)
    both = act("Keep both dates", "both") if state.moves else None
    start = act("Start the plan", "save", Look.PRIMARY)
    return Screen(body, rows(row(start), more, row(both, _CANCEL)), _ASK_MINUTES)


def _heading(draft: Draft, today: date) -> Text:
    day, days = date_text(draft.goal.day, today), count((draft.goal.day - today).days, "day")
    return bold(f"🎯 {name(draft.label)} on {day}, in {days}")


def _left_out(state: Proposed) -> str | None:
    if not (number := state.preview.planned.left_out):
        return None
    cards, first = count(number, "unseen card"), clip(state.preview.left_out_from, 50)
    if first:
        return f"⚠️ Not everything fits. I would leave out the last {cards}, from “{first}” on."
    return f"⚠️ Not everything fits. I would leave out the last {cards}."


def _buys(longer: Forecast, planned: Forecast) -> str:
    said = f"{longer.minutes} minutes would give {percent(longer.recall)}"
    if longer.left_out:
        return f"{said}, with {count(longer.left_out, 'card')} left out."
    return f"{said}, and everything fits." if planned.left_out else f"{said}."
