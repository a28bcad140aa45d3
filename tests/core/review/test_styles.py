from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from core.review.relating import related
from core.review.store import Traits
from core.review.styles import WEIGHTS, choose_style, fitting_styles
from core.study.cards.card import CardKind, Content
from core.study.scheduling.fsrs_state import Phase

QUICK, PARRY, LECTURE, COMBO = WEIGHTS


def shares(phase, on_card=(), in_sitting=()):
    chance = Random(1)
    drawn = Counter(choose_style(phase, WEIGHTS, on_card, in_sitting, chance) for _ in range(2000))
    return {style: times / 20 for style, times in drawn.items()}


def test_review_cards_draw_40_25_20_15():
    assert shares(Phase.REVIEW) == pytest.approx(
        {QUICK: 40, PARRY: 25, LECTURE: 20, COMBO: 15}, abs=3
    )


def test_young_cards_get_the_simple_styles():
    assert set(shares(Phase.NEW)) == set(shares(Phase.RELEARNING)) == {QUICK}
    assert set(shares(Phase.LEARNING)) == {QUICK, PARRY}


def test_a_style_lately_used_for_the_card_comes_less_often():
    assert 0 < shares(Phase.REVIEW, on_card=[PARRY])[PARRY] < 18


def test_after_three_in_one_style_the_next_differs_where_it_can():
    assert QUICK in shares(Phase.REVIEW, in_sitting=[QUICK, PARRY, QUICK, QUICK])
    assert QUICK not in shares(Phase.REVIEW, in_sitting=[QUICK] * 3)
    assert set(shares(Phase.NEW, in_sitting=[QUICK] * 3)) == {QUICK}


@pytest.mark.parametrize(
    "content",
    [
        replace(Content.basic("The […] is red", "The rose is red"), kind=CardKind.CLOZE),
        replace(Content.basic("perro", "dog"), kind=CardKind.PAIRED),
        Content.basic("the organelle that makes most of a cell's ATP", "mitochondrion"),
        Content.basic("Who wrote Emma?", "Austen"),
        Content.basic("hotel", "a hotel"),
    ],
)
def test_parry_is_skipped_where_it_makes_no_sense(content):
    assert PARRY not in fitting_styles(content)
    assert PARRY in fitting_styles(Content.basic("perro", "dog"))


@pytest.mark.parametrize(
    ("front", "back", "fits"),
    [
        ("perro", "dog", False),
        ("覚える", "to learn, to commit to memory, to remember (a name or a face)", False),
        ("When did the Bastille fall?", "14 July 1789", False),
        ("How do you say thanks?", "gracias", False),
        ("osmosis", "the movement of water across a membrane", True),
        ("光合成", "植物が光を使って糖を作るはたらき", True),
        ("Why is the sky blue?", "Rayleigh scattering", True),
    ],
)
def test_a_lecture_needs_something_to_explain(front, back, fits):
    assert (LECTURE in fitting_styles(Content.basic(front, back))) == fits


def test_cards_are_related_by_a_word_or_a_rare_tag():
    train = Traits(1, 1, "電車\ntrain", " travel n5 ")
    others = [
        Traits(2, 9, "犬\ndog", " n5 "),
        Traits(3, 2, "猫\ncat", " n5 "),
        Traits(4, 4, "空港\nairport", " travel n5 "),
        Traits(5, 5, "電話\ntelephone", " n5 "),
        Traits(6, 1, "train\n電車", " n5 "),
    ]
    assert related(train, others) == [4, 5]


@pytest.mark.parametrize(
    ("one", "other", "are_related"),
    [
        ("enzyme\na protein that speeds a reaction", "substrate\nwhat enzymes act on", True),
        ("perro\ndog", "mesa\ntable", False),
        ("miser\na person who hoards something", "hermit\na person who lives alone", False),
        ("wie\nhow\nwie geht die geschichte?", "alt\nold\neine alte geschichte", False),
    ],
)
def test_everyday_words_examples_and_a_level_relate_no_cards(one, other, are_related):
    rest = [Traits(n, n, f"{n}\n{n}", "") for n in range(3, 12)]
    tags = " leech noun unit_3 "
    assert bool(related(Traits(1, 1, one, tags), [Traits(2, 2, other, tags), *rest])) is are_related


@pytest.mark.parametrize(
    ("front", "back"),
    [
        ("temper (2)", "soften.\n\nShe tried to temper her words."),
        ("accomodate (2)", "oblige. She tries to accommodate her guests."),
        ("to carry", "llevar. He carries it."),
        ("die Ansage, -n", "announcement (Ansage)"),
        ("猫[ねこ]", "cat, ねこ"),
        ("big; large", "not small, large"),
    ],
)
def test_parry_never_shows_its_own_answer(front, back):
    assert PARRY not in fitting_styles(Content.basic(front, back))
    assert PARRY in fitting_styles(Content.basic(front, "quite other words"))
