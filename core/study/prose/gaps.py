"""Sentences with a key term left out."""

from dataclasses import dataclass

import regex

from core.study.prose.analysis import Analysis
from core.study.prose.languages import WORD
from core.study.prose.sentences import Sentence, is_balanced
from core.study.prose.terms import Term, TermKind, pattern_of

GAP = "_____"
SENTENCE_WORDS = range(7, 56)
LONG_SENTENCE = 36
SENTENCES_A_TERM = 12


_LISTED = regex.compile(r"(?:, \S+(?: \S+)?(?:,| and | or )|,? or |,? and \S+[,.)])")
_LAST_LISTED = regex.compile(r", \S+(?: \S+)?(?:,|,? and) $| or $")


@dataclass(frozen=True, slots=True)
class Gap:
    """Where a term stands in a sentence, and how good a question it makes."""

    sentence: Sentence
    term: Term
    start: int
    end: int
    worth: float

    @property
    def before(self) -> str:
        return self.sentence.text[: self.start]

    @property
    def hidden(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def after(self) -> str:
        return self.sentence.text[self.end :]


def gaps_in(analysis: Analysis) -> list[Gap]:
    """Every possible gap question in a chapter, the best first."""
    defined = {(item.sentence.index, item.term.casefold()) for item in analysis.definitions}
    found = []
    for term in analysis.terms:
        for sentence in analysis.best(analysis.uses(term), SENTENCES_A_TERM):
            defines = (sentence.index, term.key) in defined
            if (defines or sentence.length in SENTENCE_WORDS) and (span := _span(sentence, term)):
                worth = _worth(analysis, sentence, term, span) * (4 if defines else 1)
                found.append(Gap(sentence, term, *span, worth))
    return sorted((gap for gap in found if not _is_fragment(gap, analysis)), key=_worst_last)


def _worst_last(gap: Gap) -> float:
    return -gap.worth


def _span(sentence: Sentence, term: Term) -> tuple[int, int] | None:
    """Where the term is, unless the rest of the sentence gives it away."""
    match = pattern_of(term.text).search(sentence.text)
    if not match or not is_balanced(sentence.text) or sentence.text.endswith(("?", ":")):
        return None
    rest = f"{sentence.text[: match.start()]} {sentence.text[match.end() :]}".casefold()
    head = WORD.findall(term.key)[-1]
    stem = len(head) > 2 and any(word.startswith(head[:6]) for word in WORD.findall(rest))
    if stem or pattern_of(term.text).search(rest):
        return None
    return match.span()


def _is_fragment(gap: Gap, analysis: Analysis) -> bool:
    """Whether the gap holds only part of a longer name or term."""
    if gap.term.is_named and (
        regex.search(r"\b(?:Mrs?\.?|Miss|Sir|Lady|Dr\.) $|\w \p{Lu}\w+ $", gap.before)
        or regex.match(r" \p{Lu}\w", gap.after)
    ):
        return True
    return any(
        gap.term.key in other.key and gap.sentence.index in other.sentences
        for other in analysis.terms
        if other is not gap.term
    )


def _worth(analysis: Analysis, sentence: Sentence, term: Term, span: tuple[int, int]) -> float:
    worth = analysis.weights[sentence.index] ** 0.5 * min(term.weight, 4)
    if not sentence.stands_alone:
        worth *= 0.2 if sentence.spoken else 0.4
    if term.kind is TermKind.NOUN and not term.marked:
        worth *= _noun_worth(term, analysis.is_story)
    if term.oblique and analysis.is_story:
        worth *= 0.2  # its options could be people where a place is wanted
    if sentence.length > LONG_SENTENCE:
        worth *= 0.6
    everywhere = len(analysis.sentences) // (10 if term is analysis.terms[0] else 5)
    if len(term.sentences) > max(everywhere, 5):
        worth *= 0.3  # the hero, or the chapter's subject, is the obvious guess
    if _LISTED.match(sentence.text, span[1]) or _LAST_LISTED.search(sentence.text[: span[0]]):
        worth *= 0.15  # nothing but rote tells one item of a list from another
    return float(worth)


def _noun_worth(term: Term, in_story: bool) -> float:
    """How good a gap a noun makes, from 0 to 1. In a story, only a recurring one scores well."""
    if in_story:
        return 0.6 if term.article and len(term.sentences) >= 3 else 0.1
    return 1 if " " in term.text else 0.6
