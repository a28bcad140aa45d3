"""One task for each learner, which sends at most one reminder and sets itself again.

The message, the agenda and the next task are written in one transaction, so a crash or a second
worker can neither lose a reminder nor double it.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from core.engine.capabilities import capabilities
from core.engine.delivery import Delivery, Priority
from core.engine.events import Place
from core.engine.screen import Screen
from core.engine.text import rich
from core.engine.turn import Turn
from core.engine.wording import format_time
from core.engine.work import Task
from core.reminders import due, nudge, weekly
from core.reminders.agenda import AGENDA, Agenda, Call
from core.reminders.choices import CHOICES, Choices, Kind, destination
from core.reminders.history import habits_of
from core.reminders.messages import Brief
from core.reminders.timing import SendTiming
from core.study.people.learners import Learner, learner_of

COMPOSERS: dict[Kind, Callable[[Brief, Turn], Screen | None]] = {
    Kind.REVIEW: due.compose,
    Kind.JOURNAL: nudge.compose,
    Kind.WEEKLY: weekly.compose,
}


def _ring(_payload: str, turn: Turn) -> None:
    learner, choices, agenda = learner_of(turn), CHOICES.get(turn), AGENDA.get(turn)
    account, habits = destination(turn, choices, learner.id), habits_of(turn, learner.id)
    terminal = not capabilities(account.platform).always_reachable
    timing = SendTiming(choices, turn.now, habits.last_studied, terminal)
    ready = [
        agenda.latest(call, choices, turn.now) for call in agenda.calls if call.due <= turn.now
    ]
    for call in sorted(ready, key=lambda call: timing.precedence.index(call.kind)):
        moment = timing.moment_for(call, agenda)
        if moment and moment > turn.now:
            agenda = agenda.with_call(replace(call, due=moment))
            continue
        if moment and (screen := COMPOSERS[call.kind](Brief(call, learner, account, habits), turn)):
            delivery = Delivery(Place.private(account), screen, Priority.BULK, once=True)
            _send(turn, delivery, timing.expiry(call, agenda))
            agenda = replace(agenda, last_sent=turn.now)
        agenda = agenda.past(call, choices, turn.now)
    set_alarm(turn, agenda)


ALARM = Task("reminders", str, _ring)


def set_alarm(turn: Turn, agenda: Agenda) -> None:
    AGENDA.set(turn, agenda)
    if agenda.calls:
        turn.schedule(ALARM, "", min(call.due for call in agenda.calls), _key(turn.learner_id))
    else:
        silence(turn, turn.learner_id)


def silence(turn: Turn, learner_id: int) -> None:
    turn.cancel(_key(learner_id))


def replan(turn: Turn, agenda: Agenda | None = None) -> Agenda:
    """Reschedule for the learner's choices and zone. With no zone, nothing is scheduled."""
    learner, agenda = learner_of(turn), agenda or AGENDA.get(turn)
    choices = CHOICES.get(turn) if learner.settings.zone else Choices()
    if not choices.kinds and agenda == AGENDA.get(turn) == Agenda():
        return agenda  # nothing is stored, so a linked account's agenda can take its place
    moved = agenda.moved_to(learner.calendar.zone, turn.now)
    for call in moved.calls:
        if call.kind is Kind.REVIEW and call.planned <= turn.now and call not in agenda.calls:
            _remind_in_passing(call, learner, turn)
            moved = moved.past(call, choices, turn.now)
    agenda = moved.following(choices, turn.now)
    if not agenda.calls or agenda.is_paused(turn.now):
        turn.cancel(_message_key(turn))
    set_alarm(turn, agenda)
    return agenda


def _send(turn: Turn, delivery: Delivery, expires: datetime) -> None:
    """Queue a reminder in place of any unsent one, so that none pile up during an outage."""
    turn.cancel(_message_key(turn))
    turn.send(delivery, expires, key=_message_key(turn))


def _remind_in_passing(call: Call, learner: Learner, turn: Turn) -> None:
    """Add to this turn's reply a reminder that a change of time zone has skipped."""
    if offer := due.waiting(turn, learner, habits_of(turn, learner.id)):
        at = format_time(learner.calendar.local(call.planned))
        turn.note(
            rich(
                "⏰ {time} has passed there, so here is your reminder: {reminder}",
                time=at,
                reminder=offer.text,
            )
        )


def _key(learner_id: int) -> str:
    return f"reminders:{learner_id}"


def _message_key(turn: Turn) -> str:
    return f"reminder message:{turn.learner_id}"
