from random import Random

import pytest

from core.study.grading import DeckContext, Verdict, grade
from core.study.options.answers import Answer
from core.study.options.builder import wrong_options

# Each line is one answer, in several ways that the grader accepts for the first.
SAME = [
    line.split("|")
    for line in (
        "grey|gray|Grey.|the grey",
        "colour|color|COLOUR",
        "8|eight|8.0",
        "1,000|1000|one thousand",
        "25 kg|25 kilograms",
        "do not|don't",
        "salt and pepper|salt & pepper|pepper and salt",
        "Müller|Mueller",
        "Henry VIII|Henry 8",
        "ice cream|ice-cream|icecream",
        "sofa, couch|couch",
        "deoxyribonucleic acid (DNA)|DNA",
        "Mount Everest|Mt Everest",
        "ネコ|ねこ",
    )
]


def offered(key, *candidates, seed=0, fewest=1):
    answers = [Answer(one) if isinstance(one, str) else one for one in (key, *candidates)]
    return set(wrong_options(answers[0], answers[1:], Random(seed), fewest))


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_the_grader_would_accept_is_offered(seed):
    chance, asked = Random(seed), 0
    for text, *variants in SAME:
        assert all(grade(text, variant).verdict is Verdict.RIGHT for variant in variants)
        also, *others = chance.sample([ways for ways in SAME if ways[0] != text], 6)
        pool = [*variants, *also, *map(chance.choice, others)]
        wrong = offered(Answer(text, accepted=(also[0],)), *pool, seed=seed)
        asked += bool(wrong)
        context = DeckContext(accepted=(also[0],))
        assert all(grade(text, one, context).verdict is not Verdict.RIGHT for one in wrong)
    assert asked >= 9


@pytest.mark.parametrize(
    ("key", "double", "fair"),
    [
        ("grey", "gray", "green"),
        ("White Rabbit", "Rabbits", "March Hare"),
        ("Political action committee", "PAC", "Select committee"),
        ("to close, to shut", "to shut (a door)", "to open"),
        (
            "A court order that frees a prisoner held without cause",
            "An order of a court that frees any prisoner who is held without good cause",
            "A court order that forbids a newspaper to print a story",
        ),
    ],
)
def test_a_near_duplicate_is_not_offered(key, double, fair):
    assert offered(key, double, fair) == {fair}


@pytest.mark.parametrize(
    ("key", "double"),
    [
        (Answer("not applicable", "irrelevant"), Answer("unimportant; irrelevant", "immaterial")),
        (Answer("retrieval", "getting a memory back"), Answer("recall", "retrieval with no cue")),
    ],
)
def test_a_synonym_or_a_kind_of_the_key_is_not_offered(key, double):
    assert offered(key, double, Answer("forgetful", "absent-minded")) == {"forgetful"}


def test_options_come_from_the_keys_subject():
    subjects = {
        "river water": ("delta", "levee", "gorge", "weir"),
        "choir music": ("tenor", "chord", "motet", "alto"),
        "horse rider": ("canter", "rein", "bridle", "trot"),
    }
    deck = [
        Answer(name, f"{subject} {at}{name}")
        for subject, names in subjects.items()
        for at, name in enumerate(names)
    ]
    chosen = [
        wrong in next(names for names in subjects.values() if key.text in names)
        for key in deck
        for wrong in offered(key, *(one for one in deck if one is not key))
    ]
    assert sum(chosen) >= 0.8 * 3 * len(deck)


@pytest.mark.parametrize("key", ["1066", "Paris", "to run", "кот"])
def test_a_key_that_would_be_the_odd_one_out_gets_no_options(key):
    assert not offered(key, "apple", "bread", "cheese")


def test_the_article_before_a_gap_rules_out_no_option():
    key = Answer("estuary", "Fresh and salt water mix in an _____.")
    assert offered(key, "delta", "aquifer", "gorge", "oxbow") == {"aquifer", "oxbow"}
