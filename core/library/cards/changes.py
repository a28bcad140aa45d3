"""The changes that can be made to any number of cards, and how each is taken back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import tr
from core.library.cards.store import CARE
from core.library.decks.store import DECK_CARE
from core.library.ownership import require_change
from core.study.cards.card import Content, Owner
from core.study.cards.store import CARDS, DECKS
from core.study.hooks import AFTER_DELETION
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
    """What a change overwrote: memories, decks and contents by card, and tags by note.

    The `new_` fields hold what it wrote there, so that an undo can spare what was changed again.
    Changes that were saved in format 0001 lack them.
    """

    verb: Verb
    memories: tuple[tuple[int, Memory], ...] = ()
    tags: tuple[tuple[int, tuple[str, ...]], ...] = ()
    decks: tuple[tuple[int, int], ...] = ()
    contents: tuple[tuple[int, Content], ...] = ()
    new_burials: tuple[tuple[int, date | None], ...] = ()
    new_tags: tuple[tuple[int, tuple[str, ...]], ...] = ()
    new_decks: tuple[tuple[int, int], ...] = ()
    new_contents: tuple[tuple[int, Content], ...] = ()


def _forgotten(memory: Memory, _today: date) -> Memory:
    """A tier never falls, and the reviews stay in the history."""
    return replace(memory, schedule=Schedule(), marks=Marks(memory.marks.tier), buried_until=None)


_BURYING = (Verb.BURY, Verb.UNBURY)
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
        raise Refusal(
            tr("Send up to {most} tags of one word each, such as “verbs -easy”.", most=MAX_TAGS)
        )
    return Change(Verb.TAG, tags)


def apply(change: Change, card_ids: Sequence[int], turn: Turn) -> Before:
    """Safe to repeat: what is already so is neither written nor remembered."""
    store = turn.use(CARE)
    if change.verb.is_personal:
        rule, today = _PERSONAL[change.verb], learner_of(turn).today(turn.now)
        old = store.memories(turn.learner_id, card_ids)
        new = {card: after for card, was in old.items() if (after := rule(was, today)) != was}
        store.set_memories(turn.learner_id, new)
        burials = ((card, memory.buried_until) for card, memory in new.items())
        return Before(
            change.verb,
            memories=tuple((card, old[card]) for card in new),
            new_burials=tuple(burials if change.verb in _BURYING else ()),
        )
    places = store.places(card_ids)
    owners = _allowed((owner for _, owner in places.values()), turn)
    if change.verb is Verb.TAG:
        had = store.tags(list(places))
        has = {note: now for note, was in had.items() if (now := _retagged(was, change)) != was}
        store.set_tags(has)
        tags = tuple((note, had[note]) for note in has)
        return Before(change.verb, tags=tags, new_tags=tuple(has.items()))
    if change.deck_id and owners - {deck.owner for deck in store.live_decks([change.deck_id])}:
        raise Refusal(tr("That deck is no longer here. Pick another."))
    goals = {owner: change.deck_id or store.bin(owner, turn.now) for owner in owners}
    moves = {card: goals[owner] for card, (deck, owner) in places.items() if deck != goals[owner]}
    store.move(moves)
    for follow in turn.all(AFTER_DELETION) if change.verb is Verb.DELETE else ():
        follow(turn)
    decks = tuple((card, places[card][0]) for card in moves)
    return Before(change.verb, decks=decks, new_decks=tuple(moves.items()))


def rewrite(contents: Mapping[int, Content], turn: Turn) -> Before:
    """New contents, by card. They start a leech's count again."""
    store, card_ids = turn.use(CARE), list(contents)
    said, old = store.contents(card_ids), store.memories(turn.learner_id, card_ids)
    _set_contents(contents, turn)
    fresh = {card: replace(was, marks=was.marks.rewritten()) for card, was in old.items()}
    store.set_memories(turn.learner_id, fresh)
    return Before(
        Verb.EDIT,
        memories=tuple(old.items()),
        contents=tuple(said.items()),
        new_contents=tuple(store.contents(card_ids).items()),
    )


def take_back(before: Before, turn: Turn) -> bool:
    """Needs the rights that the change did. False if it spared cards that were changed again."""
    if before.tags:
        _restore_tags(before, turn)
        return True
    if before.decks:
        return _restore_decks(before, turn)
    store, was, burials = turn.use(CARE), dict(before.memories), dict(before.new_burials)
    if before.contents and not _restore_contents(before, turn):
        return False
    restored = {
        card: _restored(before.verb, was[card], now)
        for card, now in store.memories(turn.learner_id, list(was)).items()
        if burials.get(card, now.buried_until) == now.buried_until
    }
    store.set_memories(turn.learner_id, restored)
    return len(restored) == len(was)


def merged_tags(old: Sequence[str], new: Sequence[str], now: Sequence[str]) -> tuple[str, ...]:
    """The change from `old` to `new`, made to a note whose tags may have changed since `old`."""
    if tuple(now) == tuple(old):
        return tuple(new)
    kept = (tag for tag in now if tag in new or tag not in old)
    return tuple(dict.fromkeys((*kept, *(tag for tag in new if tag not in old))))


def _allowed(owners: Iterable[Owner], turn: Turn) -> set[Owner]:
    for owner in (distinct := set(owners)):
        require_change(owner, turn)
    return distinct


def _restore_tags(before: Before, turn: Turn) -> None:
    store, was, wrote = turn.use(CARE), dict(before.tags), dict(before.new_tags)
    notes = store.notes(list(was))
    _allowed((owner for _, owner in notes.values()), turn)
    tags = {key: merged_tags(wrote.get(key, now), was[key], now) for key, (now, _) in notes.items()}
    store.set_tags(tags)


def _restore_decks(before: Before, turn: Turn) -> bool:
    store, was, wrote = turn.use(CARE), dict(before.decks), dict(before.new_decks)
    places = store.places(list(was), binned=before.verb is Verb.DELETE)
    _allowed((owner for _, owner in places.values()), turn)
    unmoved = [card for card, (deck, _) in places.items() if wrote.get(card, deck) == deck]
    homes = _homes(list({was[card] for card in unmoved}), turn)
    store.move({card: homes[was[card]] for card in unmoved})
    return len(unmoved) == len(was)


def _homes(deck_ids: list[int], turn: Turn) -> dict[int, int]:
    """Each deck itself or, for a deleted one of the learner's, a live one of its name."""
    homes = {deck.id: deck.id for deck in turn.use(CARE).live_decks(deck_ids)}
    for deck in turn.use(DECK_CARE).deleted(deck_ids):
        if deck.owner == Owner(turn.learner_id):
            homes[deck.id] = turn.use(DECKS).ensure(deck.owner, deck.name, deck.options).id
    if len(homes) < len(deck_ids):
        raise Refusal(
            tr("The deck that those cards came from is gone, so they stay where they are.")
        )
    return homes


def _restore_contents(before: Before, turn: Turn) -> bool:
    """All or none, since siblings show the same words."""
    store, was, wrote = turn.use(CARE), dict(before.contents), dict(before.new_contents)
    _allowed((owner for _, owner in store.places(list(was)).values()), turn)
    if any(wrote.get(card, now) != now for card, now in store.contents(list(was)).items()):
        return False
    _set_contents(was, turn)
    return True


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
    if verb in _BURYING:
        return replace(now, buried_until=was.buried_until)
    if verb is Verb.EDIT:
        return replace(now, marks=was.marks) if now.schedule == was.schedule else now
    return replace(was, suspended=now.suspended) if now.schedule.phase is Phase.NEW else now
