"""`/quests`."""

import pytest

from core.study.cards.card import DeckOptions
from core.study.game.ledger import XpKind
from tests.core.library.test_readings import chapter, shelve
from tests.core.review.scenes import has_due_cards, play, rate, words, xp

PLAIN = DeckOptions(styles=False)


async def quests(person):
    await person.send("/quests")
    return [line for line in person.text.splitlines() if line.startswith(("⬜", "✅"))]


@pytest.mark.parametrize("rating", ["Instant recall", "Missed"])
async def test_quests_aim_at_what_is_wrong_and_pay_the_same_for_any_rating(ada, rating):
    await has_due_cards(ada, {"gap": "a"}, options=PLAIN, gap=True)
    await has_due_cards(ada, {"wrong": "b"}, misconception=True)
    await shelve(ada, "Tides", chapter("Ebb", 2), chapter("Flood", 2))
    await ada.send("/review")
    for _ in range(2):
        await rate(ada, rating)
    combat = await xp(ada)
    assert sorted(await quests(ada)) == [
        "✅ Close a gap by reviewing 1 card that you keep guessing",
        "✅ Revisit 1 misconception",
        "⬜ Finish a chapter · Tides",
    ]
    await ada.press("Read")
    while "Next" in ada.labels:
        await ada.press("Next")
    for _ in range(2):
        await quests(ada)
    assert "All done" in ada.text
    assert (await xp(ada), await xp(ada, XpKind.WISDOM)) == (combat, 90)


async def test_a_card_counts_once_and_an_undo_takes_the_reward_back(ada):
    first, _ = await has_due_cards(ada, words(2), options=PLAIN)
    for line in (f"/review card:{first}", f"/review card:{first}", "/practice"):
        await ada.send(line)
        await play(ada, "Knew it")
    assert "⬜ Review 2 cards · 1/2" in await quests(ada)
    await ada.send("/review")
    await rate(ada, "Knew it")
    summary = ada.screen
    await ada.press("Claim 30 XP")
    assert await xp(ada, XpKind.WISDOM) == 30
    await ada.press("Undo", on=summary)
    await quests(ada)
    assert await xp(ada, XpKind.WISDOM) == 0


async def test_there_are_always_three_that_can_be_done_and_a_reward_keeps(world, ada):
    await has_due_cards(ada, words(2), options=PLAIN)
    await ada.send("/review")
    await rate(ada, "Suspend")
    assert "⬜ Review 1 card" in await quests(ada)
    await ada.send("/review")
    await rate(ada, "Instant recall")

    await world.wait(days=1)
    await world.restart()
    assert [line[0] for line in await quests(ada)] == ["⬜"] * 3
    assert await xp(ada, XpKind.WISDOM) == 30
    await ada.send("/journal Saying it aloud helps.")
    await ada.send("/add hola | hello")
    await ada.send("/battle")
    await play(ada, "Knew it")
    await ada.press("Hard-fought")
    assert [line[0] for line in await quests(ada)] == ["✅"] * 3
