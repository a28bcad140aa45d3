"""The group's home, and joining and leaving."""

from core.dialogs.confirming import confirm
from core.dialogs.paging import page_of, picker
from core.dialogs.piped import with_released_order
from core.engine.errors import Refusal
from core.engine.screen import HOME, Go, Look, Screen, Tone, act, go, grid, row
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.groups import consent, copying, membership
from core.groups.decks import FLAGS
from core.groups.leaving import decks_had
from core.groups.menu.decks import way_out
from core.groups.menu.pages import NOT_YOURS, Outcome, Page, Route, Visit, Who
from core.groups.menu.timetable import next_line
from core.groups.rounds.starting import ADD_DECK
from core.groups.weeks import boss_of, monday_of
from core.study.cards.card import Deck, tops
from core.study.people.groups import CLASS_BUTTONS, GROUP_BUTTONS, GROUPS, Group, is_here
from core.study.time.study_days import Calendar

NAMED_DECKS = 3

# These say what was on offer, since a club's button may be pressed after it has become a class.
_JOIN = go(phrase("Join"), "group", "join club", Look.GOOD)
_TAKE_ALL = go(phrase("Take every deck"), "group", "join club")
_LEAVE = go(phrase("Leave", context="a group"), "group", "leave")
_PLACES = {
    "decks": phrase("Decks"),
    "schedule": phrase("Schedule", context="of rounds"),
    "settings": phrase("Settings"),
    "raid": phrase("Raid"),
    "standings": phrase("Standings"),
    "agenda": phrase("Agenda"),
}


def home(visit: Visit, _value: str) -> Page:
    """The group's home page.

    Its buttons are commands, since anybody in a public chat may press them.
    """
    group, turn, decks, member = visit.group, visit.turn, tops(visit.decks), visit.member
    members, trouble = len(visit.roster.members(group.id)), visit.channel.rules.trouble
    monday = monday_of(Calendar(visit.rules.zone).day_of(turn.now))
    flags = turn.use(FLAGS).waiting(group.id) if visit.hosts else 0
    inbox = (
        go(tr("Flags ({waiting})", context="from members", waiting=flags), "group", "flags")
        if flags
        else None
    )
    follows = member is not None and member.follows
    join, offer = _JOIN, tr("Join puts the group's decks into your own reviews.")
    if group.is_class:
        follows = member is not None and member.agreed
        join, offer = consent.JOIN_CLASS, f"{offer} {consent.TERMS}"
    elif member and not visit.public:
        join, offer = (
            _TAKE_ALL,
            tr("You get each deck that you play, or take them all, now and later."),
        )
    places = [place for place in _PLACES if not (group.is_class and place == "standings")]
    title = clip(group.title, 60) or tr("Study group")
    return visit.page(
        lines(bold(f"🏰 {title}"), dim(tr_n("{n} member", "{n} members", members))),
        lines(
            _decks_line(decks),
            next_line(visit),
            tr("🐉 This week's raid: {boss}", boss=boss_of(monday)),
        )
        if decks
        else tr(
            "Here everybody answers every question, says how sure they are, and takes their "
            "misses home. To begin, the group needs a deck."
        ),
        tr("⚠️ The last round in this channel failed. {trouble}", trouble=trouble)
        if trouble
        else None,
        dim(offer) if visit.public or not follows else None,
        controls=(
            row(go(tr("Start a round"), "round", "lobby", Look.PRIMARY)) if decks else ADD_DECK,
            *grid([go(_PLACES[place], "group", place) for place in places], 3),
            row(go(tr("Readings"), "group", "readings"), *turn.all(GROUP_BUTTONS), inbox),
            row(
                *(turn.all(CLASS_BUTTONS) if group.is_class else ()),
                join if visit.public or not follows else None,
                _LEAVE if visit.public or member else None,
            ),
        ),
        tone=Tone.PURPLE,
    )


def _decks_line(decks: list[Deck]) -> Text:
    more = len(decks) - NAMED_DECKS
    names = ", ".join(clip(deck.title, 30) for deck in decks[:NAMED_DECKS])
    if more > 0:
        names = tr_n("{names} and {n} more", "{names} and {n} more", more, names=names)
    return text(f"📚 {names}")


