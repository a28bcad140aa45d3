"""Times of day and weekdays: as people type them, and when they next come round."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from core.engine.errors import Refusal
from core.engine.text import clip
from core.study.time.study_days import zone_named

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)
WEEKDAYS = (0, 1, 2, 3, 4)
WEEKENDS = (5, 6)
MAX_TIMES = 6
MAX_TYPED = 200

_DAY_SETS = {"daily": EVERY_DAY, "everyday": EVERY_DAY, "weekday": WEEKDAYS, "weekend": WEEKENDS}
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}
_HALVES = {"morning": "am", "afternoon": "pm", "evening": "pm"}
_FILLERS = {"at", "and", "on", "every", "each", "day", "me", "only", "please", "o'clock", "uhr"}
_TIME = re.compile(r"(?<!\d)(\d{1,2})(?:[:.h]?(\d\d)(?::00)?|h)?(?!\d) ?(?:([ap])\.?m?\b\.?)?")
_DAY_RANGE = re.compile(r"([a-z]+) ?(?:-| to | through ) ?([a-z]+)")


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
        return f"{days_text(self.days)} at {_listed([f'{at:%H:%M}' for at in self.times])}"


def moment_of(day: date, at: time, zone: str) -> datetime:
    """Convert a local time to UTC.

    When clocks change, a repeated time is its first pass, and a skipped one moves forward.
    """
    return datetime.combine(day, at, zone_named(zone)).astimezone(UTC)


def read_time(typed: str) -> time:
    """Parse a time such as "18:30", "6:30pm", "18.30", "1830", "18h30", "7" or "noon"."""
    if (found := _TIME.fullmatch(_normal(typed))) is None:
        raise _no_time(typed)
    return _time(found)


def read_timetable(typed: str) -> Timetable:
    """Parse times and days in any order, as in "mon-fri 8am, 18:30". It may have no times."""
    line = _normal(typed)
    times = sorted({_time(found) for found in _TIME.finditer(line)})
    if len(times) > MAX_TIMES:
        raise Refusal(f"That is more than {MAX_TIMES} times a day. Send fewer.")
    rest = _DAY_RANGE.sub(_spelled_out, _TIME.sub(" ", line))
    words = [word for word in re.split(r"[\s,;&/+@.]+", rest) if word and word not in _FILLERS]
    days = sorted({day for word in words for day in _days(word, typed)})
    return Timetable(tuple(times), tuple(days) or EVERY_DAY)


def days_text(days: tuple[int, ...]) -> str:
    """Weekdays in words, as in "every day", "on weekdays" and "on Mondays and Fridays"."""
    named = {EVERY_DAY: "every day", WEEKDAYS: "on weekdays", WEEKENDS: "at weekends"}
    return named.get(days) or f"on {_listed([f'{DAY_NAMES[day]}s' for day in days])}"


def moment_text(moment: datetime, now: datetime, zone: str) -> str:
    """A moment in words, as in "today at 18:30", "on Friday at 08:00" and "on 3 March at 08:00"."""
    local = moment.astimezone(zone_named(zone))
    ahead = (local.date() - now.astimezone(zone_named(zone)).date()).days
    day = DAY_NAMES[local.weekday()] if 0 < ahead < 7 else f"{local.day} {local:%B}"
    return {0: "today", 1: "tomorrow"}.get(ahead, f"on {day}") + f" at {local:%H:%M}"


def _normal(typed: str) -> str:
    if len(typed) > MAX_TYPED:
        raise _no_time(typed)
    line = " ".join(unicodedata.normalize("NFKC", typed).casefold().split()).strip('"“”')
    line = re.sub("[–—]", "-", line).replace("’", "'")
    line = re.sub(r"\b(?:12 )?(noon|midday|midnight)\b", lambda m: _NAMED_TIMES[m[1]], line)
    return re.sub(r"in the (morning|afternoon|evening)", lambda m: _HALVES[m[1]], line)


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
    if days := _DAY_SETS.get(word.removesuffix("s")):
        return days
    raise Refusal(
        f"I could not read “{clip(word if word.isalpha() else typed, 40)}” as a time or a day. "
        "Write it like 18:30, 6:30pm or “mon-fri 8:00”."
    )


def _no_time(typed: str) -> Refusal:
    return Refusal(f"“{clip(typed, 40)}” is not a time of day. Write it like 18:30 or 6:30pm.")


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
