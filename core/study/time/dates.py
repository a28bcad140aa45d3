"""Dates that lie ahead, as people type them: "12 March", "friday 5pm", "in 6 weeks"."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from core.engine.errors import Refusal
from core.engine.text import clip
from core.study.time.clock_times import DAY_NAMES, moment_of, read_time
from core.study.time.study_days import zone_named

MOST_WORDS = 9
MOST_YEARS = 10
END_OF_DAY = time(23, 59)

_ISO = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)(?:\.(\d{4}|\d\d))?")  # always has the day first
_SLASHED = re.compile(r"(\d\d?)(?:/|-(?=\d+-))(\d\d?)(?:[/-](\d{4}|\d\d))?")  # "1-20" is a range


@dataclass(frozen=True)
class DateWords:
    """One language's words for dates, in lower case. Names may be cut to three letters or more."""

    months: Sequence[str]
    weekdays: Sequence[str]  # from Monday
    near_days: Mapping[str, int]  # days from today
    units: Mapping[str, tuple[int, int]]  # days and months
    short_units: Mapping[str, int]  # minutes
    parts_of_day: Mapping[str, time]
    same_as: Mapping[str, str]  # other ways to name a day, without their fillers
    numbers: Mapping[str, int]
    this: str
    next: str
    fillers: frozenset[str]  # passed over, anywhere in a date
    announcing: frozenset[str]  # the fillers after which a date must be meant
    within: str  # tells "in 2h" from the time of day "2h"
    ordinal: str  # a pattern for what may follow the number of a day
    clock: str  # a pattern that tells a time of day from a plain number


