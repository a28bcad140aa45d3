"""Showing a group exam's deadline, always in the group's time zone."""

from datetime import datetime

from core.engine.screen import Ask
from core.study.time.study_days import Calendar

DEADLINES = {1: "1 hour", 24: "1 day", 72: "3 days", 168: "1 week"}
ASK_DEADLINE = Ask("Type a date", "friday 5pm")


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
