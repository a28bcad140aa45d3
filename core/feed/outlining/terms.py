"""The terms of a chapter's shared outline, as the concepts that the feed teaches."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from random import Random

import regex

from core.engine.text import text
from core.feed.concepts import Cloze, Cognitive, Concept, Form
from core.feed.outlining import maths
from core.feed.outlining.clues import (
    Clue,
    also_fits,
    clue_for,
    gap_line,
    is_named,
    stands_alone,
)
from core.feed.outlining.links import FEWEST_RIVALS, rated
from core.feed.outlining.passages import FACT_CHARS, Excerpts
from core.study.options.answers import Answer, stems
from core.study.options.builder import wrong_options
from core.study.outline import types as shared
from core.study.outline.grammar import grammar_of
from core.study.outline.keys import holds
from core.study.outline.tagging import tags_of
from core.study.prose.analysis import Analysis
from core.study.prose.gaps import GAP
from core.study.prose.sentences import Sentence
from core.study.readings.reading import Chapter, Paragraph

MOST_TERMS = 40
MOST_LISTED = 100  # in a word list, which is little but definitions
LIST_WORDS_A_TERM = 40
FEW_MARKED = 3
FEWEST_LISTED = 8  # a glossary of fewer terms does not cover its chapter
SHARED_WORDS = 2  # between a glossary's entry and a sentence that says the same
FACT_PARAGRAPHS = 15  # further away, the same word may mean something else
SUBJECT_WORDS = 5
GAP_LINE_CHARS = 220
OTHER_KIND = 4  # against a wrong option, on the scale of `Answer.misfit`
RIVALS_TRIED = 30
WORD_CLASSES = {"J": "adjective", "E": "adjective", "S": "plural"}  # by tag; the rest are nouns

_GOES_ON = regex.compile(
    r"(?i)^(?:\S+ ){0,5}(?:also|then|again|still|such|other|second|third|finally|however|thus"
    r"|therefore|otherwise|también|otr[oa]s?|sin embargo)\b|\bwe\b"
)


class Terms:
    """The terms that are worth teaching: the most important of those with a good clue."""

    def __init__(self, outline: shared.Outline, chapter: Chapter, analysis: Analysis) -> None:
        self._outline, self._chapter, self._analysis = outline, chapter, analysis
        self._grammar = grammar_of(analysis.language)
        self._sentences = {(one.paragraph, one.text): one for one in analysis.sentences}
        self._chosen = self._choose()

    def __len__(self) -> int:
        return len(self._chosen)

    @property
    def sentences(self) -> list[Sentence]:
        """Those that introduce the terms. One that only a glossary has is in none."""
        return [found for one in self._chosen if (found := self._sentence(one.sentence))]

    def has(self, name: str) -> bool:
        return any(holds(one.term, name) or holds(name, one.term) for one in self._chosen)

    def concepts(self, excerpts: Excerpts) -> Iterator[tuple[tuple[int, int], Concept]]:
        """Each with its paragraph and sentence, by which to sort it among other concepts."""
        places = {one: self._place(one) for one in self._chosen}
        ordered = sorted(places, key=places.__getitem__)
        passages = [self._passage(one, excerpts) for one in ordered]
        for one, passage in zip(ordered, passages, strict=True):
            form, clue = self._chosen[one]
            concept = Concept(
                one.term,
                clue,
                form,
                Cognitive.CONCEPTUAL,
                prerequisites=tuple(other.term for other in ordered if self._needs(one, other)),
                related=tuple(other.term for other in ordered if _are_kin(one, other)),
                passage=passage,
                fact=self._fact(one, excerpts),
                cloze=self._cloze(one),
                rivals=rivals_for(one, clue, self._outline),
                aliases=one.aliases,
                section=one.section,
            )
            yield places[one], rated(concept)

    def _choose(self) -> dict[shared.Concept, Clue]:
        concepts, words = self._outline.concepts, self._chapter.words
        most = MOST_LISTED if words < LIST_WORDS_A_TERM * len(concepts) else MOST_TERMS
        chosen: dict[shared.Concept, Clue] = {}
        used = set[object]()
        terms, is_maths = key_terms(self._outline), self._outline.is_maths
        introductions = {one.sentence for one in terms}
        for one in terms:
            is_listed = one.basis is shared.Basis.GLOSSARY
            own = _with_sentence(one, introductions - {one.sentence} | used) if is_listed else one
            clue = clue_for(own, self._grammar, is_maths=is_maths) if len(chosen) < most else None
            if clue is None or clue.text.casefold() in used:
                continue
            is_shared = own.sentence in used or (
                clue.form is Form.STATED and _is_inside(own, terms)
            )
            if own.statement or not is_shared:
                chosen[own] = clue
                used |= {clue.text.casefold(), own.sentence} - {None}
        return chosen

    def _needs(self, one: shared.Concept, other: shared.Concept) -> bool:
        """Whether one's clue rests on the other, which its section may only come to later."""
        ours, theirs = self._chosen[one].text, self._chosen[other].text
        rests = holds(ours, other.term) and one is not other
        is_whole = holds(other.term, one.term)  # "cell" does not rest on "cell membrane"
        can_wait = one.section == other.section and not is_whole and not holds(theirs, one.term)
        is_earlier = self._place(other) < self._place(one)
        return other.key in one.builds_on or (rests and (is_earlier or can_wait))

    def _sentence(self, passage: shared.Passage | None) -> Sentence | None:
        return self._sentences.get((passage.paragraph, passage.text)) if passage else None

    def _place(self, concept: shared.Concept) -> tuple[int, int]:
        sentence = self._sentence(concept.sentence)
        return concept.position, sentence.index if sentence else 0

    def _passage(self, concept: shared.Concept, excerpts: Excerpts) -> tuple[Paragraph, ...]:
        sentence = self._sentence(concept.sentence)
        if concept.statement:
            return excerpts.statement(concept.statement, concept.stated, concept.term)
        if sentence is None:
            return tuple(excerpts.figure_near(concept.position, concept.term))
        return excerpts.passage(sentence, concept.term)

    def _fact(self, concept: shared.Concept, excerpts: Excerpts) -> tuple[Paragraph, ...]:
        """An example of the term, a statement on it or a reason given beside it, for one screen."""
        if self._outline.is_maths:
            results = maths.results_on(concept, self._chapter)
            return next(filter(None, map(excerpts.unshown, results)), ())
        causes = (one.passage for one in self._outline.causes)
        beside = (one for one in causes if 0 <= one.paragraph - concept.position <= 1)
        for passage in (*(one.passage for one in concept.examples), *concept.facts, *beside):
            sentence, words = self._sentence(passage), passage.clean
            opening = " ".join(words.split()[: SUBJECT_WORDS + concept.term.count(" ")])
            is_about = passage not in concept.facts or holds(opening, concept.term)
            is_near = abs(passage.paragraph - concept.position) <= FACT_PARAGRAPHS
            is_whole = stands_alone(words, self._grammar) and not _GOES_ON.search(words)
            is_fit = is_about and is_near and is_whole and len(words) in FACT_CHARS
            if sentence and is_fit and excerpts.claim(sentence):
                seconds = self._chapter.paragraphs[sentence.paragraph].seconds
                return (Paragraph(text(words), seconds=seconds),)
        return ()

    def _cloze(self, concept: shared.Concept) -> Cloze | None:
        """The text's own sentence if it can have only one answer, and else the definition."""
        form, clue = self._chosen[concept]
        line = gap_line(concept, self._grammar)
        if form is Form.MEANING and (line.count(GAP) != 1 or not _restates(line, concept)):
            line = f"{GAP}: {clue}"
        fits = line.count(GAP) == 1 and len(line) <= GAP_LINE_CHARS
        return Cloze(line, concept.term) if fits else None


