"""One pass over a chapter, for every feature that asks questions about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from core.engine.text import Style
from core.study.prose.languages import WORD, Language, language_of
from core.study.prose.sentences import Sentence, length_of, narration, sentences_of
from core.study.prose.statements import (
    MAX_TERM_WORDS,
    Definition,
    Reason,
    definition_in,
    reason_in,
)
from core.study.prose.term_context import in_company
from core.study.prose.terms import Term, key_terms
from core.study.readings.reading import Chapter

MAX_MARKED = 300
CONTEXT_SENTENCES = 3
FULL_STATEMENT = 6  # words, not counting the commonest
STORY_SHARE = 0.4


@dataclass(frozen=True, slots=True)
class Analysis:
    """A chapter's terms, most important first, and its sentences and statements in text order."""

    language: Language
    sentences: tuple[Sentence, ...]
    terms: tuple[Term, ...]
    definitions: tuple[Definition, ...]
    reasons: tuple[Reason, ...]
    weights: tuple[float, ...]  # for each sentence, how much of the chapter's subject it carries
    is_story: bool  # it is about people and what they do, rather than about ideas

    def uses(self, term: Term) -> list[Sentence]:
        return [self.sentences[index] for index in term.sentences]

    def contexts(self) -> dict[str, list[str]]:
        """The most telling sentences on each term, its definition first, by `Term.key`."""
        defined = {item.term.casefold(): [item.sentence] for item in self.definitions}
        told = {
            term.key: defined.get(term.key, []) + self.best(self.uses(term), CONTEXT_SENTENCES)
            for term in self.terms
        }
        return {key: [one.text for one in sentences] for key, sentences in told.items()}

    def best(self, sentences: Sequence[Sentence], most: int) -> list[Sentence]:
        """The `most` highest-weighted of these sentences, in the order of the text."""
        ranked = sorted(sentences, key=lambda sentence: -self.weights[sentence.index])
        return sorted(ranked[:most], key=lambda sentence: sentence.index)


def analyse(chapter: Chapter, declared_language: str = "") -> Analysis:
    """Find a chapter's sentences, key terms, definitions and reasons.

    The result is deterministic.
    """
    language = language_of(chapter.plain, declared_language)
    sentences = sentences_of(chapter, language)
    story = is_story(sentences, language)
    definitions = () if story else tuple(_definitions(chapter, sentences, language))
    reasons = tuple(filter(None, (reason_in(sentence, language) for sentence in sentences)))
    marked = [definition.term for definition in definitions]
    marked += (
        text for text, _ in _set_in(Style.BOLD, chapter) if text.lower() not in language.stop
    )
    code: dict[str, set[int]] = {}
    for text, paragraph in islice(_set_in(Style.CODE, chapter), MAX_MARKED):
        code.setdefault(text, set()).add(paragraph)
    terms = key_terms(sentences, language, list(dict.fromkeys(marked))[:MAX_MARKED], code)
    if language.code == "en":
        terms = in_company(terms, sentences)
    if story:
        terms = _staged(terms, chapter)
    weights = _weights(sentences, terms, language)
    return Analysis(language, sentences, terms, definitions, reasons, weights, story)


def is_story(sentences: Sequence[Sentence], language: Language) -> bool:
    told = sum(
        sentence.spoken or not language.personal.isdisjoint(sentence.text.lower().split())
        for sentence in sentences
    )
    return told > STORY_SHARE * len(sentences)


def _staged(terms: Sequence[Term], chapter: Chapter) -> tuple[Term, ...]:
    told = "\n".join(narration(paragraph.plain) for paragraph in chapter.paragraphs).casefold()
    staged = (replace(term, offstage=term.key not in told) for term in terms)
    return tuple(sorted(staged, key=lambda term: -term.weight))


def _definitions(
    chapter: Chapter, sentences: Sequence[Sentence], language: Language
) -> Iterator[Definition]:
    found: dict[str, list[Definition]] = {}
    for sentence in sentences:
        lines = "\n" + chapter.paragraphs[sentence.paragraph].plain
        if definition := definition_in(sentence, language, f"\n{sentence.text}" in lines):
            found.setdefault(definition.term.casefold(), []).append(definition)
    # A "term" that opens line after line is a speaker in a transcript or a play.
    kept = [group[0] for group in found.values() if len(group) <= 2]
    # In running text, one or two such lines are only colons.
    is_glossary = sum(item.listed for item in kept) >= min(3, len(sentences) / 4)
    return (item for item in kept if is_glossary or not item.listed)


def _set_in(style: Style, chapter: Chapter) -> Iterator[tuple[str, int]]:
    """Short spans in this style, with their paragraphs. An option such as `-u` is no term."""
    for number, paragraph in enumerate(chapter.paragraphs):
        for span in paragraph.text if paragraph.is_running_text else ():
            text = span.text.strip().rstrip(".,:;")
            short = len(text) > 1 and length_of(text) <= MAX_TERM_WORDS and "\n" not in text
            whole = text.lstrip(".")[:1].isalpha() and not text.endswith("-")
            if style in span.style and short and whole:
                yield text, number


def _weights(
    sentences: Sequence[Sentence], terms: Sequence[Term], language: Language
) -> tuple[float, ...]:
    held: list[list[float]] = [[] for _ in sentences]
    for term in terms:
        for index in term.sentences:
            held[index].append(min(term.weight, 5))
    # Only three terms count, or a bare list of them would outweigh any statement.
    return tuple(
        (1 + sum(weights[:3])) * _substance(sentence, language)
        for weights, sentence in zip(held, sentences, strict=True)
    )


def _substance(sentence: Sentence, language: Language) -> float:
    """A score that is highest for a plain statement that says much in few words."""
    common = sum(word in language.stop for word in WORD.findall(sentence.text.lower()))
    said = min(max(sentence.length - common, 1) / FULL_STATEMENT, 1)
    is_aside = sentence.spoken or sentence.text.startswith("(")
    standing = 1.5 if sentence.stands_alone else 0.6 if is_aside else 1
    return float(said * standing / max(sentence.length, 16) ** 0.6)
