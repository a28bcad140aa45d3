"""Choice cards, from `/add` to each place where they are asked."""

import re
from random import Random

import pytest

from core.engine.text import text
from core.feed.concepts import Concept, Quiz
from core.feed.lessons import Lesson
from core.feed.sources.decks import with_options
from core.study.cards.card import Side
from core.study.cards.choices import choice_card
from core.study.cards.store import CARDS
from core.study.cards.syntax import read_notes
from core.study.options.cards import options_for
from tests.core.groups.scenes import Club
from tests.core.review.scenes import has_due_cards, reviews

ARTICLES = choice_card(Side(text("Which creates the courts?")), ["III"], ["I", "II", "IV"])


def lettered(screen_text):
    return {option: letter for letter, option in re.findall(r"(?m)^([A-E])\. (.*)", screen_text)}


@pytest.mark.parametrize("command", ["/review", "/battle"])
async def test_a_pick_is_marked_by_the_authors_key(world, ada, command):
    await has_due_cards(ada, [ARTICLES])
    await ada.send(command)
    options = lettered(ada.text)
    assert set(options) == {"I", "II", "III", "IV"}
    await ada.press(options["II"])
    assert [(review.rating, review.typed) for review in await reviews(world)] == [(1, "II")]

    await ada.press("Undo")
    await world.restart()
    assert lettered(ada.text) == options
    await ada.send(options["III"].lower())
    await ada.press("Knew it")
    assert [(review.rating, review.typed) for review in await reviews(world)] == [(3, "III")]


async def test_a_typed_letter_that_is_an_option_stands_for_itself(ada):
    await ada.has_cards([choice_card(Side(text("Universal donor?")), ["O"], ["A", "B", "AB"])])
    await ada.send("/review")
    await ada.send("a")
    assert "You said: a" in ada.text


async def test_a_typed_round_still_shows_the_options(world):
    club = Club(world)
    await club.has_cards([ARTICLES])
    await club.admin.send("/round typed")
    assert set(lettered(club.text)) == {"I", "II", "III", "IV"}


async def test_the_feed_asks_with_a_single_wrong_option(ada):
    (card_id,) = await ada.has_cards([choice_card(Side(text("Bats fly.")), ["True"], ["False"])])

    def quiz(turn):
        deck = turn.use(CARDS).studied(turn.learner_id, card_id).card.deck
        lesson = Lesson(Concept("Bats", ""), card_id, Quiz((), ()), options_from=deck.id)
        return with_options(lesson, turn).quiz

    asked = await ada.turn(quiz)
    assert (asked.options, asked.key) == (("True", "False"), 0)


def test_one_of_several_right_options_is_shown_and_a_catch_all_comes_last():
    card = choice_card(Side(text("A mammal?")), ["Otter", "Bat"], ["None of the above", "Newt"])
    drawn = [options_for(card, (), Random(seed)) for seed in range(20)]
    assert {key for key, _ in drawn} == {"Otter", "Bat"}
    assert all({*shown[:2]} == {key, "Newt"} and len(shown) == 3 for key, shown in drawn)


@pytest.mark.parametrize(
    ("typed", "back", "wrong"),
    [
        ("| 7 × 8 | 56 | 54 | 64 |", "56", ("54", "64")),
        ("|7 × 8|56|54|56", "56", ("54",)),
        ("| Bayes | P(A|B) | P(B|A) |", "P(A|B)", ("P(B|A)",)),
        ("pipe | ls | wc", "ls | wc", ()),
    ],
)
def test_only_a_line_that_opens_with_a_bar_has_options(typed, back, wrong):
    ((card,),) = (note.values() for note in read_notes(typed).notes)
    assert (card.back.plain, card.wrong_options) == (back, wrong)


def test_a_pasted_table_makes_no_choice_cards():
    assert not read_notes("| a | b | c |\n| --- | --- | --- |\n| 猫 | ねこ | cat |").notes


async def test_options_are_added_with_one_tap_and_can_be_edited(ada):
    await ada.send("/add Capital of Peru | Cusco | Lima | Quito")
    await ada.press("Make it multiple choice")
    assert "Cusco (not Lima, Quito)" in ada.text
    assert "Add reverse" not in ada.labels

    await ada.send("/cards card:1")
    await ada.press("Edit")
    await ada.press("Edit back")
    await ada.send("Lima")
    assert "Wrong options: Quito · Cusco" in ada.text
    await ada.press("Edit")
    await ada.press("Edit options")
    await ada.send("La Paz\n\nLima\nArequipa")
    await ada.send("/review")
    assert set(lettered(ada.text)) == {"Lima", "La Paz", "Arequipa"}
