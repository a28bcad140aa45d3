"""The conversation of `/review`, through the pretend user."""

import asyncio

import pytest
from sqlalchemy import select

from core.engine.events import Message, Platform, Press
from core.engine.text import text
from core.study.cards.card import Content, Side
from storage.tables.memory import MEMORY
from tests.core.review.scenes import rate, reviews

CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Peru": "Lima", "Colombia": "Bogotá"}


@pytest.fixture
async def ada(world):
    ada = world.person("Ada")
    await ada.has_cards(CAPITALS)
    await ada.send("/settings styles off")
    await ada.send("/review")
    return ada


@pytest.mark.parametrize(
    ("typed", "label", "rating", "quality", "confidence"),
    [
        ("paris", "Lucky guess", 2, "perfect", "guess"),
        ("Paris", "Knew it", 3, "perfect", "knew"),
        ("Paris", "Instant recall", 4, "perfect", "instant"),
        ("Rome", None, 1, "wrong", None),
        (None, "Missed", 1, "wrong", None),
        (None, "Partly", 2, "partial", None),
        (None, "Lucky guess", 2, "correct", "guess"),
        (None, "Knew it", 3, "correct", "knew"),
        (None, "Instant recall", 4, "correct", "instant"),
    ],
)
async def test_each_way_of_answering_earns_its_rating(
    world, ada, typed, label, rating, quality, confidence
):
    await world.wait(seconds=2)
    await (ada.send(typed) if typed else ada.press("Show answer"))
    if label:
        await ada.press(label)
    (review,) = await reviews(world)
    assert (review.rating, review.quality, review.confidence) == (rating, quality, confidence)
    assert (review.typed, review.style) == (typed or "", "quick_strike")
    assert (review.millis // 1000, review.day) == (2, world.clock.now.date())
    assert "Japan" in ada.text


async def test_a_slow_right_answer_is_correct_and_not_perfect(world, ada):
    await world.wait(seconds=40)
    await ada.send("Paris")
    await ada.press("Knew it")
    assert (await reviews(world))[0].quality == "correct"


async def test_a_close_answer_is_hard_and_asks_no_confidence(world, ada):
    for _ in range(3):
        await rate(ada, "Instant recall")
    await ada.send("Bogota")
    assert "Close" in ada.text
    assert "Knew it" not in ada.labels
    assert (await reviews(world))[-1].rating == 2


async def test_a_correction_never_stands_above_its_own_card(world):
    solo = world.person()
    await solo.has_cards({"France": "Paris"})
    await solo.send("/review")
    await solo.send("Rome")
    await solo.press("Next")
    assert "France" in solo.text
    assert "Paris" not in solo.text


async def test_i_was_right_replaces_the_review_and_can_accept_the_answer(world, ada):
    await ada.send("City of Light")
    await ada.press("I was right")
    await ada.press("Knew it")
    (review,) = await reviews(world)
    assert (review.quality, review.rating, review.typed) == ("correct", 3, "City of Light")
    await ada.press("Accept my answer")
    await world.wait(minutes=11)
    await rate(ada, "Instant recall")
    assert "France" in ada.text
    await ada.send("city of light")
    assert "Knew it" in ada.labels


async def test_undo_goes_back_several_steps_and_restores_memory(world, ada):
    memory = select(MEMORY).order_by(MEMORY.c.card_id)
    before = await world.rows(memory)
    await rate(ada, "Knew it")
    await rate(ada, "Missed")
    await ada.press("Undo")
    assert "Japan" in ada.text
    await ada.send("/undo")
    assert "France" in ada.text
    assert await world.rows(memory) == before
    assert await reviews(world) == []
    await ada.send("/undo")
    assert "nothing to undo" in ada.text


async def test_a_second_tap_grades_nothing(world, ada):
    await ada.press("Show answer")
    press = Press(ada.token("Knew it"))
    first, second = await asyncio.gather(ada.do(press), ada.do(press))
    assert first.screen.address == second.screen.address
    assert len(await reviews(world)) == 1
    await ada.press("Undo")
    assert await reviews(world) == []


async def test_a_late_press_does_not_grade_the_next_card(world, ada):
    await ada.press("Show answer")
    old = ada.screen
    await ada.press("Knew it")
    await ada.press("Show answer")
    await ada.press("Missed", on=old)
    assert len(await reviews(world)) == 1
    assert "Tokyo" in ada.text


async def test_a_redelivered_answer_grades_nothing(world, ada):
    await ada.do(Message("Rome"), key="update-1")
    await world.restart()
    await ada.do(Message("Rome"), key="update-1")
    assert len(await reviews(world)) == 1
    assert "Japan" in ada.text


async def test_somebody_elses_press_grades_nothing(world, ada):
    await ada.press("Show answer")
    reply = await world.person("Bo").press("Knew it", on=ada.screen)
    assert reply.screen is None
    assert await reviews(world) == []


async def test_an_action_that_is_not_on_offer_grades_nothing(world, ada):
    await ada.do(Press(f"{ada.screen.address}.rate:instant"))
    assert await reviews(world) == []


@pytest.mark.parametrize(
    ("line", "message"), [("Paris", {"forwarded": True}), ("notes " * 40, {})], ids=["fwd", "long"]
)
async def test_text_that_is_no_answer_is_asked_about(world, ada, line, message):
    await ada.send(line, **message)
    assert "What is this for?" in ada.text
    await ada.press("Back to review")
    assert "France" in ada.text
    assert await reviews(world) == []


async def test_a_quick_second_message_does_not_answer_the_unseen_card(world, ada):
    await ada.send("Rome")
    await ada.send("I mean Paris", crossed=True)
    assert len(await reviews(world)) == 1
    assert "I mean Paris" in ada.text


async def test_a_stale_modal_is_shown_back(world, ada):
    prompt = ada.screen.address
    await rate(ada, "Knew it")
    await ada.send("a long thought", prompt=prompt)
    assert "a long thought" in ada.text
    assert len(await reviews(world)) == 1


async def test_a_card_answered_in_another_sitting_is_not_graded_again(world, ada):
    await ada.press("Show answer")
    old = ada.screen
    await ada.send("/review Capitals")
    await rate(ada, "Instant recall")
    await ada.press("Missed", on=old)
    assert [review.rating for review in await reviews(world)] == [4]


async def test_the_interval_shown_is_the_interval_given(world, ada):
    await ada.press("Show answer")
    days = int(ada.text.partition("Instant recall ")[2].partition("d")[0])
    await ada.press("Instant recall")
    assert (await reviews(world))[0].wait == days * 86_400


async def test_a_review_ends_with_a_summary(ada):
    for _ in CAPITALS:
        await rate(ada, "Instant recall")
    assert "4 answers" in ada.text
    assert "100% right" in ada.text
    assert "1-day streak" in ada.text


async def test_at_the_limit_it_says_what_is_held_back_and_offers_more(world):
    keen = world.person()
    await keen.has_cards({f"q{n}": f"a{n}" for n in range(15)})
    await keen.send("/settings new 1")
    await keen.send("/review")
    await rate(keen, "Instant recall")
    assert "holds back 14 new cards" in keen.text
    await keen.press("10 more")
    for _ in range(10):
        await rate(keen, "Instant recall")
    assert "holds back 4 new cards" in keen.text


async def test_long_extras_wait_behind_more(world):
    reader = world.person()
    extra = Side(text("An example. " * 100))
    await reader.has_cards([Content(Side(text("q")), Side(text("a")), "a", extra)])
    await reader.send("/review")
    await reader.press("Show answer")
    assert "An example" not in reader.text
    await reader.press("More")
    assert reader.text.count("An example") == 100


async def test_a_review_begun_on_one_platform_continues_on_the_other(world, ada):
    await rate(ada, "Instant recall")
    await ada.send("/link")
    laptop = world.person("Ada", Platform.DISCORD)
    await laptop.send("/link " + ada.text.partition("/link ")[2].split()[0])
    await laptop.send("/resume")
    assert "Japan" in laptop.text
    await laptop.send("/undo")
    assert await reviews(world) == []


async def test_one_gap_of_two_is_only_close(ada):
    await ada.send("/add Water is {{c1::hydrogen::a gas}} with {{c1::oxygen}}")
    await ada.send("/review My cards")
    await ada.send("oxygen")
    assert "Close: part of the answer is missing" in ada.text


async def test_an_empty_review_says_why_and_leads_to_the_decks(ada):
    await ada.send("/decks Capitals")
    await ada.press("Pause")
    await ada.send("/review")
    assert "paused" in ada.text
    assert "Decks" in ada.labels


async def test_a_long_deck_path_is_shown_by_its_last_name(ada):
    await ada.has_cards({"C to G": "a fifth"}, "Music theory for beginners::Intervals::Easy")
    await ada.send("/review Easy")
    assert "New card · Easy · 1 new" in ada.text
