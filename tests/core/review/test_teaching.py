"""Teach before testing."""

import re

from core.study.cards.card import DeckOptions, Owner
from core.study.cards.store import DECKS
from core.study.scheduling.ratings import Rating
from tests.core.review.scenes import play, rate, reviews, words


async def has_taught_deck(person, cards):
    options = DeckOptions(teach=True)
    await person.turn(lambda turn: turn.use(DECKS).ensure(Owner(turn.learner_id), "Words", options))
    await person.has_cards(words(cards), "Words")


async def test_each_card_is_shown_once_and_asked_a_few_cards_later(world, ada):
    await has_taught_deck(ada, 9)
    await ada.send("/review")
    seen = []
    while len(seen) < 18:
        number = re.search(r"front(\d)", ada.text)[1]
        if "Got it" in ada.labels:
            assert f"back{number}" in ada.text
            seen.append(f"show{number}")
            await ada.press("Got it")
        else:
            seen.append(number)
            await rate(ada, "Knew it")
        if len(seen) == 2:
            assert not await reviews(world)
            await world.restart()
            await ada.send("/resume")
    assert (
        " ".join(seen) == "show0 show1 show2 show3 0 1 2 3 show4 show5 show6 show7 show8 4 5 6 7 8"
    )
    assert "Show answer" in ada.labels  # a card that comes back is not introduced again


async def test_a_known_card_skips_ahead_and_no_timer_runs_on_an_introduction(world, ada):
    await has_taught_deck(ada, 6)
    await ada.send("/settings timer 15")
    await ada.send("/battle")
    await world.wait(seconds=20)
    await ada.press("I know this")
    assert [review.rating for review in await reviews(world)] == [Rating.EASY]
    await ada.press("Undo")
    assert "back0" in ada.text
    assert not await reviews(world)
    while "Got it" in ada.labels or "Show answer" in ada.labels:
        await (ada.press("Got it") if "Got it" in ada.labels else rate(ada, "Knew it"))
    assert "Victory" in ada.text


async def test_missing_most_first_cards_offers_teaching_for_every_lesson(ada):
    await ada.has_cards(words(6), "Japanese::One")
    await ada.has_cards({"犬": "dog"}, "Japanese::Two")
    await ada.send("/battle")
    await play(ada, "Missed")
    assert "Is “Japanese” new to you?" in ada.text
    await ada.press("Teach me first")
    assert "Teach me first" not in ada.labels
    await ada.send("/review Two")
    assert "dog" in ada.text


async def test_teaching_is_offered_once_and_stays_a_decks_option(ada):
    await ada.has_cards(words(12), "Words")
    await ada.send("/review")
    offered = []
    for label in ("Missed", "Knew it", "Missed", "Missed", "Missed", "Missed"):
        await rate(ada, label)
        offered.append("Teach me first" in ada.labels)
    assert offered == [False, False, False, True, False, False]
    await ada.send("/decks Words")
    for label in ("Options", "Teach before testing", "On"):
        await ada.press(label)
    await ada.send("/review")
    assert "Got it" in ada.labels
