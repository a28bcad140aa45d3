"""The terms that a chapter defines without marking them.

Any noun phrase can look defined, as "the result" does in "the result is a new cell". So each gets
a likelihood of being a term: its log-odds are the sum of the weights of the signs that it shows.
The weights come from a logistic regression on five textbooks' glossaries, adjusted by hand.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.study.outline.definitions.frames import CONFIDENCE, Frame, Meaning
from core.study.outline.definitions.meanings import meaning_of
from core.study.outline.definitions.setting import setting_of
from core.study.outline.grammar import Grammar
from core.study.outline.keys import key_of
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.tagging import tags_of
from core.study.outline.terms import FAINT, Term, could_be_term, is_rare, opens_lines, read_term
from core.study.prose.languages import WORD

LIKELY = 0.29  # the least likelihood at which a phrase is kept
MAX_UNMARKED = 200
SHORT_TEXT = 100  # sentences, below which a term has less and less chance to recur

_FRAME_WEIGHTS = {
    Frame.DEFINES: -1.3,
    Frame.HAPPENS: -1.4,
    Frame.CALLED: -1.5,
    Frame.LISTED: -2.5,
    Frame.CONDITION: -1.7,
    Frame.COPULA: -2.0,
    Frame.NAMED: -2.1,
    Frame.CONSISTS: -2.4,
    Frame.REVERSED: -2.8,
    Frame.STATES: -2.8,
    Frame.APPOSITION: -2.8,
    Frame.WITHIN: -3.6,
    Frame.PREDICATE: -4.1,
}
_EXPLAINING = (Frame.APPOSITION, Frame.CALLED, Frame.NAMED)
_WEIGHTS = {
    "other name": 1.5,
    "heading": 1.3,
    "rare": 1.0,
    "short text": 0.8,
    "doctrine": 1.0,
    "beside a cue": 0.55,
    "recurs": 0.6,
    "taken up": 0.6,
    "generic": 0.5,
    "in a heading": 0.4,
    "compound": 0.4,
    "explained name": 1.3,
    "long": -0.5,
    "translation": -1.0,
    "used earlier": -0.7,
    "second name": -1.1,
    "stressed": -1.0,
    "person": -1.0,
    "past": -1.3,
    "cut short": -1.5,
    "vague": -2.0,
    "doubt": -3.9,
}


def unmarked_terms(concordance: Concordance, grammar: Grammar, titles: Sequence[str]) -> list[Term]:
    """The likely terms, the likeliest first. `titles` are the chapter's and its sections'."""
    headings = [key_of(grammar.without_article(title)) for title in titles]
    best: dict[str, tuple[float, Mention]] = {}
    for statement in concordance.statements:
        rivals: dict[str, tuple[float, Mention]] = {}  # two phrases cannot share one meaning
        for mention, meaning in _defined_in(statement, grammar):
            if meaning.frame is Frame.LISTED and opens_lines(mention.term, concordance):
                continue
            shown = signs(mention, meaning, concordance, grammar, headings)
            odds = _FRAME_WEIGHTS[meaning.frame] + sum(_WEIGHTS[one] * shown[one] for one in shown)
            slot, likelihood = meaning.text or str(mention.start), 1 / (1 + math.exp(-odds))
            if likelihood > rivals.get(slot, (LIKELY,))[0]:
                rivals[slot] = likelihood, mention
        for likelihood, mention in rivals.values():
            if likelihood > best.get(key_of(mention.term), (0,))[0]:
                best[key_of(mention.term)] = likelihood, mention
    terms = (
        replace(read_term(mention.term, mention, concordance, grammar), likelihood=likelihood)
        for likelihood, mention in sorted(best.values(), key=lambda one: -one[0])[:MAX_UNMARKED]
    )
    return [term for term in terms if term.confidence >= CONFIDENCE[Frame.PREDICATE]]


def _defined_in(statement: Statement, grammar: Grammar) -> Iterator[tuple[Mention, Meaning]]:
    for start, end in grammar.noun_phrases(statement.text):
        mention = Mention(statement, start, end)
        meaning = meaning_of(mention, grammar, is_known=False)
        if meaning and meaning.confidence >= FAINT and could_be_term(mention.term, grammar):
            yield mention, meaning


def signs(
    mention: Mention,
    meaning: Meaning,
    concordance: Concordance,
    grammar: Grammar,
    headings: Sequence[str],
) -> dict[str, float]:
    """How far a phrase shows each of the signs in `_WEIGHTS`."""
    text, statement, key = mention.term, mention.statement, key_of(mention.term)
    words, setting = WORD.findall(text), setting_of(mention, grammar)
    distances = [one.statement.index - statement.index for one in concordance.mentions(text)]
    last_tag = tags_of(statement.text[: mention.end])[-1] if grammar.is_english else ""
    is_name = last_tag == "P" and not text.isupper()
    has_article = bool(grammar.ending(r"\b<article>", mention.before))
    is_person = is_name and not has_article and not text.endswith("s") and "’s" not in text
    is_owned = grammar.ending(r"\b(?:its|their|his|her|<pointing>) ", mention.before)
    brevity = min(max(math.log(SHORT_TEXT / len(concordance.statements)), 0), 2.5)
    has_symbol = any(len(word) == 1 for word in words[-1:]) and not is_name
    return {
        "doubt": CONFIDENCE[meaning.frame] - meaning.confidence,
        "recurs": math.log(min(max(len(distances), 1), 8)),
        "taken up": any(0 < distance <= 3 for distance in distances),
        "used earlier": math.log1p(sum(distance < -2 for distance in distances)),
        "short text": brevity * (_FRAME_WEIGHTS[meaning.frame] >= _FRAME_WEIGHTS[Frame.CONSISTS]),
        "beside a cue": not grammar.is_english,  # other languages offer no other phrases
        "heading": key in headings,
        "in a heading": any(f" {key} " in f" {heading} " for heading in headings),
        "stressed": text in statement.italic or mention.before.endswith(("“", '"')),
        "other name": bool(setting.aliases),
        "second name": bool(
            grammar.ending(r"\b(?:also|también) (?:\w+ )?<called> ", setting.before)
        ),
        "rare": not is_name and any(is_rare(word, grammar) for word in words),
        "compound": not is_name and len(words) > 1,
        "long": len(words) > 2,
        "doctrine": text.lower().endswith(("ism", "ismo")),
        "vague": grammar.is_vague(text) or bool(is_owned) or has_symbol,
        "cut short": last_tag == "J" or setting.after.startswith((" of ", "’s")),
        "explained name": is_name and not is_person and meaning.frame in _EXPLAINING,
        "person": is_person,
        "past": bool(grammar.match(r" (?:was|were|had|\w+ed) ", setting.after)),
        "translation": meaning.text.startswith(("“", '"')),
        "generic": bool(grammar.ending(r"\b(?:an?|una?) ", mention.before)),
    }
