"""A group's members and channels, and the rules that its hosts have set."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.events import Place
from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.wording import Wording, tr, tr_n
from core.study.people.groups import Group, GroupKind
from core.study.time.clock_times import Timetable

SLOW_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class GroupRules:
    """The settings that apply to all of a group's channels."""

    zone: str = "UTC"
    hosts_start: bool = False  # only hosts may start a round
    chosen_channels: bool = False  # a channel has rounds only once it is opened
    ping_role: str = ""
    notices: tuple[str, str] | None = None  # the chat and topic of the room for a class's notices
    language: str = ""  # the engine reads it too


@dataclass(frozen=True, slots=True)
class Format:
    """How a round is played."""

    questions: int = 10
    seconds: int = 30
    typed: bool = False
    by_hand: bool = False

    @property
    def slow(self) -> bool:
        return self.seconds >= SLOW_SECONDS

    def __str__(self) -> str:
        pace = (
            tr("paced by the host")
            if self.by_hand
            else tr("{time} each", context="question", time=span_text(self.seconds))
        )
        if self.typed:
            return tr_n(
                "{n} typed question, {pace}",
                "{n} typed questions, {pace}",
                self.questions,
                pace=pace,
            )
        return tr_n("{n} question, {pace}", "{n} questions, {pace}", self.questions, pace=pace)


@dataclass(frozen=True, slots=True)
class ChannelRules:
    """One channel's defaults and schedule, and how its last rounds went."""

    format: Format = Format()
    filters: str = ""  # narrow the default deck, in the words of a selection
    open: bool | None = None  # None follows the group
    timetable: Timetable | None = None
    unplayed: int = 0  # scheduled rounds in a row
    trouble: Wording = ""  # why the last round could not be posted
    public: bool = False


class Room(NamedTuple):
    """Names a channel, thread or topic, and still does after its group's id has changed."""

    group_id: int
    chat: str
    topic: str

    @classmethod
    def at(cls, group: Group, place: Place) -> "Room":
        return cls(group.id, "" if place.chat == place.group else place.chat, place.topic)

    @property
    def key(self) -> str:
        return "{}:{}:{}".format(*self)


@dataclass(frozen=True, slots=True)
class Channel:
    """A room with its default deck and rules."""

    room: Room
    deck_id: int | None = None
    rules: ChannelRules = ChannelRules()

    def place(self, group: Group) -> Place:
        chat, topic = self.room.chat or group.key, self.room.topic
        return Place(group.platform, chat, group.key, topic, group.title, self.rules.public)

    def is_open(self, rules: GroupRules) -> bool:
        return not rules.chosen_channels if self.rules.open is None else self.rules.open


@dataclass(frozen=True, slots=True)
class Member:
    """A learner in a group. `account` is their id on its platform."""

    id: int
    name: str
    account: str
    host: bool = False
    follows: bool = False  # takes every deck, and not only those that they play or pick
    hidden: bool = False  # from all standings, as everybody is in a class
    pinged: bool = False
    agreed: bool = False  # that a class's hosts see their work


class RosterStore(Protocol):
    """Stores a group's members, channels and rules."""

    def lock(self, group_id: int) -> None: ...

    def rules(self, group_id: int) -> GroupRules: ...

    def set_rules(self, group_id: int, rules: GroupRules) -> None: ...

    def set_host_role(self, group_id: int, role: str) -> None: ...

    def set_kind(self, group_id: int, kind: GroupKind) -> None:
        """Also forget who had agreed."""

    def channel(self, room: Room) -> Channel: ...

    def channels(self, group_id: int) -> list[Channel]: ...

    def save_channel(self, channel: Channel) -> None: ...

    def member(self, group_id: int, learner_id: int) -> Member | None: ...

    def members(self, group_id: int) -> list[Member]:
        """The group's members, the latest to join first."""

    def change_member(
        self, group_id: int, learner_id: int, **values: bool | datetime | None
    ) -> None: ...

    def remove_member(self, group_id: int, learner_id: int) -> None:
        """Remove a member. Their memory and reviews stay, and count again if they come back."""

    def move(self, group: Group, new_key: str) -> None:
        """Give the group a new platform id, merging in any group that already has that id."""


ROSTER: Port[RosterStore] = Port("roster")


def channel_here(turn: Turn, group: Group) -> Channel:
    assert turn.place
    channel = turn.use(ROSTER).channel(Room.at(group, turn.place))
    return replace(channel, rules=replace(channel.rules, public=turn.place.public))


def span_text(seconds: int) -> str:
    """A duration in words, such as "30 seconds", "2 minutes" or "6 hours"."""
    if seconds % 3600 == 0:
        return tr_n("{n} hour", "{n} hours", seconds // 3600, context="after in or for")
    if seconds % 60 == 0:
        return tr_n("{n} minute", "{n} minutes", seconds // 60, context="after in or for")
    return tr_n("{n} second", "{n} seconds", seconds, context="after in or for")
