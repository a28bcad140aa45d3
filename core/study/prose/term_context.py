"""What the words around an English term say of it: where it fits, and if it is a he or a she."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from core.study.prose.sentences import Sentence
from core.study.prose.terms import Term, TermKind, pattern_of

USES_READ = 12
SURE = 0.7  # the share of the pronouns after a name that must agree

_LEAD = regex.compile(r"(?ir)(\w+) (?:the|an?|that|this|his|her|its|their) (?:\w+ ){0,2}?$")
_PRONOUN = regex.compile(r"\b(?:(?P<he>he|his|himself)|(?P<she>she|her|herself))\b")
_TITLE = regex.compile(r"(?:(?P<he>Mr|Sir|Lord|King)|(?P<she>Mrs|Miss|Ms|Lady|Queen))\b")
_AT_A_PLACE = regex.compile(
    r"(?<!\b(?:look|smil|laugh|glanc|star|interest|trust)\w* )\b(?:at|in) $"
)
_ACTS = regex.compile(r"['’]s\b| (?:\w+ed|had|was|said|would|could)\b")


def lead_in(before: str) -> str:
    """The word before a noun phrase: "through" in "through the little door"."""
    found = _LEAD.search(before)
    return found[1].lower() if found else ""


def pronoun_in(words: str) -> str:
    """The first gendered pronoun in the words, as "he" or "she"."""
    found = _PRONOUN.search(words)
    return (found.lastgroup or "") if found else ""


def in_company(terms: Sequence[Term], sentences: Sequence[Sentence]) -> tuple[Term, ...]:
    misters = {term.text.removeprefix("Mr. ") for term in terms if term.text.startswith("Mr. ")}
    return tuple(
        replace(term, pronoun="he") if term.text in misters else _read(term, sentences)
        for term in terms
    )


def _read(term: Term, sentences: Sequence[Sentence]) -> Term:
    uses = (sentences[at].text for at in term.sentences[:USES_READ])
    around = [
        (use[: found.start()], use[found.end() :])
        for use in uses
        if (found := pattern_of(term.text).search(use))
    ]
    if term.kind is TermKind.NOUN:
        return replace(term, leads=frozenset(lead_in(before) for before, _ in around) - {""})
    if term.kind is not TermKind.NAME:
        return term
    if title := _TITLE.match(term.text):
        return replace(term, pronoun=title.lastgroup or "")
    located = any(_AT_A_PLACE.search(before) for before, _ in around)
    if located and not term.article and not any(_ACTS.match(after) for _, after in around):
        return replace(term, kind=TermKind.PLACE, oblique=False)
    return replace(term, pronoun=_pronoun([after for _, after in around]))


def _pronoun(endings: Sequence[str]) -> str:
    votes = Counter(filter(None, map(pronoun_in, endings)))
    sure = [word for word, times in votes.items() if times >= max(SURE * votes.total(), 2)]
    return sure[0] if sure else ""
