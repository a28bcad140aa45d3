"""Which cards are waiting, in what order, and how many the day's limits let through."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.study.cards import Deck
from core.study.collection import DECKS
from core.study.learners import Learner
from core.study.schedule import Phase
from core.study.selection import Selection

LEARN_AHEAD = timedelta(minutes=20)
MAX_DRILL = 100


class Line(StrEnum):
    """The line that a card waits in."""

    NEW = "new"
    STEPS = "steps"  # learning and relearning
    FLAGGED = "flagged"  # in review, with a gap or a misconception
    REVIEW = "review"
    SUSPENDED = "suspended"


class Entry(NamedTuple):
    """A card in a line."""

    card_id: int
    note_id: int
    deck_id: int


class Step(NamedTuple):
    """A card in its learning steps."""

    card_id: int
    note_id: int
    due: datetime


class Counts(NamedTuple):
    """A deck's own cards, before any limit."""

    new: int = 0
    steps: int = 0
    due: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Pool:
    """A selection made definite for one learner on one day. Buried cards are not in it."""

    learner_id: int
    deck_ids: tuple[int, ...]
    selection: Selection
    today: date


class QueueStore(Protocol):
    """The lines, read from the front."""

    def waiting(self, pool: Pool, line: Line, decks: Sequence[int], limit: int) -> list[Entry]:
        """The first cards of a line that are due today, in those of the pool's decks given."""

    def steps(self, pool: Pool, until: datetime, limit: int = 1000) -> list[Step]:
        """Learning cards that are due by then, the soonest first."""

    def matching(self, pool: Pool, limit: int) -> list[Entry]:
        """Cards that are not suspended, due or not, the weakest first."""

    def answered(self, learner_id: int, day: date) -> list[tuple[Entry, Phase]]:
        """The day's reviews, each with the phase that its card was in."""

    def counts(self, pool: Pool) -> dict[int, Counts]: ...

    def next_due(self, pool: Pool) -> tuple[date, int] | None:
        """The first later day with reviews due, and how many."""


QUEUE: Port[QueueStore] = Port("queue")


@dataclass(frozen=True, slots=True)
class Plan:
    """Today's cards, in order. Those in their steps come and go, so they are only counted."""

    pool: Pool
    due: tuple[int, ...]
    new: tuple[int, ...]
    steps: int = 0
    limited: bool = False  # a daily limit holds further cards back

    @property
    def size(self) -> int:
        return len(self.due) + len(self.new) + self.steps

    @property
    def cards(self) -> tuple[int, ...]:
        return self.due + self.new


def pool_of(turn: Turn, learner: Learner, selection: Selection, decks: Sequence[Deck]) -> Pool:
    deck_ids = tuple(deck.id for deck in selection.decks(decks))
    return Pool(learner.id, deck_ids, selection, learner.today(turn.now))


def plan(turn: Turn, learner: Learner, selection: Selection, extra: int = 0) -> Plan:
    """What waits today within the limits or, given `extra`, that many cards in spite of them."""
    store, decks = turn.use(QUEUE), turn.use(DECKS).of_learner(learner.id)
    pool = pool_of(turn, learner, selection, decks)
    if selection.is_drill:
        return Plan(pool, tuple(e.card_id for e in store.matching(pool, MAX_DRILL)), ())

    answered = store.answered(learner.id, pool.today)
    reviews = _Allowance(decks, Phase.REVIEW, learner.settings.reviews_per_day, answered)
    new = _Allowance(decks, Phase.NEW, learner.settings.new_per_day, answered)
    if extra:
        reviews = new = _Allowance([], Phase.NEW, extra, [])
    steps = store.steps(pool, turn.now + LEARN_AHEAD)
    seen = {card.note_id: card.card_id for card in steps}
    picker = _Picker(store, pool, seen | {card.note_id: card.card_id for card, _ in answered})
    due = picker.take(Line.FLAGGED, reviews) + picker.take(Line.REVIEW, reviews)
    return Plan(pool, due, picker.take(Line.NEW, new), len(steps), picker.limited)


class _Allowance:
    """What is left of one kind of daily limit.

    A card counts against each deck above it that has a limit of its own, and against the
    learner's limit if none has.
    """

    def __init__(
        self,
        decks: Sequence[Deck],
        phase: Phase,
        default: int,
        answered: Sequence[tuple[Entry, Phase]],
    ) -> None:
        self._left = Counter({0: default})
        limited = {}
        for deck in decks:
            own = deck.options.new_per_day if phase is Phase.NEW else deck.options.reviews_per_day
            if own is not None:
                limited[deck.owner, deck.name], self._left[deck.id] = deck.id, own
        self._purses = {
            deck.id: [limited[key] for path in deck.paths if (key := (deck.owner, path)) in limited]
            for deck in decks
        }
        for entry, was in answered:
            if was is phase:
                self.spend(entry.deck_id)

    def left(self, deck_id: int) -> int:
        return min(self._left[purse] for purse in self._purses.get(deck_id) or [0])

    def spend(self, deck_id: int) -> None:
        self._left.subtract(self._purses.get(deck_id) or [0])


class _Picker:
    """Takes cards from the front of a line, one of each note a day."""

    def __init__(self, store: QueueStore, pool: Pool, seen: dict[int, int]) -> None:
        self._store, self._pool, self._seen = store, pool, seen
        self.limited = False

    def take(self, line: Line, allowance: _Allowance) -> tuple[int, ...]:
        taken: dict[int, None] = {}
        decks, batch = list(self._pool.deck_ids), 0
        while decks := [deck for deck in decks if allowance.left(deck) > 0]:
            batch = max(batch * 2, 2 * max(map(allowance.left, decks)), 50)
            entries = self._store.waiting(self._pool, line, decks, batch)
            for entry in entries:
                fresh = entry.card_id not in taken and self._free(entry)
                if fresh and allowance.left(entry.deck_id) > 0:
                    taken[entry.card_id] = None
                    self._seen[entry.note_id] = entry.card_id
                    allowance.spend(entry.deck_id)
            if len(entries) < batch:
                break
        if not self.limited and (
            spent := [d for d in self._pool.deck_ids if allowance.left(d) < 1]
        ):
            behind = self._store.waiting(self._pool, line, spent, 2 * len(taken) + 50)
            self.limited = any(e.card_id not in taken and self._free(e) for e in behind)
        return tuple(taken)

    def _free(self, entry: Entry) -> bool:
        return self._seen.get(entry.note_id, entry.card_id) == entry.card_id
