"""Written questions on a chapter's concepts: how two differ, and what one means."""

from collections.abc import Iterator
from itertools import combinations

from core.exams.blueprint import Section
from core.exams.planning.chapters import Taught
from core.exams.planning.definitions import meaning, worth_of
from core.exams.planning.examples import Examples
from core.exams.planning.siblings import CLOSE, closeness, overlap
from core.exams.planning.slots import Slot, Task, written

FURTHEST = 25  # paragraphs between two concepts that are taught as alternatives


def differences(chapter: Taught) -> Iterator[Slot]:
    for one, other in combinations(sorted(chapter.defined, key=lambda item: item.position), 2):
        if other.position - one.position > FURTHEST:
            continue
        close = closeness(one, other, chapter)
        is_apart = (
            not overlap(one, other, chapter) and (one.key, other.key) not in chapter.groups.divided
        )
        if close >= CLOSE and is_apart:
            question = written(
                Section.INTERPRETATION,
                chapter.phrasing.differ.format(one.term, other.term),
                [meaning(one, chapter.language), meaning(other, chapter.language)],
                chapter.quoted(one.sentence, other.sentence),
                map(chapter.topic, (one, other)),
                chapter.language,
            )
            sure = min(0.7 + 0.1 * (close - CLOSE) + 0.2, 1.2)
            yield Slot(question, Task.DIFFER, min(worth_of(one), worth_of(other)) * sure)


def explanations(chapter: Taught, examples: Examples) -> Iterator[Slot]:
    """A concept in the learner's own words, with an example where the chapter gives one."""
    phrasing = chapter.phrasing
    for concept in chapter.defined:
        example = next(iter(examples[concept.key]), None)
        shown = [phrasing.example.format(example.text)] if example else []
        question = written(
            Section.INTERPRETATION,
            (phrasing.illustrate if example else phrasing.explain).format(concept.term),
            [meaning(concept, chapter.language), *shown],
            chapter.quoted(concept.sentence, example.passage if example else None),
            [chapter.topic(concept)],
            chapter.language,
        )
        yield Slot(question, Task.EXPLAIN, worth_of(concept) * (0.8 if example else 0.45))
