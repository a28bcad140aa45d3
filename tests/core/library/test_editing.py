"""Typed words are plain, and take the formatting of those that they replace."""

from dataclasses import replace
from random import Random

import pytest

from core.engine.text import bold, italic, link, plain, text
from core.library.cards.editing import Field, rewritten
from core.library.cards.formatting import revised
from core.study.cards.card import Content, Side
from core.study.cards.cloze import cloze_cards

DOG = text(bold("dog"), "\n", italic("A dog barks."))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (DOG, text(bold("hound"), "\n", italic("A big hound barks."))),
        (DOG, text(bold("dogs"), "\n", italic("A dog barks."))),
        (DOG, text(bold("dog"), ", cur\n", italic("A dog barks."))),
        (DOG, text("cat")),
        (text("猫は", bold("黒"), "いです"), text("猫は", bold("白"), "いです")),
        (
            text("See ", link("this", "https://a.test")),
            text("Try ", link("this", "https://a.test")),
        ),
        (text("word " * 900, bold("end")), text("word " * 899, bold("end"))),
    ],
)
def test_formatting_stays_with_its_words(old, new):
    assert revised(old, plain(new)) == new


def test_the_words_are_always_those_that_were_typed():
    chance = Random(4)
    for _ in range(300):
        one, two, typed = ("".join(chance.choices("ab \n,é", k=chance.randrange(8))) for _ in "123")
        assert plain(revised(text(bold(one), two), typed)) == typed


def test_an_example_in_italics_is_still_no_part_of_the_answer():
    card = Content(Side(text("perro")), Side(text("dog\n", italic("a good dog"))), "dog")
    assert rewritten(Field.BACK, 0, {0: card}, "hound\na good dog", None)[0].answer == "hound"


def test_bold_moves_with_a_gap_and_other_formatting_stays():
    (card,) = cloze_cards("{{c1::Lima}} is in Peru").values()
    card = replace(card, back=Side(text(bold("Lima"), " is ", italic("in"), " Peru")))
    new = rewritten(Field.TEXT, 0, {0: card}, "Lima is in {{Peru}}", None)[0]
    assert new.back.text == text("Lima is ", italic("in"), " ", bold("Peru"))
    assert new.front.text == text("Lima is ", italic("in"), " ", bold("[...]"))
