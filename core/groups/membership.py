"""How a group's decks reach its members. Each member's turn is a short transaction of its own."""

from dataclasses import dataclass, replace
from functools import partial

from core.engine.registry import Chore
from core.engine.store import CONVERSATIONS
from core.engine.turn import Turn
from core.engine.work import Task
from core.groups.decks import GROUP_DECKS, group_decks, top_of, tree_ids
from core.groups.roster import ROSTER
from core.study.cards import Deck
from core.study.collection import DECKS
from core.study.groups import GROUPS

GROUPS_AT_ONCE = 5


def join(turn: Turn, group_id: int) -> None:
    """Make the sender a member who takes every deck, now and later."""
    turn.use(GROUPS).join(group_id, turn.learner_id, turn.now)
    turn.use(ROSTER).change_member(group_id, turn.learner_id, follows=True)
    hand_round(group_id, turn)


def take_deck(turn: Turn, top: Deck, *, reviewed: bool) -> None:
    """Put a deck among the sender's own, and into their reviews and reminders or out of them."""
    assert top.owner.group_id
    deck_ids = tree_ids(top, group_decks(turn, top.owner.group_id))
    turn.use(GROUPS).join(top.owner.group_id, turn.learner_id, turn.now)
    turn.use(DECKS).enrol(turn.learner_id, deck_ids)
    turn.use(GROUP_DECKS).set_paused(turn.learner_id, top, paused=not reviewed)


def hand_round(group_id: int, turn: Turn) -> None:
    """Give members the decks that they lack."""
    turn.schedule_for(None, HAND_ROUND, _Handing(group_id), turn.now, f"hand round:{group_id}")


def check_each_group(turn: Turn, after: int = 0) -> Chore | None:
    """Makes up for a hand-out that nothing started, as after a crash at the end of an import."""
    store = turn.use(GROUP_DECKS)
    groups = store.groups_with_decks(after, GROUPS_AT_ONCE)
    for group_id in filter(store.lacking, groups):
        hand_round(group_id, turn)
    return partial(check_each_group, after=groups[-1]) if len(groups) == GROUPS_AT_ONCE else None


def align_all(turn: Turn, top: Deck) -> None:
    """Bring each member's cards in line with the deck's released ones."""
    assert top.owner.group_id
    _align(_Aligning(top.id, tuple(tree_ids(top, group_decks(turn, top.owner.group_id)))), turn)


def play(turn: Turn, group_id: int, top_id: int) -> None:
    """Whoever answers is a member, and takes that deck home."""
    turn.use(GROUPS).join(group_id, turn.learner_id, turn.now)
    if not turn.use(GROUP_DECKS).is_enrolled(turn.learner_id, top_id):
        key = f"take home:{turn.learner_id}:{top_id}"
        turn.schedule(TAKE_HOME, _Played(group_id, top_id), turn.now, key)


@dataclass(frozen=True, slots=True)
class _Handing:
    group_id: int


@dataclass(frozen=True, slots=True)
class _Played:
    group_id: int
    deck_id: int


@dataclass(frozen=True, slots=True)
class _Aligning:
    top_id: int
    deck_ids: tuple[int, ...]
    after: int = 0


def _align(aligning: _Aligning, turn: Turn) -> None:
    store = turn.use(GROUP_DECKS)
    if member := store.next_enrolled(aligning.top_id, aligning.after):
        store.align(member, aligning.deck_ids)
        rest = replace(aligning, after=member)
        turn.schedule_for(None, ALIGN, rest, turn.now, f"align:{aligning.top_id}")


def _hand_round(handing: _Handing, turn: Turn) -> None:
    if lacking := turn.use(GROUP_DECKS).lacking(handing.group_id):
        turn.use(CONVERSATIONS).lock(lacking[0])
        turn.use(DECKS).enrol(*lacking)
        hand_round(handing.group_id, turn)


def _take_home(played: _Played, turn: Turn) -> None:
    decks = group_decks(turn, played.group_id)
    deck = next((deck for deck in decks if deck.id == played.deck_id), None)
    if deck and turn.use(ROSTER).member(played.group_id, turn.learner_id):
        turn.use(DECKS).enrol(turn.learner_id, tree_ids(top_of(deck, decks), decks))


HAND_ROUND = Task("hand round decks", _Handing, _hand_round)
ALIGN = Task("align members' cards", _Aligning, _align)
TAKE_HOME = Task("take a deck home", _Played, _take_home)
