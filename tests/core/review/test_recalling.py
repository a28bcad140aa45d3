"""The four styles, evolution and health, as a learner meets them in `/review`."""

from collections import Counter

import pytest

from core.engine.screen import Tone
from core.review import styles
from core.study.cards.card import DeckOptions
from core.study.scheduling.health import Tier
from core.study.scheduling.ratings import Confidence, RecallStyle
from tests.core.review.scenes import RIGHT, has_due_cards, memories, play, rate, reviews, words, xp

PLAIN = DeckOptions(styles=False)


def notions(number):
    return {
        front: f"an idea that takes explaining: {back}" for front, back in words(number).items()
    }


@pytest.fixture
def favour(monkeypatch):
    """Loads the dice for one style."""
    return lambda style: monkeypatch.setitem(styles.WEIGHTS, style, 10**9)


async def test_a_review_mixes_all_four_styles(world, ada):
    await has_due_cards(ada, notions(40))
    await ada.send("/review")
    await play(ada, *RIGHT)
    done = await reviews(world)
    assert len(Counter(review.style for review in done)) == 4
    assert len({review.card_id for review in done}) == len(done) == 40


async def test_a_parry_takes_any_front_that_shares_the_back(world, ada, favour):
    favour(RecallStyle.PARRY)
    await has_due_cards(ada, {"coche": "car", "gato": "cat", "carro": "car"})
    await ada.send("/review")
    assert "coche" not in ada.text
    await ada.send("carro")
    await ada.press("Knew it")
    await ada.send("cat")
    assert [(r.style, r.rating) for r in await reviews(world)] == [("parry", 3), ("parry", 1)]


async def test_a_parry_forgives_no_slip_that_makes_another_front(world, ada, favour):
    favour(RecallStyle.PARRY)
    await has_due_cards(ada, {"zarzamorra": "one", "zarzamora": "two"})
    await ada.send("/review")
    await ada.send("zarzamora")
    assert (await reviews(world))[0].quality == "wrong"


@pytest.mark.parametrize(
    ("label", "quality", "rating"),
    [
        ("Nailed it", "perfect", 3),
        ("Decent", "correct", 3),
        ("Weak", "partial", 2),
        ("Wrong", "wrong", 1),
    ],
)
async def test_a_lecture_is_rated_in_one_tap_and_kept(world, ada, favour, label, quality, rating):
    favour(RecallStyle.LECTURE)
    await has_due_cards(ada, notions(1))
    await ada.send("/review")
    lecture = "It is like this. " * 30 + "Quite."
    await ada.send(lecture)
    assert "back0." in ada.text
    await ada.press(label)
    (review,) = await reviews(world)
    assert (review.quality, review.rating, review.confidence) == (quality, rating, None)
    assert review.typed == lecture


async def test_a_combo_schedules_both_cards_and_undo_takes_back_both(world, ada, favour):
    favour(RecallStyle.COMBO)
    await has_due_cards(ada, {"電車": "train", "犬": "dog", "電話": "telephone"})
    before = await memories(world)
    await ada.send("/review")
    await ada.send("Both are electric")
    assert "train" in ada.text
    assert "telephone" in ada.text
    await ada.press("Strong")
    assert [(r.style, r.rating, r.typed) for r in await reviews(world)] == [
        ("combo", 3, "Both are electric")
    ] * 2
    assert "1 due" in ada.text
    await ada.press("Undo")
    assert "電話" in ada.text
    assert (await memories(world), await reviews(world), await xp(ada)) == (before, [], 0)


async def test_a_timeout_fails_one_card_of_a_combo(world, ada, favour):
    favour(RecallStyle.COMBO)
    await has_due_cards(ada, words(2))
    await ada.send("/settings timer 10")
    await ada.send("/battle")
    await world.wait(seconds=30)
    assert len(await reviews(world)) == 1
    await ada.press("Next")
    assert "1." in ada.text


@pytest.mark.parametrize(
    ("options", "switch", "in_review", "in_battle"),
    [
        (DeckOptions(), "on", True, True),
        (DeckOptions(), "off", False, True),
        (DeckOptions(styles=False), "on", False, False),
        (DeckOptions(from_anki=True), "on", False, True),
        (DeckOptions(from_anki=True, styles=True), "on", True, True),
    ],
)
async def test_styles_follow_their_switches(ada, favour, options, switch, in_review, in_battle):
    favour(RecallStyle.LECTURE)
    await has_due_cards(ada, notions(1), options=options)
    await ada.send(f"/settings styles {switch}")
    for command, expected in (("/review", in_review), ("/battle", in_battle)):
        await ada.send(command)
        assert ("Lecture" in ada.text) == expected


async def test_an_evolution_is_announced_once(ada):
    await has_due_cards(ada, words(2), options=PLAIN, tier=Tier.LEARNED, right_run=2, good_run=2)
    await ada.send("/review")
    assert ("★ Learned" in ada.text, ada.screen.tone) == (True, Tone.CYAN)
    await rate(ada, "Knew it")
    assert "“front0.” evolved: ★★ Proven" in ada.text
    await rate(ada, "Missed")
    assert "evolved" not in ada.text


async def test_a_struggling_card_is_yellow_and_gets_advice(ada):
    await has_due_cards(ada, words(1), options=PLAIN, recent=(True,) * 3)
    await ada.send("/review")
    assert ("study it more deeply" in ada.text, ada.screen.tone) == (True, Tone.YELLOW)


async def test_a_new_leech_offers_to_be_rewritten_or_suspended(world, ada):
    await has_due_cards(ada, words(2), options=PLAIN, leech_lapses=4)
    await ada.send("/review")
    await rate(ada, "Missed")
    assert "Rewrite" in ada.labels
    await ada.press("Suspend")
    assert [memory.suspended for memory in await memories(world)] == [True, False]
    assert "front1." in ada.text


async def test_suspending_the_leech_in_hand_moves_on(ada):
    await has_due_cards(ada, words(2), options=PLAIN, leech_lapses=5)
    await ada.send("/review")
    assert ada.screen.tone is Tone.RED
    await ada.press("Suspend")
    assert "front1." in ada.text


async def test_the_bonus_is_paid_until_one_button_is_pressed_for_everything(ada):
    await has_due_cards(ada, words(47), options=PLAIN, last_confidence=Confidence.KNEW)
    await ada.send("/review 1-46")
    await play(ada, "Knew it")
    assert await xp(ada) == 46 * 20
    await ada.send("/review")
    await play(ada, "Knew it")
    assert await xp(ada) == 46 * 20 + 10
    assert "bonus is paused" in ada.text


async def test_i_was_right_outlasts_a_correction_on_its_own_screen(world, ada):
    await has_due_cards(ada, {"long": "word " * 100, "short": "one"}, options=PLAIN)
    await ada.send("/review")
    await ada.send("many words")
    await ada.press("Next")
    await ada.press("I was right")
    await ada.press("Knew it")
    assert [review.quality for review in await reviews(world)] == ["correct"]


async def test_rewriting_a_leech_sends_it_back_into_battle(ada):
    await has_due_cards(ada, words(1), options=PLAIN, leech_lapses=5)
    await ada.send("/review")
    await ada.press("Rewrite")
    await ada.press("Edit")
    await ada.send("A better question")
    await ada.send("/battle")
    assert "A better question" in ada.text
