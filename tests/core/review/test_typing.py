"""Typed answers that the grader cannot settle, and what else a card accepts."""

from dataclasses import replace

import pytest

from core.engine.events import Press
from core.engine.text import text
from core.study.cards.card import Content, Side
from core.study.cards.drafts import CardDraft, NoteDraft
from tests.core.review.scenes import reviews


async def is_asked(person, *contents):
    await person.has_notes([NoteDraft((CardDraft("Words", each),)) for each in contents])
    await person.send("/review")


@pytest.mark.parametrize("command", ["/review", "/battle"])
async def test_a_possible_paraphrase_is_rated_by_the_learner(world, ada, command):
    await ada.has_cards({"aufgeben": "to give up", "Hund": "dog"})
    await ada.send(command)
    await ada.send("to quit")
    assert "You said: to quit" in ada.text
    assert "to give up" in ada.text
    assert ada.labels[:5] == ["Missed", "Partly", "Lucky guess", "Knew it", "Instant recall"]
    assert await reviews(world) == []
    await ada.press("Knew it")
    assert [(r.quality, r.typed) for r in await reviews(world)] == [("correct", "to quit")]
    assert "Accept my answer" in ada.labels


@pytest.mark.parametrize("said", ["idk", "?", "I don’t know."])
async def test_giving_up_shows_the_answer(world, ada, said):
    await is_asked(ada, Content.basic("Norway", "Oslo"))
    await ada.send(said)
    assert ("Oslo" in ada.text, "You said" in ada.text) == (True, False)
    assert await reviews(world) == []
    await ada.press("Missed")
    assert [(r.quality, r.typed or "") for r in await reviews(world)] == [("wrong", "")]


async def test_a_card_whose_answer_is_giving_up_is_graded(ada):
    await is_asked(ada, Content.basic("no sé", "I don't know"))
    await ada.send("I don't know")
    assert "✅" in ada.text


@pytest.mark.parametrize("said", ["to quit", "idk"])
async def test_a_piped_script_is_marked_wrong_as_it_always_was(world, ada, said):
    await is_asked(ada, Content.basic("aufgeben", "to give up"), Content.basic("Hund", "dog"))
    await ada.send(said)
    await ada.do(Press(ada.screen.token(ada.screen.piped_answer)))
    assert [(r.quality, r.typed) for r in await reviews(world)] == [("wrong", said)]
    assert {"I was right", "Show answer"} <= set(ada.labels)


def word(front, back, extra):
    return replace(Content.basic(front, back), extra=Side(text(extra)))


@pytest.mark.parametrize(
    ("front", "back", "extra", "said", "is_right"),
    [
        ("white", "白い", "しろい", "しろい", True),
        ("white", "白い", "しろい", "shiroi", True),
        ("white", "白い", "しろい", "くろい", False),
        ("white", "白い", "はい", "いいえ", False),
        ("tea", "茶", "cha2\nchá", "cha2", True),
        ("tea", "茶", "noun", "noun", False),
        ("猫", "猫咪", "ねこ", "ねこ", False),
    ],
)
async def test_the_reading_beside_a_word_is_an_answer(ada, front, back, extra, said, is_right):
    await is_asked(ada, word(front, back, extra))
    await ada.send(said)
    assert ("✅" in ada.text) is is_right


async def test_either_answer_will_do_for_two_cards_with_one_front(ada):
    await is_asked(ada, word("red", "赤", "あか"), word("red", "赤い", "あかい"))
    await ada.send("あかい")
    assert "✅" in ada.text


@pytest.mark.parametrize(
    ("back", "stored"), [("- neon\n\n- argon", "neon"), ("• neon\n• argon", "neon, argon")]
)
async def test_every_item_of_a_stored_list_is_wanted(ada, back, stored):
    await is_asked(ada, replace(Content.basic("Gases in signs", back), answer=stored))
    await ada.send("neon")
    assert "Close" in ada.text
    await ada.press("Undo")
    await ada.send("argon, neon")
    assert "✅" in ada.text


async def test_a_deck_can_require_articles(ada):
    await ada.has_cards({"dog": "der Hund"}, "German")
    await ada.send("/decks German")
    for label in ("Options", "Require articles", "On"):
        await ada.press(label)
    await ada.send("/review")
    await ada.send("Hund")
    assert "the article is missing" in ada.text
