import pytest

from core.engine.text import italic, text
from core.study.cards.expected_answer import gist


@pytest.mark.parametrize(
    ("back", "answer"),
    [
        ("to meet, to see", "to meet, to see"),
        ("north\nsouth", "north, south"),
        ("• red\n• green\nThese mix to yellow.", "red, green"),
        ("- neon\n\n- argon\n\nBoth glow.", "neon\nargon"),
        ("house\n\nla casa grande", "house"),
        ("house\nLa casa es muy grande.", "house"),
        ("house\nExample: mi casa", "house"),
        ("a young dog (e.g. a terrier)", "a young dog"),
        ("/haʊs/\n(noun)\nhouse", "house"),
        ("N. whirlpool. The canoe was tossed about in it.", "whirlpool"),
        ("The three are:\n1. solid\n2. liquid\n3. gas", "solid, liquid, gas"),
        ("Martin Luther King Jr. Day", "Martin Luther King Jr. Day"),
        ("Roe v. Wade", "Roe v. Wade"),
        ("(x + 1)", "(x + 1)"),
        ("word " * 100, ""),
        ("", ""),
    ],
)
def test_the_answer_is_picked_out_of_its_notes(back, answer):
    assert gist(text(back)) == answer


def test_a_line_in_italics_is_an_aside():
    assert gist(text("house\n", italic("mi casa"))) == "house"
