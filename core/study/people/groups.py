"""Study groups, as far as every feature needs them: who they are and who may host."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Protocol

from core.engine.errors import Refusal
from core.engine.events import Place, Platform
from core.engine.ports import Hook, Port
from core.engine.screen import Button
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.card import Owner

KEEP_DELETED_FOR_GROUPS = timedelta(days=30)  # time for every member to take a copy
VOUCHED_FOR = timedelta(hours=1)


class GroupKind(StrEnum):
    """In a club hosts see only totals. In a class they see the work of each member who agrees."""

    CLUB = "club"
    CLASS = "class"


@dataclass(frozen=True, slots=True)
class Group:
    """A Discord server or a Telegram chat. `key` is its id on the platform."""

    id: int
    platform: Platform
    key: str
    title: str
    host_role: str = ""
    kind: GroupKind = GroupKind.CLUB
    zone: str = "UTC"

    @property
    def is_class(self) -> bool:
        return self.kind is GroupKind.CLASS


class GroupStore(Protocol):
    """Groups and their members."""

    def ensure(self, place: Place) -> Group:
        """The place's group, created if new."""

    def find(self, place: Place) -> Group | None: ...

    def get(self, group_id: int) -> Group | None: ...

    def of_member(self, learner_id: int) -> list[Group]: ...

    def join(self, group_id: int, learner_id: int, now: datetime) -> None: ...

    def agreed(self, group_id: int) -> set[int]:
        """The members whose work on the group's material its hosts may see. A club has none."""

    def vouch(self, group_id: int, learner_id: int, until: datetime) -> None:
        """Until then, a member counts as a host where the platform cannot be asked."""

    def is_host(self, group_id: int, learner_id: int, vouched_at: datetime | None) -> bool:
        """Whether they are a named host, or still count as an admin at `vouched_at`."""


GROUPS: Port[GroupStore] = Port("groups")

GROUP_BUTTONS: Hook[Button] = Hook("buttons on a group's home")
CLASS_BUTTONS: Hook[Button] = Hook("further buttons on a class's home")
# Given the id of a group that may have decks or cards which its members lack.
AFTER_NEW_DECKS: Hook[Callable[[int, Turn], None]] = Hook("after a group's new decks")
# Given the id of a group that has become a class, or a club again.
AFTER_NEW_KIND: Hook[Callable[[int, Turn], None]] = Hook("after a group's new kind")
AFTER_ZONE_CHANGE: Hook[Callable[[int, Turn], None]] = Hook("after a group's new time zone")


def group_here(turn: Turn) -> Group:
    if turn.place is None or not turn.place.group:
        raise Refusal(tr("That belongs to a group. Use it in the group's own channel."))
    return turn.use(GROUPS).ensure(turn.place)


def is_here(turn: Turn, group: Group) -> bool:
    place = turn.place
    return place is not None and (place.platform, place.group) == (group.platform, group.key)


def is_vouched_for(turn: Turn, group: Group) -> bool:
    """Whether the platform says that the sender is this group's admin, or has its hosts' role."""
    sender = turn.sender if is_here(turn, group) else None
    return sender is not None and (sender.is_admin or group.host_role in sender.roles)


def may_host(turn: Turn, group: Group) -> bool:
    """Whether the sender is an admin or a named host.

    A private chat or a job cannot tell who is an admin, so the status from their last visit counts.
    """
    if is_vouched_for(turn, group):
        return True
    away = None if turn.sender and is_here(turn, group) else turn.now
    return turn.acting_for is not None and turn.use(GROUPS).is_host(group.id, turn.acting_for, away)


def vouch(turn: Turn, group: Group) -> None:
    """Note what the platform says of the sender, for their jobs and their private chat."""
    if turn.acting_for and is_here(turn, group):
        lasts = VOUCHED_FOR if is_vouched_for(turn, group) else timedelta()
        turn.use(GROUPS).vouch(group.id, turn.acting_for, turn.now + lasts)


def carry_rights(turn: Turn, group: Group) -> None:
    """Let an admin go on in a private chat or a job, where the platform cannot be asked."""
    turn.use(GROUPS).join(group.id, turn.learner_id, turn.now)
    vouch(turn, group)


def owners_of(turn: Turn) -> list[Owner]:
    """The learner and their groups: everyone whose readings they may open."""
    groups = turn.use(GROUPS).of_member(turn.learner_id)
    return [Owner(turn.learner_id), *(Owner(group_id=group.id) for group in groups)]
