"""The screens of `/assign`."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from core.classes.access import name_of
from core.classes.assigning.states import (
    ChoosingChapters,
    ChoosingDeadline,
    ChoosingDeck,
    ChoosingLesson,
    ChoosingMember,
    ChoosingReading,
    Opened,
    Options,
    State,
    Withdrawing,
)
from core.classes.wording import amount_text, deadline_text, titled, worded
from core.classes.work import Kind, Work
from core.dialogs.confirming import confirm
from core.dialogs.decks import deck_picker
from core.dialogs.paging import page_of, picker
from core.engine.screen import Ask, Button, Go, Look, Screen, act, go, grid, row
from core.engine.text import bold, clip, dim, lines, paragraphs, text
from core.engine.wording import tr, weekday_name
from core.study.people.groups import Group
from core.study.time.zones import zone_label

_LONGEST_DAY = 10  # characters, for three in a row


def listing(group: Group, works: Sequence[Work], page: int, now: datetime) -> Screen:
    """What can be set, and what is: open work by its deadline, and then the latest that closed."""
    ordered = sorted(works, key=lambda work: (work.due < now, abs(work.due - now)))
    shown, paging = page_of(ordered, page)
    here = f"class:{group.id}"
    listed = (
        text(titled(work), dim(f" · {deadline_text(work.due, now, group.zone)}")) for work in shown
    )
    body = paragraphs(
        bold(tr("📌 Work for {group}", group=name_of(group))),
        lines(*listed) or tr("Nothing is set yet."),
        dim(tr("Set work with a button, or in words: /assign 1-20 by friday")),
    )
    return picker(
        body,
        (go(clip(titled(work), 40), "assign", f"{here} {work.key}") for work in shown),
        paging,
        row(
            go(tr("Set cards"), "assign", f"{here} cards"),
            go(tr("Set chapters"), "assign", f"{here} chapters"),
        ),
        row(
            go(tr("Set an exam"), "assign", f"{here} exam"), go(tr("Gradebook"), "gradebook", here)
        ),
        turns=paging.buttons_to(lambda to: Go("assign", f"{here} page:{to}")),
    )


def view(state: State) -> Screen:
    back = go(tr("Back"), "assign", f"class:{state.group_id}")
    match state:
        case ChoosingDeck(_, options, paging):
            return deck_picker(bold(tr("Which deck?")), _picks(options), paging, row(back))
        case ChoosingLesson(_, _, options, paging):
            how = dim(tr("Pick a lesson, or type a range or a tag, such as 1-20 or tag:verbs."))
            below = row(act(tr("The whole deck"), "pick:0"), back)
            body, ask = paragraphs(bold(tr("Which cards?")), how), Ask(tr("Type it"), "1-20")
            return picker(body, _picks(options), paging, below, ask=ask)
        case ChoosingReading(_, options, paging):
            return picker(bold(tr("Which reading?")), _picks(options), paging, row(back))
        case ChoosingChapters(_, _, options, paging, ticked):
            marked = tuple((n, f"✓ {label}" if n in ticked else label) for n, label in options)
            how = dim(tr("Tick them, or type their numbers, such as 1-3."))
            below = row(act(tr("Done"), "done", Look.PRIMARY) if ticked else None, back)
            body, ask = paragraphs(bold(tr("Which chapters?")), how), Ask(tr("Type numbers"), "1-3")
            return picker(body, _picks(marked), paging, below, ask=ask)
        case ChoosingDeadline():
            return _deadline(state, back)
        case Opened():
            return _opened(state, back)
        case ChoosingMember(_, work, options, paging):
            body = lines(bold(tr("Who gets more time?")), titled(work))
            return picker(
                body,
                _picks(options),
                paging,
                row(back),
                ask=Ask(tr("Type a name", context="of a person")),
            )
        case Withdrawing(group_id, work):
            return confirm(
                tr("Withdraw “{work}”?", work=clip(worded(work.title), 60)),
                tr("It leaves the gradebook. Members keep the cards and their progress."),
                yes=act(tr("Withdraw it"), "sure"),
                no=go(tr("Cancel"), "assign", f"class:{group_id} {work.key}"),
            )


def _picks(options: Options) -> list[Button]:
    return [act(clip(name, 40) or "…", f"pick:{key}") for key, name in options]


def _day_label(day: date) -> str:
    short = any(len(weekday_name(weekday)) > _LONGEST_DAY for weekday in range(7))
    return weekday_name(day.weekday(), short=short).capitalize()


def _deadline(state: ChoosingDeadline, back: Button) -> Screen:
    days = {ahead: state.today + timedelta(ahead) for ahead in (*range(1, 8), 14)}
    labels = {1: tr("Tomorrow"), 7: tr("In a week"), 14: tr("In 2 weeks")}
    buttons = [act(labels.get(ahead, _day_label(day)), f"by:{day}") for ahead, day in days.items()]
    question = (
        tr("By when, for {name}?", name=clip(state.member[1], 40))
        if state.member
        else tr("By when?")
    )
    how = dim(tr("Pick a day, or type a date, such as “12 March” or “friday 9am”."))
    body = paragraphs(lines(bold(question), clip(worded(state.title), 60)), how)
    return Screen(body, (*grid(buttons, 3), row(back)), Ask(tr("Type a date"), tr("friday 9am")))


def _opened(state: Opened, back: Button) -> Screen:
    work, is_exam = state.work, state.work.kind is Kind.EXAM
    due = tr(
        "Due {when}",
        context="work",
        when=f"{deadline_text(work.due, state.now, state.zone)} ({zone_label(state.zone)})",
    )
    other = (
        go(tr("Marking"), "hostexam", str(work.id)) if is_exam else act(tr("Withdraw"), "withdraw")
    )
    return Screen(
        lines(bold(titled(work)), None if is_exam else amount_text(work), due),
        (
            row(act(tr("Move the deadline"), "move")),
            row(act(tr("More time for one"), "one")),
            (other, back),
        ),
    )
