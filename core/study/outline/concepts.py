"""Turns a term that was found into a concept: its spelling, its definition and its cloze."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import regex

from core.study.outline.clozes import cloze_of, gapped
from core.study.outline.definitions.frames import Frame
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of, words_in
from core.study.outline.kinds import kind_of, parent_of
from core.study.outline.statements import Concordance, Statement
from core.study.outline.terms import Term, is_rare
from core.study.outline.types import SURE, Basis, Concept, Form, Passage, Use
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of

MAX_FACTS = 3
FACT_WORDS = range(7, 41)
RECURRING = 8  # mentions, from which an everyday word is taken to be meant as a term


def concept_of(term: Term, concordance: Concordance, grammar: Grammar) -> Concept:
    """The concept by itself, with no rank and no relation to others."""
    name = _spelling(term, grammar)
    definition, confidence, basis, form = _definition(term, grammar)
    parent = parent_of(definition, grammar) if form is Form.NOUN else ""
    cloze = cloze_of(term, concordance, grammar)
    mention = cloze.mention if cloze and term.confidence < SURE else term.introduced
    statement = mention.statement if mention else None
    sentence = statement.passage if statement else term.entry.passage if term.entry else None
    return Concept(
        term.key,
        name,
        tuple(term.aliases),
        definition,
        round(confidence, 2),
        basis,
        sentence,
        marked=term.marked,
        kind=kind_of(name, parent, grammar),
        parent=parent,
        section=statement.section if statement else "",
        position=sentence.paragraph if sentence else 0,
        form=form,
        cloze=cloze.text if cloze else "",
        cloze_confidence=round(cloze.confidence, 2) if cloze else 0,
    )


def _spelling(term: Term, grammar: Grammar) -> str:
    """The term without a capital that it only has for opening a sentence."""
    first, rest = term.text[0], term.text[1:]
    is_listed = term.meaning and term.meaning.frame is Frame.LISTED and not term.entry
    if is_listed or rest != rest.lower():
        return term.text
    inner = [one.term[0] for one in term.mentions if one.start > 1]
    if not inner:
        return grammar.uncapitalised(term.text)
    is_lower = sum(map(str.islower, inner)) * 2 >= len(inner)
    return first.lower() + rest if is_lower else term.text


def _definition(term: Term, grammar: Grammar) -> tuple[str, float, Basis, Form]:
    if term.entry and (given := _from_glossary(term, term.entry.meaning, grammar)):
        is_noun = not grammar.is_english or grammar.opens_noun_phrase(given)
        return given, 0.98, Basis.GLOSSARY, Form.NOUN if is_noun else Form.CLAUSE
    meaning = term.meaning
    if not meaning or not meaning.text:
        return "", 0, Basis.NONE, Form.NOUN
    # A sentence may be well formed and yet be about something that is no term.
    confidence = min(meaning.confidence, 0.55 + term.likelihood / 2)
    return meaning.text, confidence, Basis.TEXT, meaning.form


def _from_glossary(term: Term, meaning: str, grammar: Grammar) -> str:
    """A glossary's words, up to those that give the term away or only name it again."""
    meaning = regex.sub(r"^\((?:also|plural|singular|también)\b[^()]*\)[ ,]*", "", meaning)
    first, *others = regex.split(r"(?=; )|(?<=\p{Ll}{3})(?=\. \p{Lu})", meaning)
    kept = takewhile(
        lambda part: not holds(part, term.text) and not grammar.match(r". (?:also|see) ", part),
        others,
    )
    return grammar.uncapitalised(gapped(first, term.text).replace(GAP, "…") + "".join(kept))


def facts_on(term: Term, statements: Sequence[Statement], grammar: Grammar) -> tuple[Passage, ...]:
    """Of the statements that hold the term, those that make sense alone and are most about it."""
    introduced = term.introduced.statement.index if term.introduced else 0
    starts = {one.statement.index: one.start for one in reversed(term.mentions)}
    fit = [
        one
        for one in statements
        if one.stands_alone
        and one.index != introduced
        and length_of(one.text) in FACT_WORDS
        and not grammar.pattern(r"\b(?:<pointing>|chapter|section|let[’']s)\b").search(one.text)
    ]
    fit.sort(key=lambda one: (starts.get(one.index, 99) > 12, abs(one.index - introduced)))
    return tuple(one.passage for one in fit[:MAX_FACTS])


def uses_in(concept: Concept, concordance: Concordance, grammar: Grammar) -> tuple[Use, ...]:
    """The phrases about a concept that another chapter may define.

    An everyday word is left out, as it seldom means the same in two places.
    """
    uses: dict[str, Use] = {}
    texts = [(concept.definition, True, 0)] if concept.is_sure and concept.sentence else []
    texts += [(one.clean, False, number) for number, one in enumerate(concept.passages)]
    for text, in_definition, number in texts:
        for phrase in _phrases(text, grammar):
            is_specific = " " in phrase or is_rare(phrase, grammar)
            if is_specific or (in_definition and len(concordance.mentions(phrase)) >= RECURRING):
                uses.setdefault(key_of(phrase), Use(key_of(phrase), in_definition, number))
    return tuple(use for key, use in uses.items() if key != concept.key)


def _phrases(text: str, grammar: Grammar) -> Iterator[str]:
    if grammar.is_english:
        for start, end in grammar.noun_phrases(text):
            words = text[start:end].split()
            if "of" in words:
                yield " ".join(words)
            else:
                yield from (" ".join(words[at:]) for at in range(len(words)))
        return
    words, stop = [word[0] for word in words_in(text)], grammar.language.stop
    for at, word in enumerate(words):
        for size in (1, 2, 3) if word.lower() not in stop else ():
            if at + size <= len(words) and words[at + size - 1].lower() not in stop:
                yield " ".join(words[at : at + size])
