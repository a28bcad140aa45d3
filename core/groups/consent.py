"""Turning a club into a class and back, and asking members whether hosts may see their work."""

from dataclasses import dataclass, replace

from core.engine.delivery import Delivery, Priority
from core.engine.events import Account, Place
from core.engine.screen import HOME, Button, Look, Screen, Tone, go, row
from core.engine.text import bold, clip, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Task
from core.groups.roster import ROSTER, channel_here
from core.study.hooks import Offer
from core.study.people.groups import AFTER_NEW_KIND, GROUPS, Group, GroupKind, carry_rights

ASKED_AT_ONCE = 50

TERMS = phrase(
    "The hosts of a class see your work on its own material. They never see your "
    "private decks, your journal or the hours at which you study."
)
JOIN_CLASS = go(phrase("Join"), "group", "join", Look.GOOD)


@dataclass(frozen=True, slots=True)
class _Asking:
    group_id: int
    after: int = 0  # the last member who was asked


def set_kind(group: Group, kind: GroupKind, turn: Turn) -> None:
    """Nobody has agreed after a change, and the channel of the command gets a class's notices.

    The admin who makes a class is named its host, so that they have its gradebook in private.
    """
    assert turn.place
    roster = turn.use(ROSTER)
    if kind is GroupKind.CLASS:
        channel = channel_here(turn, group)
        roster.save_channel(channel)
        notices = channel.room.chat, channel.room.topic
        roster.set_rules(group.id, replace(roster.rules(group.id), notices=notices))
        if turn.acting_for:
            carry_rights(turn, group)
            roster.change_member(group.id, turn.acting_for, host=True)
    if kind is group.kind:
        return
    roster.set_kind(group.id, kind)
    if kind is GroupKind.CLASS:
        with turn.speaking_to(turn.place):
            body = paragraphs(
                bold(tr("🎓 This group is now a class")), TERMS, tr("Press Join to agree.")
            )
            turn.send(Delivery(turn.place, Screen(body, (row(JOIN_CLASS),), tone=Tone.PURPLE)))
        _ask_later(_Asking(group.id), turn)
    for follow in turn.all(AFTER_NEW_KIND):
        follow(group.id, turn)


def question(group: Group) -> Screen:
    heading = bold(tr("🎓 {group} is a class", group=_title(group)))
    choice = tr("Until you agree, they see only your name and that you have not agreed.")
    return Screen(paragraphs(heading, TERMS, choice), (row(_agree(group), HOME),))


def offer(turn: Turn) -> Offer | None:
    """The question again on the home screen, for a member who has not agreed."""
    for group in turn.use(GROUPS).of_member(turn.learner_id):
        member = group.is_class and turn.use(ROSTER).member(group.id, turn.learner_id)
        if member and not (member.agreed or member.host):
            line = tr(
                "🎓 {group} is a class. May its hosts see your work on its material?",
                group=_title(group),
            )
            return Offer(text(line), (go(tr("What they see"), "agree", str(group.id)),))
    return None


def _agree(group: Group) -> Button:
    return go(tr("I agree"), "agree", f"{group.id} yes", Look.GOOD)


def _title(group: Group) -> str:
    return clip(group.title, 60) or tr("Your study group")


def _ask_later(asking: _Asking, turn: Turn) -> None:
    turn.schedule_for(None, ASK, asking, turn.now, f"ask consent:{asking.group_id}")


def _ask(asking: _Asking, turn: Turn) -> None:
    group = turn.use(GROUPS).get(asking.group_id)
    if group is None or not group.is_class:
        return
    members = sorted(turn.use(ROSTER).members(group.id), key=lambda member: member.id)
    unasked = [m for m in members if m.id > asking.after and m.account and not (m.agreed or m.host)]
    for member in unasked[:ASKED_AT_ONCE]:
        place = Place.private(Account(group.platform, member.account))
        with turn.speaking_to(member.id):
            turn.send(Delivery(place, question(group), Priority.BULK, once=True))
    if len(unasked) > ASKED_AT_ONCE:
        _ask_later(replace(asking, after=unasked[ASKED_AT_ONCE - 1].id), turn)


ASK = Task("ask for consent", _Asking, _ask)
