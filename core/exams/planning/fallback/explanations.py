"""Written questions on one chapter."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from core.engine.text import clip
from core.engine.wording import tr
from core.exams.blueprint import Section
from core.exams.paper import Question
from core.exams.planning.fallback.prompts import (
    heading_of,
    is_character,
    named,
    telling,
    title_of,
    written,
)
from core.study.prose.analysis import Analysis
from core.study.prose.sentences import Sentence, is_balanced
from core.study.readings.reading import Chapter

MAX_CLAIM_WORDS = 45


def by_kind(source: int, chapter: Chapter, analyses: Sequence[Analysis]) -> list[list[Question]]:
    """A list for each kind of question on one chapter, each with its best first."""
    analysis = analyses[source]
    kinds = (
        _reasons(analysis),
        _definitions(analysis),
        _subjects(analysis, analyses, title_of(chapter)),
        _sections(chapter, analysis),
    )
    return [
        [written(Section.INTERPRETATION, prompt, {source: found}) for prompt, found in kind]
        for kind in kinds
    ]


def paraphrases(source: int, chapter: Chapter, analysis: Analysis) -> Iterator[Question]:
    """Questions that ask for a summary: the last resort, possible with any text."""
    passage = analysis.best(analysis.sentences, 3)
    prompt = tr(
        "Sum up {chapter} in two or three sentences of your own.", chapter=title_of(chapter)
    )
    yield written(Section.INTERPRETATION, prompt, {source: passage})
    for _, group in groupby(analysis.sentences, lambda sentence: sentence.paragraph):
        sentences = list(group)
        if len(sentences) >= 2 and sum(sentence.length for sentence in sentences) >= 30:
            opening = clip(" ".join(item.text for item in sentences), 60).strip('“”"')
            prompt = tr(
                "In your own words, what is the point of the paragraph that opens “{words}”?",
                words=opening,
            )
            yield written(Section.INTERPRETATION, prompt, {source: analysis.best(sentences, 3)})


def _reasons(analysis: Analysis) -> Iterator[tuple[str, list[Sentence]]]:
    for reason in sorted(analysis.reasons, key=lambda item: -analysis.weights[item.sentence.index]):
        claim = regex.split(r"[;:] (?:and |but |so )?", reason.claim)[-1]
        if 4 <= len(claim.split()) <= MAX_CLAIM_WORDS and is_balanced(claim):
            lead = "" if claim == reason.claim else "…"
            prompt = tr(
                "“{claim}…”\nWhat reason does the text give? Explain it in your own words.",
                claim=lead + claim,
            )
            yield prompt, [reason.sentence]


def _definitions(analysis: Analysis) -> Iterator[tuple[str, list[Sentence]]]:
    for term in analysis.terms:
        for definition in analysis.definitions:
            if definition.term.casefold() == term.key:
                prompt = tr("Explain what the text means by “{term}”.", term=term.text)
                yield prompt, [definition.sentence]


def _subjects(
    analysis: Analysis, analyses: Sequence[Analysis], title: str
) -> Iterator[tuple[str, list[Sentence]]]:
    defined = {definition.term.casefold() for definition in analysis.definitions}
    for term in analysis.terms:
        found = telling(analysis, term)
        if len(found) < (3 if term.weight < 4 else 2) or term.key in defined:
            continue
        rivals = (other for item in analyses for other in item.terms if other.overlaps(term))
        if max(rivals, key=lambda other: other.weight) is not term:
            continue  # another chapter has more to say about it
        if is_character(term, analysis):
            prompt = tr(
                "What does {chapter} show us about {name}? Support it with two details.",
                chapter=title,
                name=named(term),
            )
        else:
            prompt = tr(
                "Explain two things that {chapter} says about {term}.",
                chapter=title,
                term=named(term),
            )
        yield prompt, analysis.best(found, 3)


def _sections(chapter: Chapter, analysis: Analysis) -> Iterator[tuple[str, list[Sentence]]]:
    heads = [at for at, item in enumerate(chapter.paragraphs) if item.is_heading]
    for start, end in zip(heads, [*heads[1:], len(chapter.paragraphs)], strict=False):
        under = [sentence for sentence in analysis.sentences if start < sentence.paragraph < end]
        heading = heading_of(chapter.paragraphs[start].plain)
        if sum(sentence.length for sentence in under) >= 40 and regex.search(r"\p{L}{3}", heading):
            prompt = tr("Explain the main point of the section {heading}.", heading=heading)
            yield prompt, analysis.best(under, 3)
