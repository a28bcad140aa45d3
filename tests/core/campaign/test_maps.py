"""`/map`: regions, stars and bosses."""

from core.campaign import maps
from core.review.heroes import HERO
from core.study.cards.card import DeckOptions
from core.study.scheduling.health import Tier
from tests.core.review.scenes import has_due_cards, memories, play, rate, reviews, words, xp

PLAIN = DeckOptions(styles=False)


async def test_evolving_cards_frees_a_region_and_its_boss_changes_no_card(world, ada):
    await has_due_cards(ada, words(5), "Spanish::01 Food", PLAIN, right_run=2)
    await ada.has_cards({"ir": "to go"}, "Spanish::02 Verbs")
    await ada.send("/map")
    assert "0 of 2 regions freed" in ada.text
    assert "evolve 4 more cards to free Food" in ada.text
    await ada.press("Battle here")
    await play(ada, "Lucky guess")
    assert "Food is free" in ada.text

    before = await memories(world), await reviews(world), await xp(ada)
    await ada.press("Face the boss")
    assert "Food ★ ⚔️" in ada.text
    await ada.press("Fight the boss")
    await play(ada, "Missed")
    await ada.press("Map")
    await ada.press("Fight the boss")
    await world.restart()
    await play(ada, "Knew it")
    assert "Food is yours: ★" in ada.text
    assert (await ada.turn(HERO.get)).bosses == 1
    assert ada.labels.count("Map") == 1
    victory = ada.screen
    await ada.press("Map")
    assert "Food ★ 👑" in ada.text
    assert "Verbs · 1 card 📍" in ada.text
    assert (await memories(world), await reviews(world), await xp(ada)) == before

    await ada.press("Undo", on=victory)
    await ada.send("/map")
    assert "Food ★ ⚔️" in ada.text
    assert (await ada.turn(HERO.get)).bosses == 0


async def test_a_boss_returns_with_the_next_star_and_home_says_so(world, ada):
    await ada.send("/timezone UTC")
    await has_due_cards(ada, words(1), options=PLAIN, tier=Tier.LEARNED, good_run=2)
    await ada.send("/map")
    await ada.press("Fight the boss")
    await play(ada, "Knew it")
    await ada.send("/review")
    await rate(ada, "Knew it")
    await ada.send("/start")
    assert "Misty Meadow has ★★" in ada.text
    assert ada.labels[0] == "Face the boss"


async def test_a_large_map_is_a_job_that_opens_where_the_learner_is(ada, monkeypatch):
    monkeypatch.setattr(maps, "WITHIN_A_TURN", 5)
    for number in range(1, 10):
        await has_due_cards(ada, words(1), f"Book::Unit {number}", tier=Tier.MASTERED)
    await ada.has_cards(words(2), "Book::Unit 10")
    await ada.has_cards(words(1), "Book")
    await ada.has_cards(words(25), "Loose")
    await ada.send("/map book", settle=False)
    assert "Drawing the map" in ada.text
    await ada.world.wait()
    assert "9 of 11 regions freed" in ada.text
    assert "Unit 10 · 2 cards 📍" in ada.text
    await ada.press("Previous")
    assert "Unit 1 ★★★" in ada.text
    await ada.press("Other maps")
    await ada.send("loose")
    assert "Whispering Wood · 5 cards" in ada.text


async def test_one_setting_hides_the_game(ada):
    async def is_plain():
        shown = ada.text + " ".join(ada.labels)
        return not any(word in shown for word in ("XP", "Level", "streak", "attle", "uest", "Map"))

    await has_due_cards(ada, words(2), options=PLAIN, right_run=2)
    await ada.send("/settings game off")
    await ada.send("/battle")
    for _ in range(2):
        await rate(ada, "Knew it")
        assert await is_plain()
        assert "evolved" in ada.text
        assert "damage" not in ada.text
    for line in ("/start", "/menu", "/stats", "/decks Words", "/journal Saying it aloud helps."):
        await ada.send(line)
        assert await is_plain(), ada.text
    for line in ("/map", "/quests", "/practice", "/boss", "/hero"):
        await ada.send(line)
        assert "hidden" in ada.text
    await ada.press("Show the game")
    await ada.send("/hero")
    assert "20/100 XP" in ada.text
