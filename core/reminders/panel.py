"""The screens that say how reminders are set."""

from datetime import time

from core.engine.activity import Destination
from core.engine.screen import HOME, Ask, Button, Look, Screen, go, row, rows
from core.engine.text import Text, bold, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.reminders.agenda import AGENDA, Agenda, Reach
from core.reminders.choices import CHOICES, NAMES, Choices, Kind, destination
from core.reminders.prompts import prompt
from core.study.people.learners import LEARNERS, learner_of
from core.study.time.clock_times import DAY_NAMES, EVERY_DAY, moment_text
from core.study.time.zones import zone_label

USUAL_TIMES = (time(8), time(12, 30), time(18, 30), time(21))
SETTINGS_BUTTON = go("Reminders", "remind")

_ASK = Ask("Type a time", "18:30")
_HOW = dim("Pick a time or type one, such as 6:30pm or “mon-fri 8:00, 18:00”.")


def overview(turn: Turn) -> Destination:
    choices = CHOICES.get(turn)
    days = "" if choices.review.days == EVERY_DAY else _abbreviated(choices.review.days)
    times = tuple(go(f"{at:%H:%M}", "remind", f"{at:%H:%M} {days}".strip()) for at in USUAL_TIMES)
    if not choices.kinds:
        body = paragraphs(
            lines(bold("⏰ When shall I remind you?"), "Reminders are off until you choose."),
            "You will also get a journal question now and then, and a summary of your week. "
            "Each can be turned off by itself.",
            _HOW,
        )
        return prompt("remind", _ASK, body, (times, row(HOME)))
    account, agenda = destination(turn, choices, turn.learner_id), AGENDA.get(turn)
    body = paragraphs(
        bold("⏰ Reminders"),
        lines(*(_setting(kind, choices) for kind in Kind)),
        lines(
            text("Quiet hours: ", bold(str(choices.quiet))),
            text("Sent to: ", bold(account.platform.title())),
        ),
        next_line(turn, agenda),
        _HOW,
    )
    others = {a.platform for a in turn.use(LEARNERS).accounts(turn.learner_id)} - {account.platform}
    controls = rows(
        times,
        tuple(_switch(kind, choices) for kind in Kind),
        row(
            go("Time zone", "timezone"),
            go("Quiet hours", "settings", "quiet"),
            go("Holiday", "pause"),
        ),
        row(
            None if agenda.reach is Reach.OPEN else go("Try again", "remind", "on", Look.PRIMARY),
            *(go(f"Use {platform.title()}", "remind", platform) for platform in sorted(others)),
        ),
        row(go("All off", "remind", "off"), HOME),
    )
    return prompt("remind", _ASK, body, controls)


def confirmation(turn: Turn, agenda: Agenda, *, opted_in: bool) -> Screen:
    choices = CHOICES.get(turn)
    extras = "You will also get a journal question now and then, and a summary on Mondays."
    platform = destination(turn, choices, turn.learner_id).platform
    elsewhere = (
        turn.place and turn.place.group and f"They come in a private {platform.title()} chat."
    )
    body = paragraphs(
        lines(bold(f"✅ I will remind you {choices.review}"), next_line(turn, agenda)),
        dim(lines("Only if cards are waiting.", extras if opted_in else None, elsewhere or None)),
    )
    return Screen(body, (row(SETTINGS_BUTTON, HOME),))


def next_line(turn: Turn, agenda: Agenda) -> str | None:
    zone = learner_of(turn).settings.zone
    if agenda.reach is not Reach.OPEN:
        return "Stopped, because my last message could not reach you."
    if zone is None:
        return "They start once I know your time zone."
    if (moment := agenda.next_of(Kind.REVIEW)) is None:
        return None
    holiday = ", after your holiday" if agenda.is_paused(turn.now) else ""
    return f"Next reminder: {moment_text(moment, turn.now, zone)} ({zone_label(zone)}){holiday}."


def _setting(kind: Kind, choices: Choices) -> Text:
    timetable = choices.timetable(kind)
    when = (
        f"{timetable.times[0]:%H:%M}, twice a week at most" if kind is Kind.JOURNAL else timetable
    )
    return text(f"{NAMES[kind]}: ", bold(str(when) if kind in choices.kinds else "Off"))


def _switch(kind: Kind, choices: Choices) -> Button:
    mark, other = ("✅", "off") if kind in choices.kinds else ("⬜", "on")
    return go(f"{mark} {kind.title()}", "remind", f"{kind} {other}")


def _abbreviated(days: tuple[int, ...]) -> str:
    return " ".join(DAY_NAMES[day][:3] for day in days)
