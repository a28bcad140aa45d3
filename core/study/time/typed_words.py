"""Rewrites the current language's words for times and dates into the English that is parsed.

The words come from the catalogue, and the names of months and weekdays from Babel. Each list of
synonyms is rewritten to its first word. Case and accents do not count.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from core.engine.language import ENGLISH, PSEUDO, current_language, speaking
from core.engine.text import unaccented
from core.engine.wording import synonyms

if TYPE_CHECKING:
    from babel import Locale

# fmt: off
MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september",
          "october", "november", "december")
# fmt: on


def folded(typed: str) -> str:
    bare = unaccented(typed.casefold())
    return re.sub("[–—]", "-", " ".join(bare.split())).replace("’", "'").strip('"“”«»')


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words in folded text, the longest first.

    A word may touch a figure. The "a" of "a.m." is no word.
    """
    forms = sorted({_key(word) for word in words}, key=len, reverse=True)
    choices = "|".join("[ -]".join(map(re.escape, form.split())) for form in forms)
    return rf"(?<![^\W\d])(?:{choices or '(?!)'})(?![^\W\d]|\.m\b)(?:\.(?!\d))?"


def time_in_english(typed: str) -> str:
    """As in “a las ocho de la tarde”, which gives “at 8pm”."""
    return _vocabulary(current_language()).with_times(folded(typed))


def timetable_in_english(typed: str) -> str:
    """As in “по будням в 8”, which gives “to weekdays at 8”."""
    return _vocabulary(current_language()).timetable.rewritten(time_in_english(typed))


def date_in_english(typed: str) -> str:
    """As in “daqui a seis semanas”, which gives “in 6 week”."""
    words = _vocabulary(current_language())
    return words.dates.rewritten(words.with_times(words.with_months(folded(typed))))


def local_data(language: str) -> "Locale | None":
    """Babel's data, for a language other than English."""
    if language in (ENGLISH, PSEUDO):
        return None
    from babel import Locale

    return Locale.parse(language)


class _Table:
    """Words and what each is rewritten to. A word in two lists belongs to the first."""

    def __init__(self, *lists: Sequence[str]) -> None:
        self._meanings = {_key(word): words[0] for words in reversed(lists) for word in words}
        self.pattern = any_of(word for word in self._meanings if re.search(r"[^\d:]", word))

    def get(self, word: str) -> str | None:
        return self._meanings.get(_key(word))

    def rewritten(self, line: str) -> str:
        return re.sub(self.pattern, lambda found: self._meanings[_key(found[0])], line)


class _Vocabulary:
    """The tables of the language that is being spoken."""

    def __init__(self, locale: "Locale | None") -> None:
        days = _weekdays()
        weekdays = [*days, *_names([day[0] for day in days], locale.days if locale else {}, 0)]
        months = _names(MONTHS, locale.months if locale else {}, 1)
        within, every = synonyms("in, within"), synonyms("every, each")
        at, fillers = synonyms("at"), synonyms("the, of, on, for, from, now")
        self.timetable = _Table(*weekdays, *_timetable_words(), every, at)
        morning, night = synonyms("in the morning"), synonyms("at night")
        afternoon, evening = synonyms("in the afternoon"), synonyms("in the evening")
        parts = (("morning", *morning), ("afternoon", *afternoon), ("night", *night, *evening))
        self.dates = _Table(*_date_words(), within, at, fillers, *parts, *weekdays, *months)
        self._months = _Table(*months)
        self._figures = _Table(
            ("12:00", *synonyms("noon, midday, 12 noon, 12 midday")),
            ("0:00", *synonyms("midnight, 12 midnight")),
            *((str(number), *words) for number, words in _numbers().items()),
        )
        self._parts = _Table(("am", *morning), ("pm", *afternoon, *evening), ("night", *night))
        self._ordinal = rf"(?<=\d)[.-]?{any_of(synonyms('st, nd, rd, th'))}"
        self._month = rf"(\d(?:th)? ?(?:{any_of(fillers)} )?)({self._months.pattern})"
        oclock, minutes = (
            any_of(synonyms("o'clock, h, uhr")),
            any_of(synonyms("min, mins, minute, minutes")),
        )
        self._clock = re.compile(
            rf"(?:(?P<within>{any_of(within)} )|(?P<every>{any_of(every)} ))?"
            rf"(?P<at>(?:(?P<early>{self._parts.pattern}) )?{any_of(at)} ?)?"
            r"(?<![\d:./])(?P<hour>\d\d?)"
            rf"(?:(?:[:.]|{oclock}| ?{oclock} (?=\d\d ?{minutes}))(?P<minute>\d\d)"
            rf"(?: ?{minutes})?)?(?![:./]?\d)(?P<oclock> ?{oclock})?"
            rf"(?P<half> {any_of(synonyms('and a half'))})?(?: ?(?P<part>{self._parts.pattern}))?"
        )

    def with_months(self, line: str) -> str:
        """After a figure, a word such as "mar" or "dez" is a month, and no weekday or number."""
        line = re.sub(self._ordinal, "th", line)
        return re.sub(self._month, lambda found: f"{found[1]}{self._months.get(found[2])}", line)

    def with_times(self, line: str) -> str:
        return self._clock.sub(self._time, self._figures.rewritten(line))

    def _time(self, found: re.Match[str]) -> str:
        """A whole hour with no part of the day is written "8h"."""
        hour, minute = found["hour"], found["minute"] or ""
        word = found["part"] or found["early"] or ""
        if not (found["at"] or found["oclock"] or (minute and "." not in found[0])):
            is_unit = self.dates.get(word) == "day"  # "3 дня" is three days, and "в 3 дня" 3pm
            if is_unit or not (word or found["half"]):
                return found[0]
        if found["half"]:
            minute = f"{int(minute or 0) + 30}"
        if not (found["at"] or word):
            if found["within"]:
                return f"in {int(hour) * 60 + int(minute or 0)} min"
            if found["every"] and found["oclock"]:
                return f"every {hour} hours"
        part = self._parts.get(word) or ""
        if part == "night":
            part = "pm" if 6 <= int(hour) != 12 else "am"
        elif (part, hour) == ("am", "12"):
            return found[0]  # noon in some languages, and midnight in others
        clock = f"{hour}:{minute}{part}" if minute else f"{hour}{part or 'h'}"
        return f"at {clock}" if found["at"] else clock


