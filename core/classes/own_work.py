"""A member's side of a class: today's cards, the step on their home screen, and `/assignments`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.classes.access import name_of
from core.classes.store import ASSIGNMENTS, Check
from core.classes.wording import deadline_text, progress_text, titled
from core.classes.work import Duty, Kind, Progress, Status, Work
from core.dialogs.paging import number_in, page_of, picker
from core.engine.screen import HOME, Button, Go, Look, Screen, go, row
from core.engine.text import Text, bold, clip, dim, join, lines, paragraphs
from core.engine.turn import Turn
from core.engine.wording import tr, tr_n
from core.study.cards.selection import Selection
from core.study.hooks import NextStep, Rank
from core.study.people.exams import GROUP_EXAMS, Result
from core.study.people.groups import GROUPS, Group, may_host
from core.study.people.learners import Learner, learner_of
from core.study.scheduling.queue import Extra

STILL_ASKED = timedelta(days=14)  # for how long overdue work is served and shown
LISTED = 4

_PRIVACY = "privacy:"


@dataclass(frozen=True, slots=True)
class Item:
    """A piece of the learner's work, and the button that goes on with it, if any is for today."""

    group: Group
    progress: Progress
    button: Button | None
    today: int = 0  # cards


def todays_cards(learner: Learner, turn: Turn) -> Extra | None:
    duties = [duty for duty in _duties(learner, turn) if duty.work.kind is Kind.CARDS]
    return Extra([card for duty in duties for card in _cards(duty, turn)[1]]) if duties else None


def items_of(learner: Learner, turn: Turn) -> list[Item]:
    """Their current work, by deadline. A host who has not pressed Join has none."""
    classes = {g.id: g for g in turn.use(GROUPS).of_member(learner.id) if g.is_class}
    if not classes:
        return []
    items = [_item(classes[duty.work.group_id], duty, turn) for duty in _duties(learner, turn)]
    for exam in turn.use(GROUP_EXAMS).to_sit(learner.id, turn.now):
        group = classes.get(exam.group_id)
        if group and (not may_host(turn, group) or learner.id in turn.use(GROUPS).agreed(group.id)):
            duty = Duty(Work.of(exam), learner, turn.now, exam.deadline)
            items.append(Item(group, duty.progress(0, turn.now, None), exam.button))
    return sorted(items, key=lambda item: item.progress.due)


def next_step(turn: Turn) -> NextStep | None:
    learner = learner_of(turn)
    waiting = [item for item in items_of(learner, turn) if item.button]
    if not waiting:
        return None
    first = min(waiting, key=lambda item: item.progress.status is Status.OVERDUE)
    assert first.button
    more = None
    if waiting[1:]:
        more = tr_n("/assignments has {n} more.", "/assignments has {n} more.", len(waiting) - 1)
    elif first.progress.work.kind is Kind.EXAM:
        more = tr("/assignments can plan your study for it.")
    body = lines(item_text(first, learner, turn), dim(more))
    return NextStep(Rank.ASSIGNMENT, body, first.button)


def item_text(item: Item, learner: Learner, turn: Turn) -> Text:
    progress = item.progress
    due = deadline_text(progress.due, turn.now, learner.settings.zone or item.group.zone)
    today = tr_n("{n} for today", "{n} for today", item.today) if item.today else None
    when = (
        tr("Was due {when}", context="work", when=due)
        if progress.due < turn.now
        else tr("Due {when}", context="work", when=due)
    )
    return lines(
        bold(titled(progress.work)), join(" · ", (when, today)), dim(progress_text(progress))
    )


