"""Key terms in their sentences, for a text that defines too little, as a story does throughout."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from core.feed.concepts import Cloze
from core.feed.outlining.links import FEWEST_RIVALS
from core.feed.outlining.passages import line_around
from core.study.prose.analysis import Analysis
from core.study.prose.gaps import GAP, Gap, gaps_in
from core.study.prose.sentences import Sentence, is_balanced, length_of
from core.study.prose.terms import Term, TermKind, mentions, pattern_of

FEWEST_WORDS_AROUND = 4
USES_A_TERM = 8
HERO_SENTENCES = 10
CROWD = 12
ENTRANCE = 3  # a first appearance is worth this many later mentions

_SPATIAL = frozenset(
    {"across", "along", "down", "into", "near", "off", "on", "out", "through", "under", "up"}
)

_CUT_OFF = regex.compile(rf"[/…]{GAP}|{GAP}[/…]")
_WHO_SAID = regex.compile(rf"(?:said|cried|asked|replied) (?:the )?{GAP}|{GAP} (?:said|went on)")
_CALLED = regex.compile(rf"(?:\byou|[,.]) {GAP}[.!?]|^{GAP}[.!?]")

Mention = tuple[Sentence, Term, Cloze]


def cloze_of(sentence: str, name: str) -> Cloze | None:
    """A cloze on the name in this sentence, or None if it gives too few clues or too many."""
    if not (match := pattern_of(name).search(sentence)):
        return None
    line = line_around(sentence[: match.start()], sentence[match.end() :])
    if length_of(line) <= FEWEST_WORDS_AROUND or mentions(line, name) or line.count(GAP) > 1:
        return None
    return Cloze(line, match[0]) if is_balanced(line) else None


def by_stretch(analysis: Analysis, stretches: int) -> tuple[list[list[Mention]], list[Mention]]:
    """The good mentions of each equal stretch of the chapter, and the weak ones. Best first."""
    ends = list(accumulate(len(sentence.text) for sentence in analysis.sentences))
    marks = [ends[-1] * number / stretches for number in range(1, stretches)] if ends else []
    good: list[list[Mention]] = [[] for _ in range(stretches)]
    weak: list[Mention] = []
    for mention in _mentions(analysis):
        stretch = good[bisect_right(marks, ends[mention[0].index])]
        (weak if _is_weak(mention, analysis) else stretch).append(mention)
    return good, weak


def _mentions(analysis: Analysis) -> Iterator[Mention]:
    gaps = sorted(gaps_in(analysis), key=lambda gap: -_worth(gap, analysis))
    places = [(gap.sentence, gap.term) for gap in gaps]
    if analysis.is_story:  # speech that is chopped up or unpunctuated has few proper gaps
        places += [(s, term) for term in analysis.terms for s in analysis.uses(term)[:USES_A_TERM]]
    for sentence, term in places:
        shouted = term.text.isupper() and analysis.is_story
        if shouted or not (analysis.is_story or sentence.stands_alone):
            continue
        cloze = cloze_of(sentence.text, term.text)
        if cloze and not _CUT_OFF.search(cloze.line):
            yield sentence, term, cloze


def _worth(gap: Gap, analysis: Analysis) -> float:
    """How good a concept a mention makes. First appearances and recurring objects score highest."""
    term = gap.term
    if not analysis.is_story:
        return gap.worth
    if term.kind is TermKind.NOUN:
        return gap.worth * (len(term.sentences) if term.leads & _SPATIAL else 1)
    enters = gap.sentence.index == term.sentences[0] and not term.offstage
    return gap.worth * (ENTRANCE if enters else 1)


def _is_weak(mention: Mention, analysis: Analysis) -> bool:
    """Whether a mention makes a poor question.

    It does if it is easy to guess, like the hero or a chapter's only year, or if it only says who
    spoke, who was addressed or what was asked.
    """
    sentence, term, cloze = mention
    is_hero = term is analysis.terms[0] and len(term.sentences) >= HERO_SENTENCES
    kin = sum(other.kind is term.kind and not other.overlaps(term) for other in analysis.terms)
    alone = kin < FEWEST_RIVALS and not analysis.is_story
    is_idle = _WHO_SAID.search(cloze.line) or (term.is_named and _CALLED.search(cloze.line))
    is_asked = sentence.text.rstrip('"”').endswith("?")
    return is_hero or alone or bool(is_idle) or is_asked or _is_small_talk(term, analysis)


def _is_small_talk(term: Term, analysis: Analysis) -> bool:
    """Whether the term is incidental to a story about people, like the word "spirit"."""
    if not analysis.is_story or term.kind is not TermKind.NOUN or term.leads & _SPATIAL:
        return False
    return sum(other.is_named and not other.offstage for other in analysis.terms) >= CROWD
