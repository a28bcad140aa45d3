"""The terms that a chapter defines without marking them.

Any noun phrase can look defined, as "the result" does in "the result is a new cell". So a judge
says how likely each is to be a term.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.study.outline.definitions.frames import CONFIDENCE, Frame, Meaning
from core.study.outline.definitions.meanings import meaning_of
from core.study.outline.grammar import Grammar
from core.study.outline.judging import signs
from core.study.outline.judging.weights import Judge
from core.study.outline.keys import key_of
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.terms import Term, could_be_term, opens_lines, read_term

LIKELY = 0.36  # the least likelihood at which a phrase is kept
MAX_UNMARKED = 200
# The judge knows long English chapters. These are added to its log-odds for other texts.
SHORT_TEXT = 150  # sentences: with fewer a term has less chance to recur, and notes are dense
BESIDE_A_CUE = 0.9  # outside English, no other phrases are offered


def unmarked_terms(concordance: Concordance, grammar: Grammar, titles: Sequence[str]) -> list[Term]:
    """The likely terms, the likeliest first. `titles` are the chapter's and its sections'."""
    headings = [key_of(grammar.without_article(title)) for title in titles]
    brevity = min(max(math.log(SHORT_TEXT / max(len(concordance.statements), 1)), 0), 2.5)
    best: dict[str, tuple[float, Mention]] = {}
    for statement in concordance.statements:
        rivals: dict[str, tuple[float, Mention]] = {}  # two phrases cannot share one meaning
        for mention, meaning in defined_in(statement, concordance, grammar):
            leaning = brevity * (meaning.confidence >= CONFIDENCE[Frame.CONSISTS])
            leaning += BESIDE_A_CUE * (not grammar.is_english)
            shown = signs.of_term(mention, meaning, headings, concordance, grammar)
            likelihood = Judge.TERM.probability(shown, grammar, leaning)
            slot = meaning.text or str(mention.start)
            if likelihood > rivals.get(slot, (LIKELY,))[0]:
                rivals[slot] = likelihood, mention
        for likelihood, mention in rivals.values():
            if likelihood > best.get(key_of(mention.term), (0,))[0]:
                best[key_of(mention.term)] = likelihood, mention
    terms = (
        replace(read_term(mention.term, mention, concordance, grammar), likelihood=likelihood)
        for likelihood, mention in sorted(best.values(), key=lambda one: -one[0])[:MAX_UNMARKED]
    )
    return [term for term in terms if term.meaning]


def defined_in(
    statement: Statement, concordance: Concordance, grammar: Grammar
) -> Iterator[tuple[Mention, Meaning]]:
    """The phrases that a sentence seems to define."""
    for start, end in grammar.noun_phrases(statement.text):
        mention = Mention(statement, start, end)
        meaning = meaning_of(mention, grammar, is_known=False)
        if not meaning or not could_be_term(mention.term, grammar):
            continue
        if meaning.frame is not Frame.LISTED or not opens_lines(mention.term, concordance):
            yield mention, meaning
