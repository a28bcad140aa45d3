"""What hosts set. Each setting is also a line of its own, as in `/group zone Berlin`."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from core.dialogs.languages import language_choices, read_language
from core.dialogs.paging import number_in, page_of
from core.dialogs.settings import Choices, Setting, setting_screen, settings_screen, values
from core.engine.errors import Refusal
from core.engine.language import speak
from core.engine.screen import act, row
from core.engine.text import clip, dim, paragraphs
from core.engine.wording import english, language_name, phrase, synonyms, tr
from core.groups import consent
from core.groups.menu.members import member_named
from core.groups.menu.pages import BACK, Page, Route, Visit, Who, back_to, turns_of
from core.groups.roster import span_text
from core.groups.rounds.request import read_questions, read_seconds, read_selection
from core.groups.schedule import arm_all
from core.study.cards.card import tops
from core.study.cards.selection import take_filters
from core.study.people.groups import AFTER_ZONE_CHANGE, GroupKind
from core.study.time.zones import ADVICE, read_zone, zone_label

_Setting: TypeAlias = Setting[Visit, None]

_FOR_ADMINS = ("hosts", "role", "kind")
_SET, _NO_ROLE = phrase("Set", context="a role is"), phrase("None", context="role")
_ROLE = re.compile(r"<@&([0-9]{1,20})>|([0-9]{5,20})")


def _set_channel(visit: Visit, **changes: Any) -> None:
    channel = visit.channel
    visit.roster.save_channel(replace(channel, rules=replace(channel.rules, **changes)))


def _set_format(visit: Visit, **changes: Any) -> None:
    _set_channel(visit, format=replace(visit.channel.rules.format, **changes))


def _set_rules(visit: Visit, **changes: Any) -> None:
    visit.roster.set_rules(visit.group.id, replace(visit.rules, **changes))


def _first_word(words: str) -> str:
    return words.split()[0].casefold().rstrip(".")


def _either(
    name: str,
    label: str,
    help_: str,
    words: tuple[str, str],
    is_second: Callable[[Visit], bool],
    choose: Callable[[Visit, bool], None],
) -> _Setting:
    def apply(value: str, visit: Visit) -> None:
        first, second = ((_first_word(english(word)), _first_word(str(word))) for word in words)
        if (typed := _first_word(value)) not in first + second:
            raise Refusal(tr("Say “{one}” or “{other}”.", one=first[1], other=second[1]))
        choose(visit, typed in second)

    return Setting(name, label, help_, lambda visit: words[is_second(visit)], apply, words)


def _default_deck(visit: Visit) -> str:
    filters = take_filters(visit.channel.rules.filters)[0]
    chosen, decks = replace(filters, deck_id=visit.channel.deck_id), visit.decks
    known = any(deck.id == chosen.deck_id for deck in decks)
    return clip(chosen.label(decks), 60) if known else tr("All decks")


def _set_default_deck(value: str, visit: Visit) -> None:
    deck_id, filters = None, ""
    if value.casefold() not in synonyms("all, all decks"):
        chosen = read_selection(value, visit.channel.deck_id, visit.decks, visit.turn)
        if chosen.deck_id is None:
            raise Refusal(tr("Name the deck too, as in “Spanish tag:verbs”."))
        deck_id, filters = chosen.deck_id, replace(chosen, deck_id=None, card_id=None).args
    visit.roster.save_channel(replace(visit.channel, deck_id=deck_id))
    _set_channel(visit, filters=filters)


def _deck_choices(visit: Visit) -> Choices:
    return [(tr("All decks"), "all"), *((d.title, f"deck:{d.id}") for d in tops(visit.decks))]


def _time_choices(_visit: Visit) -> Choices:
    return [
        *((tr("{amount}s", context="seconds", amount=n), f"{n}s") for n in (20, 30, 45)),
        *((tr("{amount}m", context="minutes", amount=n), f"{n}m") for n in (1, 2)),
        *((tr("{amount}h", context="hours", amount=n), f"{n}h") for n in (2, 8, 24)),
    ]


def _set_zone(value: str, visit: Visit) -> None:
    _set_rules(visit, zone=read_zone(value, visit.turn.now))
    arm_all(visit.group.id, visit.turn)
    for tell in visit.turn.all(AFTER_ZONE_CHANGE):
        tell(visit.group.id, visit.turn)


def _set_language(value: str, visit: Visit) -> None:
    _set_rules(visit, language=(language := read_language(value)))
    if visit.public:
        speak(language)


def _choose_channels(visit: Visit, chosen: bool) -> None:
    _set_rules(visit, chosen_channels=chosen)
    if chosen:
        _set_channel(visit, open=True)


def _set_kind(visit: Visit, is_class: bool) -> None:
    consent.set_kind(visit.group, GroupKind.CLASS if is_class else GroupKind.CLUB, visit.turn)
    if is_class:
        visit.turn.note(
            tr("/assign sets work, and /gradebook shows you in private how it is going.")
        )


def _hosts(visit: Visit) -> str:
    named = [member.name for member in visit.roster.members(visit.group.id) if member.host]
    return clip(", ".join([tr("Admins"), *named]), 200)


def _host_choices(visit: Visit) -> Choices:
    members = sorted(visit.roster.members(visit.group.id), key=lambda member: not member.host)
    return [(f"✓ {m.name}", f"-{m.id}") if m.host else (m.name, f"+{m.id}") for m in members]


def _name_host(value: str, visit: Visit) -> None:
    member = member_named(visit, value)
    host = {"+": True, "-": False}.get(value[0], not member.host)
    visit.roster.change_member(visit.group.id, member.id, host=host)


def _role(value: str, setting: str) -> str:
    if value.casefold() in (*synonyms("none"), *synonyms("off")):
        return ""
    if (found := _ROLE.fullmatch(value)) is None:
        raise Refusal(
            tr(
                "Send /group with the setting “{setting}”, and @ the role as its value.",
                setting=setting,
            )
        )
    return found[1] or found[2]


OF_CHANNEL = (
    _Setting(
        "default",
        phrase("Deck"),
        phrase(
            "What a round here asks when no deck is named. You can narrow it, as in “Spanish "
            "lesson:3”, “Spanish tag:verbs” or “Spanish 1-50”."
        ),
        _default_deck,
        _set_default_deck,
        _deck_choices,
        typed=True,
    ),
    _Setting(
        "questions",
        phrase("Questions"),
        phrase("How many a round has."),
        lambda visit: str(visit.channel.rules.format.questions),
        lambda value, visit: _set_format(visit, questions=read_questions(value)),
        ("5", "10", "15", "20"),
        typed=True,
    ),
    _Setting(
        "time",
        phrase("Time"),
        phrase(
            "How long a question stays open. Hours make a slow round, for a group across time "
            "zones."
        ),
        lambda visit: span_text(visit.channel.rules.format.seconds),
        lambda value, visit: _set_format(visit, seconds=read_seconds(value)),
        _time_choices,
        typed=True,
    ),
    _either(
        "answers",
        phrase("Answers"),
        phrase(
            "Members pick one of four options, or type. A short answer with no fair options "
            "is typed."
        ),
        (phrase("Choices", context="answers"), phrase("Typed", context="answers")),
        lambda visit: visit.channel.rules.format.typed,
        lambda visit, typed: _set_format(visit, typed=typed),
    ),
    _either(
        "pace",
        phrase("Pace"),
        phrase("In a manual round nothing moves until the host presses Next, which suits a class."),
        (phrase("Timed", context="pace"), phrase("Manual", context="pace")),
        lambda visit: visit.channel.rules.format.by_hand,
        lambda visit, by_hand: _set_format(visit, by_hand=by_hand),
    ),
    _either(
        "here",
        phrase("Rounds here"),
        phrase("Whether this channel, thread or topic has rounds."),
        (phrase("Off"), phrase("On")),
        lambda visit: visit.channel.is_open(visit.rules),
        lambda visit, is_open: _set_channel(visit, open=is_open),
    ),
)
OF_GROUP = (
    _Setting(
        "zone",
        phrase("Time zone"),
        phrase("Schedules and weeks follow it. {advice}", advice=ADVICE),
        lambda visit: zone_label(visit.rules.zone),
        _set_zone,
        typed=True,
    ),
    _Setting(
        "language",
        phrase("Language"),
        phrase("For what everybody here sees. Private steps are in each member's own language."),
        lambda visit: language_name(visit.rules.language or visit.turn.default_language),
        _set_language,
        lambda _visit: language_choices(),
        typed=True,
    ),
    _either(
        "starters",
        phrase("Who starts rounds"),
        phrase("Whoever starts a round can also pause, skip and stop it."),
        (phrase("Anyone"), phrase("Hosts")),
        lambda visit: visit.rules.hosts_start,
        lambda visit, hosts: _set_rules(visit, hosts_start=hosts),
    ),
    _either(
        "channels",
        phrase("Channels"),
        phrase(
            "Rounds run anywhere, or only here and wherever else a host turns “Rounds here” on."
        ),
        (phrase("Any", context="channels"), phrase("Chosen ones", context="channels")),
        lambda visit: visit.rules.chosen_channels,
        _choose_channels,
    ),
    _Setting(
        "hosts",
        phrase("Hosts"),
        phrase(
            "Hosts change settings, release lessons, and edit and delete cards. Pick a member "
            "to make them one, or to take it back. Members are listed once they have joined "
            "or played."
        ),
        _hosts,
        _name_host,
        _host_choices,
        typed=True,
    ),
    _either(
        "kind",
        phrase("Kind", context="of group"),
        phrase(
            "In a class, hosts set work and see how each member who agrees does on the "
            "class's material, and the channel has no standings. In a club, hosts see only "
            "totals."
        ),
        (phrase("Club"), phrase("Class")),
        lambda visit: visit.group.is_class,
        _set_kind,
    ),
)
ROLES = (
    _Setting(
        "role",
        phrase("Host role"),
        phrase(
            "Everyone with this role is a host. Send /group with the setting “role”, and @ "
            "the role as its value."
        ),
        lambda visit: _SET if visit.group.host_role else _NO_ROLE,
        lambda value, visit: visit.roster.set_host_role(visit.group.id, _role(value, "role")),
        (_NO_ROLE,),
    ),
    _Setting(
        "ping",
        phrase("Role to mention"),
        phrase(
            "It is mentioned when a scheduled round opens, so make it one that members opt "
            "into. Send /group with the setting “ping”, and @ the role as its value."
        ),
        lambda visit: _SET if visit.rules.ping_role else _NO_ROLE,
        lambda value, visit: _set_rules(visit, ping_role=_role(value, "ping")),
        (_NO_ROLE,),
    ),
)
SETTINGS = (*OF_CHANNEL, *OF_GROUP, *ROLES)


def _listing(visit: Visit, _value: str) -> Page:
    of_group = OF_GROUP if visit.public else OF_GROUP + ROLES
    body = paragraphs(
        values(tr("This channel"), (setting.entry(visit) for setting in OF_CHANNEL)),
        values(tr("The whole group"), (setting.entry(visit) for setting in of_group)),
    )
    if not visit.hosts:
        return visit.page(body, dim(tr("The group's admins and hosts can change these.")))
    options = (act(setting.label, setting.name) for setting in OF_CHANNEL + of_group)
    return visit.show(
        settings_screen(body, options, row(act(tr("Take out a member"), "remove"), BACK))
    )


def _setting(setting: _Setting, visit: Visit, value: str) -> Page:
    """With no value, or with "page:N", it shows the choices."""
    if value and not value.startswith("page:"):
        setting.apply(value, visit)
        visit.refresh()
        setting.report(visit, visit.turn)
        return _listing(visit, "")
    shown, paging = page_of(setting.offered(visit), number_in(value.removeprefix("page:")))
    screen = setting_screen(
        setting.label,
        setting.current(visit),
        setting.help,
        [act(clip(label, 40) or "…", f"{setting.name}:{choice}") for label, choice in shown],
        back_to("settings"),
        typed=setting.typed,
        paging=paging,
        turns=turns_of(f"{setting.name}:page", paging),
    )
    return visit.show(screen, asks=setting.name)


ROUTES = {"settings": Route(_listing)} | {
    one.name: Route(partial(_setting, one), Who.ADMIN if one.name in _FOR_ADMINS else Who.HOST)
    for one in SETTINGS
}
