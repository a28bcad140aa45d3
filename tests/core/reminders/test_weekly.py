from core.study.scheduling.ratings import Rating
from tests.core.reminders.scenes import answer, kind_of, opt_in, run, stamps


async def test_a_summary_follows_an_active_week_and_no_other(world, ada):
    await answer(ada, *await opt_in(ada, only="weekly"))
    assert stamps(await run(world, days=30), form="%a %d %H:%M") == ["Mon 18 09:00"]


async def test_it_sets_the_week_beside_the_last_and_looks_ahead(world, ada):
    cards = await opt_in(ada, cards=5, only="weekly")
    await answer(ada, *cards[:2], rating=Rating.GOOD)
    await run(world, days=8)
    await answer(ada, cards[0], cards[2], rating=Rating.GOOD)
    await run(world, days=4)
    await answer(ada, cards[0], cards[2], rating=Rating.GOOD)
    await answer(ada, cards[3], rating=Rating.AGAIN)
    await run(world, days=2)
    assert "18 January to 24 January" in ada.text
    assert "Days studied: 2 (week before: 1)" in ada.text
    assert "Reviews: 5 (week before: 2)" in ada.text
    assert "Right: 80% (week before: 100%)" in ada.text
    assert "1 card evolved\n1 to Mastered\nword 0" in ada.text
    assert "3 cards waiting (1 new)" in ada.text


async def test_the_week_ahead_counts_what_falls_due(world, ada):
    cards = await opt_in(ada, only="weekly")
    await world.wait(days=2)
    await answer(ada, *cards)
    await run(world, days=5)
    assert "3 reviews still to come" in ada.text


async def test_it_waits_for_quiet_hours_to_end_and_for_a_gap(world, ada):
    cards = await opt_in(ada, "mon 11:00")
    await ada.send("/settings quiet 1:00-11:00")
    await answer(ada, cards[0])
    await run(world, days=6)
    sent = [f"{at:%a %H:%M} {kind_of(delivery)}" for at, delivery in await run(world, days=2)]
    assert sent == ["Mon 11:00 review", "Mon 12:00 weekly"]
