"""The screens that say how reminders are set."""

from datetime import time

from core.engine.activity import Destination
from core.engine.screen import HOME, Ask, Button, Look, Screen, go, row, rows
from core.engine.text import Text, bold, dim, lines, paragraphs, rich, text
from core.engine.turn import Turn
from core.engine.wording import format_time, phrase, tr
from core.reminders.agenda import AGENDA, Agenda, Reach
from core.reminders.choices import CHOICES, NAMES, Choices, Kind, destination
from core.reminders.prompts import prompt
from core.study.people.learners import LEARNERS, learner_of
from core.study.time.clock_times import DAY_NAMES, EVERY_DAY, moment_text
from core.study.time.zones import zone_label

USUAL_TIMES = (time(8), time(12, 30), time(18, 30), time(21))
SETTINGS_BUTTON = go(phrase("Reminders"), "remind")

_ASK = Ask(phrase("Type a time"), "18:30")
_HOW = phrase("Pick a time or type one, such as 6:30pm or “mon-fri 8:00, 18:00”.")
_SWITCHES = {
    Kind.REVIEW: phrase("Review", context="kind of reminder"),
    Kind.JOURNAL: phrase("Journal"),
    Kind.WEEKLY: phrase("Weekly", context="kind of reminder"),
}


def overview(turn: Turn) -> Destination:
    choices = CHOICES.get(turn)
    days = "" if choices.review.days == EVERY_DAY else _abbreviated(choices.review.days)
    times = tuple(go(format_time(at), "remind", f"{at:%H:%M} {days}".strip()) for at in USUAL_TIMES)
    if not choices.kinds:
        body = paragraphs(
            lines(
                bold(tr("⏰ When shall I remind you?")), tr("Reminders are off until you choose.")
            ),
            tr(
                "You will also get a journal question now and then, and a summary of your week. "
                "Each can be turned off by itself."
            ),
            dim(_HOW),
        )
        return prompt("remind", _ASK, body, (times, row(HOME)))
    account, agenda = destination(turn, choices, turn.learner_id), AGENDA.get(turn)
    body = paragraphs(
        bold(tr("⏰ Reminders")),
        lines(*(_setting(kind, choices) for kind in Kind)),
        lines(
            rich("Quiet hours: {hours}", hours=bold(str(choices.quiet))),
            rich("Sent to: {platform}", platform=bold(account.platform.title())),
        ),
        next_line(turn, agenda),
        dim(_HOW),
    )
    others = {a.platform for a in turn.use(LEARNERS).accounts(turn.learner_id)} - {account.platform}
    controls = rows(
        times,
        tuple(_switch(kind, choices) for kind in Kind),
        row(
            go(tr("Time zone"), "timezone"),
            go(tr("Quiet hours"), "settings", "quiet"),
            go(tr("Holiday"), "pause"),
        ),
        row(
            None
            if agenda.reach is Reach.OPEN
            else go(tr("Try again"), "remind", "on", Look.PRIMARY),
            *(
                go(tr("Use {platform}", platform=other.title()), "remind", other)
                for other in sorted(others)
            ),
        ),
        row(go(tr("All off"), "remind", "off"), HOME),
    )
    return prompt("remind", _ASK, body, controls)


def confirmation(turn: Turn, agenda: Agenda, *, opted_in: bool) -> Screen:
    choices = CHOICES.get(turn)
    extras = tr("You will also get a journal question now and then, and a summary on Mondays.")
    platform = destination(turn, choices, turn.learner_id).platform
    in_group = turn.place and turn.place.group
    elsewhere = tr("They come in a private {platform} chat.", platform=platform.title())
    promise = tr("✅ I will remind you {when}", when=str(choices.review))
    body = paragraphs(
        lines(bold(promise), next_line(turn, agenda)),
        dim(
            lines(
                tr("Only if cards are waiting."),
                extras if opted_in else None,
                elsewhere if in_group else None,
            )
        ),
    )
    return Screen(body, (row(SETTINGS_BUTTON, HOME),))


def next_line(turn: Turn, agenda: Agenda) -> str | None:
    zone = learner_of(turn).settings.zone
    if agenda.reach is not Reach.OPEN:
        return tr("Stopped, because my last message could not reach you.")
    if zone is None:
        return tr("They start once I know your time zone.")
    if (moment := agenda.next_of(Kind.REVIEW)) is None:
        return None
    when = f"{moment_text(moment, turn.now, zone)} ({zone_label(zone)})"
    if agenda.is_paused(turn.now):
        return tr("Next reminder: {when}, after your holiday.", when=when)
    return tr("Next reminder: {when}.", when=when)


def _setting(kind: Kind, choices: Choices) -> Text:
    timetable = choices.timetable(kind)
    when = str(timetable)
    if kind is Kind.JOURNAL:
        when = tr("{time}, twice a week at most", time=format_time(timetable.times[0]))
    return text(f"{NAMES[kind]}: ", bold(when if kind in choices.kinds else tr("Off")))


def _switch(kind: Kind, choices: Choices) -> Button:
    mark, other = ("✅", "off") if kind in choices.kinds else ("⬜", "on")
    return go(f"{mark} {_SWITCHES[kind]}", "remind", f"{kind} {other}")


def _abbreviated(days: tuple[int, ...]) -> str:
    return " ".join(DAY_NAMES[day][:3] for day in days)
