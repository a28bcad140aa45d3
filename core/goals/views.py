"""The screens of `/goal`."""

from datetime import date
from itertools import pairwise

from core.dialogs.confirming import cancel
from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.waiting import working
from core.engine.screen import HOME, Act, Ask, Look, Screen, Select, act, grid, row, rows
from core.engine.text import Text, bold, clip, dim, lines, paragraphs
from core.engine.wording import format_date, phrase, tr, tr_n
from core.goals.goal import MAX_GOALS, Forecast
from core.goals.jobs import Draft
from core.goals.readiness import Readiness, line, name, percent, study_button, to_do
from core.goals.states import Dating, Overview, Picking, Planning, Proposed, State, Timing, Weighing
from core.study.time.dates import date_text

WEEKS = (1, 2, 4, 6, 12)
MINUTES = (10, 15, 20, 30, 45, 60)
WORTH_MORE_TIME = 0.005  # of recall

_CANCEL = cancel()
_ASK_MINUTES = Ask(phrase("Type minutes"), "25")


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
            return working(tr("Working out what to expect"))
        case Proposed():
            return _proposed(state)
        case Planning():
            return working(tr("Planning today"))


def _overview(state: Overview) -> Screen:
    if not state.goals:
        body = paragraphs(bold(tr("🎯 No goals")), tr("Your cards follow the usual schedule."))
        return Screen(body, (row(act(tr("New goal"), "new", Look.PRIMARY), HOME),))
    ahead = [each for each in state.goals if each.forecast]
    body = paragraphs(
        bold(tr_n("Your goals: {n} minute a day", "Your goals: {n} minutes a day", state.minutes)),
        *map(_standing, state.goals),
        dim(tr("“Ready” is what you would recall on the day if you stopped now."))
        if ahead
        else None,
        dim(tr("Pick a goal to change or end it.")) if len(state.goals) > 1 else None,
    )
    study = next((study_button(each, Look.PRIMARY) for each in ahead if each.waiting), None)
    changes = tuple(act(_short(each), f"change:{each.goal.id}") for each in state.goals)
    if len(changes) == 1:
        changes = (act(tr("Change or end it"), f"change:{state.goals[0].goal.id}"),)
    minutes = act(tr("Minutes a day"), f"time:{ahead[0].goal.id}") if ahead else None
    new = act(tr("New goal"), "new") if len(state.goals) < MAX_GOALS else None
    controls = Select(tr("Change a goal…"), changes) if len(changes) > 1 else changes
    return Screen(body, rows(row(study), controls, row(minutes, new), row(HOME)))


def _short(each: Readiness) -> str:
    return f"{clip(name(each.label), 22)}, {format_date(each.goal.day)}"


def _standing(each: Readiness) -> Text:
    if not each.cards:
        return lines(
            tr("🎯 The goal for {day} has no cards now.", day=date_text(each.goal.day, each.today))
        )
    left_out = each.forecast.left_out if each.forecast else 0
    cards = tr_n("{n} card", "{n} cards", each.cards)
    return lines(
        line(each),
        f"{date_text(each.goal.day, each.today)} · {cards}" if each.forecast else None,
        to_do(each.waiting) if each.waiting else tr("Nothing is waiting today."),
        tr_n(
            "⚠️ There is no time to begin {n} card.",
            "⚠️ There is no time to begin {n} cards.",
            left_out,
        )
        if left_out
        else None,
    )


def _picking(state: Picking) -> Screen:
    heading = lines(
        bold(tr("🎯 Which cards do you need to know?")),
        tr("Give me a date, and I plan each day so that you remember the most on it."),
    )
    options = (deck_button(title, Act(f"deck:{deck_id}")) for deck_id, title in state.decks)
    return deck_picker(heading, options, state.paging, row(act(tr("All my cards"), "all"), _CANCEL))


