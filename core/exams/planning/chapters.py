"""A chapter as the question writers see it, and how they turn its passages into a slot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.exams.blueprint import Section
from core.exams.paper import Format, Material, Question, Quotation, Topic
from core.exams.planning.phrasing import Phrasing, phrasing_for
from core.exams.points import key_words, points_of
from core.study.outline.building import outline_of
from core.study.outline.keys import key_of
from core.study.outline.types import Concept, Outline, Passage
from core.study.prose.analysis import Analysis, analyse
from core.study.prose.languages import Language, language_of


@dataclass(frozen=True)
class Taught:
    """A chapter with its outline. `source` is its place among the paper's sources."""

    source: int
    material: Material

    @cached_property
    def outline(self) -> Outline:
        return self.material.outline or outline_of(self.material.chapter, self.material.language)

    @cached_property
    def language(self) -> Language:
        return language_of(self.material.chapter.plain, self.material.language)

    @cached_property
    def analysis(self) -> Analysis:
        """The bare text's terms and sentences. It is slow, and only the fallback needs it."""
        return analyse(self.material.chapter, self.material.language)

    @property
    def phrasing(self) -> Phrasing:
        return phrasing_for(self.language.code)

    @cached_property
    def defined(self) -> tuple[Concept, ...]:
        """The concepts that can be asked about, the most important first."""
        return tuple(concept for concept in self.outline.defined if concept.sentence)

    def words(self, text: str) -> frozenset[str]:
        return key_words(text, self.language)

    def named_in(self, text: str) -> list[Concept]:
        """The chapter's concepts that the text names."""
        said = f" {key_of(text)} "
        return [concept for name, concept in self._names if name in said]

    def topic(self, concept: Concept) -> Topic:
        return Topic(self.source, concept.key, concept.term)

    def quoted(self, *passages: Passage | None) -> tuple[Quotation, ...]:
        found = (Quotation(self.source, one.paragraph, one.text) for one in passages if one)
        return tuple(dict.fromkeys(found))

    @cached_property
    def _names(self) -> list[tuple[str, Concept]]:
        concepts = self.outline.concepts
        return [(f" {key_of(name)} ", concept) for concept in concepts for name in concept.names]


def names(text: str, *terms: str) -> bool:
    """Whether the text holds any of the terms, in the singular or the plural."""
    said = f" {key_of(text)} "
    return any(f" {key_of(term)} " in said for term in terms)


def meaning(concept: Concept) -> str:
    """A concept with its definition, as a point of a key."""
    return f"{capitalised(concept.term)}: {concept.definition.rstrip('.')}."


def capitalised(text: str) -> str:
    """The text with an opening capital, unless its first word is spelt like "pH" or "mRNA"."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and first[0] < "\u0370" else text


def written(
    section: Section,
    prompt: str,
    points: Sequence[str],
    evidence: Iterable[Quotation],
    topics: Iterable[Topic],
    language: Language,
) -> Question:
    """A short-answer question, whose key is its points."""
    quotations = tuple(sorted(dict.fromkeys(evidence), key=lambda one: (one.source, one.paragraph)))
    return Question(
        section,
        Format.SHORT,
        prompt,
        "\n".join(dict.fromkeys(points)),
        tuple(dict.fromkeys(quotation.source for quotation in quotations)),
        quotations,
        points=points_of(points, prompt, language),
        concepts=tuple(dict.fromkeys(topics)),
    )
