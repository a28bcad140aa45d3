"""`/pause`: days with no messages, which the streak passes over."""

import re
from dataclasses import replace
from datetime import timedelta

from core.engine.activity import CommandSpec, Destination
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Ask, Go, Screen, go, row
from core.engine.text import bold, count, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.reminders import due, panel
from core.reminders.agenda import AGENDA
from core.reminders.alarm import replan
from core.reminders.messages import day_text
from core.reminders.prompts import prompt
from core.study.hooks import HOME_OFFERS, Offer
from core.study.people.learners import LEARNERS, learner_of

MAX_DAYS = 365
USUAL_DAYS = (3, 7, 14)

_LENGTH = re.compile(r"(?:for )?(\d{1,4}|an?|one) ?(?:(d|w|m)(?:ays?|eeks?|onths?)?)?")
_DAYS_IN = {"d": 1, "w": 7, "m": 30}
_END = go("End holiday", "pause", "off")
_TERMS = "I send nothing, and your streak is kept. You can still study whenever you like."


def _pause(args: str, turn: Turn) -> Destination:
    if not args:
        return _how_long(turn)
    days, learner, store = _days(args), learner_of(turn), turn.use(LEARNERS)
    today, until = learner.today(turn.now), turn.now + timedelta(days)
    store.end_rest(learner.id, today + timedelta(1))
    agenda = replan(turn, replace(AGENDA.get(turn), paused_until=until if days else None))
    due.start_afresh(turn)
    following = panel.next_line(turn, agenda) if agenda.calls else None
    if not days:
        turn.note(lines("Your holiday is over.", following))
        return Go("start")
    store.rest(learner.id, (today + timedelta(ahead) for ahead in range(days + 1)))
    return Screen(paragraphs(bold(_status(turn)), _TERMS, following), (row(_END, HOME),))


def _days(typed: str) -> int:
    line = " ".join(typed.casefold().split())
    if line in ("off", "end", "stop"):
        return 0
    if found := _LENGTH.fullmatch(line):
        days = (int(found[1]) if found[1].isdecimal() else 1) * _DAYS_IN[found[2] or "d"]
        if days <= MAX_DAYS:
            return days
    raise Refusal(f"Send a number of days up to {MAX_DAYS}, as in /pause 7, or /pause off.")


def _how_long(turn: Turn) -> Destination:
    status = _status(turn)
    body = paragraphs(
        bold(status or "🌴 How long a holiday?"), _TERMS, dim("Pick one or type a number of days.")
    )
    lengths = tuple(go(count(days, "day"), "pause", str(days)) for days in USUAL_DAYS)
    return prompt("pause", Ask("Type days"), body, (lengths, row(_END if status else None, HOME)))


def _status(turn: Turn) -> str | None:
    until = AGENDA.get(turn).paused_until
    if until is None or until <= turn.now:
        return None
    local = learner_of(turn).calendar.local
    return f"🌴 On holiday until {day_text(local(until).date(), local(turn.now).date())}"


def _at_home(turn: Turn) -> Offer | None:
    return Offer(text(status, "."), (_END,)) if (status := _status(turn)) else None


FEATURE: Feature = (
    CommandSpec(
        "pause",
        _pause,
        "Take a holiday and keep your streak",
        (Argument("days", "How many days, or off"),),
    ),
    HOME_OFFERS.add(_at_home),
)