def _join(visit: Visit, offered: str) -> Outcome:
    """To join a class is to agree to its terms."""
    turn, group = visit.turn, visit.group
    if group.is_class and offered == "club":
        turn.toast(
            phrase("This group is a class now. Read what its hosts see, and press Join again.")
        )
        return home(visit, "")
    membership.join(turn, group.id)
    if not group.is_class:
        return visit.done(phrase("You are in. The group's decks are now in your /review."), home)
    visit.roster.change_member(group.id, turn.learner_id, agreed_at=turn.now)
    terms = phrase(  # short enough for a toast in any language
        "You are in. Hosts see your work on the class's material. They never see your private "
        "decks, your journal or when you study."
    )
    return visit.done(terms, home)


def _agree(visit: Visit, choice: str) -> Outcome:
    """Give or take back consent, or with no choice show how it stands."""
    turn, group = visit.turn, visit.group
    if not group.is_class:
        raise Refusal(tr("That group is a club, so its hosts see nobody's work."))
    if choice in ("yes", "no"):
        agreed_at = turn.now if choice == "yes" else None
        visit.roster.change_member(group.id, turn.learner_id, agreed_at=agreed_at)
    if (member := visit.member) is None or visit.public:
        raise Refusal(NOT_YOURS)
    if not member.agreed:
        return consent.question(group)
    body = paragraphs(
        bold(tr("✅ You share your work with {group}", group=_title(group))), consent.TERMS
    )
    return Screen(
        body, (row(go(tr("Stop sharing", context="work"), "agree", f"{group.id} no"), HOME),)
    )


def _leave(visit: Visit, choice: str) -> Outcome:
    turn, group = visit.turn, visit.group
    if visit.member is None:
        return visit.done(phrase("You are not in this study group."), home)
    had, here = decks_had(turn, group, turn.learner_id), is_here(turn, group)
    if had and choice not in ("keep", "drop"):
        question = (
            tr("Leave the study group?") if here else tr("Leave {group}?", group=_title(group))
        )
        loss = tr(
            "Its decks will leave your reviews. You can keep a copy of them, with your history."
        )
        keep = act(tr("Leave and keep a copy"), "leave:keep", Look.PRIMARY)
        drop = act(tr("Just leave"), "leave:drop")
        stay = act(tr("Stay"), "home") if here else go(tr("Stay"), "start")
        screen = confirm(question, loss, yes=drop, instead=keep, no=stay)
        return visit.show(with_released_order(screen, keep, drop, stay))
    if choice == "keep":
        copying.keep(turn, had)
    visit.roster.remove_member(group.id, turn.learner_id)
    if here and not had:
        return visit.done(phrase("You have left the study group."), home)
    after = (
        tr("Your copy is in /decks.") if choice == "keep" else tr("Join brings your progress back.")
    )
    said = text(tr("You have left the study group."), f" {after}" if had else None)
    return visit.page(said, controls=(row(way_out(visit)),))


def my_groups(turn: Turn, page: int = 0) -> Screen:
    """The learner's groups, in a private chat, so that they can leave one that they cannot open."""
    groups, paging = page_of(turn.use(GROUPS).of_member(turn.learner_id), page)
    if not groups:
        advice = tr(
            "You are in no study group. Add me to a group or a server, and send /group there."
        )
        return Screen(text(advice), (row(HOME),))
    listed = (
        tr("• {group}, on {platform}", group=_title(group), platform=group.platform.title())
        for group in groups
    )
    options = tuple(go(_title(group), "leave", str(group.id)) for group in groups)
    body = lines(bold(tr("🏰 Your study groups")), *listed)
    turns = paging.buttons_to(lambda to: Go("leave", f"page:{to}"))
    return picker(
        paragraphs(body, tr("Pick one to leave it.")), options, paging, row(HOME), turns=turns
    )


def _title(group: Group) -> str:
    return clip(group.title, 40) or tr("Study group")


ROUTES = {
    "home": Route(home),
    "join": Route(_join),
    "agree": Route(_agree, Who.MEMBER_ANYWHERE),
    "leave": Route(_leave, Who.MEMBER_ANYWHERE),
}
