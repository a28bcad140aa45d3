"""Who may change what. A member studies a group's material, and only a host alters it."""

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.study.cards.card import Owner
from core.study.people.groups import GROUPS, Group, may_host


def hosted_groups(turn: Turn) -> list[Group]:
    return [one for one in turn.use(GROUPS).of_member(turn.learner_id) if may_host(turn, one)]


def managed_owners(turn: Turn) -> list[Owner]:
    return [Owner(turn.learner_id), *(Owner(group_id=one.id) for one in hosted_groups(turn))]


def may_change(owner: Owner, turn: Turn) -> bool:
    return owner == Owner(turn.learner_id) or owner in managed_owners(turn)


def require_change(owner: Owner, turn: Turn) -> None:
    if not may_change(owner, turn):
        raise Refusal("That belongs to a group, so only its hosts can change it.")
