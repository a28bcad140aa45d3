"""Following what was done to a card in Anki since its last import, unless it was changed here.

Each is a merge of three: how Anki had it then, how Anki has it now, and how it is here.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from core.library.importing.history import Logged
from core.library.importing.matching import Match
from core.library.importing.preparing import MAX_DECKS, tidy_name
from core.study.cards.card import SUBDECK
from core.study.cards.drafts import Standing
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.memory import Memory

ReadStanding: TypeAlias = Callable[[str, str], Standing | None]  # from a card's source and a note's


class Drift(NamedTuple):
    """How Anki had a card at its last import, and how it has it now."""

    then: Standing
    now: Standing

    @property
    def older_card(self) -> bool:
        """Whether the file is from before the last one, as an old backup is."""
        return self.now.card_changed < self.then.card_changed

    @property
    def older_note(self) -> bool:
        return self.now.note_changed < self.then.note_changed

    @property
    def moved(self) -> bool:
        return self.now.deck != self.then.deck and not self.older_card

    @property
    def toggled(self) -> bool:
        """Whether it was suspended or unsuspended."""
        return self.now.suspended != self.then.suspended and not self.older_card

    @property
    def rescheduled(self) -> bool:
        return self.now.rescheduled > self.then.rescheduled


class Move(NamedTuple):
    """A stored card's deck before and after."""

    card_id: int
    before: str
    after: str


def drifts_of(matches: Sequence[Match], read: ReadStanding) -> dict[int, Drift]:
    """By card id, for the cards that came from a package both times."""
    drifts = {}
    for known, card, note in matches:
        then, now = read(known.state.source, known.note.source), read(card.source, note.source)
        if then and now:
            drifts[known.id] = Drift(then, now)
    return drifts


class DeckNames:
    """What Anki's decks are called here, where a top deck may have been given another name.

    A top deck is taken to be wherever most of its cards are.
    """

    def __init__(self, matches: Sequence[Match], drifts: Mapping[int, Drift]) -> None:
        found: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for known, _, _ in matches:
            if drift := drifts.get(known.id):
                top, below = _split(drift.then.deck)
                if known.deck.endswith(below):
                    found[top][known.deck.removesuffix(below)] += 1
        self._tops = {
            top: max(names, key=lambda name: (names[name], name == top))
            for top, names in found.items()
        }
        kept = {_split(drift.now.deck)[0] for drift in drifts.values()}
        for then, now in drifts.values():  # one that was renamed on both sides keeps our name
            top = _split(then.deck)[0]
            if top not in kept and self._tops.get(top, top) != top:
                self._tops.setdefault(_split(now.deck)[0], self._tops[top])

    def here(self, deck: str) -> str:
        top, below = _split(deck)
        return self._tops.get(top, top) + below


def moves(
    matches: Sequence[Match], drifts: Mapping[int, Drift], names: DeckNames
) -> tuple[list[Move], list[Match]]:
    """The moves to make, and the cards that stay because they were moved here too."""
    made, contested = [], []
    for found in matches:
        known, drift = found.known, drifts.get(found.known.id)
        if drift and drift.moved and (goal := names.here(drift.now.deck)) != known.deck:
            if known.deck == names.here(drift.then.deck):
                made.append(Move(known.id, known.deck, goal))
            else:
                contested.append(found)
    return made, contested


def followed(memory: Memory, ours: Sequence[Logged], found: Match, drift: Drift) -> Memory:
    """With Anki's suspension, and a due date or reset that is later than all that was done here."""
    if drift.toggled:
        memory = replace(memory, suspended=drift.now.suspended)
    if drift.rescheduled and found.card.schedule:
        reviewed_since = ours and ours[-1].at.timestamp() * 1000 > drift.now.rescheduled
        reset_here = ours and memory.schedule.phase is Phase.NEW and not drift.then.new
        if not (reviewed_since or reset_here):
            memory = replace(memory, schedule=found.card.schedule)
    return memory


@lru_cache(maxsize=MAX_DECKS)
def _split(deck: str) -> tuple[str, str]:
    top, mark, rest = tidy_name(deck).partition(SUBDECK)
    return top, mark + rest
