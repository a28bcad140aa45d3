"""Tells brackets that give another name for the answer from those that only add a note."""

import regex

from core.study.grading.chemistry import is_formula_of
from core.study.grading.english import american
from core.study.grading.units import SYMBOLS

_ALSO = regex.compile(r"(?:or|also(?: called| known as)?|aka|a\.k\.a\.):? (?=\w)")


def alias(outside: str, inside: str) -> str:
    """The other name for the answer that the brackets give, or "" if they only hold a note."""
    if also := _ALSO.match(inside):
        other = inside[also.end() :]
        return other if len(other.split()) >= len(outside.split()) else ""  # "black tea (or green)"
    return inside if _stands_for(inside, outside) or _stands_for(outside, inside) else ""


def is_given_away(answer: str, question: str) -> bool:
    """Whether the question contains the answer, as "What is DNA short for?" does "DNA"."""
    return bool(regex.search(rf"(?<!\w){regex.escape(answer)}(?!\w)", question, regex.IGNORECASE))


def _stands_for(short: str, long: str) -> bool:
    is_symbol = SYMBOLS.get(short) == american(long.lower())
    return is_symbol or _abbreviates(short, long) or is_formula_of(short, long)


def _abbreviates(short: str, long: str) -> bool:
    if not regex.fullmatch(r"\p{Ll}?\p{Lu}{2,6}", short) or len(long) <= len(short):
        return False
    letters = iter(long.lower())
    return short[0].lower() == long[0].lower() and all(each in letters for each in short.lower())
