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
from core.study.people.groups import owners_of

DECKS_AT_ONCE = 250


class CarryStore(Protocol):
    """Moves one learner's memory and reviews to another owner's cards."""

    def decks(self, deck_ids: Sequence[int]) -> list[Deck]:
        """Deleted ones too."""

    def carry(
        self, learner_id: int, targets: dict[int, int], to: Owner, after: int, now: datetime
    ) -> int | None:
        """Move or copy the next batch of notes from each deck in `targets` to its counterpart.

        A card that `to` already has is not doubled. The learner's own cards are moved, and a
        group's are copied. Returns the `after` for the next batch, or None at the end.
        """


CARRIER: Port[CarryStore] = Port("carrier")


@dataclass(frozen=True, slots=True)
class _Load:
    targets: dict[int, int]
    group_id: int | None  # None if the cards go to the learner
    after: int = 0
    unmade: tuple[int, ...] = ()  # decks that have no counterpart yet
    parent: str = ""  # the start of their names, which the counterparts go without


def share(turn: Turn, tree: Sequence[Deck], group_id: int) -> Deck:
    """Give the group a deck of the sender's, with its subdecks but not their FSRS parameters."""
    name = tree[0].name.rpartition(SUBDECK)[2]
    deck_ids = tuple(deck.id for deck in tree)
    _carry(_Load({}, group_id, unmade=deck_ids, parent=tree[0].name.removesuffix(name)), turn)
    return turn.use(DECKS).ensure(Owner(group_id=group_id), name)


def keep(turn: Turn, decks: Sequence[Deck]) -> None:
    """Give the sender a copy of a group's decks."""
    _carry(_Load({}, None, unmade=tuple(deck.id for deck in decks)), turn)


def _carry(load: _Load, turn: Turn) -> None:
    """A small deck arrives at once, and a large one in short transactions: decks, then cards."""
    me, many_decks = turn.learner_id, len(load.unmade) > DECKS_AT_ONCE
    to = Owner(group_id=load.group_id) if load.group_id else Owner(me)
    key = f"carry:{me}:{min((*load.targets, *load.unmade), default=0)}"
    load = _with_more_decks(load, to, turn) if load.unmade else load
    after = 0 if many_decks else turn.use(CARRIER).carry(me, load.targets, to, load.after, turn.now)
    if after is not None:
        turn.schedule(CARRY, replace(load, after=after), turn.now, key)
    elif load.group_id and len(load.targets) > DECKS_AT_ONCE:  # spreading needs a turn of its own
        turn.schedule(CARRY, _Load({}, load.group_id), turn.now, key)
    elif load.group_id:
        spread(load.group_id, turn)


def _with_more_decks(load: _Load, to: Owner, turn: Turn) -> _Load:
    decks = turn.use(CARRIER).decks(load.unmade[:DECKS_AT_ONCE])
    names = {deck.id: deck.name.removeprefix(load.parent) for deck in decks}
    wanted = {
        names[deck.id]: replace(deck.options, parameters=None) if to.group_id else deck.options
        for deck in decks
    }
    made = turn.use(DECKS).ensure_all(to, wanted)
    targets = {source: made[name].id for source, name in names.items()}
    if to.group_id:
        turn.use(GROUP_DECKS).enrol(turn.learner_id, list(targets.values()))
    return replace(load, targets=load.targets | targets, unmade=load.unmade[DECKS_AT_ONCE:])


def _go_on(load: _Load, turn: Turn) -> None:
    """Somebody who has left the group meanwhile keeps the cards that are not yet shared."""
    if load.group_id is None or Owner(group_id=load.group_id) in owners_of(turn):
        _carry(load, turn)


CARRY = Task("carry cards", _Load, _go_on)
