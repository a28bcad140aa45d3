"""A run's lessons, and the order of the screens that present them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, cycle, islice
from random import Random

from core.engine.text import Text, text
from core.feed.concepts import Concept, Quiz
from core.feed.outlining.links import FEWEST_RIVALS
from core.study.cards.card import Side
from core.study.scheduling.fsrs_state import Phase

RUN_ITEMS = 10
NEW_A_RUN = 5
DUE_AMONG_NEW = 2
ITEMS_A_SYNTHESIS = 5


@dataclass(frozen=True, slots=True)
class Lesson:
    """A concept as one learner meets it in one run. Its card carries its schedule."""

    concept: Concept
    card_id: int
    quiz: Quiz
    content: Side = Side()  # empty if it was met before, so that nothing gives its quiz away
    fact: Text = ()
    heading: str = ""
    place: tuple[int, int] = (0, 0)  # its chapter's number, and its index in the chapter
    phase: Phase = Phase.NEW  # as the run began
    mastery: float = 0  # FSRS's chance of recall
    struggled: bool = False  # it has been forgotten, or missed of late


class Beat(StrEnum):
    """The kind of screen that an item is."""

    CONTENT = "content"
    QUIZ = "quiz"
    FACT = "fact"
    SYNTHESIS = "synthesis"


RHYTHM = (Beat.CONTENT, Beat.QUIZ, Beat.CONTENT, Beat.FACT)


@dataclass(frozen=True, slots=True)
class Item:
    """One screen. `lessons` are indexes into the run's lessons; only a synthesis has two."""

    beat: Beat
    lessons: tuple[int, ...]


def arrange(lessons: Sequence[Lesson]) -> tuple[Item, ...]:
    """Order a run's screens.

    Due concepts take the first quizzes, and fill in when new ones run out.
    """
    new = [at for at, lesson in enumerate(lessons) if lesson.content]
    due = [at for at, lesson in enumerate(lessons) if not lesson.content]
    items: list[Item] = []
    unasked: list[int] = []
    untold: list[int] = []
    for beat in islice(cycle(RHYTHM), 4 * RUN_ITEMS):
        if len(items) == RUN_ITEMS or not (new or due or unasked):
            break
        if beat is Beat.CONTENT and new:
            unasked.append(new.pop(0))
            untold.append(unasked[-1])
            items.append(Item(Beat.CONTENT, (unasked[-1],)))
        elif beat is Beat.FACT and untold:
            latest = next((at for at in reversed(untold) if lessons[at].fact), untold[-1])
            untold = untold[untold.index(latest) + 1 :]
            items.append(Item(Beat.FACT, (latest,)))
        elif due or unasked:
            items.append(Item(Beat.QUIZ, (due.pop(0) if due else unasked.pop(),)))
    return _with_syntheses(items, lessons)


def room_for_due(new: int) -> int:
    """How many due concepts join a run that has this many new ones."""
    return max(RUN_ITEMS - 2 * new, DUE_AMONG_NEW)


def covered(items: Sequence[Item], position: int) -> list[int]:
    """The lessons that have been shown or asked before this position, in that order."""
    return list(dict.fromkeys(item.lessons[0] for item in items[:position]))


def quiz_of(question: Side, answer: Side, key: str, rivals: Sequence[str], chance: Random) -> Quiz:
    options = [key, *rivals] if key and len(rivals) >= FEWEST_RIVALS else []
    chance.shuffle(options)
    at = options.index(key) if options else 0
    return Quiz(
        question.text, answer.text or text(key), tuple(options), at, question.media, answer.media
    )


def _with_syntheses(items: Sequence[Item], lessons: Sequence[Lesson]) -> tuple[Item, ...]:
    result: list[Item] = []
    for start in range(0, len(items), ITEMS_A_SYNTHESIS):
        block = items[start : start + ITEMS_A_SYNTHESIS]
        result += block
        if len(block) == ITEMS_A_SYNTHESIS:
            result.append(Item(Beat.SYNTHESIS, _pair(covered(block, len(block)), lessons)))
    return tuple(result)


def _pair(among: Sequence[int], lessons: Sequence[Lesson]) -> tuple[int, ...]:
    """Two concepts to connect: a story's first and last, or else one and its prerequisite."""

    def fit(pair: tuple[int, int]) -> tuple[bool, int, bool, bool]:
        one, other = (lessons[at].concept for at in pair)
        both_new = all(lessons[at].content for at in pair)
        apart = abs(pair[1] - pair[0]) if one.is_event and other.is_event else 0
        return both_new, apart, one.name in other.prerequisites, one.is_linked_to(other)

    pairs = list(combinations(sorted(among, key=lambda at: lessons[at].place), 2))
    return max(pairs, key=fit) if pairs else tuple(among)
