"""Reads a number written in digits, and finds its names in other languages."""

from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import regex

from core.study.grading.folding import answer_key

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_GROUPED = (
    r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?"  # 1,000.5 and 1,00,000
    r"|[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?"
)
# One point before three digits is a decimal point (3.142), unless they are all zeros.
_DOT_GROUPED = r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d+|\.000)"
NUMERAL = (
    r"(?:10\^[-+]?\d{1,2}(?!\d)|\d+(?:\.\d+){2,}(?![\d,])|(?:\d+ )?\d+/\d+(?![\d/]|\.\d)"
    rf"|(?:(?:{_GROUPED}|{_DOT_GROUPED})(?!\d)|\d+(?:\.\d+|(?<!,\d+),\d+(?![\d,]))?|(?<![\w.])\.\d+)"
    r"(?:(?:[eE]| ?[*x·] ?10\^)[-+]?\d{1,2}(?!\d))?)"
)
_POWER = regex.compile(r" ?[*x·] ?10\^|E")
_LONGEST = 40
_ROMAN = regex.compile(r"m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}

_LANGUAGES = (
    (r"\p{Latin}", ("es", "fr", "de", "it", "pt", "nl", "sv", "pl", "tr")),
    (r"\p{Cyrillic}", ("ru", "uk")),
    (r"\p{Greek}", ("el",)),
    (r"\p{Arabic}", ("ar", "fa")),
    (r"\p{Devanagari}", ("hi",)),
    (r"\p{Han}", ("zh", "ja")),
    (r"\p{Hangul}", ("ko",)),
)


def value_of(numeral: str) -> Fraction | None:
    """The numeral's value, or None for digits that are not an amount: 007, 1.2.3, 1/0."""
    if len(numeral) > _LONGEST or regex.match(r"0\d\d", numeral):
        return None
    digits, _, power = _POWER.sub("e", regex.sub(r"^10\^", "1e", numeral)).partition("e")
    if regex.fullmatch(_DOT_GROUPED, digits):
        digits = digits.replace(".", "")
    elif regex.fullmatch(_GROUPED, digits):
        digits = regex.sub(r"[ ']" if regex.search(r"[ ']", digits) else ",", "", digits)
    try:
        parts = [Fraction(part) for part in digits.replace(",", ".").split()]
    except (ValueError, ZeroDivisionError):
        return None
    return sum(parts, Fraction()) * Fraction(10) ** int(power or 0)


def roman_value(word: str) -> int:
    """The value of a lower-case Roman numeral, or 0 if the word is not one."""
    if not _ROMAN.fullmatch(word):
        return 0
    digits = [_ROMAN_DIGITS[letter] for letter in word]
    return sum(-digit if digit < after else digit for digit, after in pairwise([*digits, 0]))


def is_name_of(digits: str, name: str) -> bool:
    """Whether `name` is the whole number `digits` in words, in a language other than English."""
    if not regex.fullmatch(r"0|[1-9][0-9]{0,6}", digits):
        return False
    return any(
        _letters(name) == _letters(spelling)
        for script, languages in _LANGUAGES
        if regex.match(script, name)
        for language in languages
        for spelling in _speller(language).format_number(int(digits)).text_by_ruleset.values()
    )


def _letters(text: str) -> str:
    return regex.sub(r"[\s-]", "", answer_key(text))


@cache
def _speller(language: str) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)
