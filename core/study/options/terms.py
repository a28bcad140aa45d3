"""Options for a gap in a chapter's sentence: other terms that grammar and sense leave open."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from random import Random

import regex

from core.study.options.answers import Answer
from core.study.options.builder import wrong_options
from core.study.prose.gaps import GAP, Gap
from core.study.prose.languages import WORD
from core.study.prose.term_context import lead_in, pronoun_in
from core.study.prose.terms import Term, TermKind

ECHO = 4  # letters running that a key shares with another word of its sentence

Contexts = Mapping[str, Sequence[str]]  # as `Analysis.contexts` gives them

_ARTICLE = regex.compile(r"(?i)\b(?:the|an?) $")


def as_choice(
    gap: Gap, terms: Sequence[Term], chance: Random, contexts: Contexts | None = None
) -> tuple[str, list[str]] | None:
    """The sentence with its gap, and the options, key first."""
    before, key = gap.before, gap.term
    article = _ARTICLE.search(before)
    # "the Queen" can stand in for "Alice" only if the article is inside the gap.
    whole = key.is_named and bool(article) == (key.phrase != key.text)
    if article and whole:
        before = before[: article.start()]
    elif article and article[0].lower() != "the ":
        before = f"{before[: article.start() + 1]}(n) "
    line, contexts = f"{before}{GAP}{gap.after}", contexts or {}
    others = stand_ins(key, f"{gap.before}{GAP}{gap.after}", terms, contexts)
    wrong = wrong_options(
        Answer(key.text, line, " ".join(contexts.get(key.key, ()))), others, chance
    )
    code = key.kind is TermKind.CODE
    if not wrong or (code and _echoes(key.text, line) and not any(_echoes(w, line) for w in wrong)):
        return None
    phrases = {term.text: term.phrase for term in (*terms, key) if whole}
    options = [phrases.get(text, text) for text in (key.text, *wrong)]
    return line, options if before or code else [one[0].upper() + one[1:] for one in options]


def stand_ins(key: Term, line: str, terms: Sequence[Term], contexts: Contexts) -> list[Answer]:
    """The terms that could fill the line's gap, each with how badly it would."""
    before, _, after = line.partition(GAP)
    lead, is_sexed = lead_in(before), pronoun_in(after) == key.pronoun

    def fit(term: Term) -> float:
        return (
            (term.article == key.article) * (1 if key.is_named else 2)
            + (term.marked == key.marked) * 2
            + (term.pronoun == key.pronoun) * 3
            + (term.offstage == key.offstage) * 3
            + (lead in term.leads) * 2
            + (key.kind is TermKind.CODE and _echoes(term.text, line)) * 3
            + (term.is_named and len(term.sentences) > 1) * 5  # a passing name may be a misprint
            - abs(term.weight - key.weight)  # one rare word among familiar ones would stand out
        )

    return [
        Answer(term.text, told[0], " ".join(told[1:]), misfit=-fit(term))
        for term in terms
        if could_pass_for(term, key) and not _may_be(term, key)
        if not (is_sexed and term.is_other_sex(key))
        for told in [contexts.get(term.key) or [""]]
    ]


def could_pass_for(term: Term, key: Term) -> bool:
    """A place is no person, a plural no singular, and a command no file's name."""
    return (term.kind, term.oblique, _form(term)) == (key.kind, key.oblique, _form(key))


def _form(term: Term) -> tuple[bool, ...]:
    """A noun's number and capital, and whether code is a name of data rather than a command."""
    if term.kind is TermKind.NOUN:
        return bool(regex.search(r"..[^isu]s$", term.key)), term.text.istitle()
    return (bool(regex.search(r"^[.$]|[_=]", term.text)),) if term.kind is TermKind.CODE else ()


def _echoes(code: str, line: str) -> bool:
    """Whether code is spelt much like a word of the line, as `sdiff` is like "diff"."""
    return any(
        word in code.split() or SequenceMatcher(None, word, code).find_longest_match().size >= ECHO
        for word in WORD.findall(line.casefold())
    )


def _may_be(one: Term, other: Term) -> bool:
    """As "Lizzy" may be "Elizabeth". Two terms that the author defines are two things."""
    short, full = sorted((one.key.split()[-1], other.key.split()[-1]), key=len)
    if one.kind is TermKind.NAME and short[:3] in full:
        return True
    return one.overlaps(other) and not (one.marked and other.marked)
