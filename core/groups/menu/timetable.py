"""The page of a channel's schedule."""

from dataclasses import replace

from core.engine.errors import Refusal
from core.engine.screen import Ask, Look, act, go, row
from core.engine.text import bold, dim, lines
from core.engine.wording import phrase, synonyms, tr, tr_n
from core.groups.menu.pages import BACK, Outcome, Page, Route, Visit, Who
from core.groups.rounds.channel import STOPPED
from core.groups.schedule import arm, next_round
from core.study.time.clock_times import moment_text, read_timetable
from core.study.time.zones import zone_label

_EXAMPLE = phrase("Tuesday 19:00")


def next_line(visit: Visit) -> str:
    return f"🗓 {_next_round_text(visit)}"


def _next_round_text(visit: Visit) -> str:
    zone, now = visit.rules.zone, visit.turn.now
    if at := next_round(visit.channel, zone, now):
        return tr(
            "Next round {when} ({zone})", when=moment_text(at, now, zone), zone=zone_label(zone)
        )
    return STOPPED if visit.channel.rules.timetable else tr("No rounds are scheduled here")


def _schedule(visit: Visit, value: str) -> Outcome:
    return _set(visit, value) if value else _page(visit)


def _page(visit: Visit) -> Page:
    channel, rules, member = visit.channel, visit.rules, visit.member
    timetable = channel.rules.timetable
    others = [c for c in visit.roster.channels(visit.group.id) if c.room != channel.room]
    elsewhere = sum(next_round(c, rules.zone, visit.turn.now) is not None for c in others)
    stopped = timetable and not next_round(channel, rules.zone, visit.turn.now)
    pinged = member is not None and member.pinged
    hosts = row(
        act(tr("Restart", context="a schedule"), "restart", Look.PRIMARY) if stopped else None,
        act(tr("Time zone"), "zone"),
        act(tr("Turn off"), "schedule:off") if timetable else None,
    )
    return visit.page(
        lines(
            bold(tr("🗓 Schedule for this channel")),
            tr("A round {timetable}: {format}", timetable=timetable, format=channel.rules.format)
            if timetable
            else None,
            _next_round_text(visit),
            dim(
                tr_n(
                    "Scheduled in {n} other channel too",
                    "Scheduled in {n} other channels too",
                    elsewhere,
                )
            )
            if elsewhere
            else None,
        ),
        None if channel.is_open(rules) else tr("⚠️ This channel is closed to rounds in Settings."),
        tr(
            "Send the days and time, such as “{example}” or “weekdays 8am”. The group's time "
            "zone is {zone}.",
            example=_EXAMPLE,
            zone=zone_label(rules.zone),
        )
        if visit.hosts
        else None,
        controls=(
            hosts if visit.hosts else None,
            row(
                go(tr("Mention me"), "group", "mention on") if visit.public or not pinged else None,
                go(tr("Don't mention me"), "group", "mention off")
                if visit.public or pinged
                else None,
            ),
            row(BACK),
        ),
        asks=("schedule", Ask(tr("Set days and time"), _EXAMPLE)) if visit.hosts else None,
    )


def _set(visit: Visit, value: str) -> Page:
    if not visit.hosts:
        raise Refusal(
            tr("Only the group's admins and hosts set the schedule. Nothing was changed.")
        )
    timetable = (
        None
        if value.casefold() in (*synonyms("off"), *synonyms("none"), *synonyms("never"))
        else read_timetable(value)
    )
    if timetable and not timetable.times:
        raise Refusal(tr("Give a time of day too, such as “{example}”.", example=_EXAMPLE))
    channel = visit.channel
    visit.roster.save_channel(replace(channel, rules=replace(channel.rules, timetable=timetable)))
    return _restart(visit, "")


def _restart(visit: Visit, _value: str) -> Page:
    channel = replace(visit.channel, rules=replace(visit.channel.rules, unplayed=0))
    visit.roster.save_channel(channel)
    arm(channel, visit.turn)
    visit.turn.note(tr("✅ Saved"))
    return _page(visit)


def _mention(visit: Visit, value: str) -> Outcome:
    visit.enter()
    visit.roster.change_member(visit.group.id, visit.turn.learner_id, pinged=value != "off")
    if value == "off":
        return visit.done(phrase("I will not mention you when a scheduled round opens."), _schedule)
    return visit.done(phrase("I will mention you when a scheduled round opens."), _schedule)


ROUTES = {
    "schedule": Route(_schedule),
    "restart": Route(_restart, Who.HOST),
    "mention": Route(_mention),
}
