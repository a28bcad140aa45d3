"""Showing a group exam's deadline, always in the group's time zone."""

from datetime import datetime

from core.engine.screen import Ask
from core.engine.wording import format_date, format_time, phrase, tr
from core.study.time.study_days import Calendar

DEADLINES = {
    1: phrase("1 hour", context="to sit an exam"),
    24: phrase("1 day", context="to sit an exam"),
    72: phrase("3 days", context="to sit an exam"),
    168: phrase("1 week", context="to sit an exam"),
}
ASK_DEADLINE = Ask(phrase("Type a date"), phrase("friday 5pm"))


def day_text(moment: datetime, zone: str) -> str:
    """As in "Tue 12 Jan"."""
    return format_date(Calendar(zone).local(moment), weekday=True, short=True)


def deadline_text(moment: datetime, zone: str) -> str:
    """As in "Tue 12 Jan, 14:00 CET"."""
    local = Calendar(zone).local(moment)
    return f"{day_text(moment, zone)}, {format_time(local)} {local:%Z}"


def closing_text(deadline: datetime | None, hours: int, zone: str) -> str:
    """When an exam that is not yet posted will close."""
    if deadline:
        return tr("Closes {when}", when=deadline_text(deadline, zone))
    return tr("Members have {time} to sit it", time=DEADLINES[hours])


def keys_text(keys_wait: bool) -> str:
    if keys_wait:
        return tr("Keys and marks wait until the deadline")
    return tr("Each member sees the keys on handing in")
