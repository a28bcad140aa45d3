"""Time zones as people give them: a name, a city, a country, an offset, or the time it is now."""

import re
import unicodedata
from collections import defaultdict
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from core.engine.errors import Refusal
from core.engine.language import current_language
from core.engine.text import clip, unaccented
from core.engine.wording import phrase, synonyms, tr
from core.study.time.clock_times import read_time
from core.study.time.study_days import zone_named
from core.study.time.typed_words import any_of, folded, local_data, time_in_english
from core.study.time.zone_aliases import ALIASES

ADVICE = phrase(
    "Send a large city near you, an offset such as UTC+2, or the time on your clock now."
)
MAX_TYPED = 80

# In minutes. Ten hours behind is Hawaii and thirteen ahead New Zealand, so a clock means those.
_CLOCK_OFFSETS = (*range(-600, 781, 60), -210, -150, 210, 270, 330, 345, 390, 570, 630)
_MOSCOW = 180  # Russians count their zones from it
_OFFSET = re.compile(r"(utc|gmt|msk|мск)?([+-])(\d{1,2})(?::?([0-5]\d)|[.,](0|5|75))?h?")
_SUFFIX = re.compile(r" (?:standard |daylight |summer )?time(?: ?zone)?$")


def read_zone(typed: str, now: datetime) -> str:
    """Parse a time zone into a name for `zone_named`.

    An offset or clock time gives a fixed offset.
    """
    line = unicodedata.normalize("NFKC", typed[:MAX_TYPED]).casefold().strip(' "“”')
    line = re.sub("[−–—]", "-", line)
    if found := _OFFSET.fullmatch(line.replace(" ", "")):
        return _from_offset(found)
    padding = any_of(synonyms("it is, it's, its, now, here"))
    clock = re.sub(padding, "", folded(line)).strip()
    if re.match(r"(?:at )?\d", time_in_english(clock)):
        return _from_clock(clock, now)
    names = _names(current_language())
    wanted = (_key(line), *map(_key, line.split(",")[:1]), _key(line.rpartition("/")[2]))
    zones = next((names[key] for key in wanted if key in names), ())
    if len(zones) == 1:
        return zones[0]
    shown = clip(typed.strip(), 40)
    if zones:
        cities = ", ".join(map(zone_label, sorted(zones, key=lambda z: z not in ALIASES)[:3]))
        raise Refusal(
            tr(
                "“{typed}” has several time zones. Send your city, such as {cities}.",
                typed=shown,
                cities=cities,
            )
        )
    near = [names[key] for key in get_close_matches(wanted[-1], names, 1, 0.8)]
    sentences = [tr("I do not know the time zone of “{typed}”.", typed=shown), str(ADVICE)]
    if near and len(near[0]) == 1:
        sentences.insert(1, tr("Did you mean {zone}?", zone=near[0][0]))
    raise Refusal(" ".join(sentences))


def zone_label(zone: str) -> str:
    """A zone's display name, such as "New York" or "UTC+05:45"."""
    return _local_city(zone, current_language()) or _city(zone)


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
    fits = (zones for key, zones in _names(current_language()).items() if key.startswith(start))
    return list(dict.fromkeys(zone for zones in fits for zone in zones))[:25]


def _from_offset(found: re.Match[str]) -> str:
    base, sign, hours, minutes, fraction = found.groups()
    size = int(hours) * 60 + int(minutes or 0) + round(float(f"0.{fraction or 0}") * 60)
    offset = (-size if sign == "-" else size) + (_MOSCOW if base in ("msk", "мск") else 0)
    if not -12 * 60 <= offset <= 14 * 60 or offset % 15:
        raise Refusal(tr("No place has that offset. They run from UTC-12 to UTC+14."))
    return fixed_zone(offset)


def _from_clock(typed: str, now: datetime) -> str:
    if typed.isdecimal() and len(typed) < 3:
        raise Refusal(
            tr(
                "Is that an offset or a time? Send UTC+{hours}, or a time such as 14:30.",
                hours=typed,
            )
        )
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
    words = re.sub(r"[\s_.,'’]+|-(?!\d)", " ", unaccented(name).casefold().replace("ł", "l"))
    return _SUFFIX.sub("", words.strip()).replace(" ", "")


def _city(zone: str) -> str:
    return zone if zone.startswith("Etc/") else zone.rpartition("/")[2].replace("_", " ")


def _local_city(zone: str, language: str) -> str:
    if is_fixed(zone) or (locale := local_data(language)) is None:
        return ""
    from babel.core import get_global

    known_as = get_global("zone_aliases").get(zone, zone)  # Babel keeps "Asia/Calcutta"
    return str(locale.time_zones.get(known_as, {}).get("city", ""))


@cache
def _names(language: str) -> dict[str, tuple[str, ...]]:
    """Every name that is understood. Where two sources have one name, the first wins."""
    inhabited, countries = _table("zone.tab"), defaultdict(list)
    for code, _, zone, *_ in inhabited:
        countries[code].append(zone)
    every = files("tzdata").joinpath("zones").read_text().split()
    named = [
        *((name, [zone]) for zone, names in ALIASES.items() for name in names.split(", ")),
        *((_city(row[2]), [row[2]]) for row in inhabited),
        *((country, countries[code]) for code, country in _table("iso3166.tab")),
        *((name, countries["US"]) for name in ("US", "USA", "America", "EE. UU.", "EUA", "США")),
        *((_local_city(row[2], language) or row[2], [row[2]]) for row in inhabited),
        *((zone, [zone]) for zone in every if zone != "Factory"),
        *((_city(zone), [zone]) for zone in every if "/" in zone),
    ]
    names: dict[str, tuple[str, ...]] = {}
    for name, zones in named:
        names.setdefault(_key(name), tuple(zones))
    if locale := local_data(language):
        for code, country in _table("iso3166.tab"):
            names.setdefault(_key(locale.territories.get(code, country)), names[_key(country)])
    return names


def _table(name: str) -> list[list[str]]:
    rows = files("tzdata").joinpath("zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return [row.split("\t") for row in rows if not row.startswith("#")]
