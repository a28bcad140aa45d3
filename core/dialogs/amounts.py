"""Numbers as people type them into a setting."""

import re

from core.engine.errors import Refusal
from core.engine.wording import format_number, synonyms, tr

MAX_PER_DAY = 9_999
MAX_STEPS = 8

_MINUTES = {"s": 1 / 60, "m": 1, "h": 60, "d": 1440}
_STEP = re.compile(r"(\d{1,4}(?:\.\d+)?) ?([smhd]?)[a-z]*")


def whole_number(typed: str, low: int, high: int) -> int:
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


def switch(typed: str) -> bool:
    word = typed.strip().casefold()
    if word not in (*synonyms("on"), *synonyms("off")):
        raise Refusal(tr("Send “on” or “off”."))
    return word in synonyms("on")
