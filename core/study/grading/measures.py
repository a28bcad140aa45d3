"""An amount without its unit, and a date or a time in another form or in part."""

from fractions import Fraction

import regex

from core.study.grading.phrases import plain_words
from core.study.grading.quantities import MONTHS
from core.study.grading.units import SIZES, is_unit
from core.study.grading.verdicts import INCOMPLETE, NO_UNIT, RIGHT, WRONG, Grade

_MEASURE = regex.compile(r"(-?\d[\d.,/]*(?: ?\* ?10\^-?\d+)?) ?(°?\p{L}[\p{L}\d/^*·° -]*)\.?")
_AMOUNT = regex.compile(r"(-?\d{1,30}(?:/[1-9]\d{0,30})?) (\p{L}+)( per \p{L}+)?")
_NEEDS_CAPITALS = regex.compile(r"M|S|P(?!a)")  # plain words cannot tell MW from mW
_DATE = regex.compile(rf"(?:(\d\d?) )?({MONTHS}) (\d{{3,4}})")
_IN_DIGITS = regex.compile(r"\d+([-./])\d+\1\d+")
_CLOCK = regex.compile(r"([012]?\d)(?::([0-5]\d))?(?: ?([ap])\.?m\.?)?")
_YEARS = regex.compile(r"(\d\d)(\d\d) to \1(\d\d)")
_THINGS = regex.compile(
    r"AD|CE|(?!pairs|dozens|times|weeks|months|decades|centuries|inches|yards|tons|\w*ions$)"
    r"\p{Ll}{3,}s"
)
_ASKS_FOR_A_UNIT = regex.compile(r"\d|convert|express|how many|\bin \w+\W*$", regex.IGNORECASE)
_NAMED_IN_QUESTIONS = frozenset({"day", "year", "hour", "minute", "second", "degree"})


def compare_amounts(answer: str, typed: str, question: str) -> Grade:
    if (theirs := _time_of_day(answer)) and theirs == _time_of_day(typed):
        return RIGHT
    wanted, given = plain_words(answer), plain_words(typed)
    if date := _DATE.fullmatch(" ".join(wanted)):
        if date[1] and _IN_DIGITS.fullmatch(typed):
            day, month, year = int(date[1]), MONTHS.split("|").index(date[2]) + 1, int(date[3])
            orders = ([day, month, year], [month, day, year], [year, month, day])
            return RIGHT if [*map(int, regex.findall(r"\d{1,4}", typed))] in orders else WRONG
        return INCOMPLETE if given in (wanted[-1:], wanted[-2:]) and given != wanted else WRONG
    if years := _YEARS.fullmatch(" ".join(wanted)):
        return RIGHT if given == [years[1] + years[2], "to", str(int(years[3]))] else WRONG
    if are_same_amount(answer, typed) and not _ASKS_FOR_A_UNIT.search(question):
        return RIGHT
    measure = _MEASURE.fullmatch(answer)
    if not measure or plain_words(measure[1]) != given or ("/" in typed and typed != measure[1]):
        return WRONG
    if _is_unit_of_measure(measure[2]):
        return NO_UNIT
    is_count = _THINGS.fullmatch(measure[2]) and not is_unit(measure[2]) and " " in answer
    return RIGHT if is_count else WRONG


def are_same_amount(answer: str, typed: str) -> bool | None:
    """Whether 1.5 kg is 1500 g. None if they are not two exact amounts in kindred units."""
    if _NEEDS_CAPITALS.search(answer + typed):
        return None
    sizes = []
    for text in (answer, typed):
        found = _AMOUNT.fullmatch(" ".join(plain_words(text)))
        if not found or not (unit := SIZES.get(found[2]) or SIZES.get(found[2].removesuffix("s"))):
            return None
        sizes.append(((unit[0], found[3]), Fraction(found[1]) * unit[1]))
    (kind, size), (other_kind, other) = sizes
    is_rounded = size != other and abs(size - other) * 50 <= abs(size)
    return None if kind != other_kind or is_rounded else size == other


def _time_of_day(text: str) -> tuple[int, int] | None:
    time = _CLOCK.fullmatch(text.lower())
    if not time or not (time[2] or time[3]) or (not time[3] and len(time[1]) < 2):
        return None
    hour = int(time[1]) % 12 + 12 * (time[3] == "p") if time[3] else int(time[1])
    return hour, int(time[2] or 0)


def _is_unit_of_measure(text: str) -> bool:
    """A question tends to name days or degrees, so leaving those out may be right."""
    units = regex.findall(r"(?!per\b)\b\p{L}+", text)
    if len(units) == 1 and units[0].removesuffix("s") in ("", *_NAMED_IN_QUESTIONS):
        return False
    return text in ("°C", "°F") or all(map(is_unit, units))
