"""Dates that lie ahead, as people type them: "12 March", "friday 5pm", "in 6 weeks"."""

import re
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from core.engine.errors import Refusal
from core.engine.language import current_language
from core.engine.text import clip
from core.engine.wording import format_date, format_time, tr
from core.study.time.clock_times import DAY_NAMES, MAX_TYPED, moment_of, read_time
from core.study.time.study_days import zone_named
from core.study.time.typed_words import MONTHS, date_in_english, local_data

MOST_WORDS = 14
MOST_YEARS = 10
END_OF_DAY = time(23, 59)

_ISO = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)(?:\.(\d{4}|\d\d))?")  # always has the day first
_SLASHED = re.compile(r"(\d\d?)(?:/|-(?=\d+-))(\d\d?)(?:[/-](\d{4}|\d\d))?")  # "1-20" is a range
_CLOCK = re.compile(r"\d:\d\d|\dh|\d ?[ap]\.?m\b")  # tells a time of day from a plain number
_WEEKDAYS = tuple(name.lower() for name in DAY_NAMES)
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2}
_DAYS_AND_MONTHS = {
    "day": (1, 0),
    "week": (7, 0),
    "fortnight": (14, 0),
    "month": (0, 1),
    "year": (0, 12),
}
_MINUTES = {"min": 1, "hour": 60}
_PARTS_OF_DAY = {
    "morning": time(9),
    "afternoon": time(17),
    "evening": END_OF_DAY,
    "night": END_OF_DAY,
    "end day": END_OF_DAY,
}
_SAME_AS = {
    "end week": "this friday",
    "end this week": "this friday",
    "end next week": "next friday",
    "end upcoming week": "next friday",
    "end week upcoming": "next friday",
    "weekends": "this sunday",
    "this weekends": "this sunday",
}
_FILLERS = ("", "the", "in", "at", "by")


@dataclass(frozen=True, slots=True)
class When:
    """A local date, and a time of day if one was given."""

    day: date
    at: time | None = None

    def moment(self, zone: str, otherwise: time = END_OF_DAY) -> datetime:
        return moment_of(self.day, otherwise if self.at is None else self.at, zone)


def read_date(typed: str, now: datetime, zone: str) -> When:
    """The date that is all of `typed`. One that is unclear or has passed is refused."""
    rest, when = split_date(typed, now, zone)
    if rest or when is None:
        raise _no_date(typed)
    return when


def read_deadline(typed: str, now: datetime, zone: str) -> datetime:
    """The moment that `typed` names, which for a date alone is the end of that day."""
    return read_date(typed, now, zone).moment(zone)


def split_date(line: str, now: datetime, zone: str) -> tuple[str, When | None]:
    """The words before the date that ends a line, and that date; or the whole line and None."""
    typed, local = line.split(), now.astimezone(zone_named(zone))
    for start in range(max(len(typed) - MOST_WORDS, 0), len(typed)):
        ending = " ".join(typed[start:])
        if when := len(ending) <= MAX_TYPED and _Reader(ending, local, alone=not start).when():
            shown = clip(ending, 40)
            if when.moment(zone, time.max) <= now:
                raise Refusal(
                    tr("“{typed}” has passed. Send a date that is still ahead.", typed=shown)
                )
            if when.day.year > local.year + MOST_YEARS:
                raise Refusal(
                    tr("“{typed}” is over {most} years away.", typed=shown, most=MOST_YEARS)
                )
            return " ".join(typed[:start]).rstrip(","), when
    return line.strip(), None


def date_text(day: date, today: date) -> str:
    """A date as in "Friday 12 March", with its year if that is not plain."""
    return format_date(day, weekday=True, year=abs((day - today).days) >= 300)


