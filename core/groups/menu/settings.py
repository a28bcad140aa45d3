"""What hosts set. Each setting is also a line of its own, as in `/group zone Berlin`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from core.engine.errors import Refusal
from core.engine.screen import MAX_CHOICES, Ask, Button, Select, act, row
from core.engine.text import Text, bold, clip, dim, lines, text
from core.groups.decks import tops
from core.groups.menu.members import member_named
from core.groups.menu.pages import BACK, Page, Route, Visit, Who, back_to
from core.groups.roster import span_text
from core.groups.rounds.request import read_questions, read_seconds, read_selection
from core.groups.schedule import arm_all
from core.study.cards.selection import take_filters
from core.study.time.zones import ADVICE, read_zone, zone_label

Choices = Sequence[tuple[str, str]]  # a label, and the value that it sends

_ROLE = re.compile(r"<@&([0-9]{1,20})>|([0-9]{5,20})")


@dataclass(frozen=True)
class GroupSetting:
    """A line of the settings. `apply` takes a choice's value or typed text, or raises Refusal."""

    name: str
    label: str
    help: str
    current: Callable[[Visit], str]
    apply: Callable[[Visit, str], None]
    choices: Callable[[Visit], Choices] = lambda _visit: ()
    typed: bool = True
    who: Who = Who.HOST


def _set_channel(visit: Visit, **changes: Any) -> None:
    channel = visit.channel
    visit.roster.save_channel(replace(channel, rules=replace(channel.rules, **changes)))


def _set_format(visit: Visit, **changes: Any) -> None:
    _set_channel(visit, format=replace(visit.channel.rules.format, **changes))


def _set_rules(visit: Visit, **changes: Any) -> None:
    visit.roster.set_rules(visit.group.id, replace(visit.rules, **changes))


def _either(
    name: str,
    label: str,
    help_: str,
    words: tuple[str, str],
    is_second: Callable[[Visit], bool],
    choose: Callable[[Visit, bool], None],
) -> GroupSetting:
    values = [word.split()[0].casefold() for word in words]

    def apply(visit: Visit, value: str) -> None:
        if (first_word := value.split()[0].casefold()) not in values:
            raise Refusal(f"Say “{values[0]}” or “{values[1]}”.")
        choose(visit, first_word == values[1])

    choices = list(zip(words, values, strict=True))
    return GroupSetting(
        name, label, help_, lambda v: words[is_second(v)], apply, lambda _: choices, typed=False
    )


def _default_deck(visit: Visit) -> str:
    filters = take_filters(visit.channel.rules.filters)[0]
    label = replace(filters, deck_id=visit.channel.deck_id).label(visit.decks)
    known = any(deck.id == visit.channel.deck_id for deck in visit.decks)
    return clip(label, 60) if known else "All decks"


def _set_default_deck(visit: Visit, value: str) -> None:
    deck_id, filters = None, ""
    if value.casefold() not in ("all", "all decks"):
        chosen = read_selection(value, visit.channel.deck_id, visit.decks, visit.turn)
        if chosen.deck_id is None:
            raise Refusal("Name the deck too, as in “Spanish tag:verbs”.")
        deck_id, filters = chosen.deck_id, replace(chosen, deck_id=None, card_id=None).args
    visit.roster.save_channel(replace(visit.channel, deck_id=deck_id))
    _set_channel(visit, filters=filters)


def _deck_choices(visit: Visit) -> Choices:
    return [("All decks", "all"), *((d.title, f"deck:{d.id}") for d in tops(visit.decks))]


def _set_zone(visit: Visit, value: str) -> None:
    _set_rules(visit, zone=read_zone(value, visit.turn.now))
    arm_all(visit.group.id, visit.turn)


def _choose_channels(visit: Visit, chosen: bool) -> None:
    _set_rules(visit, chosen_channels=chosen)
    if chosen:
        _set_channel(visit, open=True)


def _hosts(visit: Visit) -> str:
    named = [member.name for member in visit.roster.members(visit.group.id) if member.host]
    return clip(", ".join(["Admins", *named]), 200)


def _host_choices(visit: Visit) -> Choices:
    members = sorted(visit.roster.members(visit.group.id), key=lambda member: not member.host)
    return [(f"✓ {m.name}", f"-{m.id}") if m.host else (m.name, f"+{m.id}") for m in members]


def _name_host(visit: Visit, value: str) -> None:
    member = member_named(visit, value)
    host = {"+": True, "-": False}.get(value[0], not member.host)
    visit.roster.change_member(visit.group.id, member.id, host=host)


def _role(value: str, setting: str) -> str:
    if value.casefold() in ("none", "off"):
        return ""
    if (found := _ROLE.fullmatch(value)) is None:
        raise Refusal(f"Send /group with the setting “{setting}”, and @ the role as its value.")
    return found[1] or found[2]


def _same(*values: str) -> Callable[[Visit], Choices]:
    return lambda _visit: [(value, value) for value in values]


