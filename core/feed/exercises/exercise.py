"""What an exercise is, what makes one fit to show, and how a filled one is scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.engine.screen import Media
from core.engine.wording import Wording, phrase
from core.study.options.answers import alike
from core.study.prose.gaps import GAP

DEFAULT_THRESHOLD = 0.7
# Discord's four drop-downs and its row of controls are the tightest fit on either platform.
SLOTS = range(2, 7)
MAX_PAIRS = 4
MAX_OPTIONS = 6
MAX_LINE = 420


class Kind(StrEnum):
    """The types of exercise."""

    MATCHING = "matching"
    SEQUENCING = "sequencing"
    FILLING = "fill_in_the_blank"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Kind.MATCHING: phrase("Matching", context="exercise"),
    Kind.SEQUENCING: phrase("Sequencing", context="exercise"),
    Kind.FILLING: phrase("Fill in the blank", context="exercise"),
}


@dataclass(frozen=True, slots=True)
class Slot:
    """A place for one option. `lesson` is the index, in the run, of the lesson that it tests."""

    prompt: str  # empty in a sequence
    solution: int
    lesson: int
    media: tuple[Media, ...] = ()  # shown while it is the slot to fill


@dataclass(frozen=True, slots=True)
class Exercise:
    """Slots to be filled from options. In `sorting`, these are categories and may be used again."""

    kind: Kind
    task: Wording
    slots: tuple[Slot, ...]
    options: tuple[str, ...]
    lead: int  # the lesson that it was placed for
    sorting: bool = False
    threshold: float = DEFAULT_THRESHOLD

    @property
    def solution(self) -> tuple[int, ...]:
        return tuple(slot.solution for slot in self.slots)

    @property
    def media(self) -> tuple[Media, ...]:
        return tuple(item for slot in self.slots for item in slot.media)

    @property
    def lessons(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys((self.lead, *(slot.lesson for slot in self.slots))))

    def score(self, placed: Sequence[int | None]) -> float:
        """The score of these placed options, from 0 to 1. None stands for a slot with no option."""
        if self.kind is Kind.SEQUENCING:
            return 1 - edit_distance(placed, self.solution) / len(self.slots)
        pairs = zip(placed, self.solution, strict=True)
        return sum(option == right for option, right in pairs) / len(self.slots)


def edit_distance(one: Sequence[object], other: Sequence[object]) -> int:
    """The fewest insertions, deletions and replacements that turn one into the other."""
    costs = list(range(len(other) + 1))
    for ours in one:
        above, costs = costs, [costs[0] + 1]
        for at, theirs in enumerate(other):
            costs.append(min(above[at] + (ours != theirs), above[at + 1] + 1, costs[at] + 1))
    return costs[-1]


def fault_in(exercise: Exercise) -> str:
    """Why the exercise must not be shown, or "" if it is valid."""
    slots, options, kind = exercise.slots, exercise.options, exercise.kind
    prompts = [] if kind is Kind.SEQUENCING else [slot.prompt for slot in slots]
    cues = [slot.prompt + "".join(item.digest for item in slot.media) for slot in slots]
    answers = set(exercise.solution)
    loose = kind is Kind.SEQUENCING or exercise.sorting
    faults = {
        "has too few or too many items": len(slots) not in SLOTS
        or (kind is Kind.MATCHING and len(slots) > MAX_PAIRS)
        or len(options) > MAX_OPTIONS,
        "has an empty or overlong item": not all(
            0 < len(line.strip()) <= MAX_LINE for line in (*prompts, *options)
        ),
        "has an item twice": (bool(prompts) and _repeats(cues)) or _repeats(options),
        "has no solution": not answers <= set(range(len(options)))
        or (not exercise.sorting and len(answers) < len(slots))
        or (kind is Kind.FILLING and any(prompt.count(GAP) != 1 for prompt in prompts)),
        "has more than one solution": not loose and _confusable(options),
        "is already solved": len(answers) < 2
        or list(exercise.solution) == sorted(exercise.solution),
    }
    return next((fault for fault, found in faults.items() if found), "")


def _repeats(lines: Sequence[str]) -> bool:
    return len({" ".join(line.casefold().split()) for line in lines}) < len(lines)


def _confusable(options: Sequence[str]) -> bool:
    return any(alike(one, other) for at, one in enumerate(options) for other in options[:at])
