"""The conversation of `/battle` and `/hero`."""

import pytest
from sqlalchemy import select

from core.review.heroes import HERO, Hero
from core.study.cards.card import DeckOptions
from core.study.game.ledger import XpKind
from core.study.scheduling.health import Tier
from storage.tables.reflections import REFLECTION
from tests.core.review.scenes import has_due_cards, memories, play, rate, reviews, words, xp

PLAIN = DeckOptions(styles=False)


@pytest.fixture
async def fighter(ada):
    await has_due_cards(ada, words(25), options=PLAIN)
    await ada.send("/battle")
    return ada


@pytest.fixture
async def timed(ada):
    await has_due_cards(ada, words(10), options=PLAIN)
    await ada.send("/settings timer 15")
    await ada.send("/battle")
    return ada


def health(person):
    return next(line for line in person.text.splitlines() if "▰" in line)


async def test_a_learner_who_only_taps_show_answer_can_win(world, fighter):
    assert "10 cards left" in fighter.text
    await play(fighter, "Knew it")
    answered = len(await reviews(world))
    assert "Victory" in fighter.text
    assert f"{25 - answered} cards still waiting" in fighter.text
    assert await xp(fighter) == 12 * answered
    await fighter.press("Next battle")
    assert f"front{answered}." in fighter.text


async def test_a_defeat_costs_no_review(world, fighter):
    before = await memories(world)
    await play(fighter, "Missed")
    assert "Defeat" in fighter.text
    assert [review.rating for review in await reviews(world)] == [1, 1, 1]
    assert (await memories(world))[3:] == before[3:]


@pytest.mark.parametrize(("first", "ending"), [("Partly", "escapes"), ("Lucky guess", "Victory")])
async def test_the_enemy_outlasts_the_cards_only_after_a_slip(world, fighter, first, ending):
    await rate(fighter, first)
    await play(fighter, "Lucky guess")
    assert ending in fighter.text
    assert len(await reviews(world)) == 10


async def test_burying_the_last_card_of_a_flawless_fight_wins_it_until_undone(ada):
    await has_due_cards(ada, words(2), options=PLAIN)
    await ada.send("/battle")
    await rate(ada, "Lucky guess")
    await rate(ada, "Bury")
    assert "Victory" in ada.text
    assert (await ada.turn(HERO.get), await xp(ada)) == (Hero(fights=1, wins=1), 12)
    await ada.press("Undo")
    assert "front1." in ada.text
    assert (await ada.turn(HERO.get), await xp(ada)) == (Hero(), 10)


async def test_the_last_result_stands_above_the_next_question(fighter):
    await rate(fighter, "Knew it")
    assert fighter.text.index("You hit") < fighter.text.index("▰") < fighter.text.index("front1.")
    await fighter.send("/review")
    await rate(fighter, "Missed")
    assert fighter.text.index("It will come back") < fighter.text.index("front2.")


@pytest.mark.parametrize(("label", "back_tomorrow"), [("Suspend", False), ("Bury", True)])
async def test_a_revealed_card_is_put_away_with_one_tap(world, ada, label, back_tomorrow):
    await has_due_cards(ada, words(2), options=PLAIN)
    before = await memories(world)
    await ada.send("/review")
    await rate(ada, label)
    assert "front1." in ada.text
    await ada.press("Undo")
    assert "front0." in ada.text
    assert await memories(world) == before
    await rate(ada, label)
    await world.wait(days=1)
    await ada.send("/review")
    assert ("front0." in ada.text) == back_tomorrow
    assert await reviews(world) == []


async def test_one_undo_takes_back_a_timeout_and_the_suspension_after_it(world, timed):
    before = await memories(world)
    await world.wait(seconds=15)
    await timed.press("Suspend")
    assert (await memories(world))[0].suspended
    await timed.press("Undo")
    assert await memories(world) == before


async def test_a_battle_schedules_exactly_as_a_review_does(world, fighter):
    await rate(fighter, "Instant recall")
    fought = (await memories(world))[0]
    await fighter.press("Undo")
    await fighter.send("/review")
    await rate(fighter, "Instant recall")
    reviewed = (await memories(world))[0]
    assert (fought.stability, fought.due, fought.marks) == (
        reviewed.stability,
        reviewed.due,
        reviewed.marks,
    )


async def test_answer_undo_answer_is_one_attack_and_one_reward(ada):
    async def outcome():
        """Without the foot of a summary, where some offers are made only once."""
        return ada.text.partition("still waiting")[0], await xp(ada)

    await has_due_cards(ada, words(10), tier=Tier.MASTERED)
    await ada.send("/battle")
    while "Show answer" in ada.labels:
        asked = ada.text.split("\n\n")[-2]
        await rate(ada, "Knew it", "Decent", "Strong")
        first = await outcome()
        await ada.press("Undo")
        assert asked in ada.text
        await rate(ada, "Knew it", "Decent", "Strong")
        assert await outcome() == first
    assert await ada.turn(HERO.get) == Hero(fights=1, wins=1)


