"""Highlights the differences between a typed answer and the card's."""

import unicodedata
from difflib import SequenceMatcher

import regex

from core.engine.text import Part, Style, Text, styled, text

MARKED = Style.BOLD | Style.UNDERLINE

_GRAPHEME = regex.compile(r"\X")
_WORD = regex.compile(r"\w+|\X")
_MOST_GRAPHEMES = 300  # matching is quadratic, so longer answers are compared by words


def difference(expected: str, typed: str) -> tuple[Text, Text]:
    """The typed answer and the expected one, each with what the other lacks marked."""
    unit = _GRAPHEME if max(len(expected), len(typed)) <= _MOST_GRAPHEMES else _WORD
    given, wanted = unit.findall(typed.strip()), unit.findall(expected.strip())
    matcher = SequenceMatcher(None, _keys(given), _keys(wanted), autojunk=unit is _WORD)
    given_parts: list[Part] = []
    wanted_parts: list[Part] = []
    for change, given_from, given_to, wanted_from, wanted_to in matcher.get_opcodes():
        style = Style.PLAIN if change == "equal" else MARKED
        given_parts.append(styled(style, "".join(given[given_from:given_to])))
        wanted_parts.append(styled(style, "".join(wanted[wanted_from:wanted_to])))
    return text(*given_parts), text(*wanted_parts)


def _keys(units: list[str]) -> list[str]:
    return [unicodedata.normalize("NFKC", unit).casefold() for unit in units]
