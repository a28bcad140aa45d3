"""The group's home, and joining and leaving."""

from core.dialogs.confirming import confirm
from core.dialogs.piped import with_released_order
from core.engine.screen import HOME, MAX_CHOICES, Look, Screen, Select, Tone, act, go, grid, row
from core.engine.text import Text, bold, clip, count, dim, lines, text
from core.engine.turn import Turn
from core.groups import copying, membership
from core.groups.decks import FLAGS, tops
from core.groups.leaving import decks_had
from core.groups.menu.decks import way_out
from core.groups.menu.pages import Outcome, Page, Route, Visit, Who
from core.groups.menu.timetable import next_line
from core.groups.rounds.starting import ADD_DECK
from core.groups.weeks import boss_of, monday_of
from core.study.cards.card import Deck
from core.study.people.groups import GROUP_BUTTONS, GROUPS, Group, is_here
from core.study.time.study_days import Calendar

NAMED_DECKS = 3

_JOIN, _LEAVE = go("Join", "group", "join", Look.GOOD), go("Leave", "group", "leave")
_TAKE_ALL = go("Take every deck", "group", "join")


def home(visit: Visit, _value: str) -> Page:
    """The group's home page.

    Its buttons are commands, since anybody in a public chat may press them.
    """
    group, turn, decks, member = visit.group, visit.turn, tops(visit.decks), visit.member
    members, trouble = len(visit.roster.members(group.id)), visit.channel.rules.trouble
    monday = monday_of(Calendar(visit.rules.zone).day_of(turn.now))
    flags = turn.use(FLAGS).waiting(group.id) if visit.hosts else 0
    inbox = go(f"Flags ({flags})", "group", "flags") if flags else None
    follows = member is not None and member.follows
    join, offer = _JOIN, "Join puts the group's decks into your own reviews."
    if member and not visit.public:
        join, offer = _TAKE_ALL, "You get each deck that you play, or take them all, now and later."
    places = ("Decks", "Schedule", "Settings", "Raid", "Standings", "Agenda")
    return visit.page(
        lines(bold(f"🏰 {clip(group.title, 60) or 'Study group'}"), dim(count(members, "member"))),
        lines(_decks_line(decks), next_line(visit), f"🐉 This week's raid: {boss_of(monday)}")
        if decks
        else "Here everybody answers every question, says how sure they are, and takes their "
        "misses home. To begin, the group needs a deck.",
        f"⚠️ The last round in this channel failed. {trouble}" if trouble else None,
        dim(offer) if visit.public or not follows else None,
        controls=(
            row(go("Start a round", "round", "lobby", Look.PRIMARY)) if decks else ADD_DECK,
            *grid([go(place, "group", place.lower()) for place in places], 3),
            row(*turn.all(GROUP_BUTTONS), inbox),
            row(
                join if visit.public or not follows else None,
                _LEAVE if visit.public or member else None,
            ),
        ),
        tone=Tone.PURPLE,
    )


def _decks_line(decks: list[Deck]) -> Text:
    more = len(decks) - NAMED_DECKS
    names = ", ".join(clip(deck.title, 30) for deck in decks[:NAMED_DECKS])
    return text(f"📚 {names}", f" and {more} more" if more > 0 else None)


def _join(visit: Visit, _value: str) -> Outcome:
    membership.join(visit.turn, visit.group.id)
    return visit.done("You are in. The group's decks are now in your /review.", home)


def _leave(visit: Visit, choice: str) -> Outcome:
    turn, group = visit.turn, visit.group
    if visit.member is None:
        return visit.done("You are not in this study group.", home)
    had, here = decks_had(turn, group, turn.learner_id), is_here(turn, group)
    if had and choice not in ("keep", "drop"):
        question = f"Leave {'the study group' if here else _title(group)}?"
        loss = "Its decks will leave your reviews. You can keep a copy of them, with your history."
        keep = act("Leave and keep a copy", "leave:keep", Look.PRIMARY)
        drop = act("Just leave", "leave:drop")
        stay = act("Stay", "home") if here else go("Stay", "start")
        screen = confirm(question, loss, yes=drop, instead=keep, no=stay)
        return visit.show(with_released_order(screen, keep, drop, stay))
    if choice == "keep":
        copying.keep(turn, had)
    visit.roster.remove_member(group.id, turn.learner_id)
    if here and not had:
        return visit.done("You have left the study group.", home)
    after = "Your copy is in /decks." if choice == "keep" else "Join brings your progress back."
    said = text("You have left the study group.", f" {after}" if had else None)
    return visit.page(said, controls=(row(way_out(visit)),))


def my_groups(turn: Turn) -> Screen:
    """The learner's groups, in a private chat, so that they can leave one that they cannot open."""
    groups = turn.use(GROUPS).of_member(turn.learner_id)[:MAX_CHOICES]
    if not groups:
        advice = "You are in no study group. Add me to a group or a server, and send /group there."
        return Screen(text(advice), (row(HOME),))
    listed = (f"• {_title(group)}, on {group.platform.title()}" for group in groups)
    options = tuple(go(_title(group), "leave", str(group.id)) for group in groups)
    body = lines(bold("🏰 Your study groups"), *listed)
    return Screen(body, (Select("Leave one…", options), row(HOME)))


def _title(group: Group) -> str:
    return clip(group.title, 40) or "Study group"


ROUTES = {"home": Route(home), "join": Route(_join), "leave": Route(_leave, Who.MEMBER_ANYWHERE)}