async def test_i_was_right_takes_back_even_the_last_attack(world, fighter):
    for wrong in ("one", "two", "three"):
        await fighter.send(wrong)
    assert "Defeat" in fighter.text
    await fighter.press("I was right")
    await fighter.press("Knew it")
    assert "You hit" in fighter.text
    assert await fighter.turn(HERO.get) == Hero()
    assert await world.rows(select(REFLECTION)) == []


async def test_a_fight_survives_a_restart(world, fighter):
    await rate(fighter, "Missed")
    before = health(fighter)
    await world.restart()
    await fighter.send("/resume")
    assert health(fighter) == before


async def test_with_nothing_due_practice_leaves_everything_alone(world, ada):
    await has_due_cards(ada, words(2), options=PLAIN)
    await ada.send("/battle")
    await play(ada, "Knew it")
    before = await memories(world), await reviews(world), await xp(ada)
    await ada.send("/battle")
    await ada.press("Practice fight")
    await ada.send("no idea")
    await ada.press("Undo")
    await play(ada, "Knew it")
    assert "Victory" in ada.text
    assert (await memories(world), await reviews(world), await xp(ada)) == before


async def test_the_timer_is_off_unless_it_is_turned_on(world, fighter):
    await world.wait(hours=1)
    assert await reviews(world) == []


async def test_after_one_timeout_the_fight_waits(world, timed):
    await world.wait(seconds=15)
    assert "poisons you" in timed.text
    for _ in range(3):
        await world.wait(seconds=15)
    (review,) = await reviews(world)
    assert (review.quality, review.rating) == ("timeout", 1)
    await timed.press("Next")
    await rate(timed, "Knew it")
    assert "poison −3" in timed.text


async def test_the_clock_stops_once_the_answer_is_shown(world, timed):
    await timed.press("Show answer")
    await world.wait(seconds=15)
    assert await reviews(world) == []


async def test_an_outage_causes_no_timeout(world, timed):
    await world.wait(seconds=5)
    await world.restart()
    await world.wait(seconds=10)
    assert await reviews(world) == []
    await timed.send("back0.")
    assert "Knew it" in timed.labels


@pytest.mark.parametrize("elsewhere", ["/settings", "/start", "/help"])
async def test_turning_to_something_else_causes_no_timeout(world, timed, elsewhere):
    await timed.send(elsewhere)
    screen = timed.screen
    await world.wait(seconds=15)
    assert await reviews(world) == []
    assert timed.screen == screen


async def test_a_boss_is_made_of_the_cards_missed_most(world, ada):
    await has_due_cards(ada, words(12), options=PLAIN)
    await ada.send("/review 2-6")
    for label in ["Missed"] * 5 + ["Knew it"] * 4 + ["Missed"]:
        await rate(ada, label)
    await world.wait(days=9)
    await ada.turn(lambda turn: HERO.set(turn, Hero(fights=4)))
    await ada.send("/battle")
    assert "👑" in ada.text
    assert "front5." in ada.text
    assert "5 cards left" in ada.text
    await play(ada, "Instant recall")
    await ada.press("Next battle")
    assert "👑" not in ada.text
    await ada.send("/hero")
    assert "1 boss" in ada.text


async def test_a_boss_on_request_is_practice_when_its_cards_are_not_due(ada):
    await has_due_cards(ada, words(5), options=PLAIN)
    await ada.send("/hero")
    await ada.press("Boss fight")
    assert "No boss yet" in ada.text
    await ada.send("/review")
    for _ in range(5):
        await rate(ada, "Missed")
    await play(ada, "Knew it")
    await ada.send("/hero")
    await ada.press("Boss fight")
    assert "👑" in ada.text
    assert "practice" in ada.text


async def test_a_leech_leaves_battles_and_stays_in_review(ada):
    await has_due_cards(ada, words(1), options=PLAIN, leech_lapses=5)
    await ada.send("/battle")
    assert "1 leech" in ada.text
    await ada.press("Review")
    assert "front0." in ada.text


async def test_a_class_is_chosen_at_any_time_and_works_in_the_next_fight(ada):
    await has_due_cards(ada, words(10), options=PLAIN)
    await ada.send("/hero")
    await ada.press("Knight")
    await ada.press("Battle")
    await rate(ada, "Missed")
    assert "−14 HP" in ada.text


async def test_a_battle_ends_by_asking_how_it_felt(world, fighter):
    await play(fighter, "Missed")
    assert "0% right" in fighter.text
    earned = await xp(fighter)
    await fighter.press("Crushing defeat")
    if "Skip" in fighter.labels:
        await fighter.press("Skip")
    assert "Next battle" in fighter.labels
    assert "Effortless" not in fighter.labels
    (row,) = await world.rows(select(REFLECTION))
    assert (row.kind, row.deck, row.cards, row.rating) == ("battle", "Words", 3, "crushing")
    assert (await xp(fighter), await xp(fighter, XpKind.WISDOM)) == (earned, 25)


async def test_undoing_the_end_does_not_pay_for_the_reflection_again(fighter):
    await play(fighter, "Missed")
    for _ in range(2):
        await fighter.press("Effortless")
        await fighter.send("/undo")
        await play(fighter, "Missed")
    assert await xp(fighter, XpKind.WISDOM) == 25
