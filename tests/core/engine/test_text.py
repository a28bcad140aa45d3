"""Spans and their paging."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.engine.text import Span, Style, duration, pages, plain

SPANS = st.lists(st.builds(Span, st.text("ab .\n😀", max_size=80), st.sampled_from(list(Style))))


def inked(spans):
    return [(letter, span.style) for span in spans for letter in span.text if not letter.isspace()]


@settings(max_examples=150)
@given(SPANS, st.integers(2, 60))
def test_pages_fit_and_lose_nothing_but_white_space(spans, limit):
    def fits(page):
        return len(plain(page).encode("utf-16-le")) <= 2 * limit

    result = pages(tuple(spans), limit, fits)
    assert all(page and fits(page) for page in result)
    assert [mark for page in result for mark in inked(page)] == inked(spans)


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        (45, "45s"),
        (330, "6m"),
        (3590, "1h"),
        (86_400, "1d"),
        (7_776_000, "3mo"),
        (47_304_000, "1.5y"),
    ],
)
def test_a_duration_takes_one_short_unit(seconds, shown):
    assert duration(timedelta(seconds=seconds)) == shown
