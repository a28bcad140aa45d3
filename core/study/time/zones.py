"""Time zones as people give them: a name, a city, a country, an offset, or the time it is now."""

import re
import unicodedata
from collections import defaultdict
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from core.engine.errors import Refusal
from core.engine.text import clip
from core.study.time.clock_times import read_time
from core.study.time.study_days import zone_named
from core.study.time.zone_aliases import ALIASES

ADVICE = "Send a large city near you, an offset such as UTC+2, or the time on your clock now."
MAX_TYPED = 80

# In minutes. Ten hours behind is Hawaii and thirteen ahead New Zealand, so a clock means those.
_CLOCK_OFFSETS = (*range(-600, 781, 60), -210, -150, 210, 270, 330, 345, 390, 570, 630)
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d{1,2})(?::?([0-5]\d)|[.,](0|5|75))?h?")
_SUFFIX = re.compile(r" (?:standard |daylight |summer )?time(?: ?zone)?$")


def read_zone(typed: str, now: datetime) -> str:
    """Parse a time zone into a name for `zone_named`.

    An offset or clock time gives a fixed offset.
    """
    line = unicodedata.normalize("NFKC", typed[:MAX_TYPED]).casefold().strip(' "“”')
    line = re.sub("[−–—]", "-", line)
    if found := _OFFSET.fullmatch(line.replace(" ", "")):
        return _from_offset(found)
    if clock := re.fullmatch(r"(?:it['’]?s |it is )?(\d.*?|noon|midnight)(?: now| here)?", line):
        return _from_clock(clock[1], now)
    names = _names()
    wanted = (_key(line), *map(_key, line.split(",")[:1]), _key(line.rpartition("/")[2]))
    zones = next((names[key] for key in wanted if key in names), ())
    if len(zones) == 1:
        return zones[0]
    shown = clip(typed.strip(), 40)
    if zones:
        cities = ", ".join(map(zone_label, sorted(zones, key=lambda z: z not in ALIASES)[:3]))
        raise Refusal(f"“{shown}” has several time zones. Send your city, such as {cities}.")
    near = [names[key] for key in get_close_matches(wanted[-1], names, 1, 0.8)]
    guess = f" Did you mean {near[0][0]}?" if near and len(near[0]) == 1 else ""
    raise Refusal(f"I do not know the time zone of “{shown}”.{guess} {ADVICE}")


def zone_label(zone: str) -> str:
    """A zone's display name, such as "New York" or "UTC+05:45"."""
    return zone if zone.startswith("Etc/") else zone.rpartition("/")[2].replace("_", " ")


def is_fixed(zone: str) -> bool:
    """Whether it is a bare offset, which does not follow summer time."""
    return zone.startswith("UTC")


def zones_like(zone: str, now: datetime) -> list[str]:
    """Populous zones that show the same time now: one for each way of keeping summer time."""

    def offsets(name: str) -> tuple[timedelta | None, ...]:
        seasons = (now + timedelta(days) for days in (0, 91, 182, 273))
        return tuple(moment.astimezone(zone_named(name)).utcoffset() for moment in seasons)

    found: dict[tuple[timedelta | None, ...], str] = {}
    for name in ALIASES:
        found.setdefault(offsets(name), name)
    current = offsets(zone)[0]
    return [name for year, name in found.items() if year[0] == current and not is_fixed(name)]


def suggest_zones(typed: str) -> list[str]:
    """Zones with a name that starts like this, for completion."""
    start = _key(typed[:MAX_TYPED])
    fits = (zones for key, zones in _names().items() if key.startswith(start))
    return list(dict.fromkeys(zone for zones in fits for zone in zones))[:25]


def _from_offset(found: re.Match[str]) -> str:
    sign, hours, minutes, fraction = found.groups()
    size = int(hours) * 60 + int(minutes or 0) + round(float(f"0.{fraction or 0}") * 60)
    offset = -size if sign == "-" else size
    if not -12 * 60 <= offset <= 14 * 60 or offset % 15:
        raise Refusal("No place has that offset. They run from UTC-12 to UTC+14.")
    return fixed_zone(offset)


def _from_clock(typed: str, now: datetime) -> str:
    if typed.isdecimal() and len(typed) < 3:
        raise Refusal(f"Is that an offset or a time? Send UTC+{typed}, or a time such as 14:30.")
    clock, utc = read_time(typed), now.astimezone(zone_named("UTC"))
    ahead = (clock.hour - utc.hour) * 60 + clock.minute - utc.minute
    return fixed_zone(
        min(_CLOCK_OFFSETS, key=lambda offset: abs((ahead - offset + 720) % 1440 - 720))
    )


def fixed_zone(offset: int) -> str:
    """The name of the zone that is so many minutes east of UTC."""
    hours, minutes = divmod(abs(offset), 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" if offset else "UTC"


def _key(name: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.sub(r"[\s_.,'’]+|-(?!\d)", " ", bare.casefold().replace("ł", "l"))
    return _SUFFIX.sub("", words.strip()).replace(" ", "")


@cache
def _names() -> dict[str, tuple[str, ...]]:
    """Every name that is understood. Where two sources have one name, the first wins."""
    inhabited, countries = _table("zone.tab"), defaultdict(list)
    for code, _, zone, *_ in inhabited:
        countries[code].append(zone)
    every = files("tzdata").joinpath("zones").read_text().split()
    named = [
        *((name, [zone]) for zone, names in ALIASES.items() for name in names.split(", ")),
        *((zone_label(row[2]), [row[2]]) for row in inhabited),
        *((country, countries[code]) for code, country in _table("iso3166.tab")),
        *((name, countries["US"]) for name in ("US", "USA", "America")),
        *((zone, [zone]) for zone in every if zone != "Factory"),
        *((zone_label(zone), [zone]) for zone in every if "/" in zone),
    ]
    names: dict[str, tuple[str, ...]] = {}
    for name, zones in named:
        names.setdefault(_key(name), tuple(zones))
    return names


def _table(name: str) -> list[list[str]]:
    rows = files("tzdata").joinpath("zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return [row.split("\t") for row in rows if not row.startswith("#")]
