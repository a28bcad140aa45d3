"""Multiple choice: the term that a definition describes, or that an example shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from core.exams.blueprint import Section
from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught, names, spellings
from core.exams.planning.definitions import worth_of
from core.exams.planning.examples import Examples
from core.exams.planning.siblings import CLOSE, closeness, likeness, overlap
from core.exams.planning.slots import Slot, Task
from core.exams.planning.standalone import capitalised, tidied
from core.study.options.answers import Answer
from core.study.options.builder import wrong_options
from core.study.outline.types import Concept, Passage

MOST_CONCEPTS = 30  # of a chapter; this bounds the cost
SHORTLIST = 7
FEWEST_KEY_WORDS = 3  # a description with fewer fits too many things
SOUND = 0.5  # the worth below which a concept may be no term at all
MISFIT = 4  # against a wrong option, for each step that it is from being a sibling
SIBLINGS_ONLY = 0.8  # an example may show several things, unless the options exclude each other


def definitions(chapter: Taught, chapters: Sequence[Taught], chance: Random) -> Iterator[Slot]:
    for concept in chapter.defined[:MOST_CONCEPTS]:
        prompt = chapter.phrasing.which_term
        choice = _Choice(concept, tidied(concept.definition), chapter, chapters)
        yield from choice.slots(Section.RECALL, Task.NAME, prompt, concept.sentence, chance)


def instances(
    chapter: Taught, examples: Examples, chapters: Sequence[Taught], chance: Random
) -> Iterator[Slot]:
    prompt = chapter.phrasing.which_shown
    for concept in chapter.defined:
        for example in examples[concept.key][:2]:
            choice = _Choice(concept, example.text, chapter, chapters)
            asked = (Section.INTERPRETATION, Task.CLASSIFY, prompt, example.passage)
            for slot in choice.slots(*asked, chance):
                if slot.worth > worth_of(concept) * SIBLINGS_ONLY:
                    yield replace(slot, worth=slot.worth * 1.2)


class _Choice:
    """A concept to be picked out from its siblings, given a `clue`."""

    def __init__(
        self, concept: Concept, clue: str, chapter: Taught, chapters: Sequence[Taught]
    ) -> None:
        self.concept, self.clue, self.chapter, self.chapters = concept, clue, chapter, chapters

    def slots(
        self, section: Section, task: Task, prompt: str, passage: Passage | None, chance: Random
    ) -> Iterator[Slot]:
        """One slot, or none if it cannot be a fair question."""
        concept, chapter = self.concept, self.chapter
        is_vague = task is Task.NAME and len(chapter.words(self.clue)) < FEWEST_KEY_WORDS
        if is_vague or names(self.clue, *spellings(concept)):
            return
        rivals = self._rivals()
        plural = _is_plural(concept.term)
        candidates = [
            Answer(term, misfit=MISFIT * ((_is_plural(term) != plural) - close))
            for term, close in rivals.items()
        ]
        wrong = wrong_options(Answer(concept.term), candidates, chance)
        if not wrong or self._echo(concept.term) > max(map(self._echo, wrong)):
            return
        question = Question(
            section,
            Format.CHOICE,
            prompt.format(capitalised(self.clue).rstrip(".") + "."),
            concept.term,
            (chapter.source,),
            chapter.quoted(concept.sentence, passage),
            (concept.term, *wrong),
            concepts=(chapter.topic(concept),),
        )
        fit = sum(min(rivals[term] / CLOSE, 1) for term in wrong) / len(wrong)
        yield Slot(question, task, worth_of(concept) * (0.6 + 0.4 * max(fit, 0)))

    def _rivals(self) -> dict[str, float]:
        """The terms that are nearest to the concept but not right too, each with its closeness."""
        concept, chapter = self.concept, self.chapter
        ranked = sorted(
            (
                ((closeness if home is chapter else likeness)(concept, other, chapter), other)
                for home in self.chapters
                for other in home.defined
                if other.key != concept.key
            ),
            key=lambda pair: -pair[0],
        )
        return {
            other.term: close * min(worth_of(other) / SOUND, 1)
            for close, other in ranked[: SHORTLIST * 2]
            if close >= 0 and not overlap(concept, other, chapter)
            if not names(self.clue, *spellings(other))
            if (other.key, concept.key) not in chapter.groups.divided
            if not chapter.words(other.term) <= chapter.words(f"{self.clue} {concept.term}")
        }

    def _echo(self, term: str) -> int:
        """How many of the term's words the clue has, by which a guesser would choose it."""
        return len(self.chapter.words(term) & self.chapter.words(self.clue))


def _is_plural(term: str) -> bool:
    return term.endswith("s") and not term.endswith(("ss", "is", "us", "ics"))