# fmt: off
ENGLISH = DateWords(
    months=("january", "february", "march", "april", "may", "june", "july", "august",
            "september", "october", "november", "december"),
    weekdays=tuple(name.lower() for name in DAY_NAMES),
    near_days={"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2},
    units={"d": (1, 0), "day": (1, 0), "days": (1, 0), "w": (7, 0), "week": (7, 0),
           "weeks": (7, 0), "fortnight": (14, 0), "month": (0, 1), "months": (0, 1),
           "year": (0, 12), "years": (0, 12)},
    short_units={"min": 1, "mins": 1, "minute": 1, "minutes": 1, "h": 60, "hr": 60, "hrs": 60,
                 "hour": 60, "hours": 60},
    parts_of_day={"morning": time(9), "afternoon": time(17), "evening": END_OF_DAY,
                  "night": END_OF_DAY, "end day": END_OF_DAY},
    same_as={"end week": "this friday", "end this week": "this friday",
             "end next week": "next friday", "weekend": "this sunday"},
    numbers={"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6,
             "seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12},
    this="this",
    next="next",
    fillers=frozenset(("by", "on", "in", "at", "until", "till", "due", "for", "the", "of", "from",
                       "now")),
    announcing=frozenset(("by", "until", "till", "due")),
    within="in",
    ordinal=r"st|nd|rd|th",
    clock=r"\d[:h]\d\d|\d ?[ap]\.?m\b|noon|midday|midnight",
)
# fmt: on


@dataclass(frozen=True, slots=True)
class When:
    """A local date, and a time of day if one was given."""

    day: date
    at: time | None = None

    def moment(self, zone: str, otherwise: time = END_OF_DAY) -> datetime:
        return moment_of(self.day, otherwise if self.at is None else self.at, zone)


def read_date(typed: str, now: datetime, zone: str, words: DateWords = ENGLISH) -> When:
    """The date that is all of `typed`. One that is unclear or has passed is refused."""
    rest, when = split_date(typed, now, zone, words)
    if rest or when is None:
        raise Refusal(
            f"I could not read “{clip(typed, 40)}” as a date. "
            "Write it like 12 March, friday 5pm or “in 6 weeks”."
        )
    return when


def read_deadline(typed: str, now: datetime, zone: str) -> datetime:
    """The moment that `typed` names, which for a date alone is the end of that day."""
    return read_date(typed, now, zone).moment(zone)


def split_date(
    line: str, now: datetime, zone: str, words: DateWords = ENGLISH
) -> tuple[str, When | None]:
    """The words before the date that ends a line, and that date; or the whole line and None."""
    typed, local = line.split(), now.astimezone(zone_named(zone))
    for start in range(max(len(typed) - MOST_WORDS, 0), len(typed)):
        ending = " ".join(typed[start:])
        if when := _Reader(ending, local, words, alone=not start).when():
            if when.moment(zone, time.max) <= now:
                raise Refusal(f"“{clip(ending, 40)}” has passed. Send a date that is still ahead.")
            if when.day.year > local.year + MOST_YEARS:
                raise Refusal(f"“{clip(ending, 40)}” is over {MOST_YEARS} years away.")
            return " ".join(typed[:start]).rstrip(","), when
    return line.strip(), None


def date_text(day: date, today: date) -> str:
    """A date as in "Friday 12 March", with its year if that is not plain."""
    year = "" if abs((day - today).days) < 300 else f" {day.year}"
    return f"{DAY_NAMES[day.weekday()]} {day.day} {ENGLISH.months[day.month - 1].title()}{year}"


class _Reader:
    """Reads one phrase. Each method gives None if the phrase is not of its form."""

    def __init__(self, typed: str, local: datetime, words: DateWords, alone: bool) -> None:
        self._typed, self._words = clip(typed, 40), words
        self._local, self._today, self._clock = local, local.date(), local.time()
        line = unicodedata.normalize("NFKC", typed).casefold().replace(",", " ")
        line = re.sub(r"(?<=\d)t(?=\d\d:)", " ", re.sub("[–—]", "-", line))
        parts = [part.strip("\"“”'.!") for part in line.split()]
        self._is_within = words.within in parts
        # "The 8th" and "weekend" also end titles, such as "Henry the 8th".
        self._is_announced = alone or any(part in words.announcing for part in parts)
        self._parts = [part for part in parts if part not in words.fillers]

    def when(self) -> When | None:
        parts = self._parts
        if day := self._day(parts, None):
            return When(day)
        if soon := self._soon():
            return soon
        for size in (2, 1):
            for clock, rest in ((parts[-size:], parts[:-size]), (parts[:size], parts[size:])):
                if (at := self._time(" ".join(clock))) is None:
                    continue
                if not rest:
                    return When(self._today + timedelta(at <= self._clock), at)
                if day := self._day(rest, at):
                    return When(day, at)
        return None

    def _soon(self) -> When | None:
        number, unit = self._amount(self._parts)
        if not number or unit not in self._words.short_units or not (unit[1:] or self._is_within):
            return None
        span = timedelta(minutes=number * self._words.short_units[unit])
        then = (self._local.astimezone(UTC) + span).astimezone(self._local.tzinfo)
        return When(then.date(), then.time())

    def _amount(self, parts: list[str]) -> tuple[int | None, str]:
        if not (found := re.fullmatch(r"(?:(\d{1,4}) ?|(\w+) )(\w+)", " ".join(parts))):
            return None, ""
        numbers = {**self._words.numbers, self._words.next: 1}
        return int(found[1]) if found[1] else numbers.get(found[2]), found[3]

    def _time(self, typed: str) -> time | None:
        if typed in self._words.parts_of_day and len(self._parts) > 1:
            return self._words.parts_of_day[typed]
        try:
            at = read_time(typed) if re.search(self._words.clock, typed) else None
        except Refusal:
            return None
        return END_OF_DAY if at == time() else at  # "Friday midnight" is Friday's end

    def _day(self, parts: list[str], at: time | None) -> date | None:
        if self._is_announced:
            parts = self._words.same_as.get(" ".join(parts), "").split() or parts
        if (ahead := self._words.near_days.get(" ".join(parts))) is not None:
            return self._today + timedelta(ahead)
        return self._weekday(parts, at) or self._distance(parts) or self._dated(parts)

    def _weekday(self, parts: list[str], at: time | None) -> date | None:
        """A bare weekday is the coming one, and "next Friday" is the Friday of next week."""
        if not parts or (weekday := _named(parts[-1], self._words.weekdays)) is None:
            return None
        ahead = weekday - self._today.weekday()
        if parts[:-1] == [self._words.next]:
            return self._today + timedelta(ahead + 7)
        if parts[:-1] == [self._words.this] or (len(parts) == 1 and at and at > self._clock):
            return self._today + timedelta(ahead % 7)
        return self._today + timedelta(ahead % 7 or 7) if len(parts) == 1 else None

    def _distance(self, parts: list[str]) -> date | None:
        number, unit = self._amount(parts)
        if number is None or unit not in self._words.units:
            return None
        days, months = (number * size for size in self._words.units[unit])
        years, month = divmod(self._today.month - 1 + months, 12)
        year = self._today.year + min(years, MOST_YEARS + 1)
        day = min(self._today.day, monthrange(year, month + 1)[1])
        return date(year, month + 1, day) + timedelta(days)

    def _dated(self, parts: list[str]) -> date | None:
        weekday = _named(parts[0], self._words.weekdays) if parts else None
        rest = " ".join(parts[weekday is not None :])
        day = self._in_figures(rest) or self._with_month(rest) or self._of_a_month(rest)
        if day and weekday not in (None, day.weekday()):
            meant = date_text(day, self._today)
            raise Refusal(f"The weekday in “{self._typed}” does not fit: that date is {meant}.")
        return day

    def _in_figures(self, typed: str) -> date | None:
        if found := _ISO.fullmatch(typed):
            return self._date(int(found[3]), int(found[2]), found[1])
        if found := _DOTTED.fullmatch(typed):
            return self._date(int(found[1]), int(found[2]), found[3])
        if not (found := _SLASHED.fullmatch(typed)):
            return None
        first, second = int(found[1]), int(found[2])
        if first != second and 0 < first <= 12 and 0 < second <= 12:
            one, other = (self._words.months[month - 1].title() for month in (second, first))
            raise Refusal(
                f"“{typed}” could be {first} {one} or {second} {other}. Write the month's name."
            )
        return self._date(max(first, second), min(first, second), found[3])

    def _with_month(self, typed: str) -> date | None:
        day, month = rf"(?P<day>\d\d?)(?:{self._words.ordinal})?", r"(?P<month>[^\W\d]+)"
        for form in (f"{day}[ -]?{month}", f"{month}[ -]?{day}"):
            found = re.fullmatch(rf"{form}(?:[ -](?P<year>\d{{4}}))?", typed)
            if found and (index := _named(found["month"], self._words.months)) is not None:
                return self._date(int(found["day"]), index + 1, found["year"])
        return None

    def _of_a_month(self, typed: str) -> date | None:
        """As in "the 20th": the next day that has that number."""
        found = re.fullmatch(rf"(\d\d?)(?:{self._words.ordinal})", typed)
        if not (found and self._is_announced):
            return None
        days = (self._today + timedelta(ahead) for ahead in range(62))
        return next((day for day in days if day.day == int(found[1])), None)

    def _date(self, day: int, month: int, year: str | None) -> date:
        """With no year, the next time that the day comes round."""
        first = self._today.year + ((month, day) < (self._today.month, self._today.day))
        try:
            return date(int(f"20{year}"[-4:]) if year else first, month, day)
        except ValueError:
            raise Refusal(f"There is no such day as “{self._typed}”.") from None


def _named(word: str, names: Sequence[str]) -> int | None:
    fits = (index for index, name in enumerate(names) if name.startswith(word))
    return next(fits, None) if len(word) >= 3 else None