@cache
def _vocabulary(language: str) -> _Vocabulary:
    with speaking(language):
        return _Vocabulary(local_data(language))


def _key(word: str) -> str:
    return folded(word).rstrip(".").replace("-", " ")


def _names(
    meanings: Sequence[str], data: Mapping[str, Mapping[str, Mapping[int, str]]], first: int
) -> list[tuple[str, ...]]:
    """Babel's names and abbreviations, and each start of three letters or more that fits one."""
    fits = defaultdict(set)
    for widths in data.values():
        for index, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
            word = _key(name)
            for size in range(min(3, len(word)), len(word) + 1):
                fits[word[:size]].add(index - first)
    return [
        (meaning, *(word for word, indexes in fits.items() if indexes == {index}))
        for index, meaning in enumerate(meanings)
    ]


def _weekdays() -> list[tuple[str, ...]]:
    """The forms that Babel lacks, such as plurals and cases."""
    return [
        synonyms("monday, mondays"),
        synonyms("tuesday, tuesdays"),
        synonyms("wednesday, wednesdays"),
        synonyms("thursday, thursdays"),
        synonyms("friday, fridays"),
        synonyms("saturday, saturdays"),
        synonyms("sunday, sundays"),
    ]


def _timetable_words() -> list[tuple[str, ...]]:
    return [
        synonyms("daily, every day, everyday"),
        synonyms("weekdays, weekday"),
        synonyms("weekends, weekend"),
        synonyms("to, through"),
        synonyms("and"),
        synonyms("only, on, from, me, please"),
    ]


def _date_words() -> list[tuple[str, ...]]:
    return [
        synonyms("yesterday"),
        synonyms("today, tonight"),
        synonyms("tomorrow"),
        synonyms("day after tomorrow"),
        synonyms("min, mins, minute, minutes"),
        synonyms("hour, hours, hr, hrs"),
        synonyms("day, days, d"),
        synonyms("week, weeks, w"),
        synonyms("fortnight"),
        synonyms("month, months"),
        synonyms("year, years"),
        synonyms("weekends, weekend"),
        synonyms("end"),
        synonyms("by, until, till, due"),
        synonyms("this"),
        synonyms("next"),  # with a weekday, always that of next week
        synonyms("upcoming"),  # words that people use for this week's and for next week's
    ]


def _numbers() -> dict[int, tuple[str, ...]]:
    return {
        1: synonyms("one"),
        2: synonyms("two"),
        3: synonyms("three"),
        4: synonyms("four"),
        5: synonyms("five"),
        6: synonyms("six"),
        7: synonyms("seven"),
        8: synonyms("eight"),
        9: synonyms("nine"),
        10: synonyms("ten"),
        11: synonyms("eleven"),
        12: synonyms("twelve"),
        15: synonyms("fifteen"),
    }
