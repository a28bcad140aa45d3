"""Definitions that take two sentences: "The axis is the second vertebra. It serves as …"."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import regex

from core.study.outline.definitions.after_term import opens_clause
from core.study.outline.definitions.frames import Frame, Meaning
from core.study.outline.definitions.meanings import meaning_of
from core.study.outline.definitions.setting import setting_of
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of
from core.study.outline.statements import Concordance, Mention
from core.study.outline.types import Form
from core.study.prose.sentences import length_of

FULL_MEANING = 9  # words
FULL_PREDICATE = 14
SEQUEL_DOUBT = 0.08
USABLE = 0.3  # the least confidence of a meaning that is only added to another

_WELL_DEFINED = (Frame.DEFINES, Frame.CALLED, Frame.HAPPENS, Frame.CONDITION)
_PRONOUN = regex.compile(r"(?:It|They|These|This)(?= )")
_POINTER = regex.compile(
    r"(?:^|(?<=^(?:In|During) ))(?:[Tt]his|[Tt]hese) (?:[\w-]+ )??(\w+)(?=[ ,])"
)


def meanings_from(
    mention: Mention, is_known: bool, concordance: Concordance, grammar: Grammar
) -> Iterator[Meaning]:
    """What a mention says, and what the next sentence says if it goes on with "It" or "This"."""
    if meaning := meaning_of(mention, grammar, is_known):
        yield meaning
    for pronoun in _pronouns(mention, concordance, grammar) if is_known else ():
        sequel = meaning_of(pronoun, grammar, is_known=False)
        if sequel and sequel.text and not holds(sequel.text, mention.term):
            yield replace(sequel, confidence=sequel.confidence - SEQUEL_DOUBT)
            return


def filled_out(meaning: Meaning, others: Iterable[Meaning]) -> Meaning:
    """A meaning that says little, with the first of the others that says something else."""
    enough = FULL_PREDICATE if meaning.form is Form.PREDICATE else FULL_MEANING
    if not meaning.text or meaning.frame in _WELL_DEFINED or length_of(meaning.text) >= enough:
        return meaning
    said = set(key_of(meaning.text).split())
    for other in others:
        is_new = len(set(key_of(other.text).split()) - said) >= 4
        if is_new and other.confidence >= USABLE and length_of(other.text) <= 30:
            either = 1 - (1 - meaning.confidence) * (1 - other.confidence / 3)
            return replace(meaning, text=f"{meaning.text}; {other.text}", confidence=either)
    return meaning


def _pronouns(mention: Mention, concordance: Concordance, grammar: Grammar) -> Iterator[Mention]:
    """The words of the next sentence that can only stand for the term."""
    following = concordance.beside(mention.statement, 1)
    if not following or not grammar.is_english:
        return
    setting = setting_of(mention, grammar)
    is_subject = not grammar.has_verb(setting.before) and opens_clause(setting.before, grammar)
    is_topic = is_subject or (setting.after == "." and grammar.ending(" <copula> ", setting.before))
    if (it := _PRONOUN.match(following.text)) and is_topic:
        yield Mention(following, 0, it.end())
    quality, _, noun = mention.term.partition(" ")
    if noun and holds(following.text, noun):  # "…a braided river. A river is braided when…"
        again = regex.search(rf"\b{regex.escape(quality)}(?= (?:if|when) )", following.text)
        if again:
            yield Mention(following, *again.span())
    this = _POINTER.search(following.text)
    if this and (is_topic or holds(mention.term, this[1])) and not grammar.has_verb(this[0]):
        yield Mention(following, *this.span())
