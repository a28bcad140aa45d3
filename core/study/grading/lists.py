"""Compares an answer of several items, which may come in any order or only in part."""

from collections.abc import Callable, Sequence

import regex

from core.study.grading.forms import CONJUNCTION, is_series, split
from core.study.grading.notation import is_notation
from core.study.grading.verdicts import (
    INCOMPLETE,
    MISORDERED,
    RIGHT,
    WRONG,
    Grade,
    best,
    worst,
)

Compare = Callable[[str, str], Grade]

_MOST_ITEMS = 12
_MOST_WORDS = 4
_SEQUENCE = 4  # so many items with no "and" are usually steps, or a series

_SEPARATOR = regex.compile(rf"{CONJUNCTION.pattern}|(?<!\d),|,(?!\d)|[;\n]")
_TYPED_SEPARATOR = regex.compile(rf"{_SEPARATOR.pattern}|(?<!\d)/| or ")
_BULLET = regex.compile(r"^(?:[-*•]|\d\d?[.)]) +", regex.MULTILINE)
_NO_LIST = regex.compile(
    r"\b(?:between|entre|zwischen|между|not|no|neither|without|then|before|after|than|if|yes"
    r"|(?-i:I)|you|we|they|is|are|was|hundred|please|hello)\b|\?",
    regex.IGNORECASE,
)


def compare_list(answer: str, typed: str, compare: Compare) -> Grade:
    """Right with every item, close with some, and wrong with any item that does not belong."""
    wanted = _items(answer)
    if not wanted:
        return WRONG
    given = split(_TYPED_SEPARATOR, typed)
    if len(given) == 1 and all(" " not in item for item in wanted):
        given = typed.split()
    if not 0 < len(given) <= len(wanted):
        return WRONG
    grades, places = [RIGHT], list[int]()
    for item in given:
        options = {at: compare(each, item) for at, each in enumerate(wanted) if at not in places}
        grades.append(best(options.values()))
        if grades[-1] == WRONG:
            return WRONG
        places.append(next(at for at, grade in options.items() if grade == grades[-1]))
    if places != sorted(places) and not CONJUNCTION.search(answer):
        if regex.search(r"\d", answer):
            return WRONG
        if len(wanted) >= _SEQUENCE or is_series(wanted):
            grades.append(MISORDERED)
    if len(given) < len(wanted):
        is_adrift = is_series(wanted) and not CONJUNCTION.search(answer) and places[0] > 0
        grades.append(WRONG if is_adrift else INCOMPLETE)  # a series is recited from its start
    return worst(grades)


def compare_alternatives(forms: Sequence[str], typed: str, compare: Compare) -> Grade:
    """Grade an answer that gives several of the alternatives: right if each of them is."""
    given = split(_TYPED_SEPARATOR, typed)
    if not 1 < len(given) < min(len(forms), _MOST_ITEMS):
        return WRONG
    grades = [RIGHT]
    for item in given:
        grades.append(best(compare(form, item) for form in forms))
        if grades[-1] == WRONG:
            break
    return worst(grades)


def _items(answer: str) -> list[str]:
    text = _BULLET.sub("", answer)
    items = split(_SEPARATOR, text)
    if not 1 < len(items) <= _MOST_ITEMS or _NO_LIST.search(text):
        return []
    if any(len(item.split()) > _MOST_WORDS for item in items):
        return []
    if CONJUNCTION.search(text) or "\n" in text:
        return items
    return items if len(items) > 2 and not is_notation(text) else []
