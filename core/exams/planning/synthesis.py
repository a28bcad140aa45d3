"""Written questions that join a concept of one chapter to what another chapter teaches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, permutations, product
from math import prod, sqrt

import regex

from core.exams.blueprint import Section
from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught, on_concepts
from core.exams.planning.definitions import worth_of
from core.exams.planning.senses import Senses
from core.exams.planning.siblings import are_one, head_of, overlap
from core.exams.planning.slots import Slot, Task
from core.exams.planning.standalone import stands_alone, tidied
from core.study.outline.clozes import gapped
from core.study.outline.keys import has_key, holds, key_of
from core.study.outline.types import Concept, Passage
from core.study.prose.sentences import length_of

LINK_WORDS = range(7, 41)
MOST_COMPARED = 40  # concepts of a chapter; this bounds the cost
EARLY = 12  # words into a sentence
SUBJECT = 3  # words into a sentence, within which a concept is what it is about
SIMILAR = 0.08  # the least cosine of two concepts' words, for a comparison
SOUND = 0.25  # the least worth of a concept in a comparison
UNEXPLAINED = 0.35  # the worth of a term that the key only links, and does not explain
MOST_PAIRED = 12  # concepts of a chapter that may be asked beside an unrelated one
EVERYWHERE = 0.1  # the share of a chapter's sentences from which a concept is only its setting
ESSAY_IDEAS = 3  # besides the one that joins them

# Two things of such a class need have nothing in common.
_BROAD = (
    "process tendency way thing idea term type kind form part law ability state act number set "
    "group body structure region area amount view theorem conjecture formula rule effect "
    "principle method problem array series collection pattern system piece change measure point "
    "proceso tipo forma número cantidad"
)
_BROAD_CLASSES = {"", *key_of(_BROAD).split()}
# A sentence with these tells of one case or of the book itself, or says what is not so.
_NO_RULE = regex.compile(
    r"(?<=\w )\p{Lu}\p{Ll}|\d|\b(?:not|we|us|you|your|was|were|examin\w+|discuss\w*|concept)\b"
)


@dataclass(frozen=True)
class _Link:
    """A concept that `source` defines, and one of `home` that is joined to it.

    A sentence of `home` joins them, or if there is none the definition of `own` does.
    """

    source: Taught
    borrowed: Concept
    home: Taught
    own: Concept
    passage: Passage | None
    strength: float  # from 0 to 1: how much the sentence is about the two of them

    @property
    def concepts(self) -> list[tuple[Taught, Concept]]:
        return [(self.source, self.borrowed), (self.home, self.own)]

    @property
    def is_explained(self) -> bool:
        return all(one in chapter.described for chapter, one in self.concepts)

    @property
    def facts(self) -> list[tuple[Taught, Passage]]:
        return [(self.home, self.passage)] if self.passage else []

    @property
    def worth(self) -> float:
        is_obvious = holds(self.own.term, self.borrowed.term)
        worths = (
            worth_of(one) if one in chapter.described else UNEXPLAINED
            for chapter, one in self.concepts
        )
        return sqrt(prod(worths)) * self.strength * 0.7**is_obvious


def across(chapters: Sequence[Taught]) -> Iterator[Slot]:
    """Every question that the chapters' outlines support, the essays among them."""
    found, senses = list[_Link](), Senses(chapters)
    for source, home in permutations(chapters, 2):
        its_own = {concept.key for concept in home.described}
        for borrowed in (one for one in source.main if one.key not in its_own):
            told = [one for one in senses.uses_of(borrowed, source, home) if _is_fact(one, home)]
            found += _links(source, borrowed, home, told, senses)
    found.sort(key=lambda link: link.worth)
    links = list({frozenset((one.own.key, one.borrowed.key)): one for one in found}.values())
    yield from map(_relation, links)
    yield from _essays([link for link in links if link.is_explained])
    yield from _overview(chapters)
    yield from _pairs(chapters, senses)
    yield from _comparisons(chapters, senses)


def _is_fact(passage: Passage, home: Taught) -> bool:
    text = tidied(passage.text)
    return length_of(text) in LINK_WORDS and text[-1] == "." and stands_alone(text, home.language)


def _is_one_case(passage: Passage, home: Taught, *concepts: Concept) -> bool:
    others = reduce(gapped, (one.term for one in concepts), passage.clean)
    return home.grammar.is_english and bool(_NO_RULE.search(others))


def _words_before(concept: Concept, passage: Passage, home: Taught) -> int:
    said = key_of(home.grammar.without_article(tidied(passage.text)))
    return len(f" {said} ".partition(f" {concept.key} ")[0].split())