def _dating(state: Dating) -> Screen:
    stored = state.stored
    is_ahead = stored is not None and stored.is_ahead(state.today)
    body = paragraphs(
        bold(tr("🎯 {label}: by when?", label=name(state.label))),
        tr("It is set for {day}.", day=date_text(stored.day, state.today))
        if stored and is_ahead
        else None,
        dim(tr("Pick one, or type a date such as 12 March or friday.")),
    )
    weeks = [
        act(tr_n("In {n} week", "In {n} weeks", number, context="button"), f"weeks:{number}")
        for number in WEEKS
    ]
    end = act(tr("End this goal"), "end", Look.DANGER) if stored else None
    return Screen(
        body, (*grid(weeks, 3), row(end, _CANCEL)), Ask(tr("Type a date"), tr("12 March"))
    )


def _timing(state: Timing) -> Screen:
    together = tr_n(
        "Your {goals} goals will share this time, which is now {n} minute.",
        "Your {goals} goals will share this time, which is now {n} minutes.",
        state.draft.minutes,
        goals=state.others + 1,
    )
    body = paragraphs(
        _heading(state.draft, state.today),
        lines(bold(tr("How many minutes a day?")), together if state.others else None),
        dim(tr("Pick one, or type a number.")),
    )
    choices = [
        act(tr("{minutes} min", minutes=minutes), f"minutes:{minutes}") for minutes in MINUTES
    ]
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
            dim(
                tr_n(
                    "{n} card, {unseen:,} not seen yet",
                    "{n} cards, {unseen:,} not seen yet",
                    preview.cards,
                    unseen=preview.unseen,
                )
            ),
        ),
        lines(
            tr_n(
                "Recall to expect on the day, at {n} minute a day:",
                "Recall to expect on the day, at {n} minutes a day:",
                planned.minutes,
            ),
            bold(tr("{recall} with the plan", recall=percent(planned.recall))),
            tr("{recall} without it", recall=percent(preview.without_plan)),
        ),
        _left_out(state),
        lines(*(_buys(each, planned) for each in longer)) or tr("More minutes would add little."),
        lines(
            *(
                tr(
                    "It shares the time with {label}, which would reach {recall}.",
                    label=name(label),
                    recall=percent(recall),
                )
                for label, recall in preview.others
            )
        ),
        tr("This moves your goal from {day}.", day=date_text(state.moves, state.today))
        if state.moves
        else None,
        dim(tr("These are estimates. To try other minutes, type a number.")),
    )
    more = tuple(
        act(tr("{minutes} min", minutes=each.minutes), f"minutes:{each.minutes}") for each in longer
    )
    both = act(tr("Keep both dates"), "both") if state.moves else None
    start = act(tr("Start the plan"), "save", Look.PRIMARY)
    return Screen(body, rows(row(start), more, row(both, _CANCEL)), _ASK_MINUTES)


def _heading(draft: Draft, today: date) -> Text:
    day, days = date_text(draft.goal.day, today), (draft.goal.day - today).days
    return bold(
        tr_n(
            "🎯 {title} on {day}, in {n} day",
            "🎯 {title} on {day}, in {n} days",
            days,
            title=name(draft.label),
            day=day,
        )
    )


def _left_out(state: Proposed) -> str | None:
    if not (number := state.preview.planned.left_out):
        return None
    if first := clip(state.preview.left_out_from, 50):
        return tr_n(
            "⚠️ Not everything fits. I would leave out the last {n} unseen card, from “{first}” on.",
            "⚠️ Not everything fits. I would leave out the last {n} unseen cards, from "
            "“{first}” on.",
            number,
            first=first,
        )
    return tr_n(
        "⚠️ Not everything fits. I would leave out the last {n} unseen card.",
        "⚠️ Not everything fits. I would leave out the last {n} unseen cards.",
        number,
    )


def _buys(longer: Forecast, planned: Forecast) -> str:
    time, recall = tr_n("{n} minute", "{n} minutes", longer.minutes), percent(longer.recall)
    if longer.left_out:
        return tr_n(
            "{time} would give {recall}, with {n} card left out.",
            "{time} would give {recall}, with {n} cards left out.",
            longer.left_out,
            time=time,
            recall=recall,
        )
    if planned.left_out:
        return tr("{time} would give {recall}, and everything fits.", time=time, recall=recall)
    return tr("{time} would give {recall}.", time=time, recall=recall)
