"""Which cards are waiting, in what order, and how many the day's limits let through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple, Protocol, TypeAlias

from core.engine.ports import Hook, Port
from core.engine.turn import Turn
from core.study.cards.card import Deck
from core.study.cards.selection import Found, Selection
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
class Claim:
    """Cards that a feature serves by itself, as extra cards. The selection is already `found`."""

    deck_ids: tuple[int, ...]
    selection: Selection


@dataclass(frozen=True, slots=True)
class Pool:
    """A selection resolved to deck ids, for one learner and day. It excludes buried cards."""

    learner_id: int
    deck_ids: tuple[int, ...]
    selection: Selection
    today: date
    early: bool = field(default=False, compare=False)  # its plan has reviews that may not be due
    without: tuple[Claim, ...] = ()


@dataclass(frozen=True, slots=True)
class Extra:
    """Cards that a feature wants served today, in order, whatever the daily limits.

    The queue passes over those that are outside the learner's selection, suspended, buried or
    already answered today. They come first. Reviews never use up the day's limit, and new cards
    do so unless there are `claims`.
    """

    new: Sequence[int] = ()
    reviews: Sequence[int] = ()  # due or not
    claims: Sequence[Claim] = ()  # left out of the ordinary queue, unless in their learning steps


# Asked whenever the day's cards are counted, also in a read-only turn, so it must be quick.
EXTRA_CARDS: Hook[Callable[[Learner, Turn], Extra | None]] = Hook("extra cards")


class QueueStore(Protocol):
    """Reads the first cards of each part of the queue."""

    def waiting(self, pool: Pool, line: Line, decks: Sequence[int], limit: int) -> list[Entry]:
        """The first cards of a line that are due today, in those of the pool's decks given."""

    def savable(self, pool: Pool, decks: Sequence[int], limit: int) -> list[Entry]:
        """Review cards that are due today, the highest chance of recall first."""

    def unanswered(self, pool: Pool, card_ids: Sequence[int], *, new: bool) -> list[Entry]:
        """Those of the cards that are new, or else in review and unanswered today, in order."""

    def overdue(self, pool: Pool, at_most: int) -> int:
        """How many cards in review were due before today."""

    def steps(self, pool: Pool, until: datetime, limit: int = 1000) -> list[Step]:
        """Learning cards that are due by then, the soonest first."""

    def matching(self, pool: Pool, limit: int) -> list[Entry]:
        """Cards that are not suspended, due or not, the weakest first."""

    def answered(self, learner_id: int, day: date) -> list[tuple[Entry, Phase]]:
        """The day's reviews, each with the phase that its card was in."""

    def counts(self, pool: Pool) -> dict[int, Counts]: ...

    def due_and_new(self, pool: Pool, at_most: int) -> tuple[int, int]:
        """How many of each wait in the whole pool, before any limit."""

    def has_more_than(self, learner_id: int, cards: int) -> bool: ...

    def find(self, pool: Pool) -> Found:
        """Search for the selection's tag, range and mark. This reads every card in the decks."""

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
    unclaimed: Pool | None = None  # the part of the pool that the ordinary queue drew on

    @property
    def size(self) -> int:
        return len(self.due) + len(self.new) + self.steps

    @property
    def has_claims(self) -> bool:
        """Whether a feature, such as a goal, decides which of some of the cards are served."""
        return bool(self.unclaimed and self.unclaimed.without)

    @property
    def cards(self) -> tuple[int, ...]:
        return self.due + self.new


def pool_of(turn: Turn, learner: Learner, selection: Selection, decks: Sequence[Deck]) -> Pool:
    deck_ids = tuple(deck.id for deck in selection.studied_decks(decks))
    return Pool(learner.id, deck_ids, selection, learner.today(turn.now))