def rivals_for(concept: shared.Concept, clue: str, outline: shared.Outline) -> tuple[str, ...]:
    """Other terms of its chapter, of its kind and from near it. They are the same every time."""
    others = [
        one
        for one in key_terms(outline)
        if one.key != concept.key and not also_fits(clue, f"{one.definition} {one.cloze}")
    ]
    others.sort(key=lambda one: abs(one.position - concept.position))
    candidates = [
        Answer(
            one.term, one.definition or one.cloze, misfit=_misfit(one, concept, outline.language)
        )
        for one in others[:RIVALS_TRIED]
    ]
    key = Answer(concept.term, clue, accepted=concept.aliases)
    return wrong_options(key, candidates, Random(concept.term), FEWEST_RIVALS)


def key_terms(outline: shared.Outline) -> list[shared.Concept]:
    """The concepts that the authors list or mark or, if those are too few, all that it defines."""
    if outline.is_maths:
        return list(filter(is_named, maths.terms_of(outline)))
    named = [one for one in outline.concepts if is_named(one) and (one.marked or one.is_sure)]
    listed = [one for one in named if one.basis is shared.Basis.GLOSSARY]
    marked = listed if len(listed) >= FEWEST_LISTED else [one for one in named if one.marked]
    return marked if len(marked) >= max(FEW_MARKED, len(named) / 2) else named


def _with_sentence(concept: shared.Concept, taken: Set[object]) -> shared.Concept:
    """A glossary's term with the free sentence that is most like its entry, if any is."""
    meaning = stems(concept.definition) - stems(concept.term)
    shares = {
        one: len(stems(one.text) & meaning)
        for one in concept.passages
        if one not in taken and one.text.endswith((".", "”", ")", "。"))
    }
    fitting = (one for one in shares if shares[one] >= min(SHARED_WORDS, len(meaning)))
    best = max(fitting, key=shares.__getitem__, default=None)
    return replace(concept, sentence=best, position=best.paragraph if best else concept.position)


def _misfit(one: shared.Concept, key: shared.Concept, language: str) -> int:
    """In English, an adjective or a plural shows by its grammar that it cannot be the answer."""
    classes = [WORD_CLASSES.get(tags_of(c.term)[-1:]) for c in (one, key) if language == "en"]
    return OTHER_KIND * ((one.kind is not key.kind) + (len(set(classes)) > 1))


def _is_inside(concept: shared.Concept, terms: Sequence[shared.Concept]) -> bool:
    """Whether its sentence is about a longer term, as "minimum spanning tree" is."""
    sentence = concept.sentence.text if concept.sentence else ""
    longer = (one for one in terms if one.key != concept.key and holds(one.term, concept.term))
    return any(one.sentence == concept.sentence and holds(sentence, one.term) for one in longer)


def _are_kin(one: shared.Concept, other: shared.Concept) -> bool:
    """Whether the text sets the two against each other, or has them as two of a kind."""
    siblings = bool(one.parent) and (one.parent, one.section) == (other.parent, other.section)
    ours, theirs = one.key.split(), other.key.split()
    siblings |= len(ours) == len(theirs) > 1 and ours[-1] == theirs[-1]  # two "algorithms"
    return one is not other and (siblings or any(c.other == other.key for c in one.contrasts))


def _restates(line: str, concept: shared.Concept) -> bool:
    return concept.definition.casefold()[:40] in line.casefold()
