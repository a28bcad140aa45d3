"""Numbers as people type them into a setting."""

import re

from core.engine.errors import Refusal

MAX_PER_DAY = 9_999
MAX_STEPS = 8

_MINUTES = {"s": 1 / 60, "m": 1, "h": 60, "d": 1440}
_STEP = re.compile(r"(\d{1,4}(?:\.\d+)?) ?([smhd]?)[a-z]*")


def whole_number(typed: str, low: int, high: int) -> int:
    digits = re.sub(r"[\s%]|(?<=\d),(?=\d{3})|:00$", "", typed)
    if not (digits.isdecimal() and len(digits) < 10 and low <= int(digits) <= high):
        raise Refusal(f"Send a whole number from {low:,} to {high:,}.")
    return int(digits)


def retention(typed: str) -> float:
    """Parse a retention such as "90", "90%" or "0.9"."""
    if found := re.fullmatch(r"0?[.,](\d\d?)", typed.strip()):
        typed = found[1].ljust(2, "0")
    return whole_number(typed, 70, 99) / 100


def steps(typed: str) -> tuple[float, ...]:
    """Parse learning steps such as "1m 10m", "1, 10" or "none" into minutes."""
    line = typed.strip().lower()
    if line in ("none", "off", "0"):
        return ()
    minutes = tuple(float(amount) * _MINUTES[unit or "m"] for amount, unit in _STEP.findall(line))
    sensible = 0 < len(minutes) <= MAX_STEPS and all(0 < step <= 30 * 1440 for step in minutes)
    if not sensible or _STEP.sub("", line).strip(", "):
        raise Refusal(
            f"Send up to {MAX_STEPS} waits of at most 30 days, such as “1m 10m”, or “none”."
        )
    return minutes


def switch(typed: str) -> bool:
    if (word := typed.strip().lower()) not in ("on", "off"):
        raise Refusal("Send “on” or “off”.")
    return word == "on"
