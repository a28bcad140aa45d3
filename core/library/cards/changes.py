"""The changes that can be made to any number of cards, and how each is taken back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.library.cards.store import CARE
from core.study.cards.card import Content
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks
from core.study.scheduling.memory import Memory

MAX_TAGS = 20
MAX_TAG = 100


class Verb(StrEnum):
    """What is done."""

    SUSPEND = "suspend"
    UNSUSPEND = "unsuspend"
    BURY = "bury"
    UNBURY = "unbury"
    RESET = "reset"
    TAG = "tag"
    MOVE = "move"
    DELETE = "delete"
    EDIT = "edit"  # of one card and its siblings, by `rewrite`

    @property
    def is_personal(self) -> bool:
        """Whether it touches only the learner's own memory, so that any member may do it."""
        return self in _PERSONAL


@dataclass(frozen=True, slots=True)
class Change:
    """`tags` are added, or removed where they start with a minus. `deck_id` is a move's goal."""

    verb: Verb
    tags: tuple[str, ...] = ()
    deck_id: int = 0


@dataclass(frozen=True, slots=True)
class Before:
    """What a change overwrote: memories, decks and contents by card, and tags by note."""

    verb: Verb
    memories: tuple[tuple[int, Memory], ...] = ()
    tags: tuple[tuple[int, tuple[str, ...]], ...] = ()
    decks: tuple[tuple[int, int], ...] = ()
    contents: tuple[tuple[int, Content], ...] = ()


def _forgotten(memory: Memory, _today: date) -> Memory:
    """A tier never falls, and the reviews stay in the history."""
    return replace(memory, schedule=Schedule(), marks=Marks(memory.marks.tier), buried_until=None)


_PERSONAL: dict[Verb, Callable[[Memory, date], Memory]] = {
    Verb.SUSPEND: lambda memory, _: replace(memory, suspended=True),
    Verb.UNSUSPEND: lambda memory, _: replace(memory, suspended=False),
    Verb.BURY: lambda memory, today: replace(memory, buried_until=today + timedelta(1)),
    Verb.UNBURY: lambda memory, _: replace(memory, buried_until=None),
    Verb.RESET: _forgotten,
}


def tagging(typed: str) -> Change:
    words = [word.lstrip("#+") for word in typed.replace(",", " ").split()]
    tags = tuple(word for word in words if word.strip("-"))
    if not 0 < len(tags) <= MAX_TAGS or max(map(len, tags)) > MAX_TAG:
        raise Refusal(f"Send up to {MAX_TAGS} tags of one word each, such as “verbs -easy”.")
    return Change(Verb.TAG, tags)


def apply(change: Change, card_ids: Sequence[int], turn: Turn) -> Before:
    """Safe to repeat: what is already so is neither written nor remembered."""
    store = turn.use(CARE)
    if change.verb.is_personal:
        rule, today = _PERSONAL[change.verb], learner_of(turn).today(turn.now)
        old = store.memories(turn.learner_id, card_ids)
        new = {card: after for card, was in old.items() if (after := rule(was, today)) != was}
        store.set_memories(turn.learner_id, new)
        return Before(change.verb, memories=tuple((card, old[card]) for card in new))
    if change.verb is Verb.TAG:
        had = store.tags(card_ids)
        has = {note: now for note, was in had.items() if (now := _retagged(was, change)) != was}
        store.set_tags(has)
        return Before(change.verb, tags=tuple((note, had[note]) for note in has))
    places = {card: at for card, at in store.places(card_ids).items() if at[0] != change.deck_id}
    owners = {owner for _, owner in places.values()}
    goals = {owner: change.deck_id or store.bin(owner, turn.now) for owner in owners}
    store.move({card: goals[owner] for card, (_, owner) in places.items()})
    return Before(change.verb, decks=tuple((card, deck) for card, (deck, _) in places.items()))


def rewrite(contents: Mapping[int, Content], turn: Turn) -> Before:
    """New contents, by card. They start a leech's count again."""
    store, card_ids = turn.use(CARE), list(contents)
    said, old = store.contents(card_ids), store.memories(turn.learner_id, card_ids)
    _set_contents(contents, turn)
    fresh = {card: replace(was, marks=was.marks.rewritten()) for card, was in old.items()}
    store.set_memories(turn.learner_id, fresh)
    return Before(Verb.EDIT, memories=tuple(old.items()), contents=tuple(said.items()))


def take_back(before: Before, turn: Turn) -> None:
    store, was = turn.use(CARE), dict(before.memories)
    now = store.memories(turn.learner_id, list(was))
    restored = {card: _restored(before.verb, was[card], memory) for card, memory in now.items()}
    store.set_memories(turn.learner_id, restored)
    store.set_tags(dict(before.tags))
    store.move(dict(before.decks))
    _set_contents(dict(before.contents), turn)


def _set_contents(contents: Mapping[int, Content], turn: Turn) -> None:
    for card_id, content in contents.items():
        turn.use(CARDS).set_content(card_id, content)


def _retagged(tags: tuple[str, ...], change: Change) -> tuple[str, ...]:
    kept = {tag.casefold(): tag for tag in tags}
    for word in change.tags:
        if word.startswith("-"):
            kept.pop(word[1:].lstrip("#").casefold(), None)
        else:
            kept.setdefault(word.casefold(), word)
    return tuple(kept.values())


def _restored(verb: Verb, was: Memory, now: Memory) -> Memory:
    """Only what the change touched goes back, so a review made since is never lost."""
    if verb in (Verb.SUSPEND, Verb.UNSUSPEND):
        return replace(now, suspended=was.suspended)
    if verb in (Verb.BURY, Verb.UNBURY):
        return replace(now, buried_until=was.buried_until)
    if verb is Verb.EDIT:
        return replace(now, marks=was.marks) if now.schedule == was.schedule else now
    return replace(was, suspended=now.suspended) if now.schedule.phase is Phase.NEW else now
