"""The sentences that tell what a term means, with a gap for it, where no wording will do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from core.study.outline.definitions.readings import Reading
from core.study.outline.grammar import Grammar
from core.study.outline.judging import signs
from core.study.outline.judging.weights import Judge
from core.study.outline.keys import holds, key_of, words_in
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.terms import Term
from core.study.prose.gaps import GAP
from core.study.prose.sentences import is_balanced, length_of

CLOZE_WORDS = range(8, 71)
TELLING = 0.52  # the least confidence of a cloze
WORTH_A_SENTENCE = 0.1  # the confidence that a further sentence must add

_PRONOUN = r"(?:it|its|they|their|he|she|such|that|instead|the (?:other|second|third))\b"
# "This process is called…": only the sentence before says which.
_ONLY_NAMES = r"(?:<pointing>|such an?)(?: [\w-]+){0,4},? (?:<is_called>|also )?<called> "
_WHOLE = regex.compile(r"\P{Ll}.*(?:[.!。]\W?|\P{Latin})")  # and does not lead up to a formula
_NEEDS_MORE = regex.compile(
    r"://|\bwww\.|\b[Tt]he (?:above|following \w+ (?:contains|shows|has))\b"
)


class Cloze(NamedTuple):
    """A passage with a gap, the mention that it is built around, and how surely it defines."""

    text: str
    mention: Mention
    confidence: float


def cloze_of(term: Term, concordance: Concordance, grammar: Grammar) -> Cloze | None:
    """The best cloze, or none if the text around the gap would not tell which term it is."""
    ranked = []
    for passage, reading in passages_on(term, concordance, grammar):
        if text := _with_gap(passage, reading.mention, term):
            shown = signs.of_passage(passage, reading, concordance, grammar)
            confidence = Judge.PASSAGE.probability(shown, grammar)
            if confidence >= TELLING:
                rank = confidence - WORTH_A_SENTENCE * len(passage)
                ranked.append((rank, Cloze(text, reading.mention, confidence)))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def passages_on(
    term: Term, concordance: Concordance, grammar: Grammar
) -> Iterator[tuple[list[Statement], Reading]]:
    """Sentences with the term, each with the one that it leans on or that goes on about it."""
    for reading in term.readings:
        own = reading.mention.statement
        before, after = concordance.beside(own, -1), concordance.beside(own, 1)
        names = grammar.pattern(rf"\b{_ONLY_NAMES}").search(reading.mention.before)
        passages = [] if names else [[own]]
        if before and (names or _leans(own, grammar)):
            passages.append([before, own])
        if after and not names and (_leans(after, grammar) or holds(after.text, term.text)):
            passages.append([own, after])
        yield from ((passage, reading) for passage in passages if _is_whole(passage))


def _leans(statement: Statement, grammar: Grammar) -> bool:
    opening = " ".join(statement.text.split()[:6])
    return grammar.points(opening) or bool(grammar.match(_PRONOUN, opening))


def _is_whole(passage: Sequence[Statement]) -> bool:
    words = " ".join(one.text for one in passage)
    is_plain = is_balanced(words) and not _NEEDS_MORE.search(words) and words[-1] not in ":?"
    return is_plain and bool(_WHOLE.fullmatch(words)) and length_of(words) in CLOZE_WORDS


def _with_gap(passage: Sequence[Statement], mention: Mention, term: Term) -> str:
    words = " ".join(one.text for one in passage)
    cloze = gapped(words.replace(mention.term, GAP, "(" in mention.term), term.text)
    for aside in regex.findall(rf"(?<={GAP}) \([^()]*\)", cloze):
        if "=" in aside or holds(aside, *term.aliases):
            cloze = cloze.replace(aside, "")
    cloze = regex.sub(rf"^{GAP} ?[—:] ?", "", cloze) if cloze.count(GAP) > 1 else cloze
    return cloze if GAP in cloze else ""


def gapped(text: str, term: str) -> str:
    """The text with a gap wherever it has the term, in any spelling."""
    key, words = key_of(term), list(words_in(text))
    spans = zip(words, words[len(key.split()) - 1 :], strict=False)
    same = [(one, last) for one, last in spans if key_of(text[one.start() : last.end()]) == key]
    for one, last in reversed(same):
        text = f"{text[: one.start()]}{GAP}{text[last.end() :]}"
    return text.replace(term, GAP) if holds(text, term) else text
