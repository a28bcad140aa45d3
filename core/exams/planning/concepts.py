"""Written questions on a chapter's concepts: how two differ, and what one means."""

from collections.abc import Iterator
from itertools import combinations

from core.exams.blueprint import Section
from core.exams.planning.chapters import Taught, on_concepts
from core.exams.planning.definitions import worth_of
from core.exams.planning.examples import Examples
from core.exams.planning.siblings import CLOSE, closeness, likeness, overlap
from core.exams.planning.slots import Aspect, Slot, Task
from core.study.outline.keys import holds
from core.study.outline.types import Concept, Kind

FURTHEST = 25  # paragraphs between two concepts that are taught as alternatives
NEAR, ALIKE = 2.75, 1.75  # the closeness, and the likeness, of two that may still be told apart
SAID_OF_WORDS = 7
SECOND_BEST = 0.65  # what is left of its worth, for each concept of a pair that has a closer one


def differences(chapter: Taught) -> Iterator[Slot]:
    """Pairs of alternatives. A concept is best set against the one that is closest to it."""
    pairs = sorted(_alternatives(chapter), key=lambda pair: -pair[0])
    paired = set[str]()
    for close, one, other in pairs:
        prompt = chapter.phrasing.differ.format(one.term, other.term)
        question = on_concepts(Section.INTERPRETATION, prompt, [(chapter, one), (chapter, other)])
        sure = min(0.9 + 0.1 * (close - CLOSE), 1.2) if close >= CLOSE else 0.15 * close
        sure *= SECOND_BEST ** len(paired & {one.key, other.key})
        paired |= {one.key, other.key}
        yield Slot(question, Task.DIFFER, min(worth_of(one), worth_of(other)) * sure)


def _alternatives(chapter: Taught) -> Iterator[tuple[float, Concept, Concept]]:
    for one, other in combinations(sorted(chapter.described, key=lambda item: item.position), 2):
        if other.position - one.position > FURTHEST or chapter.is_wider(one, other):
            continue
        close = closeness(one, other, chapter)
        is_pair = close >= CLOSE or (close >= NEAR and likeness(one, other, chapter) >= ALIKE)
        is_pair = is_pair and _is_title(one.term) == _is_title(other.term)
        is_part = holds(one.definition, other.term) or _is_said_of(other, one, chapter)
        if is_pair and not is_part and not overlap(one, other, chapter):
            yield close, one, other


def _is_title(term: str) -> bool:
    """Whether it is a proper name of several words, as "Iron Law of Wages" is."""
    return " " in term and term[0].isupper() and term.split()[-1].istitle()


def _is_said_of(concept: Concept, subject: Concept, chapter: Taught) -> bool:
    """Whether it is introduced as something that the other is or has: "Deltas are wetlands"."""
    if not concept.sentence or concept.sentence == subject.sentence:
        return False
    opening = " ".join(concept.sentence.clean.split()[:SAID_OF_WORDS])
    return chapter.subject_of(opening) == subject and concept in chapter.named_in(opening)


def explanations(chapter: Taught, examples: Examples) -> Iterator[Slot]:
    """A concept in the learner's own words, with an example where the chapter gives one."""
    for concept in chapter.described:
        facts = [(chapter, example.passage) for example in examples[concept.key][:1]]
        prompt = (chapter.phrasing.illustrate if facts else chapter.phrasing.explain).format(
            concept.term
        )
        question = on_concepts(Section.INTERPRETATION, prompt, [(chapter, concept)], facts)
        worth = 0.8 if facts else 0.3 if concept.kind in (Kind.NAME, Kind.PERSON) else 0.45
        aspect = Aspect.EXAMPLE if facts else None
        yield Slot(question, Task.EXPLAIN, worth * worth_of(concept), aspect=aspect)
