"""Messages, numbers, lists and dates in the current language.

    tr("Deleted {deck}.", deck=deck.title)
    tr_n("{n} card is due.", "{n} cards are due.", due)
    TOO_LATE = phrase("That has closed.")

A message is a literal, with the placeholders and format specs of an f-string. `rich` and `rich_n`
in `core.engine.text` take formatted values. Babel is imported late, since English needs none of it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from functools import cache
from string import Formatter
from typing import Annotated, Any, TypeAlias

from pydantic import PlainSerializer, PlainValidator

from core.engine.language import ENGLISH, PSEUDO, catalogue, current_language, pseudo, speaking

TYPED = "typed words"  # the context of `synonyms`

_MONDAY = date(2024, 1, 1)


def tr(message: str, /, context: str = "", **values: object) -> str:
    """`context` tells apart two meanings of the same English, as with "Open"."""
    return _filled(template(context, message), values)


def tr_n(one: str, many: str, n: int, /, context: str = "", **values: object) -> str:
    """A message that depends on a count. `{n}` shows the count, as in "1,200"."""
    return _filled(template(context, one, many, n), {"n": n, **values})


class Phrase(str):
    """A message that is translated when it is shown, for constants, tables and stored state.

    It compares, hashes and concatenates as its English. `str`, f-strings, placeholders, `text`
    and a `Screen`'s controls give it in the current language.
    """

    __slots__ = ("_source",)
    _source: tuple[str, str, str, dict[str, Any]]

    def __new__(cls, context: str, one: str, many: str, values: dict[str, Any]) -> "Phrase":
        with speaking(ENGLISH):
            made = super().__new__(cls, _rendered(context, one, many, values))
        made._source = context, one, many, values
        return made

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self._source

    def __str__(self) -> str:
        return english(self) if current_language() == ENGLISH else _rendered(*self._source)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def phrase(message: str, /, context: str = "", **values: str | float) -> str:
    return Phrase(context, message, "", values)


def phrase_n(one: str, many: str, n: int, /, context: str = "", **values: str | float) -> str:
    return Phrase(context, one, many, {"n": n, **values})


def english(wording: str) -> str:
    """A phrase as plain English, for a button's value, a file or a log."""
    return str.__str__(wording)


def _dumped(value: Any) -> Any:
    if not isinstance(value, Phrase):
        return value
    *message, values = value._source
    return [*message, {name: _dumped(each) for name, each in values.items()}]


def _loaded(stored: Any) -> Any:
    match stored:
        case [str(context), str(one), str(many), dict(values)]:
            return Phrase(context, one, many, {name: _loaded(v) for name, v in values.items()})
        case str() | int() | float():
            return stored
    raise ValueError("neither text nor a phrase")


# A field of a document that keeps a phrase as its message and values, and other text as it is.
Wording: TypeAlias = Annotated[str, PlainValidator(_loaded), PlainSerializer(_dumped)]


def synonyms(words: str, /) -> tuple[str, ...]:
    """What may be typed for "off, none": those words, and the current language's, in lower case."""
    both = f"{words},{template(TYPED, words)}".casefold()
    return tuple(dict.fromkeys(word.strip() for word in both.split(",")))


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


def template(context: str, one: str, many: str = "", n: int = 1) -> str:
    """A message's translation, with its placeholders still in it."""
    found = catalogue(current_language())
    if many:
        return found.npgettext(context, one, many, n) if context else found.ngettext(one, many, n)
    return found.pgettext(context, one) if context else found.gettext(one)


def pieces(message: str, values: Mapping[str, Any]) -> Iterator[Any]:
    """A template's text and values in turn. Values are never parsed, and spans stay spans."""
    for literal, name, spec, _ in Formatter().parse(message):
        yield literal
        if name:
            value = values[name]
            if isinstance(value, int | float):
                yield format_number(value, spec or ("," if name == "n" else ""))
            else:
                yield value if isinstance(value, tuple | None) else format(value, spec or "")


def _filled(message: str, values: Mapping[str, object]) -> str:
    return "".join(pieces(message, values)) if "{" in message else message


def _rendered(context: str, one: str, many: str, values: Mapping[str, Any]) -> str:
    return _filled(template(context, one, many, values.get("n", 1)), values)


def format_number(value: float, spec: str = ",") -> str:
    """By a format spec such as ",", ".1f" or ".0%", with the language's own signs."""
    figures = format(value, spec)
    return figures.translate(_number_signs(locale)) if (locale := _locale()) else figures


@cache
def _number_signs(locale: str) -> dict[int, str]:
    from babel import numbers

    percent = numbers.format_percent(0, locale=locale).replace("0", "")
    group, decimal = numbers.get_group_symbol(locale), numbers.get_decimal_symbol(locale)
    return str.maketrans({",": group, ".": decimal, "%": percent})


def format_list(items: Iterable[str], *, either: bool = False) -> str:
    """As in "a, b and c", or "a, b or c"."""
    words = [str(item) for item in items]
    if locale := _locale():
        from babel import lists

        return lists.format_list(words, "or" if either else "standard", locale)
    last = _accented(" or " if either else " and ")
    return last.join((", ".join(words[:-1]), words[-1])) if len(words) > 1 else "".join(words)


def format_date(
    day: date, *, weekday: bool = False, year: bool = False, short: bool = False
) -> str:
    """From "12 March" to "Friday 12 March 2027" or, if `short`, "Fri 12 Mar 2027"."""
    name = weekday_name(day.weekday(), short=short) if weekday else ""
    if locale := _locale():
        from babel import dates

        skeleton = "y" * year + ("MMMd" if short else "MMMMd")
        noon = datetime.combine(day, time(12))
        return f"{name}, " * weekday + dates.format_skeleton(skeleton, noon, locale=locale)
    written = f"{name} {day.day} {month_name(day.month, short=short)}".lstrip()
    return f"{written} {day.year}" if year else written


def format_time(at: time | datetime) -> str:
    """On the 24-hour clock, as in "18:30"."""
    if locale := _locale():
        from babel import dates

        moment = datetime.combine(_MONDAY, time(at.hour, at.minute))
        return dates.format_skeleton("Hm", moment, locale=locale)
    return f"{at:%H:%M}"


def weekday_name(weekday: int, *, short: bool = False) -> str:
    """Monday is 0."""
    return _name(_MONDAY.replace(day=1 + weekday), *(("%a", "ccc") if short else ("%A", "cccc")))


def month_name(month: int, *, short: bool = False) -> str:
    """January is 1."""
    return _name(_MONDAY.replace(month=month), *(("%b", "LLL") if short else ("%B", "LLLL")))


def language_name(language: str, spoken: str = "") -> str:
    """What its speakers call it, as in "Español", or those of the `spoken` language."""
    if language == PSEUDO:
        return language_name(ENGLISH, spoken)
    from babel import Locale

    spoken = ENGLISH if spoken == PSEUDO else spoken or language
    name = Locale.parse(language).get_display_name(spoken) or language
    return name[0].upper() + name[1:]


def _name(day: date, in_english: str, pattern: str) -> str:
    if locale := _locale():
        from babel import dates

        return dates.format_date(day, pattern, locale)
    return _accented(format(day, in_english))


def _locale() -> str:
    """The current language, unless its formats are the English ones."""
    return "" if (language := current_language()) in (ENGLISH, PSEUDO) else language


def _accented(words: str) -> str:
    return pseudo(words) if current_language() == PSEUDO else words
