"""Reading and showing a group exam's deadline, always in the group's time zone."""

import re
from datetime import datetime, timedelta

from core.engine.screen import Ask
from core.study.time.dates import read_date, split_date
from core.study.time.study_days import Calendar

DEADLINES = {1: "1 hour", 24: "1 day", 72: "3 days", 168: "1 week"}
ASK_DEADLINE = Ask("Type a date", "friday 5pm")

_SOON = re.compile(r"(?i)(?:^| )(?:by )?(?:in )?([1-9][0-9]{0,2}) ?(h|hours?|min|mins|minutes?)$")


def split_deadline(line: str, now: datetime, zone: str) -> tuple[str, datetime | None]:
    """The words before the date, or the "in 45 minutes", that ends a line, and that moment."""
    if (soon := _SOON.search(line)) and (soon[2].lower() != "h" or "in " in soon[0].lower()):
        unit = timedelta(hours=1) if soon[2].lower().startswith("h") else timedelta(minutes=1)
        return line[: soon.start()], now + int(soon[1]) * unit
    rest, when = split_date(line, now, zone)
    return rest, when.moment(zone) if when else None


def read_deadline(typed: str, now: datetime, zone: str) -> datetime:
    rest, deadline = split_deadline(typed, now, zone)
    return deadline if deadline and not rest else read_date(typed, now, zone).moment(zone)


def deadline_text(moment: datetime, zone: str) -> str:
    """As in "Tue 12 Jan, 14:00 CET"."""
    local = Calendar(zone).local(moment)
    return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"


def closing_text(deadline: datetime | None, hours: int, zone: str) -> str:
    """When an exam that is not yet posted will close."""
    if deadline:
        return f"Closes {deadline_text(deadline, zone)}"
    return f"Members have {DEADLINES[hours]} to sit it"


def keys_text(keys_wait: bool) -> str:
    if keys_wait:
        return "Keys and marks wait until the deadline"
    return "Each member sees the keys on handing in"
