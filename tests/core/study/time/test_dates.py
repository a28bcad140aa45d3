from contextlib import suppress
from datetime import UTC, date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.engine.errors import Refusal
from core.study.time.dates import When, date_text, read_date, split_date

NOW = datetime(2026, 12, 31, 2, tzinfo=UTC)  # in Chicago, 20:00 on Wednesday the 30th
ZONE = "America/Chicago"

READINGS = {
    "2027-03-12": "2027-03-12|12 March|March 12|12th of Mar.|Friday, March 12th, 2027|12.3.27",
    "2027-03-25": "25/3|3/25|03/25/2027|25-03-2027|25.03.|２５ march",
    "2027-01-01": "friday|Fri|by Friday|this friday|in 2 days|day after tomorrow|1/1|the 1st",
    "2027-01-03": "the weekend|for sunday",
    "2027-01-04": "next monday|monday",
    "2027-01-06": "wednesday|next week|in a week|7d",
    "2027-01-08": "next friday|by the end of next week",
    "2027-01-20": "the 20th|wednesday the 20th",
    "2026-12-30": "today|30 December|this wednesday",
    "2026-12-31": "tomorrow",
    "2027-02-10": "in 6 weeks|six weeks from now",
    "2027-02-28": "in 2 months",
    "2027-01-01 17:00": "friday 5pm|friday at 5 PM|17:00 on friday|2027-01-01T17:00"
    "|friday 17h00|friday afternoon",
    "2027-01-01 23:59": "friday midnight|friday night|end of day friday",
    "2027-01-04 09:00": "monday morning",
    "2026-12-30 20:45": "in 45 minutes|45 min",
    "2026-12-30 21:00": "9pm|wednesday 21:00|in an hour|in 1h",
    "2026-12-31 12:00": "noon",
}


def test_dates_are_read_as_people_type_them():
    for meant, forms in READINGS.items():
        day, _, at = meant.partition(" ")
        when = When(date.fromisoformat(day), time.fromisoformat(at) if at else None)
        assert {form: read_date(form, NOW, ZONE) for form in forms.split("|")} == dict.fromkeys(
            forms.split("|"), when
        )
    assert read_date("friday", NOW, ZONE).moment(ZONE) == datetime(2027, 1, 2, 5, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("line", "rest", "day"),
    [
        ("1-20 by friday", "1-20", date(2027, 1, 1)),
        ("Unit 3 March 12", "Unit 3", date(2027, 3, 12)),
        ("Bio 101 tag:cells in 6 weeks", "Bio 101 tag:cells", date(2027, 2, 10)),
        ("Spanish 1-20", "Spanish 1-20", None),
        ("Good morning", "Good morning", None),
        ("Henry the 8th", "Henry the 8th", None),
        ("The Long Weekend", "The Long Weekend", None),
        ("The Sun King", "The Sun King", None),
    ],
)
def test_a_date_is_split_off_the_end_of_a_line(line, rest, day):
    assert split_date(line, NOW, ZONE) == (rest, day and When(day))


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("03/04", "could be 3 April or 4 March"),
        ("30 February", "no such day"),
        ("2026-03-12", "has passed"),
        ("today 9am", "has passed"),
        ("monday 12 March", "is Friday 12 March"),
        ("in 9999 years", "over 10 years"),
        ("soon", "could not read"),
    ],
)
def test_a_date_that_will_not_do_is_refused_with_the_reason(typed, reason):
    with pytest.raises(Refusal, match=reason):
        read_date(typed, NOW, ZONE)


@settings(max_examples=40)
@given(st.dates(date(2026, 12, 30), date(2035, 1, 1)), st.text("0129 /-.:amrchdy", max_size=14))
def test_a_written_date_reads_back_and_no_text_does_worse_than_a_refusal(day, noise):
    assert read_date(date_text(day, date(2026, 12, 30)), NOW, ZONE) == When(day)
    with suppress(Refusal):
        split_date(noise, NOW, ZONE)
