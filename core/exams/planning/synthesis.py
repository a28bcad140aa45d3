"""Written questions that join a concept of one chapter to what another chapter teaches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product
from math import sqrt

from core.exams.blueprint import Section
from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.definitions import meaning, worth_of
from core.exams.planning.senses import Senses
from core.exams.planning.siblings import head_of, overlap
from core.exams.planning.slots import Slot, Task, written
from core.exams.planning.standalone import capitalised, stands_alone, tidied
from core.study.outline.keys import holds, key_of
from core.study.outline.types import Concept, Passage
from core.study.prose.sentences import length_of

LINK_WORDS = range(7, 41)
MOST_COMPARED = 40  # concepts of a chapter; this bounds the cost
EARLY = 12  # words into a sentence
SIMILAR = 0.04  # the least cosine of two concepts' words, for a comparison
ESSAY_IDEAS = 3  # besides the one that joins them

# Two things of such a class need have nothing in common.
_BROAD = (
    "process tendency way thing idea term type kind form part law ability state act number set "
    "group structure region area amount view proceso tipo forma número cantidad"
)
_BROAD_CLASSES = {"", *key_of(_BROAD).split()}


@dataclass(frozen=True)
class _Link:
    """A concept that `source` defines, and a sentence of `home` that joins it to its own."""

    source: Taught
    borrowed: Concept
    home: Taught
    own: Concept
    passage: Passage
    similarity: float

    @property
    def points(self) -> list[str]:
        said = [] if self.in_definition else [capitalised(tidied(self.passage.text))]
        return [
            meaning(self.borrowed, self.source.language),
            meaning(self.own, self.home.language),
            *said,
        ]

    @property
    def in_definition(self) -> bool:
        return holds(self.own.definition, self.borrowed.term)


def across(chapters: Sequence[Taught]) -> Iterator[Slot]:
    """Every question that the chapters' outlines support, the essays among them."""
    links, senses = list[_Link](), Senses(chapters)
    for source, home in permutations(chapters, 2):
        for borrowed in source.defined:
            passages = senses.uses_of(borrowed, source, home)
            links += _links(source, borrowed, home, passages, senses)
            yield from _role(source, borrowed, home, passages)
    yield from map(_relation, links)
    yield from _essays(links)
    yield from _comparisons(chapters, senses)


def _links(
    source: Taught, borrowed: Concept, home: Taught, passages: Sequence[Passage], senses: Senses
) -> Iterator[_Link]:
    for passage in passages:
        text = tidied(passage.text)
        whole = length_of(text) in LINK_WORDS and stands_alone(text, home.language)
        named = home.named_in(text) if whole else []
        subject = home.subject_of(text)
        is_its_subject = key_of(home.grammar.without_article(text)).startswith(borrowed.key)
        for own in home.defined:
            defines = own.sentence == passage and holds(own.definition, borrowed.term)
            joins = own in named and (own is subject or is_its_subject)
            if (defines or joins) and not holds(borrowed.term, own.term):
                similarity = senses.similarity(source, borrowed, home, own)
                yield _Link(source, borrowed, home, own, passage, similarity)


def _relation(link: _Link) -> Slot:
    source, home = link.source, link.home
    question = written(
        Section.SYNTHESIS,
        home.phrasing.relate.format(link.own.term, link.borrowed.term),
        link.points,
        (*source.quoted(link.borrowed.sentence), *home.quoted(link.own.sentence, link.passage)),
        (home.topic(link.own), source.topic(link.borrowed)),
        home.language,
    )
    worth = sqrt(worth_of(link.own) * worth_of(link.borrowed))
    obvious = holds(link.own.term, link.borrowed.term)
    worth *= (1 if link.in_definition else 0.8) * 0.7**obvious * min(0.7 + 2 * link.similarity, 1.1)
    # A concept that a sentence names late, or in a list, is only mentioned in passing.
    before = key_of(tidied(link.passage.text)).partition(link.borrowed.key)[0]
    in_passing = len(before.split()) > EARLY or link.passage.text.count(",") > 2
    return Slot(question, Task.RELATE, worth * 0.75**in_passing)