def _links(
    source: Taught, borrowed: Concept, home: Taught, told: Sequence[Passage], senses: Senses
) -> Iterator[_Link]:
    named = [(passage, home.named_in(passage.text)) for passage in told]
    uses = sum(has_key(said, borrowed.key) for _, said in home.keyed)
    is_setting = uses > max(EVERYWHERE * len(home.keyed), 10)
    is_everyday = " " not in borrowed.term

    for own in home.main:
        ways: list[tuple[float, Passage | None]] = []
        if own in home.described and senses.is_defined_by(home, own, source, borrowed):
            ways.append((1, None))
        for passage in (passage for passage, concepts in named if own in concepts):
            first, second = sorted(_words_before(one, passage, home) for one in (own, borrowed))
            # A concept that a sentence names late, or in a list, is only mentioned in passing.
            in_passing = second > EARLY
            is_plain = not (home.is_technical(own.term) or source.is_technical(borrowed.term))
            is_late = (is_plain and second > EARLY // 2) or first > SUBJECT * (not in_passing)
            if is_late or passage.text.count(",") > 1:
                continue
            is_case = _is_one_case(passage, home, own, borrowed)
            ways.append(((0.55 if first else 0.9) * 0.7**in_passing * 0.35**is_case, passage))
        if ways and not holds(borrowed.term, own.term) and not are_one(own, borrowed):
            strength, fact = max(ways, key=lambda way: way[0])
            similarity = senses.similarity(source, borrowed, home, own)
            is_loose = is_everyday or (fact is not None and " " not in own.term)
            strength *= min((0.25 if is_loose else 0.7) + 3 * similarity, 1)
            yield _Link(source, borrowed, home, own, fact, strength * 0.6**is_setting)


def _relation(link: _Link) -> Slot:
    phrasing = link.home.phrasing
    prompt = phrasing.relate if link.is_explained else phrasing.connect
    prompt = prompt.format(link.borrowed.term, link.own.term)
    question = on_concepts(Section.SYNTHESIS, prompt, link.concepts, link.facts)
    return Slot(question, Task.RELATE, link.worth)


def _essays(links: Sequence[_Link]) -> Iterator[Slot]:
    """An essay on each concept that several others are joined to."""
    around: dict[str, list[_Link]] = defaultdict(list)
    for link in sorted(links, key=lambda one: -one.worth):
        around[link.borrowed.key].append(link)
    for group in (joined[:ESSAY_IDEAS] for joined in around.values() if len(joined) > 1):
        concepts = [(group[0].source, group[0].borrowed), *((one.home, one.own) for one in group)]
        prompt = group[0].home.phrasing.essay.format(", ".join(one.term for _, one in concepts))
        facts = [fact for link in group for fact in link.facts]
        question = replace(
            on_concepts(Section.SYNTHESIS, prompt, concepts, facts), format=Format.ESSAY
        )
        yield Slot(question, Task.RELATE, sum(link.worth for link in group) / ESSAY_IDEAS)


def _overview(chapters: Sequence[Taught]) -> Iterator[Slot]:
    """An essay on the concepts that the chapters are named after, or on the learner's choice."""
    subjects = {
        concept.key: (home, concept)
        for home in chapters
        for concept in [one for one in _sound(home) if holds(home.title, one.term)][:1]
    }
    taught = [home for home in chapters if _sound(home)]
    if len(concepts := list(subjects.values())) > 1:
        prompt = taught[0].phrasing.essay.format(", ".join(one.term for _, one in concepts))
        question = on_concepts(Section.SYNTHESIS, prompt, concepts)
    elif len(taught) > 1:
        question = _open_choice(taught[0], taught[-1])
    else:
        return
    yield Slot(replace(question, format=Format.ESSAY), Task.DISCUSS, 0.25)


def _open_choice(here: Taught, there: Taught) -> Question:
    """The learner chooses what to compare, so the key says that it is only a sample."""
    prompt = here.phrasing.survey.format(here.title, there.title)
    concepts = [(home, _sound(home)[0]) for home in (here, there)]
    question = on_concepts(Section.SYNTHESIS, prompt, concepts)
    points = [replace(one, text=here.phrasing.sample.format(one.text)) for one in question.points]
    return replace(question, answer="\n".join(one.text for one in points), points=tuple(points))


def _comparisons(chapters: Sequence[Taught], senses: Senses) -> Iterator[Slot]:
    """Two concepts of one class, of which their chapters say much the same things."""
    for here, there in combinations(chapters, 2):
        for one, other in product(_sound(here), _sound(there)):
            similarity = senses.similarity(here, one, there, other)
            if similarity >= SIMILAR and _are_alternatives(one, other, here):
                worth = min(worth_of(one), worth_of(other)) * min(0.1 + 3 * similarity, 0.8)
                prompt = here.phrasing.compare.format(one.term, other.term)
                question = on_concepts(Section.SYNTHESIS, prompt, [(here, one), (there, other)])
                yield Slot(question, Task.COMPARE, worth)


def _pairs(chapters: Sequence[Taught], senses: Senses) -> Iterator[Slot]:
    """The last resort: a main concept of each chapter, with no claim that they are connected."""
    for here, there in combinations(chapters, 2):
        for one, other in product(_sound(here)[:MOST_PAIRED], _sound(there)[:MOST_PAIRED]):
            if not overlap(one, other, here):
                prompt = here.phrasing.both.format(one.term, other.term)
                question = on_concepts(Section.SYNTHESIS, prompt, [(here, one), (there, other)])
                fit = min(senses.similarity(here, one, there, other), 0.2)
                fit += 0.03 * (one.kind is other.kind)
                worth = (fit / 2 + 0.03) * min(worth_of(one), worth_of(other))
                yield Slot(question, Task.PAIR, worth)


def _sound(chapter: Taught) -> list[Concept]:
    """The concepts that are nouns, and are defined well enough to be set beside another."""
    nouns = (one for one in chapter.described if not one.definition.startswith("said of"))
    sound = [one for one in nouns if worth_of(one) >= SOUND]
    return sorted(sound, key=lambda one: -worth_of(one))[:MOST_COMPARED]


def _are_alternatives(one: Concept, other: Concept, chapter: Taught) -> bool:
    """Whether they are of one class, and neither is defined by the other."""
    heads = {head_of(item.term, chapter.language.code) for item in (one, other)}
    is_class = len(heads) == 1 and heads - _BROAD_CLASSES and " " in one.term and " " in other.term
    if not is_class and one.kind is other.kind and key_of(one.parent) == key_of(other.parent):
        is_class = key_of(one.parent) not in _BROAD_CLASSES
    ours, theirs = sorted((chapter.words(item.term) for item in (one, other)), key=len)
    if not is_class or ours <= theirs or overlap(one, other, chapter):
        return False
    return not (holds(one.definition, other.term) or holds(other.definition, one.term))
