"""Scheduled rounds, and what becomes of them when the bot is removed or the group moves."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.engine.delivery import Delivery
from core.engine.errors import Refusal
from core.engine.events import GroupMoved, Notice, Reachable
from core.engine.inputs import Input, Resumed, Stopped
from core.engine.navigation import wake
from core.engine.screen import Screen, go, row
from core.engine.text import Span, Style, Text, join, text
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Task
from core.groups.roster import ROSTER, Channel, GroupRules, Room
from core.groups.rounds.channel import MOST_UNPLAYED
from core.groups.rounds.flow import running
from core.groups.rounds.starting import begin
from core.study.people.groups import GROUPS, Group

TOO_LATE = timedelta(minutes=30)
MOST_MENTIONS = 50


@dataclass(frozen=True, slots=True)
class _Due:
    room: Room
    at: datetime


def next_round(channel: Channel, zone: str, now: datetime) -> datetime | None:
    timetable = channel.rules.timetable
    if timetable is None or channel.rules.unplayed >= MOST_UNPLAYED:
        return None
    return timetable.next_after(now, zone)


def arm(channel: Channel, turn: Turn) -> None:
    """Queue the channel's next round, in place of any that was queued."""
    zone = turn.use(ROSTER).rules(channel.room.group_id).zone
    if at := next_round(channel, zone, turn.now):
        turn.schedule_for(None, SCHEDULED, _Due(channel.room, at), at, _key(channel))
    else:
        turn.cancel(_key(channel))


def arm_all(group_id: int, turn: Turn) -> None:
    for channel in turn.use(ROSTER).channels(group_id):
        arm(channel, turn)


def hear(notice: Notice, turn: Turn) -> None:
    """Handle the platform's notice that the bot was added or removed, or that the group moved.

    A removal ends the rounds and pauses the schedules. Decks and progress stay.
    """
    if not isinstance(notice, Reachable | GroupMoved) or not notice.place.group:
        return
    if (group := turn.use(GROUPS).find(notice.place)) is None:
        return
    if isinstance(notice, GroupMoved):
        turn.use(ROSTER).move(group, notice.new_group)
        _tell_rounds(group, Resumed(), turn)
        arm_all(group.id, turn)
    elif notice.reachable:
        arm_all(group.id, turn)
    else:
        _tell_rounds(group, Stopped(), turn)
        for channel in turn.use(ROSTER).channels(group.id):
            turn.cancel(_key(channel))


def _tell_rounds(group: Group, given: Input, turn: Turn) -> None:
    for channel in turn.use(ROSTER).channels(group.id):
        if live := running(channel.room, turn):
            wake(live, given, turn)


def _key(channel: Channel) -> str:
    return f"round:{channel.room.key}"


def _start(due: _Due, turn: Turn) -> None:
    roster, group = turn.use(ROSTER), turn.use(GROUPS).get(due.room.group_id)
    if group is None:
        return
    roster.lock(group.id)
    channel, rules = roster.channel(due.room), roster.rules(group.id)
    arm(channel, turn)
    wanted = next_round(channel, rules.zone, turn.now) and channel.is_open(rules)
    if not wanted or turn.now - due.at > TOO_LATE or running(due.room, turn):
        return
    place = channel.place(group)
    with turn.speaking_to(place):
        try:
            turn.launch(begin(group, channel, "", turn, _mentions(group, rules, turn)), place)
        except Refusal as refusal:
            missed = replace(channel.rules, unplayed=channel.rules.unplayed + 1)
            roster.save_channel(replace(channel, rules=missed))
            body = text(tr("The scheduled round could not start. {reason}", reason=refusal))
            turn.send(Delivery(place, Screen(body, (row(go(tr("Group"), "group")),))))


def _mentions(group: Group, rules: GroupRules, turn: Turn) -> Text:
    members = [member for member in turn.use(ROSTER).members(group.id) if member.pinged]
    called = [(member.name or tr("member"), f"user:{member.account}") for member in members]
    if rules.ping_role:
        called.insert(0, (tr("players"), f"role:{rules.ping_role}"))
    return join(" ", ((Span(name, Style.MENTION, who),) for name, who in called[:MOST_MENTIONS]))


SCHEDULED = Task("scheduled round", _Due, _start)
