"""`/pause`: days with no messages, which the streak passes over."""

import re
from dataclasses import replace
from datetime import timedelta

from core.engine.activity import CommandSpec, Destination
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Ask, Go, Screen, go, row
from core.engine.text import bold, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import format_date, phrase, tr, tr_n
from core.reminders import due, panel
from core.reminders.agenda import AGENDA
from core.reminders.alarm import replan
from core.reminders.choices import is_off
from core.reminders.prompts import prompt
from core.study.hooks import HOME_OFFERS, Offer
from core.study.people.learners import LEARNERS, learner_of
from core.study.time.clock_times import MAX_TYPED
from core.study.time.typed_words import date_in_english

MAX_DAYS = 365
USUAL_DAYS = (3, 7, 14)

_LENGTH = re.compile(r"(?:the )?(?=.)(\d{1,4}|an?)? ?(?:(d|w|m)(?:ay|eek|onth)?)?")
_DAYS_IN = {"d": 1, "w": 7, "m": 30}
_END = go(phrase("End holiday"), "pause", "off")
_TERMS = phrase("I send nothing, and your streak is kept. You can still study whenever you like.")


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
        turn.note(lines(tr("Your holiday is over."), following))
        return Go("start")
    store.rest(learner.id, (today + timedelta(ahead) for ahead in range(days + 1)))
    return Screen(paragraphs(bold(_status(turn)), _TERMS, following), (row(_END, HOME),))


def _days(typed: str) -> int:
    line = date_in_english(typed[:MAX_TYPED])
    if is_off(typed) or line == "end":
        return 0
    if found := _LENGTH.fullmatch(line):
        number, unit = found.groups("")
        days = (int(number) if number.isdecimal() else 1) * _DAYS_IN[unit or "d"]
        if days <= MAX_DAYS:
            return days
    raise Refusal(
        tr("Send a number of days up to {most}, as in /pause 7, or /pause off.", most=MAX_DAYS)
    )


def _how_long(turn: Turn) -> Destination:
    status = _status(turn)
    body = paragraphs(
        bold(status or tr("🌴 How long a holiday?")),
        _TERMS,
        dim(tr("Pick one or type a number of days.")),
    )
    lengths = tuple(
        go(tr_n("{n} day", "{n} days", days), "pause", str(days)) for days in USUAL_DAYS
    )
    return prompt(
        "pause", Ask(tr("Type days")), body, (lengths, row(_END if status else None, HOME))
    )


def _status(turn: Turn) -> str | None:
    until = AGENDA.get(turn).paused_until
    if until is None or until <= turn.now:
        return None
    local = learner_of(turn).calendar.local
    last = local(until).date()
    near = {0: tr("🌴 On holiday until today"), 1: tr("🌴 On holiday until tomorrow")}
    ahead = (last - local(turn.now).date()).days
    return near.get(ahead) or tr("🌴 On holiday until {date}", date=format_date(last))


def _at_home(turn: Turn) -> Offer | None:
    return Offer(text(status, "."), (_END,)) if (status := _status(turn)) else None


FEATURE: Feature = (
    CommandSpec(
        "pause",
        _pause,
        phrase("Take a holiday and keep your streak"),
        (Argument("days", phrase("How many days, or off")),),
    ),
    HOME_OFFERS.add(_at_home),
)
