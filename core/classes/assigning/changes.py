"""Setting work, moving its deadline and withdrawing it, each with its notice in the channel."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from core.classes import reminding
from core.classes.assigning.request import Request
from core.classes.store import ASSIGNMENTS
from core.classes.wording import amount_text, deadline_text, titled, worded
from core.classes.work import Kind, Student, Work
from core.engine.delivery import Delivery
from core.engine.errors import Refusal
from core.engine.screen import Button, Look, Private, Screen, Tone, go, row
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, rich, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.study.people.exams import GROUP_EXAMS, move_deadline
from core.study.people.group_services import GROUP_SERVICES
from core.study.people.groups import AFTER_NEW_DECKS, Group
from core.study.time.zones import zone_label

MOST_ASSIGNMENTS = 500

_MINE = Button(phrase("My assignments"), Private("assignments"), Look.PRIMARY)
_HOW = {
    Kind.CARDS: phrase("Its cards come first in your reviews, spread over the days that are left."),
    Kind.CHAPTERS: phrase("A chapter is done once you have taken the Quick Check at its end."),
}


def work_of(group_id: int, turn: Turn) -> list[Work]:
    """All that the class has been set, by deadline."""
    exams = map(Work.of, turn.use(GROUP_EXAMS).of_group(group_id))
    return sorted((*turn.use(ASSIGNMENTS).of_group(group_id), *exams), key=lambda work: work.due)


def due_text(due: datetime, group: Group, turn: Turn) -> str:
    return f"{deadline_text(due, turn.now, group.zone)} ({zone_label(group.zone)})"


def assign(request: Request, due: datetime, group: Group, turn: Turn) -> Screen:
    """Setting again what is still open only moves its deadline, so a repeat does no harm."""
    store, wanted = turn.use(ASSIGNMENTS), set(request.item_ids)
    earlier = store.of_group(group.id)
    for work in earlier:
        alike = work.due > turn.now and (work.kind, work.size) == (request.kind, len(wanted))
        if alike and set(store.items(work)) == wanted:
            return move(work, due, group, turn)
    if len(earlier) >= MOST_ASSIGNMENTS:
        raise Refusal(
            tr("The class has {most} assignments. Withdraw old ones first.", most=MOST_ASSIGNMENTS)
        )
    work = Work(request.kind, 0, group.id, request.title, due, len(wanted), turn.now)
    store.add(replace(work, deck_id=request.deck_id), request.item_ids)
    released = store.release(request.item_ids) if work.kind is Kind.CARDS else 0
    for hand_out in turn.all(AFTER_NEW_DECKS):
        hand_out(group.id, turn)
    reminding.arm(group.id, turn)
    return _posted(partial(_new_notice, work, released, group, turn), group, turn)


def _new_notice(work: Work, released: int, group: Group, turn: Turn) -> Text:
    due = tr("Due {when}", context="work", when=due_text(work.due, group, turn))
    freed = tr_n(
        "This releases {n} card that had been held back.",
        "This releases {n} cards that had been held back.",
        released,
    )
    return paragraphs(
        lines(bold(tr("📌 New assignment")), titled(work), amount_text(work)),
        lines(due, dim(_HOW[work.kind])),
        freed if released else None,
    )


def move(work: Work, due: datetime, group: Group, turn: Turn) -> Screen:
    def notice() -> Text:
        when = due_text(due, group, turn)
        return rich("📌 “{work}” is now due {when}.", work=clip(worded(work.title), 60), when=when)

    if due != work.due:
        _set_deadline(work, due, None, turn)
    if due == work.due or work.kind is Kind.EXAM:  # an exam has a notice of its own
        return Screen(notice(), (row(all_work(group)),))
    return _posted(notice, group, turn)


def extend(work: Work, student: Student, due: datetime, group: Group, turn: Turn) -> Screen:
    """Give one member a later deadline, and tell only them."""
    if due < work.due:
        raise Refusal(
            tr(
                "Everybody has until {when}. Choose a later day.",
                when=due_text(work.due, group, turn),
            )
        )
    _set_deadline(work, due, student.learner.id, turn)
    with turn.speaking_to(student.learner.id):
        news = rich(
            "📌 You have until {when} for “{title}”.",
            when=due_text(due, group, turn),
            title=clip(worded(work.title), 60),
        )
        mine = row(go(tr("Assignments"), "assignments"))
        turn.use(GROUP_SERVICES).tell(group, student.learner.id, Screen(news, (mine,)), turn)
    done = tr(
        "✅ {name} has until {when} for “{title}”.",
        name=clip(student.learner.name, 40),
        when=due_text(due, group, turn),
        title=clip(worded(work.title), 60),
    )
    return Screen(text(done), (row(all_work(group)),))


def withdraw(work: Work, group: Group, turn: Turn) -> Screen:
    turn.use(ASSIGNMENTS).remove(work.id)

    def notice() -> Text:
        return rich("📌 “{work}” is withdrawn.", work=clip(worded(work.title), 60))

    if work.due < turn.now:
        return Screen(notice(), (row(all_work(group)),))
    return _posted(notice, group, turn)


def all_work(group: Group) -> Button:
    return go(tr("All work"), "assign", f"class:{group.id}")


def _set_deadline(work: Work, due: datetime, learner_id: int | None, turn: Turn) -> None:
    if work.kind is Kind.EXAM:
        move_deadline(work.id, due, turn, learner_id)
    else:
        turn.use(ASSIGNMENTS).set_deadline(work.id, due, learner_id)


def _posted(notice: Callable[[], Text], group: Group, turn: Turn) -> Screen:
    """The host's reply. Where everybody sees that, it is the notice too."""
    place = turn.use(GROUP_SERVICES).place(group, turn)
    with turn.speaking_to(place):
        public = Screen(notice(), (row(_MINE),), tone=Tone.PURPLE)
    if turn.place and turn.place.public:
        return public
    turn.send(Delivery(place, public))
    gradebook = go(tr("Gradebook"), "gradebook", f"class:{group.id}")
    body = paragraphs(notice(), tr("✅ I am posting this in the class's channel."))
    return Screen(body, (row(all_work(group), gradebook),))
