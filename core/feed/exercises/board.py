"""The state of an exercise in progress: what is in each slot, and the attempts and time so far."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TypeAlias

from core.feed.exercises.exercise import Exercise, Kind
from core.study.scheduling.fsrs_state import Phase

AWAY = timedelta(minutes=2)
USUAL_MOVE = timedelta(seconds=10)
UNDO_DEPTH = 20

# An option's index, typed text, or None for an empty slot.
Entry: TypeAlias = int | str | None


class Support(StrEnum):
    """How much help an exercise comes with."""

    WORKED = "worked"  # an example is shown first
    SCAFFOLD = "scaffold"  # it comes partly filled
    FADED = "faded"


SUPPORT = {
    Phase.NEW: Support.WORKED,
    Phase.LEARNING: Support.SCAFFOLD,
    Phase.RELEARNING: Support.SCAFFOLD,
    Phase.REVIEW: Support.FADED,
}


@dataclass(frozen=True, slots=True)
class Board:
    """An exercise in progress.

    `given` slots came filled, and `fixed` ones are known to be right.
    """

    exercise: Exercise
    support: Support
    entries: tuple[Entry, ...]
    touched: datetime
    given: tuple[int, ...] = ()
    fixed: tuple[int, ...] = ()
    history: tuple[tuple[Entry, ...], ...] = ()
    attempts: int = 0
    hints: int = 0
    seen: int = 0  # answers shown in self-marking, which count as hints in a retry
    seconds: float = 0
    score: float = 0  # of the latest attempt

    @classmethod
    def laid_out(cls, exercise: Exercise, support: Support, now: datetime) -> "Board":
        slots = exercise.slots
        given: tuple[int, ...] = ()
        if support is Support.SCAFFOLD and len(slots) > 2:
            spare = sorted(range(len(slots)), key=lambda at: slots[at].lesson == exercise.lead)
            given = tuple(spare[: len(slots) // 3])
        entries = tuple(slot.solution if at in given else None for at, slot in enumerate(slots))
        return cls(exercise, support, entries, now, given, given)

    @property
    def cursor(self) -> int | None:
        """The slot that the next tap fills."""
        return next((at for at, entry in enumerate(self.entries) if entry is None), None)

    @property
    def open(self) -> list[int]:
        return [at for at in range(len(self.entries)) if at not in self.fixed]

    @property
    def tested(self) -> list[int]:
        """The lessons whose slots were the learner's to fill."""
        slots = enumerate(self.exercise.slots)
        return list(dict.fromkeys(slot.lesson for at, slot in slots if at not in self.given))

    @property
    def passed(self) -> bool:
        return self.attempts > 0 and round(self.score, 6) >= self.exercise.threshold

    def unused(self, slots: Iterable[int]) -> list[int]:
        """The options that none of these slots has used up."""
        used = [] if self.exercise.sorting else [self.entries[at] for at in slots]
        return [option for option in range(len(self.exercise.options)) if option not in used]

    def is_right(self, at: int) -> bool:
        return self.entries[at] == self.exercise.slots[at].solution

    def put(self, at: int, entry: int | str) -> "Board":
        """The board with `entry` in slot `at`. An option that was in another slot moves."""
        moves = isinstance(entry, int) and not self.exercise.sorting
        entries = [None if moves and other == entry else other for other in self.entries]
        entries[at] = entry
        history = (*self.history, self.entries)[-UNDO_DEPTH:]
        return replace(self, entries=tuple(entries), history=history)

    def typed(self, at: int, words: str) -> "Board":
        """The board with typed text in slot `at`.

        If it is a word of the bank, that word is used up.
        """
        free = self.unused(range(len(self.entries)))
        return self.put(at, next((o for o in free if self.exercise.options[o] == words), words))

    def undone(self) -> "Board":
        return replace(self, entries=self.history[-1], history=self.history[:-1])

    def hinted(self) -> "Board | None":
        """The board with its first unsolved slot filled in, or None if only one is left."""
        if len(self.open) < 2:
            return None
        at = next((at for at in self.open if not self.is_right(at)), self.open[0])
        shown = self.put(at, self.exercise.slots[at].solution)
        return replace(shown, fixed=(*self.fixed, at), hints=self.hints + 1, history=())

    def submitted(self, accepted: tuple[int, ...] = ()) -> "Board":
        """The board after scoring an attempt.

        `accepted` are the slots whose typed text is right.
        """
        solution = self.exercise.solution
        entries = tuple(solution[at] if at in accepted else e for at, e in enumerate(self.entries))
        placed = [entry if isinstance(entry, int) else None for entry in entries]
        score = self.exercise.score(placed)
        return replace(self, entries=entries, score=score, attempts=self.attempts + 1, history=())

    def for_retry(self) -> "Board":
        """The board for a retry: right entries stay, or in a sequence only the right start."""
        right = [at for at in range(len(self.entries)) if self.is_right(at)]
        if self.exercise.kind is Kind.SEQUENCING:
            right = [at for place, at in enumerate(right) if at == place or at in self.fixed]
        entries = tuple(entry if at in right else None for at, entry in enumerate(self.entries))
        return replace(
            self, entries=entries, fixed=tuple(right), hints=self.hints + self.seen, seen=0
        )

    def clocked(self, now: datetime) -> "Board":
        """The board with the time since the last move added.

        A long pause counts as one ordinary move.
        """
        gap = max(now - self.touched, timedelta())
        spent = gap if gap <= AWAY else USUAL_MOVE
        return replace(self, touched=now, seconds=self.seconds + spent.total_seconds())