OF_CHANNEL = (
    GroupSetting(
        "default",
        "Deck",
        "What a round here asks when no deck is named. You can narrow it, as in "
        "“Spanish lesson:3”, “Spanish tag:verbs” or “Spanish 1-50”.",
        _default_deck,
        _set_default_deck,
        _deck_choices,
    ),
    GroupSetting(
        "questions",
        "Questions",
        "How many a round has.",
        lambda visit: str(visit.channel.rules.format.questions),
        lambda visit, value: _set_format(visit, questions=read_questions(value)),
        _same("5", "10", "15", "20"),
    ),
    GroupSetting(
        "time",
        "Time",
        "How long a question stays open. Hours make a slow round, for a group across time zones.",
        lambda visit: span_text(visit.channel.rules.format.seconds),
        lambda visit, value: _set_format(visit, seconds=read_seconds(value)),
        _same("20s", "30s", "45s", "1m", "2m", "2h", "8h", "24h"),
    ),
    _either(
        "answers",
        "Answers",
        "Members pick one of four options, or type. A card with no fair options is always typed.",
        ("Choices", "Typed"),
        lambda visit: visit.channel.rules.format.typed,
        lambda visit, typed: _set_format(visit, typed=typed),
    ),
    _either(
        "pace",
        "Pace",
        "In a manual round nothing moves until the host presses Next, which suits a class.",
        ("Timed", "Manual"),
        lambda visit: visit.channel.rules.format.by_hand,
        lambda visit, by_hand: _set_format(visit, by_hand=by_hand),
    ),
    _either(
        "here",
        "Rounds here",
        "Whether this channel, thread or topic has rounds.",
        ("Off", "On"),
        lambda visit: visit.channel.is_open(visit.rules),
        lambda visit, is_open: _set_channel(visit, open=is_open),
    ),
)
OF_GROUP = (
    GroupSetting(
        "zone",
        "Time zone",
        f"Schedules and weeks follow it. {ADVICE}",
        lambda visit: zone_label(visit.rules.zone),
        _set_zone,
    ),
    _either(
        "starters",
        "Who starts rounds",
        "Whoever starts a round can also pause, skip and stop it.",
        ("Anyone", "Hosts"),
        lambda visit: visit.rules.hosts_start,
        lambda visit, hosts: _set_rules(visit, hosts_start=hosts),
    ),
    _either(
        "channels",
        "Channels",
        "Rounds run anywhere, or only here and wherever else a host turns “Rounds here” on.",
        ("Any", "Chosen ones"),
        lambda visit: visit.rules.chosen_channels,
        _choose_channels,
    ),
    GroupSetting(
        "hosts",
        "Hosts",
        "Hosts change settings, release lessons, and edit and delete cards. Pick a member to make "
        "them one, or to take it back. Members are listed once they have joined or played.",
        _hosts,
        _name_host,
        _host_choices,
        who=Who.ADMIN,
    ),
)
ROLES = (
    GroupSetting(
        "role",
        "Host role",
        "Everyone with this role is a host. Send /group with the setting “role”, and @ the role "
        "as its value.",
        lambda visit: "Set" if visit.group.host_role else "None",
        lambda visit, value: visit.roster.set_host_role(visit.group.id, _role(value, "role")),
        _same("None"),
        typed=False,
        who=Who.ADMIN,
    ),
    GroupSetting(
        "ping",
        "Role to mention",
        "It is mentioned when a scheduled round opens, so make it one that members opt into. "
        "Send /group with the setting “ping”, and @ the role as its value.",
        lambda visit: "Set" if visit.rules.ping_role else "None",
        lambda visit, value: _set_rules(visit, ping_role=_role(value, "ping")),
        _same("None"),
        typed=False,
    ),
)
SETTINGS = (*OF_CHANNEL, *OF_GROUP, *ROLES)


def _listing(visit: Visit, _value: str) -> Page:
    def listed(settings: Sequence[GroupSetting]) -> list[Text]:
        return [text(f"{setting.label}: ", bold(setting.current(visit))) for setting in settings]

    of_group = OF_GROUP if visit.public else OF_GROUP + ROLES
    options = tuple(act(setting.label, setting.name) for setting in OF_CHANNEL + of_group)
    return visit.page(
        lines(bold("⚙️ This channel"), *listed(OF_CHANNEL)),
        lines(bold("The whole group"), *listed(of_group)),
        None if visit.hosts else dim("The group's admins and hosts can change these."),
        controls=(Select("Change…", options), row(act("Take out a member", "remove"), BACK))
        if visit.hosts
        else (row(BACK),),
    )


def _setting(setting: GroupSetting, visit: Visit, value: str) -> Page:
    if value:
        setting.apply(visit, value)
        visit.refresh()
        visit.turn.note(f"✅ {setting.label}: {setting.current(visit)}")
        return _listing(visit, "")
    choices: list[Button] = [
        act(clip(label, 40) or "…", f"{setting.name}:{choice}")
        for label, choice in setting.choices(visit)[:MAX_CHOICES]
    ]
    return visit.page(
        text(bold(setting.label), f": {setting.current(visit)}"),
        setting.help,
        controls=(
            tuple(choices) if len(choices) <= 2 else Select("Choose…", tuple(choices)),
            row(back_to("settings")),
        ),
        asks=(setting.name, Ask("Type it")) if setting.typed else None,
    )


ROUTES = {
    "settings": Route(_listing),
    **{setting.name: Route(partial(_setting, setting), setting.who) for setting in SETTINGS},
}
