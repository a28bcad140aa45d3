"""Once a day, each class reminds those of its members who are behind, and nobody else."""

from dataclasses import dataclass, replace
from datetime import time, timedelta

from core.classes.access import name_of
from core.classes.own_work import item_text, items_of
from core.classes.store import ASSIGNMENTS
from core.classes.work import Status
from core.engine.delivery import Delivery, Priority
from core.engine.events import Place
from core.engine.screen import Screen, go, row, rows
from core.engine.text import paragraphs
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Task
from core.study.people.groups import GROUPS
from core.study.people.learners import learner_of
from core.study.people.reach import REMINDER_WINDOW
from core.study.time.clock_times import Timetable

DAILY = Timetable((time(17),))  # in the class's zone
APART = timedelta(hours=12)  # from one that an outage made late to the next
MEMBERS_AT_ONCE = 50
MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Roll:
    group_id: int
    after: int = 0  # the last member whose turn is queued


def arm(group_id: int, turn: Turn, not_within: timedelta = timedelta()) -> None:
    """Queue the class's next roll call, in place of any that was queued."""
    if (group := turn.use(GROUPS).get(group_id)) and group.is_class:
        at = DAILY.next_after(turn.now + not_within, group.zone)
        turn.schedule_for(None, ROLL_CALL, _Roll(group_id), at, f"roll call:{group_id}")


def _call_roll(roll: _Roll, turn: Turn) -> None:
    group_id = roll.group_id
    if not roll.after:
        arm(group_id, turn, APART)
    members = sorted(one.learner.id for one in turn.use(ASSIGNMENTS).students(group_id))
    waiting = [member for member in members if member > roll.after]
    for member in waiting[:MEMBERS_AT_ONCE]:
        turn.schedule_for(member, REMIND, group_id, turn.now, _key(group_id, member))
    if len(waiting) > MEMBERS_AT_ONCE:
        rest = replace(roll, after=waiting[MEMBERS_AT_ONCE - 1])
        turn.schedule_for(None, ROLL_CALL, rest, turn.now, f"rest of roll call:{group_id}")


def _remind(group_id: int, turn: Turn) -> None:
    """In quiet hours it waits, and then looks again at whether the member is behind."""
    learner, key = learner_of(turn), _key(group_id, turn.learner_id)
    pressing = [
        item
        for item in items_of(learner, turn)
        if item.group.id == group_id and item.progress.status in (Status.BEHIND, Status.DUE_SOON)
    ]
    window = turn.use(REMINDER_WINDOW)(pressing[0].group.zone, turn) if pressing else None
    if window is None:
        return
    if window.opens > turn.now:
        turn.schedule(REMIND, group_id, window.opens, key)
        return
    first = pressing[0]
    named = (item_text(item, learner, turn) for item in pressing[:MOST_NAMED])
    others = go(tr("Assignments"), "assignments"), go(tr("Turn off"), "remind", "assignments off")
    screen = Screen(
        paragraphs(
            tr("⏰ There is still time for your work in {group}.", group=name_of(first.group)),
            *named,
        ),
        rows(row(first.button), others),
    )
    expires = min(window.closes or first.progress.due, first.progress.due)
    delivery = Delivery(Place.private(window.account), screen, Priority.BULK, once=True)
    turn.send(delivery, expires, key=f"{key} message")


def _key(group_id: int, learner_id: int) -> str:
    return f"class reminder:{group_id}:{learner_id}"


ROLL_CALL = Task("class roll call", _Roll, _call_roll)
REMIND = Task("class reminder", int, _remind)
