"""Times of day and weekdays: as people type them, and when they next come round."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.wording import format_date, format_list, format_time, phrase, synonyms, tr
from core.study.time.study_days import zone_named
from core.study.time.typed_words import any_of, folded, time_in_english, timetable_in_english

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)
WEEKDAYS = (0, 1, 2, 3, 4)
WEEKENDS = (5, 6)
MAX_TIMES = 6
MAX_TYPED = 200

_DAY_SETS = {"daily": EVERY_DAY, "weekdays": WEEKDAYS, "weekends": WEEKENDS}
_FILLERS = {"at", "and", "only", "every", "day"}
_TIME = re.compile(r"(?<!\d)(\d{1,2})(?:[:.h]?(\d\d)(?::00)?|h)?(?!\d) ?(?:([ap])\.?m?\b\.?)?")
_DAY_RANGE = re.compile(r"([a-z]+) ?(?:-| to ) ?([a-z]+)")
_ON_DAY = (
    phrase("on Monday"),
    phrase("on Tuesday"),
    phrase("on Wednesday"),
    phrase("on Thursday"),
    phrase("on Friday"),
    phrase("on Saturday"),
    phrase("on Sunday"),
)
_EACH_DAY = (
    phrase("Mondays"),
    phrase("Tuesdays"),
    phrase("Wednesdays"),
    phrase("Thursdays"),
    phrase("Fridays"),
    phrase("Saturdays"),
    phrase("Sundays"),
)


@dataclass(frozen=True, slots=True)
class Timetable:
    """Local times on some days of the week, both in order. Monday is 0."""

    times: tuple[time, ...] = ()
    days: tuple[int, ...] = EVERY_DAY

    def next_after(self, moment: datetime, zone: str) -> datetime:
        """The first occurrence later than `moment`. There must be a time and a day."""
        today = moment.astimezone(zone_named(zone)).date()
        dates = (today + timedelta(ahead) for ahead in range(-1, 9))
        moments = (
            moment_of(day, at, zone)
            for day in dates
            if day.weekday() in self.days
            for at in self.times
        )
        return min(later for later in moments if later > moment)

    def __str__(self) -> str:
        times = format_list(map(format_time, self.times))
        return tr("{days} at {times}", days=days_text(self.days), times=times)


def moment_of(day: date, at: time, zone: str) -> datetime:
    """Convert a local time to UTC.

    When clocks change, a repeated time is its first pass, and a skipped one moves forward.
    """
    return datetime.combine(day, at, zone_named(zone)).astimezone(UTC)


def read_time(typed: str) -> time:
    """Parse a time such as "18:30", "6:30pm", "18.30", "1830", "18h30", "7" or "noon"."""
    if (found := _TIME.fullmatch(time_in_english(_bounded(typed)).removeprefix("at "))) is None:
        raise _no_time(typed)
    return _time(found)


def read_hours(typed: str) -> tuple[time, time] | None:
    """Parse a start and an end, such as "22:00-08:00" or "from 11pm to 7am"."""
    line = re.sub(f"^{any_of(synonyms('from'))}", "", folded(_bounded(typed)))
    ends = re.split(
        rf"(?<=\S) ?(?:(?<![^\W\d])-|-(?= ?\d)|{any_of(synonyms('to, until'))})", line.strip()
    )
    return (read_time(ends[0]), read_time(ends[1])) if len(ends) == 2 else None


def read_timetable(typed: str) -> Timetable:
    """Parse times and days in any order, as in "mon-fri 8am, 18:30". It may have no times."""
    line = timetable_in_english(_bounded(typed))
    times = sorted({_time(found) for found in _TIME.finditer(line)})
    if len(times) > MAX_TIMES:
        raise Refusal(tr("That is more than {most} times a day. Send fewer.", most=MAX_TIMES))
    rest = _DAY_RANGE.sub(_spelled_out, _TIME.sub(";", line))
    rest = re.sub(r"\bto (?=[a-z]+days?\b|weekends)", "", rest)  # Russian's "to" is also "on"
    words = [word for word in re.split(r"[\s,;&/+@.]+", rest) if word and word not in _FILLERS]
    days = sorted({day for word in words for day in _days(word, typed)})
    return Timetable(tuple(times), tuple(days) or EVERY_DAY)


def days_text(days: tuple[int, ...]) -> str:
    """Weekdays in words, as in "every day", "on weekdays" and "on Mondays and Fridays"."""
    named = {EVERY_DAY: tr("every day"), WEEKDAYS: tr("on weekdays"), WEEKENDS: tr("at weekends")}
    return named.get(days) or tr("on {weekdays}", weekdays=format_list(_EACH_DAY[d] for d in days))


def on_weekday(weekday: int) -> str:
    """As in "on Friday". In a sentence, a weekday's name may take a case or an article."""
    return str(_ON_DAY[weekday])


def moment_text(moment: datetime, now: datetime, zone: str) -> str:
    """A moment in words, as in "today at 18:30", "on Friday at 08:00" and "on 3 March at 08:00"."""
    local = moment.astimezone(zone_named(zone))
    ahead = (local.date() - now.astimezone(zone_named(zone)).date()).days
    if 0 <= ahead < 7:
        day = {0: tr("today"), 1: tr("tomorrow")}.get(ahead) or on_weekday(local.weekday())
    else:
        day = tr("on {date}", date=format_date(local))
    return tr("{day} at {time}", day=day, time=format_time(local))


def _bounded(typed: str) -> str:
    if len(typed) > MAX_TYPED:
        raise _no_time(typed)
    return typed


def _time(found: re.Match[str]) -> time:
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if minute > 59 or (hour, minute) > (24, 0) or (half == "a" and hour > 12):
        raise _no_time(found[0].strip())
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return time(hour % 24, minute)


def _spelled_out(found: re.Match[str]) -> str:
    first, last = _day(found[1]), _day(found[2])
    if first is None or last is None:
        return found[0]
    span = range(first, first + (last - first) % 7 + 1)
    return " ".join(DAY_NAMES[day % 7].lower() for day in span)


def _day(word: str) -> int | None:
    stem = word.removesuffix("s")
    fits = (day for day, name in enumerate(DAY_NAMES) if name.lower().startswith(stem))
    return next(fits, None) if len(stem) > 1 else None


def _days(word: str, typed: str) -> tuple[int, ...]:
    if (day := _day(word)) is not None:
        return (day,)
    if days := _DAY_SETS.get(word):
        return days
    raise Refusal(
        tr(
            "I could not read “{typed}” as a time or a day. "
            "Write it like 18:30, 6:30pm or “mon-fri 8:00”.",
            typed=clip(word if word.isalpha() and word in typed.casefold() else typed, 40),
        )
    )


def _no_time(typed: str) -> Refusal:
    shown = clip(typed, 40)
    return Refusal(
        tr("“{typed}” is not a time of day. Write it like 18:30 or 6:30pm.", typed=shown)
    )
