"""Study days: the learner's local dates, which turn over in the small hours."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

DEFAULT_ROLLOVER = 4


@cache
def zone_named(name: str) -> tzinfo:
    """An IANA zone, or a fixed offset written as "UTC+05:45"."""
    if name.startswith(("UTC+", "UTC-")):
        offset = timedelta(hours=int(name[4:6]), minutes=int(name[7:9]))
        return timezone(-offset if name[3] == "-" else offset, name)
    return ZoneInfo(name)


@dataclass(frozen=True, slots=True)
class Calendar:
    """Turns moments into study days, using the offset that was in force at each moment."""

    zone: str = "UTC"
    rollover: int = DEFAULT_ROLLOVER

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(zone_named(self.zone))

    def day_of(self, moment: datetime) -> date:
        return (self.local(moment).replace(tzinfo=None) - timedelta(hours=self.rollover)).date()

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(self.rollover), zone_named(self.zone)).astimezone(UTC)
