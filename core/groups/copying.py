"""Sharing a deck with a group, and keeping a copy of one: the learner's history goes along."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.work import Task
from core.groups.decks import GROUP_DECKS
from core.groups.membership import spread
from core.study.cards.card import SUBDECK, Deck, Owner
from core.study.cards.store import DECKS


class CarryStore(Protocol):
    """Moves one learner's memory and reviews to another owner's cards."""

    def carry(
        self, learner_id: int, targets: dict[int, int], to: Owner, after: int, now: datetime
    ) -> int | None:
        """Take the next notes of each deck in `targets` to its counterpart.

        A card that `to` already has is not doubled. The learner's own cards leave their old
        place, and a group's stay. Gives the `after` to go on with, or None at the end.
        """


CARRIER: Port[CarryStore] = Port("carrier")


@dataclass(frozen=True, slots=True)
class _Load:
    targets: dict[int, int]
    group_id: int | None  # None is to the learner
    after: int = 0


def share(turn: Turn, tree: Sequence[Deck], group_id: int) -> Deck:
    """Give the group a deck of the sender's, with its subdecks. Their FSRS fit stays behind."""
    parent = tree[0].name.removesuffix(tree[0].name.rpartition(SUBDECK)[2])
    store, owner = turn.use(DECKS), Owner(group_id=group_id)
    made = {
        deck.id: store.ensure(
            owner, deck.name.removeprefix(parent), replace(deck.options, parameters=None)
        )
        for deck in tree
    }
    turn.use(GROUP_DECKS).enrol(turn.learner_id, [deck.id for deck in made.values()])
    _carry(_Load({source: deck.id for source, deck in made.items()}, group_id), turn)
    return made[tree[0].id]


def keep(turn: Turn, decks: Sequence[Deck]) -> None:
    """Give the sender a copy of a group's decks."""
    store, owner = turn.use(DECKS), Owner(turn.learner_id)
    targets = {deck.id: store.ensure(owner, deck.name, deck.options).id for deck in decks}
    if targets:
        _carry(_Load(targets, None), turn)


def _carry(load: _Load, turn: Turn) -> None:
    """A small deck arrives at once, and a large one in many short transactions."""
    me = turn.learner_id
    to = Owner(group_id=load.group_id) if load.group_id else Owner(me)
    after = turn.use(CARRIER).carry(me, load.targets, to, load.after, turn.now)
    if after is not None:
        turn.schedule(
            CARRY, replace(load, after=after), turn.now, f"carry:{me}:{min(load.targets)}"
        )
    elif load.group_id:
        spread(load.group_id, turn)


CARRY = Task("carry cards", _Load, _carry)
