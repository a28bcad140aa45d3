import re
from dataclasses import replace
from datetime import timedelta
from random import Random

from sqlalchemy import select

from core.reminders.forecast import Forecast
from core.study.cards.selection import Selection
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.scheduling.catch_up import COMEBACK
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.queue import plan
from core.study.scheduling.ratings import Rating
from storage.tables.memory import MEMORY
from tests.core.reminders.scenes import answer, opt_in, run, words


async def with_backlog(ada, overdue=90, new=10):
    """Cards of mixed stability, which fell due over the last two months."""
    cards, chance = await ada.has_cards(words(overdue + new)), Random(3)

    def age(turn):
        learner, store = learner_of(turn), turn.use(CARDS)
        for card_id in cards[:overdue]:
            stability, due = chance.uniform(1, 60), turn.now - timedelta(chance.randint(1, 60))
            last = due - timedelta(round(stability))
            schedule = Schedule(
                Phase.REVIEW, 0, stability, 5, due, due.date(), last, last.date(), 3
            )
            studied = store.studied(learner.id, card_id)
            store.save_memory(learner.id, studied.card, replace(studied.memory, schedule=schedule))

    await ada.turn(age)
    return cards


async def planned(ada):
    return await ada.turn(lambda turn: plan(turn, learner_of(turn), Selection()))


async def recalls(ada, cards):
    def read(turn):
        learner = learner_of(turn)
        schedules = (turn.use(CARDS).studied(learner.id, card).memory.schedule for card in cards)
        return [learner.scheduler().recall(each, learner.today(turn.now)) for each in schedules]

    return await ada.turn(read)


async def test_a_reminder_after_an_absence_offers_a_plan_and_names_no_number(world, ada):
    await with_backlog(ada)
    await opt_in(ada, cards=0)
    await run(world, days=1)
    assert not re.search(r"\d", ada.text)
    await ada.press("Make a plan")
    assert re.search(r"20 a day, about 3 minutes: clear by \d+ January", ada.text)


async def test_a_learner_who_studied_lately_is_offered_no_plan(world, ada):
    cards = await with_backlog(ada)
    await ada.send("/review")
    assert "/catchup" in ada.text
    await answer(ada, cards[0])
    await world.wait(days=2)
    await ada.send("/start")
    assert "Make a plan" not in ada.labels


async def test_a_plan_serves_the_most_savable_and_touches_no_memory(world, ada):
    cards = await with_backlog(ada)
    before = await world.rows(select(MEMORY).order_by(MEMORY.c.card_id))
    await ada.send("/catchup 20")
    today = await planned(ada)
    assert today.new == ()
    assert (
        await recalls(ada, today.due) == sorted(await recalls(ada, cards[:90]), reverse=True)[:20]
    )
    await ada.press("Review")
    assert f" {cards.index(today.due[0])}\n" in ada.text  # its word or, in a Parry, its meaning
    assert await world.rows(select(MEMORY).order_by(MEMORY.c.card_id)) == before


async def test_home_reminders_and_battles_follow_the_plan(world, ada):
    await with_backlog(ada)
    await opt_in(ada, cards=0, only="review")
    await ada.send("/catchup")
    await ada.send("15")
    await answer(ada, *(await planned(ada)).due[:5])
    await ada.send("/start")
    assert "10 cards waiting" in ada.text
    await run(world, hours=7)
    assert "10 cards waiting" in ada.text
    await answer(ada, *(await planned(ada)).due)
    await ada.send("/battle")
    assert "Show answer" not in ada.labels


async def test_a_plan_that_is_kept_ends_by_its_date_and_new_cards_return(world, ada):
    await with_backlog(ada)
    await ada.send("/catchup 20")
    promised, chance = await ada.turn(lambda turn: COMEBACK.get(turn).cleared_on), Random(5)
    while (today := await planned(ada)).catching_up:
        assert len(today.due) <= 20
        for card, recall in zip(today.due, await recalls(ada, today.due), strict=True):
            again = [card] * (chance.random() > recall)
            await answer(ada, *again, rating=Rating.AGAIN)
            await answer(ada, card, rating=Rating.GOOD)
        if (await planned(ada)).catching_up:
            await world.wait(days=1)
    assert abs((today.pool.today - promised).days) <= 1
    assert len(today.new) == 10
    await ada.send("/start")
    assert "You have caught up" in ada.text
    await world.wait(days=5)
    assert not (await planned(ada)).catching_up


async def test_a_plan_can_be_turned_down(ada):
    await with_backlog(ada)
    await ada.send("/start")
    assert "90" not in ada.text
    await ada.press("Make a plan")
    await ada.press("No plan")
    assert "90 due" in ada.text
    assert "Make a plan" not in ada.labels


async def test_there_is_no_plan_without_a_backlog(ada):
    await ada.send("/catchup 50")
    assert "Nothing is overdue" in ada.text


def test_cards_that_fall_due_or_come_back_put_the_date_off():
    assert Forecast({0: 900}, {}).days_to_clear(50) == 17
    assert Forecast({0: 900}, {}).days_to_clear(50, done_today=50) == 18
    assert Forecast({0: 900} | dict.fromkeys(range(1, 99), 25), {}).days_to_clear(50) == 34
    assert Forecast({0: 900}, {1: 1.0}).days_to_clear(50) > 30
    assert Forecast({0: 900} | dict.fromkeys(range(1, 200), 50), {}).days_to_clear(50) is None
