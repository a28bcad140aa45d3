"""Which cards are waiting, in what order, and how many the day's limits let through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import partial
from operator import attrgetter
from sys import maxsize
from typing import NamedTuple, Protocol, TypeAlias

from core.engine.ports import Port
from core.engine.turn import Turn
from core.study.cards.card import Deck, parent_among
from core.study.cards.selection import Selection
from core.study.cards.store import DECKS
from core.study.people.learners import Learner
from core.study.scheduling.catch_up import COMEBACK
from core.study.scheduling.fsrs_state import Phase

LEARN_AHEAD = timedelta(minutes=20)
MAX_DRILL = 100


class Line(StrEnum):
    """Which part of the queue a card waits in."""

    NEW = "new"
    STEPS = "steps"  # learning and relearning
    FLAGGED = "flagged"  # in review, with a gap or a misconception
    REVIEW = "review"
    SUSPENDED = "suspended"


class Entry(NamedTuple):
    """A card in the queue."""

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
    """A selection resolved to deck ids, for one learner and day. It excludes buried cards."""

    learner_id: int
    deck_ids: tuple[int, ...]
    selection: Selection
    today: date


class QueueStore(Protocol):
    """Reads the first cards of each part of the queue."""

    def waiting(self, pool: Pool, line: Line, decks: Sequence[int], limit: int) -> list[Entry]:
        """The first cards of a line that are due today, in those of the pool's decks given."""

    def savable(self, pool: Pool, decks: Sequence[int], limit: int) -> list[Entry]:
        """Review cards that are due today, the highest chance of recall first."""

    def overdue(self, pool: Pool, at_most: int) -> int:
        """How many cards in review were due before today."""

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
    catching_up: bool = False  # a catch-up plan sets the limit, so the backlog's size is not shown

    @property
    def size(self) -> int:
        return len(self.due) + len(self.new) + self.steps

    @property
    def cards(self) -> tuple[int, ...]:
        return self.due + self.new


def pool_of(turn: Turn, learner: Learner, selection: Selection, decks: Sequence[Deck]) -> Pool:
    deck_ids = tuple(deck.id for deck in selection.studied_decks(decks))
    return Pool(learner.id, deck_ids, selection, learner.today(turn.now))


def whole_pool(turn: Turn, learner: Learner) -> Pool:
    return pool_of(turn, learner, Selection(), turn.use(DECKS).of_learner(learner.id))


def comeback_size(turn: Turn, learner: Learner) -> int:
    """The reviews a day of the learner's plan for a backlog; 0 with none, or nothing overdue."""
    size = COMEBACK.get(turn, learner.id).per_day
    return size if size and turn.use(QUEUE).overdue(whole_pool(turn, learner), 1) else 0


def plan(turn: Turn, learner: Learner, selection: Selection, extra: int = 0) -> Plan:
    """Today's cards within the daily limits or, given `extra`, that many beyond the limits."""
    store, decks = turn.use(QUEUE), turn.use(DECKS).of_learner(learner.id)
    pool = pool_of(turn, learner, selection, decks)
    if selection.is_drill:
        return Plan(pool, tuple(e.card_id for e in store.matching(pool, MAX_DRILL)), ())

    answered = store.answered(learner.id, pool.today)
    steps = store.steps(pool, turn.now + LEARN_AHEAD)
    seen = {card.note_id: card.card_id for card in steps}
    picker = _Picker(pool, seen | {card.note_id: card.card_id for card, _ in answered})
    if size := comeback_size(turn, learner):
        share = _Allowance([], Phase.REVIEW, extra or size, [] if extra else answered, {})
        due = picker.take(partial(store.savable, pool), share)
        return Plan(pool, due, (), len(steps), catching_up=True)

    parent = parent_among(decks)
    parents = {deck.id: above.id if (above := parent(deck)) else 0 for deck in decks}
    reviews = _Allowance(decks, Phase.REVIEW, learner.settings.reviews_per_day, answered, parents)
    new = _Allowance(decks, Phase.NEW, learner.settings.new_per_day, answered, parents)
    if extra:
        reviews = new = _Allowance([], Phase.NEW, extra, [], {})
    flagged, review, unseen = (
        partial(store.waiting, pool, line) for line in (Line.FLAGGED, Line.REVIEW, Line.NEW)
    )
    due = picker.take(flagged, reviews) + picker.take(review, reviews)
    fresh = picker.take(unseen, new)
    lines = ((flagged, reviews), (review, reviews), (unseen, new))
    return Plan(pool, due, fresh, len(steps), any(picker.holds_back(*line) for line in lines))


