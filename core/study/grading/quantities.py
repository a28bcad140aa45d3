"""Rewrites words so that equal amounts, units and dates become equal words."""

from collections.abc import Sequence
from fractions import Fraction

import regex

from core.study.grading.numerals import NUMERAL, roman_value, value_of
from core.study.grading.patterns import rewriter
from core.study.grading.units import is_unit, unit_name

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ORDINALS = {regex.sub("y$", "ie", word) + "th": word for word in _CARDINALS | _SCALES} | {
    "first": "one", "second": "two", "third": "three", "fifth": "five", "eighth": "eight",
    "ninth": "nine", "twelfth": "twelve",
}  # fmt: skip
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"


def _month(short: regex.Match[str]) -> str:
    return next(month for month in MONTHS.split("|") if month.startswith(short[0]))


_N = r"\d[\d/]*"
# Applied in order to the words joined by spaces, once amounts are digits.
_with_plain_units_and_dates = rewriter(
    (r"(?<=\d) (?:st|nd|rd|th)\b", "th"),
    (rf"(?:^(?:minus|negative) |(?<!\S)- )(?={_N})", "-"),
    (r"^\+ (?=\d)", ""),
    (r"(?<=\d \p{L}+ )/(?= )", "per"),
    (r"(?<=\d )(?:square|sq) (\p{L}+)$", lambda area: f"{unit_name(area[1])} 2"),
    (r"(?<=\d )(?:cubic|cu) (\p{L}+)$", lambda volume: f"{unit_name(volume[1])} 3"),
    (r"(?<=\d )(?:in|inches)(?=$| [23]$)", "inch"),
    (r"(?<=\d )mph\b", "mile per hour"),
    (r"(?<=\d )(?:kph|kmh)\b", "kilometer per hour"),
    (r"(?<=\b\d{3}0 )second\b", "s"),  # the 1960s
    (r"(?<=\d )per cent\b", "percent"),
    (r"(?<=\d )(?:degree )?([cf])(?:elsius|ahrenheit)?$", r"degree \1"),
    (rf"(?<!\S)(dollar|euro|pound|yen) ({_N})", r"\2 \1"),
    (r"(?<=\d )(?:b c e|b c|bce)\b", "bc"),
    (r"(?<=\d )(?:a d|c e|ce)\b", "ad"),
    (r"^(?:ad|a d) (\d+)$", r"\1 ad"),
    (r"\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b(?= \d)", _month),
    (rf"\b({MONTHS}) (?:the )?(\d\d?)(?:th)?\b", r"\2 \1"),
    (rf"\b(\d\d?)th (?:of )?({MONTHS})\b", r"\1 \2"),
    (r"(?<=\p{L}) the (\d+)th$", r" \1"),
)
_NUMERAL = regex.compile(NUMERAL)


def with_plain_quantities(words: Sequence[str]) -> list[str]:
    """Normalise numbers and units, as ["twenty", "five", "kg"] to ["25", "kilogram"]."""
    plain: list[str] = []
    at = 0
    while at < len(words):
        amount, used = (
            ("", 0) if plain[-1:] == ["per"] and words[at] == "second" else _amount(words, at)
        )
        if used:
            plain.append(amount)
        elif words[at] in "$€£¥" or (plain and _takes_a_unit(plain[-1])):
            plain.append(unit_name(words[at]))
        else:
            plain.append(words[at])
        at += used or 1
    line = _with_plain_units_and_dates(" ".join(plain))
    if percentage := regex.fullmatch(r"(-?\d{1,20}(?:/[1-9]\d{0,20})?) percent", line):
        line = str(Fraction(percentage[1]) / 100)
    return line.split()


def _takes_a_unit(before: str) -> bool:
    return before in ("per", "/") or before.lstrip("#")[:1].isdigit()


def _amount(words: Sequence[str], at: int) -> tuple[str, int]:
    """The amount that starts at this word, in digits, and how many words it takes."""
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if _NUMERAL.fullmatch(word):
        value = value_of(word)
        if value is None:
            return f"#{word}", 1
        return (str(value * _SCALES[following]), 2) if following in _SCALES else (str(value), 1)
    # A lone I, V or X is a numeral only after a name, as in Elizabeth I.
    may_be_roman = len(word) > 1 or (word in "ivx" and at > 0 and not following)
    if may_be_roman and not is_unit(word) and (roman := roman_value(word)):
        return str(roman), 1
    if word == "half" and len(words) == 1:
        return "1/2", 1
    count = 1 if word == "a" else _CARDINALS.get(word, 0)
    if 0 < count < 10 and (parts := _PARTS.get(following.removesuffix("s"))):
        return str(Fraction(count, parts)), 2
    if word == "a" and following in _SCALES:
        amount, used = _spelt_amount(words[at + 1 : at + 16])
        return amount, used + 1
    return _spelt_amount(words[at : at + 16])


def _spelt_amount(words: Sequence[str]) -> tuple[str, int]:
    total = group = used = 0
    room = 100  # the next word must be smaller than this: "twenty one", but not "one two"
    for at, written in enumerate(words):
        if written == "and" and used == at > 0 and words[at - 1] in _SCALES:
            continue
        word = written if written == "second" and at > 0 else _ORDINALS.get(written, written)
        if word in _CARDINALS and _CARDINALS[word] < room:
            group += _CARDINALS[word]
            room = 10 if _CARDINALS[word] >= 20 else 0
        elif at == 1 and 10 < group < 20 and _CARDINALS.get(word, 0) >= 10:  # nineteen eighty
            group, room = group * 100 + _CARDINALS[word], 10 if _CARDINALS[word] >= 20 else 0
        elif word == "hundred":
            group, room = (group or 1) * 100, 100
        elif word in _SCALES:
            total, group, room = total + (group or 1) * _SCALES[word], 0, 100
        else:
            break
        used = at + 1
        if word != written:
            return f"{total + group}th", used
    return str(total + group), used
