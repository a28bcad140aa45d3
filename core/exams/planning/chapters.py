"""A chapter with its outline, as the writers of questions see it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import regex

from core.exams.blueprint import Section
from core.exams.paper import Material, Question, Quotation, Topic
from core.exams.planning.definitions import explanation, is_described, is_term, is_usable
from core.exams.planning.groups import Groups, groups_in
from core.exams.planning.phrasing import Phrasing, is_framed_as_written, phrasing_for
from core.exams.planning.slots import written
from core.exams.planning.standalone import capitalised, tidied
from core.exams.points import key_words
from core.study.outline.building import outline_of
from core.study.outline.grammar import Grammar, grammar_of
from core.study.outline.keys import has_key, key_of, keys_in
from core.study.outline.structure import running_text
from core.study.outline.tagging import tags_of
from core.study.outline.terms import is_rare
from core.study.outline.types import Concept, Outline, Passage
from core.study.prose.analysis import Analysis, analyse
from core.study.prose.languages import Language, language_of
from core.study.prose.sentences import sentences_of
from core.study.readings.reading import Chapter

_QUANTIFIERS = {"all", "few", "many", "most", "some", "several", "both", "other"}
_NUMBERING = regex.compile(
    r"^(?:(?i:chapter) (?:\d+|[IVXLC]+)[.:]?|(?:\d{1,2}|[A-Z](?=\.))(?:\.\d+)*\.?) (?=\p{Lu})"
)


@dataclass(frozen=True, eq=False)
class Taught:
    """A chapter with its outline. `source` is its place among the paper's sources."""

    source: int
    material: Material
    _words: dict[str, frozenset[str]] = field(default_factory=dict)

    @cached_property
    def outline(self) -> Outline:
        return self.material.outline or outline_of(self.material.chapter, self.material.language)

    @cached_property
    def language(self) -> Language:
        return language_of(self.material.chapter.plain, self.material.language)

    @cached_property
    def text(self) -> Chapter:
        """The chapter without its study aids and references, unless it has nothing else."""
        text = running_text(self.material.chapter)
        has_prose = any(one.is_running_text and one.text for one in text.paragraphs)
        return text if has_prose else self.material.chapter

    @cached_property
    def analysis(self) -> Analysis:
        """The bare text's terms and sentences. It is slow, and only the fallback needs it."""
        return analyse(self.text, self.material.language)

    @cached_property
    def statements(self) -> list[Passage]:
        sentences = sentences_of(self.text, self.language)
        return [Passage(one.text, one.paragraph) for one in sentences if one.text[-1] != "?"]

    @cached_property
    def keyed(self) -> list[tuple[Passage, str]]:
        """Each statement with its words as keys, in which a term's key can be looked for."""
        return [(passage, key_of(passage.text)) for passage in self.statements]

    @property
    def grammar(self) -> Grammar:
        return grammar_of(self.language)

    @property
    def title(self) -> str:
        return unnumbered(self.material.chapter.title)

    @cached_property
    def phrasing(self) -> Phrasing:
        return phrasing_for(self.language.code)

    @property
    def is_asked_in_its_language(self) -> bool:
        return is_framed_as_written(self.language.code)

    @cached_property
    def defined(self) -> tuple[Concept, ...]:
        """The concepts whose definitions make sense on a paper, the most important first."""
        return tuple(one for one in self.outline.concepts if is_usable(one, self.language))

    @cached_property
    def described(self) -> tuple[Concept, ...]:
        """Those, and the others that a passage explains well enough for a written answer."""
        others = (one for one in self.outline.concepts if is_described(one, self.language))
        return (*self.defined, *others)

    @cached_property
    def terms(self) -> tuple[Concept, ...]:
        """Those, and the other terms that the authors mark. Any can be an option."""
        others = (
            one for one in self.outline.concepts if one.marked and one.sentence and is_term(one)
        )
        return tuple({one.key: one for one in (*self.described, *others)}.values())

    @cached_property
    def main(self) -> tuple[Concept, ...]:
        """The terms that are fit to be linked. One word is, only if it can be explained."""
        marked = [one for one in self.terms if one.marked]
        chosen = marked if len(marked) * 2 > len(self.terms) else self.terms
        return tuple(one for one in chosen if " " in one.term or one in self.described)

    def explained(self, concept: Concept) -> str:
        """What a written answer should say of a concept."""
        return explanation(concept, self.language)

    @cached_property
    def groups(self) -> Groups:
        return groups_in(self.statements, self.terms, self.paragraph_of)

    def is_wider(self, wide: Concept, narrow: Concept) -> bool:
        """Whether the second may be a kind or a part of the first, or is taught under its name."""
        is_heading = key_of(narrow.section) == wide.key
        return is_heading or (wide.key, narrow.key) in self.groups.divided

    def words(self, text: str) -> frozenset[str]:
        if text not in self._words:
            self._words[text] = key_words(text, self.language)
        return self._words[text]

    def named_in(self, text: str) -> list[Concept]:
        """The concepts that the text names, in its order. A name inside a longer one is none."""
        places = keys_in(text, self._names)
        return [self._names[name] for name in sorted(places, key=places.__getitem__)]

    def subject_of(self, text: str) -> Concept | None:
        """The concept that the text opens with, but for an article."""
        places = keys_in(self.grammar.without_article(text), self._names)
        return next((self._names[name] for name, at in places.items() if not at), None)

    def concept_called(self, phrase: str) -> Concept | None:
        return self._names.get(key_of(self.grammar.without_article(phrase)))

    def is_technical(self, term: str) -> bool:
        """Whether a term is unlikely to have a second sense."""
        return " " in term or (self.grammar.is_english and is_rare(term, self.grammar))

    def is_specific(self, text: str) -> bool:
        """Whether the text has a technical term or a name, to show what it is about."""
        has_name = self.language.code != "de" and regex.search(r" \p{Lu}\p{Ll}", text)
        return bool(has_name) or any(self.is_technical(one.term) for one in self.named_in(text))

    def has_unknown_subject(self, clause: str) -> bool:
        """Whether it opens like "the argument" or "the dog", and does not say which."""
        if not self.grammar.is_english or not clause.lower().startswith("the "):
            return False
        subject = regex.match(r"D([JEGNSP]*[NSP])(o?)", tags_of(clause))
        if not subject or "P" in subject[1]:
            return not subject
        if subject[2]:
            return self.has_unknown_subject(clause.partition(" of ")[2])
        words = " ".join(clause.split()[: subject.end()])
        return not any(" " in one.term or self._is_unique(one) for one in self.named_in(words))

    def _is_unique(self, concept: Concept) -> bool:
        """Whether the chapter says "the nucleus" far more than "a nucleus" or "nuclei"."""
        uses = [said for _, said in self.keyed if has_key(said, concept.key)]
        definite = sum(has_key(said, f"the {concept.key}") for said in uses)
        return self.is_technical(concept.term) and definite * 3 > len(uses) * 2

    def uncapitalised(self, text: str) -> str:
        """The text without its opening capital, unless it opens with a name."""
        first = regex.match(r"\p{Lu}\p{Ll}*(?![\w.])", text)
        if not first or self.language.code == "de":
            return text
        if first[0].lower() not in self.language.articles | _QUANTIFIERS:
            capitals, lower = (self._inner_words[one] for one in (first[0], first[0].lower()))
            is_name = regex.match(r"\p{L}{4,} \p{Lu}\p{Ll}", text) or (
                not lower and self.grammar.is_english and self._is_name(first[0])
            )
            if capitals > lower or is_name:
                return text
        return text[0].lower() + text[1:]

    def _is_name(self, word: str) -> bool:
        """Whether the lexicon has it as a name, and no concept is spelt with it in lower case."""
        is_term = any(word.lower() in one.term.split() for one in self.outline.concepts)
        return not is_term and is_rare(word, self.grammar) and tags_of(f"of {word}")[-1] == "P"

    def paragraph_of(self, passage: Passage) -> str:
        paragraphs = self.material.chapter.paragraphs[passage.paragraph : passage.paragraph + 1]
        return next((paragraph.plain for paragraph in paragraphs), passage.text)

    def topic_called(self, name: str) -> Topic:
        concept = self.concept_called(name)
        return self.topic(concept) if concept else Topic(self.source, "", name)

    def topic(self, concept: Concept) -> Topic:
        return Topic(self.source, concept.key, concept.term)

    def quoted(self, *passages: Passage | None) -> tuple[Quotation, ...]:
        found = (Quotation(self.source, one.paragraph, one.text) for one in passages if one)
        return tuple(dict.fromkeys(found))

    @cached_property
    def _names(self) -> dict[str, Concept]:
        """By the key of each name. One that two concepts share is the more important's."""
        concepts = reversed(self.outline.concepts)
        return {key_of(name): one for one in concepts for name in spellings(one)}

    @cached_property
    def _inner_words(self) -> Counter[str]:
        """How often each word is used, as it is spelt, other than to open a sentence."""
        return Counter(
            word for one in self.statements for word in regex.findall(r"\p{L}+", one.text)[1:]
        )


def on_concepts(
    section: Section,
    prompt: str,
    concepts: Sequence[tuple[Taught, Concept]],
    facts: Sequence[tuple[Taught, Passage]] = (),
) -> Question:
    """A written question whose key explains each concept that can be, and then gives the facts."""
    texts = [home.explained(one) for home, one in concepts if one in home.described]
    texts += (capitalised(tidied(fact.text)) for _, fact in facts)
    passages = [*((home, one.sentence) for home, one in concepts), *facts]
    lower = [text.lower() for text in texts]
    return written(
        section,
        prompt,
        [text for text in texts if not any(text.lower() in one != text.lower() for one in lower)],
        (quotation for home, passage in passages for quotation in home.quoted(passage)),
        (home.topic(concept) for home, concept in concepts),
        concepts[0][0].language,
    )


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def spellings(concept: Concept) -> tuple[str, ...]:
    """Its names, less any as short as "IF" or "A", which a common word could be taken for."""
    return (concept.term, *(alias for alias in concept.aliases if len(alias) > 2))
