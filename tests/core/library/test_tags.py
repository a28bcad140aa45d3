"""Choosing cards by their tags, in `/cards` and in a review."""

import re

import pytest

from core.library import lookup
from core.study.cards.selection import take_filters

TAGS = {
    "ser": ("verbs::irregular", "unit1"),
    "hablar": ("Verbs::regular", "unit2"),
    "casa": ("nouns", "unit1", "up", "to_do"),
    "2*3": (),
}


@pytest.fixture(autouse=True)
async def cards(ada):
    for front, tags in TAGS.items():
        await ada.has_cards({front: "x"}, "Spanish", tags)


def listed(person):
    return set(re.findall(r"\d\. (\S+) →", person.text))


@pytest.mark.parametrize(
    ("words", "fronts"),
    [
        ("tag:verbs tag:unit1", {"ser"}),
        ("tag:unit1 TAG:verbs", {"ser"}),
        ("-tag:verbs", {"casa", "2*3"}),
        ("tag:unit* -tag:nouns -tag:unit2", {"ser"}),
        ("tag:*regular", {"ser", "hablar"}),
        ("tag:v*::reg*", {"hablar"}),
        ("tag:n*p", set()),
        ("tag:t_*", set()),
        ("-tag:*", {"2*3"}),
        ("tag:unit1 2-2", {"casa"}),
        ("-tag:unit1 1-1", {"hablar"}),
        ("h*ar", {"hablar"}),
        ("\\*", {"2*3"}),
    ],
)
async def test_tags_narrow_exclude_and_take_wildcards(ada, words, fronts):
    await ada.send(f"/cards {words}")
    assert listed(ada) == fronts


async def test_a_review_takes_the_same_words(ada):
    await ada.send("/review tag:unit* -tag:verbs")
    assert ("casa" in ada.text, "1 new" in ada.text) == (True, True)


def test_a_selection_is_written_as_words_that_give_it_again():
    selection, rest = take_filters("tag:a -tag:b* x tag:c")
    assert (selection.args, rest) == ("tag:a tag:c -tag:b*", "x")
    assert selection.label([]) == "#a · #c · not #b*"


@pytest.mark.parametrize(
    ("words", "reason"), [("tag:a*b*c*d*e*f", "up to 4"), ("-tag:a " * 13, "over 12 tags")]
)
async def test_too_much_is_refused(ada, words, reason):
    await ada.send(f"/cards {words}")
    assert reason in ada.text


@pytest.mark.parametrize("small", [3_000, 0])
async def test_tags_are_tapped_a_level_at_a_time(ada, monkeypatch, small):
    monkeypatch.setattr(lookup, "SMALL_COLLECTION", small)
    await ada.send("/cards")
    await ada.press("By tag")
    assert [label.lower() for label in ada.labels[:3]] == ["unit1 (2)", "verbs (2)", "nouns (1)"]
    await ada.press(ada.labels[1])
    assert listed(ada) == {"ser", "hablar"}
    await ada.press("By tag")
    await ada.press("› irregular (1)")
    assert listed(ada) == {"ser"}
    assert ada.text.count("#") == 1
