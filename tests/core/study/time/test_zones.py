from datetime import UTC, datetime
from zoneinfo import available_timezones

import pytest

from core.engine.errors import Refusal
from core.study.time.study_days import zone_named
from core.study.time.zone_aliases import ALIASES
from core.study.time.zones import read_zone, suggest_zones, zones_like

NOW = datetime(2027, 1, 15, 22, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("Europe/Berlin", "Europe/Berlin"),
        ("europe/berlin ", "Europe/Berlin"),
        ("utc", "UTC"),
        ("NEW YORK", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("lord howe", "Australia/Lord_Howe"),
        ("Mumbai", "Asia/Kolkata"),
        ("Europe/Munich", "Europe/Berlin"),
        ("Paris, France", "Europe/Paris"),
        ("nepal", "Asia/Kathmandu"),
        ("Pacific Standard Time", "America/Los_Angeles"),
        ("UTC+2", "UTC+02:00"),
        ("gmt − 5", "UTC-05:00"),
        ("+0545", "UTC+05:45"),
        ("+5.5", "UTC+05:30"),
        ("UTC+0", "UTC"),
        ("23:12", "UTC+01:00"),
        ("it's 5:10pm", "UTC-05:00"),
        ("03:55", "UTC+05:45"),
        ("11:09", "UTC+13:00"),
        ("12:10", "UTC-10:00"),
    ],
)
def test_a_zone_is_read_however_it_is_given(typed, zone):
    assert read_zone(typed, NOW) == zone
    assert zone_named(zone)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Berln", "Did you mean Europe/Berlin"),
        ("USA", "several time zones"),
        ("UTC+15", "No place"),
        ("2", "offset or a time"),
        ("25:00", "not a time"),
        ("../../etc/passwd", "do not know"),
        ("", "do not know"),
    ],
)
def test_what_names_no_single_zone_is_refused_with_advice(typed, advice):
    with pytest.raises(Refusal, match=advice):
        read_zone(typed, NOW)


def test_every_zone_of_the_database_is_read_as_itself():
    # Some systems keep stray files, such as build/etc/localtime, among the zones.
    listed = {name for name in available_timezones() if "/" in name and name[0].isupper()}
    for zone in listed | set(ALIASES):
        assert read_zone(zone.lower(), NOW) == zone


def test_an_offset_suggests_one_city_for_each_way_of_keeping_summer_time():
    assert zones_like("UTC+01:00", NOW) == ["Europe/Berlin", "Africa/Lagos"]


def test_completion_finds_cities_and_names():
    assert "Asia/Kathmandu" in suggest_zones("kath")
    assert suggest_zones("Europe/Berl") == ["Europe/Berlin"]
