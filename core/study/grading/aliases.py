"""Tells brackets that give another name for the answer from those that only add a note."""

import regex

from core.study.grading.chemistry import is_formula_of
from core.study.grading.english import american
from core.study.grading.units import SYMBOLS, is_unit

_AMOUNT = regex.compile(r"[~≈]?-?\d[\d.,]* ?(°?\p{L}+)(?:(?:/| per )\p{L}+)?")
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


def has_letters_of(short: str, long: str) -> bool:
    """Whether `long` starts as `short` does, and has its other letters in order."""
    letters = iter(long)
    return short[:1] == long[:1] and all(each in letters for each in short)


def _stands_for(short: str, long: str) -> bool:
    if _AMOUNT.fullmatch(short) and _AMOUNT.fullmatch(long):  # 5 kg (11 lb)
        return all(is_unit(_AMOUNT.sub(r"\1", text)) or "°" in text for text in (short, long))
    is_symbol = SYMBOLS.get(short) == american(long.lower())
    return is_symbol or _abbreviates(short, long) or is_formula_of(short, long)


def _abbreviates(short: str, long: str) -> bool:
    is_initials = regex.fullmatch(r"\p{Ll}?\p{Lu}{2,6}", short) and len(long) > len(short)
    return bool(is_initials) and has_letters_of(short.lower(), long.lower())
