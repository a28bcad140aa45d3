import re
from dataclasses import replace
from random import Random

import pytest

from core.study.cards.card import Content
from core.study.cards.cloze import cloze_cards
from core.study.cards.store import CARDS, decks_of
from core.study.options.cards import option_text, options_for


def cards(*pairs):
    return [Content.basic(*pair.split("=")) for pair in pairs]


def test_no_wrong_option_is_also_right():
    card, *others = cards(
        "grande=big, large",
        "amplio=large, wide",
        "gordo=Big",
        "grande=great",
        "enorme, grande=huge",
        "todo=all of the above",
        "rojo=red",
        "lento=slow",
        "frío=cold",
        "helado=Cold.",
    )
    for seed in range(20):
        shown = options_for(card, others, Random(seed)).shown
        assert {option.strip(".").lower() for option in shown} == {
            "big, large",
            "red",
            "slow",
            "cold",
        }


def test_an_essay_is_offered_by_its_opening_without_its_subject():
    essay = replace(
        Content.basic("Osmosis", "[picture]\nSource: A book\nOsmosis is " + "water " * 90),
        answer="",
    )
    assert option_text(essay).startswith("___ is water")
    assert option_text(Content.basic("Diagram", "[picture]")) == ""


DEFINITIONS = cards(
    "Load balancer=Load balancers spread the requests of clients over many servers.",
    "Cache=A cache keeps recent results close at hand for the next time.",
    "Queue=A queue holds messages until a worker is free to take them.",
    "Sharding=With sharding each database holds only one slice of all rows.",
    "Latency=The time that passes between a request and the reply to it.",
)


def test_prose_does_not_give_itself_away_by_the_questions_words_or_by_their_blanks():
    key, shown = options_for(DEFINITIONS[0], DEFINITIONS[1:4], Random(1))
    assert key == "___ spread the requests of clients over many servers."
    assert key in shown
    assert all(option.count("___") == 1 for option in shown)


def test_nothing_is_blanked_for_a_key_that_does_not_repeat_its_question():
    shown = options_for(DEFINITIONS[-1], DEFINITIONS[:-1], Random(1)).shown
    assert set(shown) <= {card.answer for card in DEFINITIONS}


def test_each_option_of_a_cloze_fills_every_gap_with_a_like_answer():
    towns = ("Rome", "Oslo", "Bern", "Riga", "Kyiv", "Baku", "Doha")
    sentences = [
        f"Fact {at}: {{{{c1::{one}}}}}" for at, one in enumerate((*towns, *range(1901, 1908)))
    ]
    card, *others = (
        cloze_cards(sentence)[1]
        for sentence in ("{{c1::Lima}} dates from {{c1::1535}}", *sentences)
    )
    key, shown = options_for(card, others, Random(1))
    assert key == "Lima, 1535"
    assert all(re.fullmatch(r"[A-Za-z]+, \d+", option) for option in shown)
    assert len({part for option in shown for part in option.split(", ")}) == 8


def test_wrong_options_look_like_the_right_one():
    years = [f"Event {year}={year}" for year in range(1900, 1990, 9)]
    card, *others = cards(*years, *(f"Who {n}=Name{'e' * n}" for n in range(30)))
    assert all(option.isdigit() for option in options_for(card, others, Random(1)).shown)


def test_neither_place_nor_length_gives_the_key_away():
    chance = Random(3)
    words = {"".join(chance.choices("bdgklmnprst", k=chance.randint(4, 16))) for _ in range(40)}
    deck = cards(*(f"q{at}={word}" for at, word in enumerate(sorted(words))))
    places, ranks = [0] * 4, [0] * 4
    for card in deck * 6:
        options = options_for(card, [other for other in deck if other is not card], chance).shown
        places[options.index(card.answer)] += 1
        ranks[sorted(options, key=len).index(card.answer)] += 1
    assert max(places + ranks) < 0.34 * sum(places)


@pytest.mark.parametrize(
    "deck",
    [
        cards("a=yes", "b=no", "c=yes", "d=no", "e=maybe"),
        cards("a=The powerhouse of every living cell", "b=Iron", "c=Zinc", "d=Lead"),
    ],
)
def test_a_deck_that_has_no_fair_options_supplies_none(deck):
    assert options_for(deck[0], deck[1:], Random(1)) is None


async def test_a_far_card_with_the_same_front_keeps_its_answer_from_being_offered(ada):
    near = cards("grande=big", "genial=great", "rojo=red", "lento=slow", "frío=cold")
    filler = cards(*(f"q{at}=Answer {at}" for at in range(60)))
    first, *_ = await ada.has_cards([*near, *filler, *cards("grande=great")])

    def neighbours(turn):
        return turn.use(CARDS).neighbours([first], [deck.id for deck in decks_of(turn)], 10)[first]

    others = await ada.turn(neighbours)
    assert others[:4] == near[1:]
    assert len(others) <= 11
    assert set(options_for(near[0], others, Random(1)).shown) == {"big", "red", "slow", "cold"}
