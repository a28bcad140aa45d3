"""A run's lessons, and the order of the screens that present them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, cycle, islice
from random import Random

from core.engine.text import Text, plain, text
from core.feed.concepts import Concept, Quiz
from core.feed.outlining.links import FEWEST_RIVALS
from core.study.cards.card import Side
from core.study.prose.gaps import GAP
from core.study.prose.terms import mentions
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
    chapter_id: int | None = None
    options_from: int | None = None  # a deck, until its quiz comes up and has options built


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

    Due concepts take the first quizzes. A beat that has nothing to show goes to a quiz, and no quiz
    follows a screen that gives it away.
    """
    new = [at for at, lesson in enumerate(lessons) if lesson.content]
    unasked = [at for at, lesson in enumerate(lessons) if not lesson.content]
    untold: list[int] = []
    items: list[Item] = []
    size = 0
    for beat in islice(cycle(RHYTHM), 4 * RUN_ITEMS):
        if size == RUN_ITEMS or not (new or unasked):
            break
        fair = [at for at in unasked if not (items and gives_away(items[-1], at, lessons))]
        if beat is Beat.CONTENT and new:
            items.append(Item(Beat.CONTENT, (at := new.pop(0),)))
            unasked.append(at)
            untold += [at] if lessons[at].fact else []
        elif beat is Beat.FACT and untold:
            items.append(Item(Beat.FACT, (untold[-1],)))
            untold.clear()
        elif fair:
            # The run's exercise covers its earlier concepts, so the closing quizzes take the rest.
            at = fair[-1] if lessons[fair[0]].content and not new else fair[0]
            items.append(Item(Beat.QUIZ, (at,)))
            unasked.remove(at)
        else:
            continue
        size += 1
        if size % ITEMS_A_SYNTHESIS == 0:
            items.append(Item(Beat.SYNTHESIS, _pair(items, lessons)))
    return tuple(items)


def gives_away(item: Item, at: int, lessons: Sequence[Lesson]) -> bool:
    """Whether an item is about this lesson, or happens to state its concept."""
    theirs, concept = lessons[item.lessons[0]], lessons[at].concept
    words = plain({Beat.CONTENT: theirs.content.text, Beat.FACT: theirs.fact}.get(item.beat, ()))
    shown, pieces = tight(words), tight(concept.definition).split(GAP)
    stated = all(piece in shown for piece in pieces) and mentions(words, concept.name)
    return at in item.lessons or stated


def tight(words: str) -> str:
    """The words as they are compared, since a formula or a list may be set on other lines."""
    return "".join(words.casefold().replace("•", "").split())


def is_fair_at(position: int, tested: Sequence[int], items: Sequence[Item]) -> bool:
    """Whether an exercise can come here: not after its own passage, nor before its own quiz."""
    beside = zip(items[position - 1 : position + 1], (Beat.CONTENT, Beat.QUIZ), strict=False)
    return not any(item.beat is beat and item.lessons[0] in tested for item, beat in beside)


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
        question.text, answer.text or text(key), tuple(options), at, question.shown, answer.shown
    )


def _pair(items: Sequence[Item], lessons: Sequence[Lesson]) -> tuple[int, ...]:
    """Two concepts to connect: a story's first and last, or else one and its prerequisite.

    The last few items come first. If no two are related, it is the hardest one alone.
    """
    among = covered(items[-ITEMS_A_SYNTHESIS:], ITEMS_A_SYNTHESIS)
    joined = [item.lessons for item in items if item.beat is Beat.SYNTHESIS]

    def fit(pair: tuple[int, int]) -> tuple[int, bool, int, bool]:
        one, other = (lessons[at].concept for at in pair)
        both_new = all(lessons[at].content for at in pair)
        apart = abs(pair[1] - pair[0]) if one.is_event and other.is_event else 0
        return len({*pair} & {*among}), both_new, apart, one.name in other.prerequisites

    def are_related(one: Concept, other: Concept) -> bool:
        return one.is_linked_to(other) or (one.is_event and other.is_event)

    pairs = [
        pair
        for pair in combinations(
            sorted(covered(items, len(items)), key=lambda at: lessons[at].place), 2
        )
        if pair not in joined and are_related(*(lessons[at].concept for at in pair))
    ]
    hardest = max(among, key=lambda at: ((at,) not in joined, lessons[at].concept.complexity))
    return max(pairs, key=fit) if pairs else (hardest,)
