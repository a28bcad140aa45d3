from datetime import UTC, datetime, time, timedelta
from random import Random

import pytest

from core.engine.errors import Refusal
from core.study.time.clock_times import Timetable, moment_text, read_time, read_timetable
from core.study.time.study_days import zone_named


@pytest.mark.parametrize(
    "typed",
    ["18:30", "6:30pm", "18.30", "6.30 PM", "6:30 p.m.", "1830", "18h30", "１８：３０", "18:30:00"],
)
def test_a_time_is_read_however_it_is_written(typed):
    assert read_time(typed) == time(18, 30)


@pytest.mark.parametrize(
    ("typed", "hour"),
    [("12am", 0), ("12pm", 12), ("noon", 12), ("24:00", 0), ("7", 7), ("7 in the evening", 19)],
)
def test_whole_hours(typed, hour):
    assert read_time(typed) == time(hour)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("18:30", "every day at 18:30"),
        ("8am, 6:30pm and 8:00", "every day at 08:00 and 18:30"),
        ("8 and 20", "every day at 08:00 and 20:00"),
        ("8,20", "every day at 08:00 and 20:00"),
        ("weekdays 7.15", "on weekdays at 07:15"),
        ("7:15 Mon–Fri", "on weekdays at 07:15"),
        ("every Saturday and Sunday at noon", "at weekends at 12:00"),
        ("tues/thurs 9pm", "on Tuesdays and Thursdays at 21:00"),
        ("fri to mon 9", "on Mondays, Fridays, Saturdays and Sundays at 09:00"),
    ],
)
def test_times_and_days_come_in_any_order(typed, meant):
    assert str(read_timetable(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["25:00", "18:60", "18:3", "13am", "soon", "in 2 hours", "9-17", "1 2 3 4 5 6 7"]
)
def test_what_is_no_timetable_is_refused(typed):
    with pytest.raises(Refusal):
        read_timetable(typed)


def test_any_text_is_read_or_refused():
    chance = Random(1)
    pieces = ["1", "24", "٣", ":", ".", "pm", "a", " ", "-", "mon", "s", "h", "noon", "²", "to"]
    read = 0
    for _ in range(2000):
        try:
            read += bool(read_timetable("".join(chance.choices(pieces, k=4))).times)
        except Refusal:
            continue
    assert read > 50


@pytest.mark.parametrize(
    ("zone", "at"),
    [
        ("America/Chicago", time(1, 30)),
        ("America/Chicago", time(2, 30)),
        ("Australia/Lord_Howe", time(1, 45)),
        ("Australia/Lord_Howe", time(2, 15)),
        ("America/Santiago", time(0, 30)),
        ("Africa/Cairo", time(23, 30)),
    ],
)
def test_a_daily_time_comes_once_on_every_date_of_a_year(zone, at):
    moment = datetime(2026, 6, 1, 12, tzinfo=zone_named(zone))
    first = moment.date() + timedelta(at < time(12))
    for ahead in range(365):
        moment = Timetable((at,)).next_after(moment, zone)
        assert moment.astimezone(zone_named(zone)).date() == first + timedelta(ahead)


def test_a_moment_is_named_in_local_time():
    now = datetime(2027, 3, 1, 20, tzinfo=UTC)
    names = [moment_text(now + timedelta(hours=h), now, "Asia/Tokyo") for h in (1, 24, 72, 240)]
    assert names == [
        "today at 06:00",
        "tomorrow at 05:00",
        "on Friday at 05:00",
        "on 12 March at 05:00",
    ]