class _Allowance:
    """What is left of one kind of daily limit.

    A card counts against each deck above it that has a limit of its own, and against the
    learner's limit if none has. `parents` has each deck after its own parent, and 0 above the top.
    """

    def __init__(
        self,
        decks: Sequence[Deck],
        phase: Phase,
        default: int,
        answered: Sequence[tuple[Entry, Phase]],
        parents: Mapping[int, int],
    ) -> None:
        own = attrgetter("options.new_per_day" if phase is Phase.NEW else "options.reviews_per_day")
        self._left = {0: default} | {d.id: limit for d in decks if (limit := own(d)) is not None}
        self._parents = parents
        for entry, was in answered:
            if was is phase:
                self.spend(entry.deck_id)

    def left(self, deck_id: int) -> int:
        return min(self._left[limit] for limit in self._limits_on(deck_id))

    def left_in(self, deck_ids: Sequence[int]) -> dict[int, int]:
        """The same for many decks, in one pass down the tree."""
        if len(self._left) == 1:
            return dict.fromkeys(deck_ids, self._left[0])
        least: dict[int, int] = {}
        for deck_id, parent_id in self._parents.items():
            own, above = self._left.get(deck_id, maxsize), least.get(parent_id, maxsize)
            least[deck_id] = min(above, own)
        return {d: self._left[0] if least[d] == maxsize else least[d] for d in deck_ids}

    def spend(self, deck_id: int) -> None:
        for limit in self._limits_on(deck_id):
            self._left[limit] -= 1

    def _limits_on(self, deck_id: int) -> list[int]:
        limits = []
        while deck_id:
            limits += [deck_id] if deck_id in self._left else []
            deck_id = self._parents.get(deck_id, 0)
        return limits or [0]


# Gives the first cards of a line, in some decks and up to a limit.
_Front: TypeAlias = Callable[[Sequence[int], int], list[Entry]]


class _Picker:
    """Takes cards from the front of a line, one of each note a day."""

    def __init__(self, pool: Pool, seen: dict[int, int]) -> None:
        self._pool, self._seen = pool, seen

    def take(self, front: _Front, allowance: _Allowance) -> tuple[int, ...]:
        taken: dict[int, None] = {}
        decks, batch = self._pool.deck_ids, 0
        while max((left := allowance.left_in(decks)).values(), default=0) > 0:
            decks = tuple(deck for deck in decks if left[deck] > 0)
            batch = max(batch * 2, 2 * max(left.values()), 50)
            entries = front(decks, batch)
            for entry in entries:
                fresh = entry.card_id not in taken and self._free(entry)
                if fresh and allowance.left(entry.deck_id) > 0:
                    taken[entry.card_id] = None
                    self._seen[entry.note_id] = entry.card_id
                    allowance.spend(entry.deck_id)
            if len(entries) < batch:
                break
        return tuple(taken)

    def holds_back(self, front: _Front, allowance: _Allowance) -> bool:
        """Whether the limit, now that it is spent, leaves further cards in the line."""
        spent = [deck for deck, left in allowance.left_in(self._pool.deck_ids).items() if left < 1]
        behind = front(spent, 2 * len(self._seen) + 50) if spent else []
        return any(entry.note_id not in self._seen for entry in behind)

    def _free(self, entry: Entry) -> bool:
        return self._seen.get(entry.note_id, entry.card_id) == entry.card_id