def listing(page: str, turn: Turn) -> Screen:
    learner, groups = learner_of(turn), turn.use(GROUPS).of_member(turn.learner_id)
    classes, heading = (
        [group for group in groups if group.is_class],
        bold(tr("🎓 Your assignments")),
    )
    if classes and page.startswith(_PRIVACY):
        return _privacy(classes, number_in(page.removeprefix(_PRIVACY)))
    if not classes:
        advice = tr("You are in no class. Send /group in its channel, and press Join.")
        return Screen(paragraphs(heading, advice), (row(HOME),))
    items = sorted(items_of(learner, turn), key=lambda item: item.progress.status.is_done)
    shown, paging = page_of(items, number_in(page), LISTED)
    texts = (item_text(item, learner, turn) for item in shown)
    options = [button for item in shown for button in _buttons(item, learner, turn)]
    sharing = Go("assignments", _PRIVACY) if classes[1:] else Go("agree", str(classes[0].id))
    body = paragraphs(heading, *texts, None if items else tr("Nothing is set at the moment."))
    turns = paging.buttons_to(lambda to: Go("assignments", str(to)))
    return picker(body, options, paging, row(Button(tr("Privacy"), sharing), HOME), turns=turns)


def _privacy(classes: Sequence[Group], page: int) -> Screen:
    shown, paging = page_of(classes, page)
    options = (go(name_of(group), "agree", str(group.id)) for group in shown)
    turns = paging.buttons_to(lambda to: Go("assignments", f"{_PRIVACY}{to}"))
    back = row(go(tr("Back"), "assignments"))
    return picker(bold(tr("🎓 Privacy in which class?")), options, paging, back, turns=turns)


def checked(duty: Duty, checks: Collection[Check], now: datetime) -> Progress:
    """The progress of an assignment of chapters, given the checks on them."""
    result = sum((check.result for check in checks), Result()) if checks else None
    return duty.progress(len(checks), now, max((one.at for one in checks), default=None), result)


def _buttons(item: Item, learner: Learner, turn: Turn) -> list[Button]:
    work, due = item.progress.work, item.progress.due
    buttons = [Button(clip(titled(work), 40), item.button.action)] if item.button else []
    if work.kind is Kind.CHAPTERS and item.button and isinstance(item.button.action, Go):
        buttons.append(go(tr("Straight to its Quick Check"), "check", item.button.action.args))
    if work.kind is Kind.EXAM and (day := learner.calendar.day_of(due)) > learner.today(turn.now):
        buttons.append(
            go(clip(tr("🎯 Plan for {work}", work=work.title), 40), "goal", f"pick {day}")
        )
    return buttons


def _duties(learner: Learner, turn: Turn) -> list[Duty]:
    found = turn.use(ASSIGNMENTS).of_student(learner.id, turn.now - STILL_ASKED)
    duties = (Duty(work, learner, joined, due) for work, due, joined in found if joined <= due)
    return sorted(duties, key=lambda duty: duty.due)


def _cards(duty: Duty, turn: Turn) -> tuple[int, list[int]]:
    """How many cards are left, and those of them that are for today."""
    store, work, learner = turn.use(ASSIGNMENTS), duty.work, duty.learner
    unseen = store.unseen(work.id, learner.id)
    begun = store.begun_on(work.id, learner.id, learner.today(turn.now)) if unseen else 0
    return len(unseen), unseen[: duty.share(len(unseen), begun, turn.now)]


def _item(group: Group, duty: Duty, turn: Turn) -> Item:
    work, store = duty.work, turn.use(ASSIGNMENTS)
    if work.kind is Kind.CARDS:
        left, today = _cards(duty, turn)
        which = Selection(work.deck_id, assigned=True).args
        study = go(tr("Do today's cards"), "review", which, Look.PRIMARY) if today else None
        return Item(group, duty.progress(work.size - left, turn.now, None), study, len(today))
    chapter_ids = store.items(work)
    checks = store.checks(chapter_ids, duty.learner.id)
    unread = [f"chapter:{key}" for key in chapter_ids if key not in checks]
    read = go(tr("Read, then check"), "read", unread[0], Look.PRIMARY) if unread else None
    return Item(group, checked(duty, checks.values(), turn.now), read)
