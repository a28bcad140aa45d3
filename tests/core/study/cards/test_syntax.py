import pytest

from core.engine.errors import Refusal
from core.study.cards.syntax import MAX_LINES, read_notes


def cards(typed):
    notes = read_notes(typed).notes
    return [(card.front.plain, card.answer) for note in notes for card in note.values()]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("uno | one", [("uno", "one")]),
        ("uno|one\r\n\r\ndos\ttwo", [("uno", "one"), ("dos", "two")]),
        ("猫｜cat", [("猫", "cat")]),
        ("P(A|B) | chance of A given B", [("P(A|B)", "chance of A given B")]),
        ("count files | ls | wc", [("count files", "ls | wc")]),
        (r"a \| b | either", [("a | b", "either")]),
        ("perro || dog", [("perro", "dog"), ("dog", "perro")]),
        ("Roses are\nwhat? | red", [("Roses are\nwhat?", "red")]),
        ("{{c1::Lima::city}} is in Peru | a note", [("[city] is in Peru", "Lima")]),
        ("{{Lima}} is in {{Peru}}", [("[...] is in Peru", "Lima"), ("Lima is in [...]", "Peru")]),
        ("What is {{ x }} in Jinja? | a value", [("What is {{ x }} in Jinja?", "a value")]),
        ("uno |", []),
        ("| one", []),
        ("just words", []),
    ],
)
def test_cards_are_read_as_people_type_them(typed, expected):
    assert cards(typed) == expected


def test_among_several_cards_a_line_that_is_none_is_reported():
    assert read_notes("uno | one\nnumbers\ndos | two\ntres |").unused == ("numbers", "tres |")


def test_a_very_long_paste_is_sent_to_import():
    with pytest.raises(Refusal, match="as a file"):
        read_notes("a | b\n" * (MAX_LINES + 1))