def whole_pool(turn: Turn, learner: Learner) -> Pool:
    """All the cards that the ordinary queue serves."""
    pool = pool_of(turn, learner, Selection(), turn.use(DECKS).of_learner(learner.id))
    return _unclaimed(pool, _extras(turn, learner))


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
    wanted = _extras(turn, learner)
    rest = pool if extra else _unclaimed(pool, wanted)
    picker = _Picker(rest, seen | {card.note_id: card.card_id for card, _ in answered})
    review_ids = dict.fromkeys(card for cards in wanted for card in cards.reviews)
    new_ids = dict.fromkeys(card for cards in wanted for card in cards.new)
    first_due = picker.admit(store.unanswered(pool, list(review_ids), new=False))
    first_new = picker.admit(unseen_first := store.unanswered(pool, list(new_ids), new=True))
    free = {*review_ids, *(card for cards in wanted if cards.claims for card in cards.new)}
    answered = [(card, phase) for card, phase in answered if card.card_id not in free]
    served = replace(pool, early=bool(first_due))
    if size := comeback_size(turn, learner):
        share = _Allowance([], Phase.REVIEW, extra or size, [] if extra else answered, dict)
        due = picker.take(partial(store.savable, rest), share)
        return Plan(served, first_due + due, first_new, len(steps), catching_up=True)

    parents = cache(partial(turn.use(DECKS).parents, learner.id))
    begun = answered + [(card, Phase.NEW) for card in unseen_first if card.card_id not in free]
    reviews = _Allowance(decks, Phase.REVIEW, learner.settings.reviews_per_day, answered, parents)
    new = _Allowance(decks, Phase.NEW, learner.settings.new_per_day, begun, parents)
    if extra:
        reviews = new = _Allowance([], Phase.NEW, extra, [], dict)
    flagged, review, unseen = (
        partial(store.waiting, rest, line) for line in (Line.FLAGGED, Line.REVIEW, Line.NEW)
    )
    due = first_due + picker.take(flagged, reviews) + picker.take(review, reviews)
    if selection.assigned and not extra:
        return Plan(served, due, first_new, len(steps))
    fresh = first_new + picker.take(unseen, new)
    lines = ((flagged, reviews), (review, reviews), (unseen, new))
    limited = any(picker.holds_back(*line) for line in lines)
    return Plan(served, due, fresh, len(steps), limited, unclaimed=rest)


def _extras(turn: Turn, learner: Learner) -> list[Extra]:
    return [cards for ask in turn.all(EXTRA_CARDS) if (cards := ask(learner, turn))]


def _unclaimed(pool: Pool, extras: Sequence[Extra]) -> Pool:
    claims = (claim for cards in extras for claim in cards.claims)
    inside = tuple(claim for claim in claims if not set(claim.deck_ids).isdisjoint(pool.deck_ids))
    return replace(pool, without=inside) if inside else pool


class _Allowance:
    """What is left of one kind of daily limit.

    A card counts against each deck above it that has a limit of its own, and against the
    learner's limit if none has. `parents` is called only if some deck has a limit.
    """

    def __init__(
        self,
        decks: Sequence[Deck],
        phase: Phase,
        default: int,
        answered: Sequence[tuple[Entry, Phase]],
        parents: Callable[[], Mapping[int, int]],
    ) -> None:
        own = attrgetter("options.new_per_day" if phase is Phase.NEW else "options.reviews_per_day")
        self._left = {0: default} | {d.id: limit for d in decks if (limit := own(d)) is not None}
        self._parents = parents() if len(self._left) > 1 else {}
        self._spent: set[int] | None = None
        for entry, was in answered:
            if was is phase:
                self.spend(entry.deck_id)

    def left(self, deck_id: int) -> int:
        return min(self._left[limit] for limit in self._limits_on(deck_id))

    def among(self, deck_ids: Sequence[int], *, spent: bool) -> Sequence[int]:
        """Those of the decks that are under a spent limit, or those that are not."""
        if not self._parents or min(self._left.values()) > 0:
            return deck_ids if spent == (self._left[0] < 1) else ()
        if self._spent is None:
            self._spent = self._spent_decks()
        return [deck_id for deck_id in deck_ids if (deck_id in self._spent) == spent]

    def _spent_decks(self) -> set[int]:
        """One pass down the tree."""
        spent = {deck for deck, left in self._left.items() if left < 1 and deck}
        unlimited = {0}
        for deck, parent in self._parents.items():
            if parent in spent:
                spent.add(deck)
            elif parent in unlimited and deck not in self._left:
                unlimited.add(deck)
        return spent | unlimited if self._left[0] < 1 else spent

    def spend(self, deck_id: int) -> None:
        for limit in self._limits_on(deck_id):
            self._left[limit] -= 1
            if self._left[limit] == 0:
                self._spent = None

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

    def admit(self, entries: Sequence[Entry]) -> tuple[int, ...]:
        """Take all of these, siblings too, and from then on no card of their notes."""
        self._seen |= {entry.note_id: 0 for entry in entries}
        return tuple(entry.card_id for entry in entries)

    def take(self, front: _Front, allowance: _Allowance) -> tuple[int, ...]:
        taken: dict[int, None] = {}
        decks: Sequence[int] = self._pool.deck_ids
        batch = 0
        while decks := allowance.among(decks, spent=False):
            batch = max(batch * 4, 2 * allowance.left(decks[0]), 50)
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
        spent = allowance.among(self._pool.deck_ids, spent=True)
        behind = front(spent, 2 * len(self._seen) + 50) if spent else []
        return any(entry.note_id not in self._seen for entry in behind)

    def _free(self, entry: Entry) -> bool:
        return self._seen.get(entry.note_id, entry.card_id) == entry.card_id