def _role(
    source: Taught, borrowed: Concept, home: Taught, passages: Sequence[Passage]
) -> Iterator[Slot]:
    """What a concept has to do with the subject of another chapter."""
    told = [
        passage
        for passage in passages
        for text in [tidied(passage.text)]
        if length_of(text) in LINK_WORDS and stands_alone(text, home.language)
        if key_of(home.grammar.without_article(text)).startswith(borrowed.key)
    ]
    if not told or holds(home.title, borrowed.term):
        return
    question = written(
        Section.SYNTHESIS,
        home.phrasing.role.format(borrowed.term, home.title),
        [
            meaning(borrowed, source.language),
            *(capitalised(tidied(passage.text)) for passage in told[:2]),
        ],
        (*source.quoted(borrowed.sentence), *home.quoted(*told[:2])),
        [source.topic(borrowed)],
        home.language,
    )
    yield Slot(question, Task.APPLY, (0.5 if told[1:] else 0.3) * worth_of(borrowed))


def _essays(links: Sequence[_Link]) -> Iterator[Slot]:
    """An essay on each concept that several others are joined to."""
    around: dict[str, dict[str, _Link]] = defaultdict(dict)
    for link in sorted(links, key=lambda one: (not one.in_definition, -one.own.importance)):
        around[link.borrowed.key].setdefault(link.own.key, link)
    for joined in around.values():
        if len(group := list(joined.values())[:ESSAY_IDEAS]) > 1:
            parts = [_relation(link).question for link in group]
            topics = dict.fromkeys(topic for part in parts for topic in reversed(part.concepts))
            home = group[0].home
            question = written(
                Section.SYNTHESIS,
                home.phrasing.essay.format(", ".join(topic.term for topic in topics)),
                [point for link in group for point in link.points],
                (quotation for part in parts for quotation in part.evidence),
                topics,
                home.language,
            )
            worth = worth_of(group[0].borrowed) * len(group) / ESSAY_IDEAS
            yield Slot(replace(question, format=Format.ESSAY), Task.RELATE, worth)


def _comparisons(chapters: Sequence[Taught], senses: Senses) -> Iterator[Slot]:
    """Two concepts of which their chapters say much the same things, best if of one class."""
    for here, there in combinations(chapters, 2):
        for one, other in product(here.defined[:MOST_COMPARED], there.defined[:MOST_COMPARED]):
            similarity = senses.similarity(here, one, there, other)
            are_subjects = holds(here.title, one.term) and holds(there.title, other.term)
            if (similarity < SIMILAR and not are_subjects) or overlap(one, other, here):
                continue
            fit = 0.45 if one.kind is other.kind else 0.25
            fit = 1 if _are_one_class(one, other, here) else fit
            fit = max(fit * min(0.15 + 4 * similarity, 1), 0.6 * are_subjects)
            worth = min(worth_of(one), worth_of(other)) * fit
            yield Slot(_comparison(here, one, there, other), Task.COMPARE, worth)


def _are_one_class(one: Concept, other: Concept, chapter: Taught) -> bool:
    code = chapter.language.code
    ours, theirs = ({head_of(item.term, code), key_of(item.parent)} for item in (one, other))
    return bool(ours & theirs - _BROAD_CLASSES)


def _comparison(here: Taught, one: Concept, there: Taught, other: Concept) -> Question:
    return written(
        Section.SYNTHESIS,
        here.phrasing.compare.format(one.term, other.term),
        [meaning(one, here.language), meaning(other, there.language)],
        (*here.quoted(one.sentence), *there.quoted(other.sentence)),
        (here.topic(one), there.topic(other)),
        here.language,
    )
