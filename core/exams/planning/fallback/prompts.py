"""What the written questions share. Their model answer is always the passage itself."""

from collections.abc import Mapping, Sequence

import regex

from core.engine.language import ENGLISH, current_language
from core.engine.text import clip
from core.exams.blueprint import Section
from core.exams.paper import Format, Question, quoted
from core.exams.planning.chapters import unnumbered
from core.exams.wording import in_quotes
from core.study.prose.analysis import Analysis
from core.study.prose.sentences import Sentence
from core.study.prose.terms import Term, TermKind
from core.study.readings.reading import Chapter

MIN_TELLING_WORDS = 8
MIN_OFFSTAGE_USES = 4
TITLE = 60
Passages = Mapping[int, Sequence[Sentence]]


def written(section: Section, prompt: str, passages: Passages, long: bool = False) -> Question:
    evidence = tuple(item for source, found in passages.items() for item in quoted(source, found))
    answer = "\n".join(quotation.text for quotation in evidence)
    form = Format.ESSAY if long else Format.SHORT
    return Question(section, form, prompt, answer, tuple(passages), evidence)


def title_of(chapter: Chapter) -> str:
    if regex.fullmatch(r"\w+ (?:\d+|[IVXLC]+)\.?", chapter.title):
        title = chapter.title.rstrip(".")
        return title if current_language() == ENGLISH else in_quotes(title)
    return heading_of(chapter.title)


def heading_of(title: str) -> str:
    return in_quotes(clip(unnumbered(title), TITLE).rstrip("."))


def is_character(term: Term, analysis: Analysis) -> bool:
    return analysis.is_story and term.kind is TermKind.NAME


def named(term: Term) -> str:
    """Only an English question can take a name as it is, with its article."""
    return term.phrase if term.is_named and current_language() == ENGLISH else in_quotes(term.text)


def telling(analysis: Analysis, term: Term) -> list[Sentence]:
    """The sentences that say something about the term, if it is worth asking about."""
    if term.kind is TermKind.YEAR or (analysis.is_story and term.kind is not TermKind.NAME):
        return []
    if term.offstage and len(term.sentences) < MIN_OFFSTAGE_USES:
        return []
    return [sentence for sentence in analysis.uses(term) if sentence.length >= MIN_TELLING_WORDS]
