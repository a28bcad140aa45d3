"""Multiple choice: the term that a definition describes, or that an example shows."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import regex

from core.exams.blueprint import Section
from core.exams.paper import FILL_THE_GAP, Format, Question
from core.exams.planning.chapters import Taught, spellings
from core.exams.planning.definitions import worth_of
from core.exams.planning.examples import Examples
from core.exams.planning.siblings import CLOSE, are_one, closeness, likeness, overlap
from core.exams.planning.slots import Slot, Task
from core.exams.planning.standalone import capitalised, stands_alone, tidied
from core.study.options.answers import Answer
from core.study.options.builder import wrong_options
from core.study.outline.keys import holds
from core.study.outline.tagging import tags_of
from core.study.outline.types import Basis, Concept, Form, Kind, Passage
from core.study.prose.gaps import GAP

MOST_CONCEPTS = 36  # of a chapter; this bounds the cost
FEWEST_DEFINED = 3
GAP_KEY_WORDS = range(6, 20)
SHORT_EXAMPLE = 8  # words
ROOT = 5  # letters
SHORTLIST = 14
FEWEST_KEY_WORDS = 3  # a description with fewer fits too many things
ALSO_TRUE = 0.75  # the share of a clue's words from which a rival may be right too
TRUE_OF_A_TWIN = 0.5  # the same, for "demand curve" beside "supply curve"
GAP_WORTH = 0.2  # of a sentence that is not sure to tell what its term means
HALF_GUESSED = 0.5  # what is left of its worth, if the clue's words rule out most wrong options
MISFIT = 4  # against a wrong option, for each step that it is from being a sibling
SIBLINGS_ONLY = 0.6  # an example may show several things, unless the options exclude each other

_ARTICLE = regex.compile(rf"\b([Aa])n? (?={GAP})")


class _Rival(NamedTuple):
    concept: Concept
    home: Taught
    closeness: float


class _Clue(NamedTuple):
    """Words of the chapter that fit one concept alone, and the line that leads to them."""

    task: Task
    text: str
    lead: str
    passage: Passage | None


def choices(
    chapter: Taught, examples: Examples, chapters: Sequence[Taught], chance: Random
) -> Iterator[Slot]:
    if sum(len(one.described) for one in chapters) < FEWEST_DEFINED:
        return  # what such a text marks are more likely keys to press than terms
    for concept in chapter.terms[:MOST_CONCEPTS]:
        clues = list(_clues(concept, examples, chapter))
        rivals = _rivals(concept, chapter, chapters) if clues else []
        for clue in clues:
            if not holds(clue.text, *spellings(concept)):
                yield from _slot(concept, clue, rivals, chapter, chance)


def _clues(concept: Concept, examples: Examples, chapter: Taught) -> Iterator[_Clue]:
    phrasing = chapter.phrasing
    gapped = _gapped(concept, chapter)
    if concept.stated and GAP in concept.cloze:
        stated = _ARTICLE.sub(r"\1(n) ", concept.cloze)
        yield _Clue(Task.FILL, stated, str(FILL_THE_GAP), None)
    elif concept in chapter.defined:
        text = tidied(concept.definition)
        # "Holds that…" and "Keeps a price from rising" read better in their own sentence.
        if gapped and concept.basis is Basis.TEXT and concept.form is not Form.NOUN:
            yield _Clue(Task.FILL, gapped, str(FILL_THE_GAP), None)
        elif len(chapter.words(text)) >= FEWEST_KEY_WORDS:
            yield _Clue(Task.NAME, text, phrasing.which_term, None)
        # Only the book says what a brand or a place is an example of.
        for example in (one for one in examples[concept.key][:2] if not _is_name(one.text)):
            yield _Clue(Task.CLASSIFY, example.text, phrasing.which_shown, example.passage)
    elif gapped:
        yield _Clue(Task.FILL, gapped, str(FILL_THE_GAP), None)


def _gapped(concept: Concept, chapter: Taught) -> str:
    """Its cloze, if that has one gap and makes sense away from its page."""
    text = _ARTICLE.sub(r"\1(n) ", capitalised(tidied(concept.cloze))) if concept.cloze else ""
    is_full = len(chapter.words(text)) in GAP_KEY_WORDS and text.endswith(".")
    is_whole = is_full and stands_alone(text.replace(GAP, "term"), chapter.language)
    return text if is_whole and text.count(GAP) == 1 else ""


def _rivals(concept: Concept, chapter: Taught, chapters: Sequence[Taught]) -> list[_Rival]:
    """The concepts that are nearest to it, but are neither it nor a wider or narrower one."""
    ranked = sorted(
        (
            _Rival(
                other, home, (closeness if home is chapter else likeness)(concept, other, chapter)
            )
            for home in chapters
            for other in home.terms
            if other.key != concept.key
        ),
        key=lambda rival: -rival.closeness,
    )
    rivals: list[_Rival] = []
    for rival in ranked[:SHORTLIST]:
        other = rival.concept
        if chapter.is_wider(other, concept) or overlap(concept, other, chapter):
            continue
        is_alike = _is_adjective(other, chapter) == _is_adjective(concept, chapter)
        if rival.closeness >= 0 and is_alike and not any(are_one(other, r.concept) for r in rivals):
            rivals.append(rival)
    return rivals


def _is_adjective(concept: Concept, chapter: Taught) -> bool:
    is_english = chapter.grammar.is_english
    return (
        is_english and concept.kind is Kind.PROPERTY and tags_of(f"is {concept.term}")[-1] in "JE"
    )


def _slot(
    concept: Concept, clue: _Clue, rivals: Sequence[_Rival], chapter: Taught, chance: Random
) -> Iterator[Slot]:
    """One slot, or none if it cannot be a fair question."""
    shown, plural = chapter.words(clue.text), _is_plural(concept.term)
    near = {
        one.concept.term: one.closeness - (_is_plural(one.concept.term) != plural)
        for one in rivals
        if not _may_fit(one, clue, concept)
        if clue.task is not Task.FILL or _is_plural(one.concept.term) == plural
    }
    candidates = [Answer(term, misfit=-MISFIT * close) for term, close in near.items()]
    wrong = wrong_options(Answer(concept.term), candidates, chance)
    # A guesser would choose the option that shares most words with the clue.
    roots = {word[:ROOT] for word in shown}
    echoes = [
        sum(word[:ROOT] in roots for word in chapter.words(term)) for term in (concept.term, *wrong)
    ]
    if not wrong or echoes[0] > max(echoes[1:]):
        return
    fit = sum(min(max(near[term] / CLOSE, 0), 1) for term in wrong) / len(wrong)
    if clue.task is Task.CLASSIFY and fit < SIBLINGS_ONLY:
        return
    is_gap = clue.task is Task.FILL
    words = clue.text if is_gap else _sentence(clue.text)
    question = Question(
        Section.INTERPRETATION if clue.task is Task.CLASSIFY else Section.RECALL,
        Format.CHOICE,
        clue.lead + words,
        concept.term,
        (chapter.source,),
        chapter.quoted(concept.sentence, clue.passage),
        (concept.term, *wrong),
        concepts=(chapter.topic(concept),),
        lead=clue.lead if is_gap else "",
    )
    worth = worth_of(concept) if concept in chapter.described else GAP_WORTH
    if echoes[0] > sorted(echoes[1:])[len(wrong) // 2]:
        worth *= HALF_GUESSED
    worth = worth * (0.4 + 0.6 * fit) * (1 + 0.2 * bool(clue.passage))
    yield Slot(question, clue.task, worth, words)


def _may_fit(rival: _Rival, clue: _Clue, concept: Concept) -> bool:
    """Whether the clue names the rival, or says little that is not said of the rival too."""
    other, words = rival.concept, rival.home.words
    shown = words(clue.text)
    if holds(clue.text, *spellings(other)) or words(other.term) <= shown | words(concept.term):
        return True
    said = other.definition
    if not other.is_sure and other.sentence and other.position != concept.position:
        said = rival.home.paragraph_of(other.sentence)
    share = len(shown & words(said)) / max(len(shown), 1)
    if other.term.split()[1:] == concept.term.split()[1:] != []:
        # Two sure definitions of a pair are worded alike to bring out the one way that they differ.
        return share >= (1 if concept.is_sure and other.is_sure else TRUE_OF_A_TWIN)
    return share >= ALSO_TRUE


def _sentence(text: str) -> str:
    return capitalised(text) if text.endswith((".", ".”", "?")) else f"{capitalised(text)}."


def _is_name(example: str) -> bool:
    return example[0].isupper() and len(example.split()) < SHORT_EXAMPLE


def _is_plural(term: str) -> bool:
    return term.endswith("s") and not term.endswith(("ss", "is", "us", "ics"))
