"""Multiple-choice note types, on their way in and out."""

from dataclasses import replace

import pytest

from bot.formats.anki.choices import NO_KEY
from bot.formats.anki.render import SCRIPTED
from core.engine.text import text
from core.engine.wording import english, speaking
from core.study.cards.card import Side
from core.study.cards.choices import choice_card
from core.study.cards.drafts import DeckFile
from tests.bot.formats.anki.oracle import cards_of, read, write
from tests.bot.formats.anki.test_render import rendered, shown
from tests.bot.formats.anki.test_writer import own, with_cards
from tests.samples import shared_file

ASKED = "Which is a mammal?"
ALL_IN_ONE = {"QType (0=kprim,1=mc,2=sc)": "2", "Q_1": "Trout", "Q_2": "Otter", "Q_3": "Newt"}
KINDS = [
    ALL_IN_ONE | {"Q_4": "", "Answers": "0 1 0"},
    {"optionA": "Trout", "optionB": "<b>Otter</b>", "optionC": "Newt", "answer": "B"},
    {"option_1": "Trout", "option_2": "Otter", "option_3": "Newt", "Ans": "2"},
    {"Correct": "Otter", "Incorrect_1": "Trout", "Incorrect_2": "Newt", "Incorrect_3": ""},
    {"Multiple Choice": "Trout<br>Otter<div>Newt</div>", "Correct Answer": "Otter"},
    {"Options": "A. Trout||B. Otter||C. Newt", "Answer": "2"},
]


def scripted(fields):
    """Fields and templates in which only a script would show the options."""
    hidden = "".join("<div hidden>{{" + name + "}}</div>" for name in fields)
    front = "<p>{{Question}}</p>" + hidden + "<script>draw()</script>"
    return {"Question": ASKED, **fields, "Extra": "It suckles."}, front, front + "{{Extra}}"


def parts(content):
    return content.front.plain, content.back.plain, set(content.wrong_options), content.extra.plain


@pytest.mark.parametrize("fields", KINDS)
def test_the_common_note_types_give_a_choice_card(fields):
    assert parts(shown(*scripted(fields))) == (ASKED, "Otter", {"Trout", "Newt"}, "It suckles.")


@pytest.mark.parametrize(
    ("key", "back"), [("1 0 1", "• Trout\n• Newt"), ("0 0 0", "None of these")]
)
def test_a_note_may_have_several_right_options_or_none(key, back):
    assert shown(*scripted(ALL_IN_ONE | {"Answers": key})).back.plain == back


@pytest.mark.parametrize(
    "fields", [ALL_IN_ONE | {"Answers": ""}, {"A": "2", "B": "3", "C": "1", "Answer": "2"}]
)
def test_a_note_without_a_sure_key_is_skipped(fields):
    values, front, _ = scripted(fields)
    assert rendered(values, front, front).unusable == NO_KEY
    with speaking("es"):
        assert str(NO_KEY) != english(NO_KEY)


def test_an_unknown_note_type_whose_script_draws_the_answer_is_skipped():
    values, front, _ = scripted({"Pairs": "a=b|c=d"})
    assert rendered(values, front, front).unusable == SCRIPTED


def test_pictures_are_shown_with_the_question():
    card = shown(*scripted({"A": '<img src="a.png">', "B": '<img src="b.png">', "Answer": "B"}))
    assert [[one.name for one in side.media] for side in (card.front, card.back)] == [
        ["a.png", "b.png"],
        ["b.png"],
    ]


@pytest.mark.parametrize(
    ("name", "back", "wrong"),
    [("made/scripted-choices", "Otter", {"Trout", "Newt"}), ("anki/true-mcq", "YES", {"no"})],
)
def test_the_sample_packages_give_choice_cards(tmp_path, name, back, wrong):
    (card,) = cards_of(read(shared_file(f"samples/{name}.apkg"), tmp_path)).values()
    assert parts(card.content)[1:3] == (back, wrong)


@pytest.mark.parametrize("wrong", [("Trout", "Eel"), ("Eel", "Cod", "Gar", "Ray", "Koi")])
def test_an_edit_goes_back_to_anki_in_the_notes_own_notation(anki, other_anki, tmp_path, wrong):
    for at, fields in enumerate(KINDS):
        values, *template = scripted(fields)
        anki.add(*values.values(), kind=anki.note_type(f"Kind {at}", list(values), template))
    edited = choice_card(Side(text("Which suckles?")), ["Bat"], wrong)
    edited = replace(edited, extra=Side(text("It flies.")))
    ours = with_cards(read(anki.export()), lambda card: replace(card, content=edited, edited=True))
    other_anki.load(write(ours, tmp_path))
    back = cards_of(read(other_anki.export())).values()
    assert [parts(card.content) for card in back] == [parts(edited)] * len(KINDS)
    if len(wrong) == 2:
        keys = {card.note().fields[-2] for card in other_anki.cards().values()}
        assert keys == {"0 1 0", "B", "2", "", "Bat"}


def test_our_own_choice_cards_show_their_options_in_anki_and_come_back(anki, tmp_path):
    cards = [
        choice_card(Side(text("1 + 1?")), ["2"], ["1", "3"]),
        choice_card(Side(text("Tags?")), ["<b>", "a, b"], ["x | y", "a"]),
    ]
    notes = tuple(own(card, guid=str(at)) for at, card in enumerate(cards))
    (tmp_path / "media").mkdir()
    anki.load(write(DeckFile(notes), tmp_path))
    assert "x | y" in anki.cards()["1", 0].question()
    back = cards_of(read(anki.export()))
    assert parts(back["0", 0].content) == parts(cards[0])
    assert sorted(back["1", 0].content.back.plain.split("\n")) == ["• <b>", "• a, b"]
    assert set(back["1", 0].content.wrong_options) == {"x | y", "a"}
