"""How a group's decks reach its members: a batch of one member's cards in each transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.engine.registry import Chore
from core.engine.store import CONVERSATIONS
from core.engine.turn import Turn
from core.engine.work import Task
from core.groups.decks import GROUP_DECKS, top_of, tree_ids
from core.groups.roster import ROSTER
from core.study.cards.card import Deck
from core.study.cards.store import group_decks
from core.study.people.groups import GROUPS

GROUPS_AT_ONCE = 5
MANY_DECKS = 1_000  # reading them takes as long as a turn should


def join(turn: Turn, group_id: int) -> None:
    """Make the sender a member who takes every deck, now and later."""
    turn.use(GROUPS).join(group_id, turn.learner_id, turn.now)
    turn.use(ROSTER).change_member(group_id, turn.learner_id, follows=True)
    hand_round(group_id, turn)


def take_deck(turn: Turn, top: Deck, *, reviewed: bool) -> None:
    """Enrol the sender in a deck. `reviewed` says whether it joins their reviews and reminders."""
    assert top.owner.group_id
    turn.use(GROUPS).join(top.owner.group_id, turn.learner_id, turn.now)
    enrol(turn, turn.learner_id, tree_ids(top, group_decks(turn, top.owner.group_id)))
    turn.use(GROUP_DECKS).set_paused(turn.learner_id, top, paused=not reviewed)


def enrol(turn: Turn, learner_id: int, deck_ids: Sequence[int]) -> None:
    """Enrol a member in decks. The first cards arrive at once, and the rest within seconds."""
    if new := turn.use(GROUP_DECKS).enrol(learner_id, deck_ids):
        _fill(turn, learner_id, _Progress(tuple(new)))


def hand_round(group_id: int, turn: Turn) -> None:
    """Give members the decks that they lack."""
    turn.schedule_for(None, HAND_ROUND, group_id, turn.now, f"hand round:{group_id}")


def spread(group_id: int, turn: Turn) -> None:
    """Hand out a group's new cards, and enrol members in any decks that they lack."""
    members = _Progress(tuple(turn.use(GROUP_DECKS).live_ids(group_id)))
    if len(members.deck_ids) > MANY_DECKS:
        _align_later(members, turn)
    else:
        _align(members, turn)
    hand_round(group_id, turn)


def check_each_group(turn: Turn, after: int = 0) -> Chore | None:
    """A chore that hands out decks that were missed, as after a crash at the end of an import."""
    store = turn.use(GROUP_DECKS)
    groups = store.groups_with_decks(after, GROUPS_AT_ONCE)
    for group_id in filter(store.lacking, groups):
        hand_round(group_id, turn)
    return partial(check_each_group, after=groups[-1]) if len(groups) == GROUPS_AT_ONCE else None


def align_all(turn: Turn, top: Deck) -> None:
    """Bring each member's cards in line with the deck's released ones."""
    assert top.owner.group_id
    _align(_Progress(tuple(tree_ids(top, group_decks(turn, top.owner.group_id)))), turn)


def play(turn: Turn, group_id: int, top_id: int) -> None:
    """Make the sender, who answered in a round, a member enrolled in that round's deck."""
    turn.use(GROUPS).join(group_id, turn.learner_id, turn.now)
    if not turn.use(GROUP_DECKS).is_enrolled(turn.learner_id, top_id):
        key = f"take home:{turn.learner_id}:{top_id}"
        turn.schedule(TAKE_HOME, _Played(group_id, top_id), turn.now, key)


@dataclass(frozen=True, slots=True)
class _Played:
    group_id: int
    deck_id: int


@dataclass(frozen=True, slots=True)
class _Progress:
    deck_ids: tuple[int, ...]
    after: int = 0  # the last member, or the last of one member's cards

    @property
    def key(self) -> str:
        return f"{hash(self.deck_ids):x}"  # of numbers, so it is the same in every process


def _align(members: _Progress, turn: Turn) -> None:
    if member := turn.use(GROUP_DECKS).next_enrolled(members.deck_ids, members.after):
        _fill(turn, member, _Progress(members.deck_ids))
        _align_later(replace(members, after=member), turn)


def _align_later(members: _Progress, turn: Turn) -> None:
    turn.schedule_for(None, ALIGN, members, turn.now, f"align:{members.key}")


def _fill(turn: Turn, learner_id: int, cards: _Progress) -> None:
    if last := turn.use(GROUP_DECKS).align(learner_id, cards.deck_ids, cards.after):
        rest = replace(cards, after=last)
        turn.schedule_for(learner_id, FILL, rest, turn.now, f"fill:{learner_id}:{rest.key}")


def _hand_round(group_id: int, turn: Turn) -> None:
    if lacking := turn.use(GROUP_DECKS).lacking(group_id):
        turn.use(CONVERSATIONS).lock(lacking[0])
        enrol(turn, *lacking)
        hand_round(group_id, turn)


def _take_home(played: _Played, turn: Turn) -> None:
    decks = group_decks(turn, played.group_id)
    deck = next((deck for deck in decks if deck.id == played.deck_id), None)
    if deck and turn.use(ROSTER).member(played.group_id, turn.learner_id):
        enrol(turn, turn.learner_id, tree_ids(top_of(deck, decks), decks))


HAND_ROUND = Task("hand round decks", int, _hand_round)
ALIGN = Task("align members' cards", _Progress, _align)
FILL = Task("hand out cards", _Progress, lambda cards, turn: _fill(turn, turn.learner_id, cards))
TAKE_HOME = Task("take a deck home", _Played, _take_home)
