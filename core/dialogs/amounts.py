"""Numbers as people type them into a setting."""

import re

from core.engine.errors import Refusal
from core.engine.wording import any_of, format_number, synonyms, tr

MAX_PER_DAY = 9_999
MAX_STEPS = 8

_MINUTES = {"s": 1 / 60, "m": 1, "h": 60, "d": 1440}
_STEP = re.compile(r"(\d{1,4}(?:\.\d+)?) ?([smhd]?)[a-z]*")


def whole_number(typed: str, low: int, high: int, units: tuple[str, ...] = ()) -> int:
    """It may end in one of the `units`."""
    typed = re.sub(f"{any_of(units)}$", "", typed)
    digits = re.sub(r"[\s%]|(?<=\d),(?=\d{3})|:00$", "", typed)
    digits = re.sub(rf"(?<=\d){re.escape(format_number(1000)[1])}(?=\d{{3}})", "", digits)
    if not (digits.isdecimal() and len(digits) < 10 and low <= int(digits) <= high):
        raise Refusal(tr("Send a whole number from {low:,} to {high:,}.", low=low, high=high))
    return int(digits)


def retention(typed: str) -> float:
    """Parse a retention such as "90", "90%" or "0.9"."""
    if found := re.fullmatch(r"0?[.,](\d\d?)", typed.strip()):
        typed = found[1].ljust(2, "0")
    return whole_number(typed, 70, 99) / 100


def steps(typed: str) -> tuple[float, ...]:
    """Parse learning steps such as "1m 10m", "1, 10" or "none" into minutes."""
    line = typed.strip().lower()
    if line in (*synonyms("none"), *synonyms("off"), "0"):
        return ()
    line = re.sub(r"[^\W\d]+", lambda word: _unit(word[0]), line)
    minutes = tuple(float(amount) * _MINUTES[unit or "m"] for amount, unit in _STEP.findall(line))
    sensible = 0 < len(minutes) <= MAX_STEPS and all(0 < step <= 30 * 1440 for step in minutes)
    if not sensible or _STEP.sub("", line).strip(", "):
        raise Refusal(
            tr(
                "Send up to {most} waits of at most 30 days, such as “1m 10m”, or “none”.",
                most=MAX_STEPS,
            )
        )
    return minutes


def minutes_a_day(typed: str, most: int) -> int:
    """Parse a time such as "25", "1h 30" or "half an hour a day"."""
    each_day = any_of(synonyms("a day, per day"))
    line = re.sub(f" {each_day}$", "", " ".join(typed.casefold().split()))
    if not 1 <= (minutes := _minutes_in(line)) <= most:
        raise Refusal(
            tr(
                "Send the minutes a day as a number from 1 to {most_minutes}, such as 20.",
                most_minutes=most,
            )
        )
    return minutes


def _unit(word: str) -> str:
    """The English letter for a unit of time in the current language. Other words stay."""
    units = {
        "s": synonyms("s, sec, secs, second, seconds"),
        "m": synonyms("m, min, mins, minute, minutes"),
        "h": synonyms("h, hr, hrs, hour, hours"),
        "d": synonyms("day, days, d"),
    }
    return next((letter for letter, words in units.items() if word in words), word)


def switch(typed: str) -> bool:
    word = typed.strip().casefold()
    if word not in (*synonyms("on"), *synonyms("off")):
        raise Refusal(tr("Send “on” or “off”."))
    return word in synonyms("on")


def _minutes_in(line: str) -> int:
    """0 if it says none."""
    if line in synonyms("an hour, one hour"):
        return 60
    if line in synonyms("half an hour"):
        return 30
    hour = any_of(synonyms("h, hr, hrs, hour, hours"))
    minute = any_of(synonyms("m, min, mins, minute, minutes"))
    length = rf"(?:(\d{{1,2}}(?:[.,]\d+)?) ?{hour} ?)?(?:(\d{{1,4}}) ?{minute}?)?"
    if not (found := re.fullmatch(length, line)):
        return 0
    return round(60 * float((found[1] or "0").replace(",", "."))) + int(found[2] or 0)