class _Reader:
    """Reads one phrase. Each method gives None if the phrase is not of its form."""

    def __init__(self, typed: str, local: datetime, alone: bool) -> None:
        self._typed = clip(typed, 40)
        self._local, self._today, self._clock = local, local.date(), local.time()
        line = date_in_english(re.sub(r"(?<=\d)[tT](?=\d\d:)|,", " ", typed))
        line = re.sub(r"\bin (?=(?:hour|day|week|month|year)$)", "1 ", line)  # "через неделю"
        if alone:
            line = re.sub(r"\bthe (\d\d?)$|(\d\d?) the$", r"\1\2th", line)  # "el 20"
        parts = [part.strip("\"“”«»'.!") for part in line.split()]
        self._parts = [part for part in parts if part not in _FILLERS]
        # "The 8th" and "weekend" also end titles, such as "Henry the 8th".
        self._is_announced = alone or "by" in parts

    def when(self) -> When | None:
        parts = self._parts
        if soon := self._soon():
            return soon
        if day := self._day(parts, None):
            return When(day)
        for size in (2, 1):
            for clock, rest in ((parts[-size:], parts[:-size]), (parts[:size], parts[size:])):
                if (at := self._time(" ".join(clock))) is None:
                    continue
                if (
                    day := self._day(rest, at)
                    if rest
                    else self._today + timedelta(at <= self._clock)
                ):
                    self._check_half_of_day(" ".join(clock), at)
                    return When(day, at)
        return None

    def _soon(self) -> When | None:
        number, unit = _amount(self._parts)
        if not number or unit not in _MINUTES:
            return None
        span = timedelta(minutes=number * _MINUTES[unit])
        then = (self._local.astimezone(UTC) + span).astimezone(self._local.tzinfo)
        return When(then.date(), then.time())

    def _time(self, typed: str) -> time | None:
        if typed in _PARTS_OF_DAY and len(self._parts) > 1:
            return _PARTS_OF_DAY[typed]
        try:
            at = read_time(typed) if _CLOCK.search(typed) else None
        except Refusal:
            return None
        return END_OF_DAY if at == time() else at  # "Friday midnight" is Friday's end

    def _check_half_of_day(self, clock: str, at: time) -> None:
        if re.fullmatch("[1-6]h", clock):
            raise Refusal(
                tr(
                    "“{typed}” could be at {one} or at {other}. Write the one that you mean.",
                    typed=self._typed,
                    one=format_time(at),
                    other=format_time(time(at.hour + 12)),
                )
            )

    def _day(self, parts: list[str], at: time | None) -> date | None:
        if self._is_announced:
            parts = _SAME_AS.get(" ".join(parts), "").split() or parts
        if (ahead := _NEAR_DAYS.get(" ".join(parts))) is not None:
            return self._today + timedelta(ahead)
        return self._weekday(parts, at) or self._distance(parts) or self._dated(parts)

    def _weekday(self, parts: list[str], at: time | None) -> date | None:
        """A bare weekday is the coming one, and "next Friday" is the Friday of next week."""
        named = [day for part in parts if (day := _named(part, _WEEKDAYS)) is not None]
        if len(named) != 1:
            return None
        ahead = named[0] - self._today.weekday()
        match sorted(part for part in parts if _named(part, _WEEKDAYS) is None):
            case ["upcoming"] if ahead > 0:
                one, other = (self._today + timedelta(days) for days in (ahead, ahead + 7))
                raise self._unclear(one, other)
            case ["next" | "upcoming"] | ["next" | "upcoming", "week"]:
                return self._today + timedelta(ahead + 7)
            case ["this"]:
                return self._today + timedelta(ahead % 7)
            case []:
                return self._today + timedelta(ahead % 7 or (0 if at and at > self._clock else 7))
        return None

    def _distance(self, parts: list[str]) -> date | None:
        number, unit = _amount(parts)
        if unit not in _DAYS_AND_MONTHS:
            return None
        days, months = (number * size for size in _DAYS_AND_MONTHS[unit])
        years, month = divmod(self._today.month - 1 + months, 12)
        year = self._today.year + min(years, MOST_YEARS + 1)
        day = min(self._today.day, monthrange(year, month + 1)[1])
        return date(year, month + 1, day) + timedelta(days)

    def _dated(self, parts: list[str]) -> date | None:
        weekday = _named(parts[0], _WEEKDAYS) if parts else None
        rest = " ".join(parts[weekday is not None :])
        rest = re.sub(r"^day (\d\d?)$", r"\1th", rest)
        rest = re.sub(r"^day (?=\d)|(?<=\d{4}) ?year$", "", rest)  # "dia 12/3", "12.3.2027 г."
        day = self._in_figures(rest) or self._with_month(rest) or self._of_a_month(rest)
        if day and weekday not in (None, day.weekday()):
            raise Refusal(
                tr(
                    "The weekday in “{typed}” does not fit: that date is {date}.",
                    typed=self._typed,
                    date=date_text(day, self._today),
                )
            )
        return day

    def _in_figures(self, typed: str) -> date | None:
        if found := _ISO.fullmatch(typed):
            return self._date(int(found[3]), int(found[2]), found[1])
        if found := _DOTTED.fullmatch(typed):
            return self._date(int(found[1]), int(found[2]), found[3])
        if not (found := _SLASHED.fullmatch(typed)):
            return None
        first, second = int(found[1]), int(found[2])
        if first == second or not (0 < first <= 12 and 0 < second <= 12):
            return self._date(max(first, second), min(first, second), found[3])
        if _writes_day_first():
            return self._date(first, second, found[3])
        one, other = self._date(first, second, None), self._date(second, first, None)
        raise self._unclear(one, other)

    def _with_month(self, typed: str) -> date | None:
        day, month = r"(?P<day>\d\d?)(?:th)?", r"(?P<month>[^\W\d]+)"
        for form in (f"{day}[ /-]?{month}", f"{month}[ -]?{day}"):
            found = re.fullmatch(rf"{form}(?:[ /-](?P<year>\d{{4}}))?", typed)
            if found and (index := _named(found["month"], MONTHS)) is not None:
                return self._date(int(found["day"]), index + 1, found["year"])
        return None

    def _of_a_month(self, typed: str) -> date | None:
        """As in "the 20th": the next day that has that number."""
        found = re.fullmatch(r"(\d\d?)th", typed)
        if not (found and self._is_announced):
            return None
        days = (self._today + timedelta(ahead) for ahead in range(62))
        return next((day for day in days if day.day == int(found[1])), None)

    def _unclear(self, one: date, other: date) -> Refusal:
        return Refusal(
            tr(
                "“{typed}” could be {one} or {other}. Write the month's name.",
                typed=self._typed,
                one=format_date(one),
                other=format_date(other),
            )
        )

    def _date(self, day: int, month: int, year: str | None) -> date:
        """With no year, the next time that the day comes round."""
        first = self._today.year + ((month, day) < (self._today.month, self._today.day))
        try:
            return date(int(f"20{year}"[-4:]) if year else first, month, day)
        except ValueError:
            raise Refusal(tr("There is no such day as “{typed}”.", typed=self._typed)) from None


def _amount(parts: list[str]) -> tuple[int, str]:
    """The number and the unit of "6 week", "a week" or "next week". Otherwise the unit is ""."""
    forms = r"(?:(\d{1,4}) ?|(?:an?|next|upcoming) )([a-z]+)|([a-z]+) upcoming"
    found = re.fullmatch(forms, " ".join(parts))
    return (int(found[1] or 1), found[2] or found[3]) if found else (0, "")


def _no_date(typed: str) -> Refusal:
    return Refusal(
        tr(
            "I could not read “{typed}” as a date. "
            "Write it like 12 March, friday 5pm or “in 6 weeks”.",
            typed=clip(typed, 40),
        )
    )


def _writes_day_first() -> bool:
    """Whether "3/4" can only be 3 April in the current language. English writes it both ways."""
    locale = local_data(current_language())
    return locale is not None and locale.date_formats["short"].pattern.startswith("d")


def _named(word: str, names: Sequence[str]) -> int | None:
    fits = (index for index, name in enumerate(names) if name.startswith(word))
    return next(fits, None) if len(word) >= 3 else None
