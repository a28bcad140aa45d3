"""Who may change what. A member studies a group's material, and only a host alters it."""

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.card import Owner
from core.study.people.groups import GROUPS, Group, may_host, vouch


def hosted_groups(turn: Turn) -> list[Group]:
    return [one for one in turn.use(GROUPS).of_member(turn.learner_id) if may_host(turn, one)]


def managed_owners(turn: Turn) -> list[Owner]:
    """An admin hosts the group that they write in, even anonymously or without being a member."""
    owners = [Owner(group_id=here.id) for here in _group_here(turn) if may_host(turn, here)]
    if turn.acting_for is None:
        return owners
    hosted = (Owner(group_id=one.id) for one in hosted_groups(turn))
    return list(dict.fromkeys((Owner(turn.learner_id), *hosted, *owners)))


def may_change(owner: Owner, turn: Turn) -> bool:
    return owner == Owner(turn.acting_for) or owner in managed_owners(turn)


def require_change(owner: Owner, turn: Turn) -> None:
    if not may_change(owner, turn):
        raise Refusal(tr("That belongs to a group, so only its hosts can change it."))


def vouch_for_job(turn: Turn) -> None:
    """Call this on starting a job that checks rights, since it has no sender to ask about."""
    for here in _group_here(turn):
        vouch(turn, here)


def _group_here(turn: Turn) -> list[Group]:
    found = turn.use(GROUPS).find(turn.place) if turn.place and turn.place.group else None
    return [found] if found else []
