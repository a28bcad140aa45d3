import random

import pytest

from bot.adapters.telegram.keyboard import as_json
from bot.adapters.telegram.render import render
from core.engine.screen import Button, Link, Look, Private, Screen, Select, go
from core.engine.text import Span, Style, block, bold, code, italic, plain, quote, styled, text
from tests.bot.adapters.telegram.script import PICTURE, card
from tests.samples import shared_file
from tests.standins.telegram_rules import Violation, check_fits, check_request, check_text


def marks_of(*parts):
    return [mark[:3] for mark in render(Screen(text(*parts)))[0].marks]


def test_markup_in_a_card_stays_text():
    (part,) = render(card("<b>*x*</b> &nbsp; [a](b)"))
    assert (part.text, part.marks) == ("<b>*x*</b> &nbsp; [a](b)", ())


def test_entities_count_in_utf16():
    assert marks_of("🐉 ", bold("𩸽")) == [("bold", 3, 5)]


def test_a_quotation_or_a_block_stays_one_through_changes_of_style():
    assert marks_of(quote("a", bold("b"), "c")) == [("blockquote", 0, 3), ("bold", 1, 2)]
    assert marks_of(block("a", italic("b"))) == [("pre", 0, 2)]


def test_code_never_uncovers_a_spoiler():
    assert marks_of(styled(Style.SPOILER, code("x"))) == [("spoiler", 0, 1)]


def test_no_style_is_lost_past_the_hundredth():
    parts = render(Screen(text(*[text(bold("word"), " and ")] * 250)))
    assert sum(len(part.marks) for part in parts) == 250
    assert max(len(part.marks) for part in parts) <= 100


@pytest.mark.parametrize(("length", "messages"), [(1024, 1), (1025, 2)])
def test_text_is_a_caption_while_it_fits(length, messages):
    assert len(render(card("x" * length, PICTURE))) == messages


def test_choices_share_a_row_as_far_as_their_labels_allow():
    labels = [*"123456", "Spanish verbs", "日本語の単語", "Organic chemistry, second year"]
    select = Select("Deck", tuple(go(label, "review") for label in labels))
    (part,) = render(Screen(text("Which?"), (select,)))
    assert [len(row) for row in part.keyboard] == [5, 2, 1, 1]


@pytest.mark.parametrize("seed", range(25))
def test_any_text_fits_and_loses_only_white_space(seed):
    chance = random.Random(seed)
    pieces = ["a", " ", "\n", "🐉", "猫", "<b>", "@everyone ", "x" * 900, "🐉" * 700, "One. "]
    spans = tuple(
        Span(
            "".join(chance.choices(pieces, [20] * 7 + [1, 1, 20], k=3)),
            Style(chance.getrandbits(9) & chance.getrandbits(9)),
            chance.choice(["", "", "https://example.org/a", "javascript:x"]),
        )
        for _ in range(chance.randint(1, 120))
    )
    screen = Screen(spans, media=(PICTURE,) * chance.randint(0, 2))
    check_fits(screen)
    shown = "".join(part.text for part in render(screen))
    assert "".join(shown.split()) == "".join(plain(spans).split())


@pytest.mark.parametrize(
    "button", [go("Go", "review", "猫" * 20), Button("Open", Private("share", "x" * 39))]
)
def test_the_rules_catch_a_button_that_carries_too_much(button):
    with pytest.raises(Violation):
        check_fits(Screen(text("Hi"), ((button,),)))


@pytest.mark.parametrize(
    ("words", "ranges"),
    [(" ", []), ("x" * 4097, []), ("🐉", [(0, 1)]), ("ab", [(1, 2)]), ("abc", [(0, 2), (1, 2)])],
    ids=["empty", "long", "half a letter", "past the end", "overlap"],
)
def test_the_rules_catch_bad_text(words, ranges):
    with pytest.raises(Violation):
        check_text(words, [{"type": "bold", "offset": at, "length": n} for at, n in ranges])


def test_the_rules_catch_a_field_that_the_specification_lacks():
    shared_file("reference/specs/telegram/api.json")
    with pytest.raises(Violation):
        check_request("sendMessage", {"chat_id": 1, "text": "a", "colour": "red"})


def test_an_edit_sends_the_same_keyboard_as_the_library_would():
    buttons = go("Home", "start", look=Look.GOOD), Button("Site", Link("https://example.org/"))
    (part,) = render(Screen(text("Hello"), (buttons, (go("Help", "help"),))))
    assert as_json(part.keyboard) == part.markup.to_dict()
    assert as_json(()) is None
