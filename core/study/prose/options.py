"""Wrong answers for a gap: other terms that grammar and plain sense do not rule out."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from random import Random

import regex

from core.study.prose.gaps import GAP, Gap
from core.study.prose.languages import WORD
from core.study.prose.term_context import lead_in, pronoun_in
from core.study.prose.terms import Term, TermKind, pattern_of

WRONG_OPTIONS = 3
STANDS_OUT = 2.5  # times as long as every wrong option
ECHO = 4  # letters running that a key shares with another word of its sentence

_ARTICLE = regex.compile(r"(?i)\b(?:the|an?) $")


def as_choice(gap: Gap, terms: Sequence[Term], chance: Random) -> tuple[str, list[str]] | None:
    """The sentence with its gap, and the options, key first. The grammar gives nothing away."""
    before, key = gap.before, gap.term.text
    article = _ARTICLE.search(before)
    # "the Queen" can stand in for "Alice" only if the article is inside the gap.
    whole = gap.term.is_named and bool(article) == (gap.term.phrase != key)
    wrong = list(_stand_ins(gap, terms, whole, chance))
    if len(wrong) < WRONG_OPTIONS or all(len(key) > STANDS_OUT * len(one.text) for one in wrong):
        return None
    if _echoes(gap.term, gap) and not any(_echoes(term, gap) for term in wrong):
        return None
    if article and whole:
        before = before[: article.start()]
    elif article and article[0].lower() != "the ":
        before = f"{before[: article.start() + 1]}(n) "
    options = [term.phrase if whole else term.text for term in (gap.term, *wrong)]
    if not before and gap.term.kind is not TermKind.CODE:
        options = [option[0].upper() + option[1:] for option in options]
    return f"{before}{GAP}{gap.after}", options


def could_pass_for(term: Term, key: Term) -> bool:
    """Whether `term` is the same kind of thing as the answer `key`, and so a plausible option."""
    return (term.kind, term.oblique, _shape(term)) == (key.kind, key.oblique, _shape(key))


def _stand_ins(gap: Gap, terms: Sequence[Term], whole: bool, chance: Random) -> Iterator[Term]:
    key, lead = gap.term, lead_in(gap.before)

    def likeness(term: Term) -> float:
        return (
            (term.article == key.article) * (1 if whole else 3)
            + (term.marked == key.marked) * 2
            + (term.key[-2:] == key.key[-2:])
            + ((" " in term.text) == (" " in key.text)) * (3 if key.kind is TermKind.CODE else 1)
            + (term.pronoun == key.pronoun) * 3
            + (term.offstage == key.offstage) * 3
            + (lead in term.leads) * 4
            + min(len(term.leads & key.leads), 2)
            + _echoes(term, gap) * 2
            + (term.is_named and len(term.sentences) > 1) * 5  # a passing name may be a misprint
            # The one rare word among three familiar ones would be the key, and the reverse.
            - abs(term.weight - key.weight)
            + chance.random() * 1.5
        )

    taken = [key]
    for term in sorted((term for term in terms if could_pass_for(term, key)), key=likeness)[::-1]:
        if len(taken) > WRONG_OPTIONS:
            return
        clashes = any(term.overlaps(other) or _may_be_nickname(term, other) for other in taken)
        if not (clashes or _is_ruled_out(term, gap)):
            taken.append(term)
            yield term


def _is_ruled_out(term: Term, gap: Gap) -> bool:
    """Whether the sentence rules the term out, by containing it or by the wrong "he" or "she"."""
    is_told = term.is_other_sex(gap.term) and pronoun_in(gap.after) == gap.term.pronoun
    return is_told or bool(pattern_of(term.text).search(gap.sentence.text))


def _shape(term: Term) -> tuple[bool, ...]:
    """A noun's number and capital, and whether code is a name of data rather than a command."""
    if term.kind is TermKind.NOUN:
        return bool(regex.search(r"..[^isu]s$", term.key)), term.text.istitle()
    return (bool(regex.search(r"^[.$]|[_=]", term.text)),) if term.kind is TermKind.CODE else ()


def _echoes(term: Term, gap: Gap) -> bool:
    """Whether code is spelt much like a word beside the gap, as `sdiff` is like "diff"."""
    return term.kind is TermKind.CODE and any(
        word in term.key.split()
        or SequenceMatcher(None, word, term.key).find_longest_match().size >= ECHO
        for word in WORD.findall(f"{gap.before} {gap.after}".casefold())
    )


def _may_be_nickname(one: Term, other: Term) -> bool:
    """Whether one name may be short for the other, as "Lizzy" is for "Elizabeth"."""
    short, full = sorted((one.key.split()[-1], other.key.split()[-1]), key=len)
    return one.kind is TermKind.NAME and short[:3] in full
