"""`/timezone`."""

from dataclasses import replace
from datetime import date, time

from core.dialogs.settings import SETTINGS, Setting
from core.engine.activity import CommandSpec, Destination
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Ask, Screen, go, row, rows
from core.engine.text import Text, bold, dim, lines, paragraphs, rich, text
from core.engine.turn import Turn
from core.engine.wording import format_time, phrase, tr
from core.reminders import due, panel
from core.reminders.agenda import AGENDA
from core.reminders.alarm import replan
from core.reminders.choices import CHOICES
from core.reminders.prompts import prompt
from core.study.hooks import (
    AFTER_CALENDAR_CHANGE,
    HOME_OFFERS,
    NEXT_STEPS,
    SUMMARY_NOTES,
    NextStep,
    Offer,
    Rank,
)
from core.study.people.learners import Learner, Preference, learner_of, save_settings
from core.study.time.zones import ADVICE, is_fixed, read_zone, suggest_zones, zone_label, zones_like

_SIMILAR = 3
_SET = go(phrase("Set time zone"), "timezone")
_OFFSET_ADVICE = phrase(
    "An offset does not follow summer time. If your clock keeps step with one of these "
    "cities, tap it."
)
_OFFERED = Preference("time zone offered", date.min)  # the study day on which it was


def is_missing(turn: Turn) -> bool:
    """Whether reminders are wanted and wait only for a zone."""
    return learner_of(turn).settings.zone is None and bool(CHOICES.get(turn).kinds)


def question(current: Text = ()) -> Destination:
    body = paragraphs(lines(bold(tr("🌍 What is your time zone?")), current), ADVICE)
    return prompt(
        "timezone",
        Ask(tr("Type it"), tr("Berlin", context="example of a city")),
        body,
        (row(HOME),),
    )


def _timezone(args: str, turn: Turn) -> Destination:
    if not args:
        return question(
            rich("Now set: {zone}", zone=_current(turn)) if learner_of(turn).settings.zone else ()
        )
    _set_zone(args, turn)
    due.start_afresh(turn)
    zone, reminding = learner_of(turn).calendar.zone, bool(CHOICES.get(turn).kinds)
    cities = zones_like(zone, turn.now)[:_SIMILAR] if is_fixed(zone) and zone != "UTC" else []
    body = paragraphs(
        lines(
            rich("✅ Time zone: {zone}", zone=bold(_current(turn))),
            panel.next_line(turn, AGENDA.get(turn)) if reminding else None,
        ),
        dim(_OFFSET_ADVICE) if cities else None,
    )
    controls = rows(
        tuple(go(zone_label(city), "timezone", city) for city in cities),
        row(panel.SETTINGS_BUTTON, HOME),
    )
    return Screen(body, controls)


def _set_zone(typed: str, turn: Turn) -> None:
    settings = learner_of(turn).settings
    save_settings(turn, replace(settings, zone=read_zone(typed, turn.now)))
    if settings.zone is None:
        replan(turn)  # a first zone of UTC changes no calendar


def _current(turn: Turn) -> str:
    learner = learner_of(turn)
    if learner.settings.zone is None:
        return tr("not set (UTC)")
    clock = format_time(learner.calendar.local(turn.now))
    return tr("{zone}, where it is {time}", zone=learner.settings.zone, time=clock)


def _still_missing(turn: Turn) -> Offer | None:
    if not is_missing(turn):
        return None
    sentence = text(tr("⏰ Your reminders start once I know your time zone."))
    return Offer(sentence, (_SET,))


def _first_day(turn: Turn) -> NextStep | None:
    """On home, until the day of the first sitting is over."""
    learner = learner_of(turn)
    if learner.settings.zone or is_missing(turn):
        return None
    if _OFFERED.get(turn) not in (date.min, learner.today(turn.now)):
        return None
    return NextStep(Rank.TIME_ZONE, _why(learner), _SET)


def _after_first_sitting(turn: Turn) -> Offer | None:
    learner = learner_of(turn)
    if learner.settings.zone or _OFFERED.get(turn) != date.min:
        return None
    _OFFERED.set(turn, learner.today(turn.now))
    return Offer(_why(learner), (_SET,))


def _why(learner: Learner) -> Text:
    start = format_time(time(learner.settings.rollover))
    return text(tr("🌍 Your new day starts at {time} UTC until I know your time zone.", time=start))


def _follow(turn: Turn) -> None:
    replan(turn)


FEATURE: Feature = (
    CommandSpec(
        "timezone",
        _timezone,
        phrase("Set your time zone"),
        (
            Argument(
                "zone", phrase("A city, Europe/Berlin, UTC+2, or your time now"), suggested=True
            ),
        ),
        suggest=lambda typed, _turn: suggest_zones(typed),
    ),
    SETTINGS.add(Setting("timezone", phrase("Time zone"), ADVICE, _current, _set_zone, typed=True)),
    HOME_OFFERS.add(_still_missing),
    NEXT_STEPS.add(_first_day),
    SUMMARY_NOTES.add(_after_first_sitting),
    AFTER_CALENDAR_CHANGE.add(_follow),
)
