import pytest

from core.engine.text import plain
from core.study.grading import difference


def marked(text):
    return [span.text for span in text if span.style]


@pytest.mark.parametrize(
    ("expected", "typed", "in_typed", "in_expected"),
    [
        ("fenêtre", "Fenetre", ["e"], ["ê"]),
        ("fene\u0302tre", "fenetre", ["e"], ["e\u0302"]),
        ("salt and pepper", "salt", [], [" and pepper"]),
        ("ข้าว", "ขาว", ["ข"], ["ข้"]),
        ("word " * 900 + "end", "word " * 900 + "and", ["and"], ["end"]),
    ],
    ids=["accent", "combining accent", "missing part", "Thai", "long"],
)
def test_whole_graphemes_that_differ_are_marked(expected, typed, in_typed, in_expected):
    given, wanted = difference(expected, typed)
    assert (plain(given), plain(wanted)) == (typed, expected)
    assert (marked(given), marked(wanted)) == (in_typed, in_expected)
