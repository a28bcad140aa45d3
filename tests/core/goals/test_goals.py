import re
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import delete, select

from core.goals.goal import GOALS
from core.study.cards.card import Content
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.scheduling.ratings import Answer, Quality, Rating
from core.study.scheduling.recording import record
from storage.tables.engine import WORK
from storage.tables.goals import GOAL, GOAL_PLAN
from storage.tables.memory import MEMORY
from tests.core.reminders.scenes import answer, opt_in, run, texts, words
from tests.core.reminders.test_catching_up import with_backlog
from tests.core.study.scheduling.test_queue import planned


async def aim(ada, line, minutes="20"):
    await ada.send(f"/goal {line}")
    await ada.send(minutes)
    await ada.press("Start the plan")


def answer_slowly(cards, turn):
    for card in cards:
        turn.now += timedelta(seconds=10)
        studied = turn.use(CARDS).studied(turn.learner_id, card)
        record(turn, learner_of(turn), studied, Answer(Quality.CORRECT, Rating.EASY))


def shares(said):
    return [int(number) for number in re.findall(r"(\d+)%", said)]


async def test_a_goal_is_set_by_buttons_and_shows_what_the_minutes_buy(world, ada):
    await ada.has_cards(words(300))
    await ada.send("/goal")
    for label in ("Capitals", "In 1 week", "10 min"):
        await ada.press(label)
    with_plan, without, *longer = shares(ada.text)
    assert without <= with_plan < longer[0] < longer[1]
    left_out, first = re.search(r"last (\d+) unseen cards, from “word (\d+)” on", ada.text).groups()
    assert int(left_out) + int(first) == 300
    assert not await world.rows(select(GOAL))

    await ada.press(re.search(r"(\d+ min)utes would give \d+%, and everything fits", ada.text)[1])
    assert "Not everything fits" not in ada.text
    with_plan, without, *_ = shares(ada.text)
    assert with_plan > 85
    assert 35 < without < 47  # 20 new cards a day reach 140 of the 300
    await ada.press("Start the plan")
    await world.restart()
    assert len((await planned(ada)).new) > 40
    await ada.send("/start")
    assert "Discover a deck" not in ada.labels
    await ada.press("Study for it")
    assert "word 0" in ada.text


async def test_readiness_follows_each_answer_and_a_missed_day_is_made_up(world, ada):
    await opt_in(ada, cards=200, only="review")
    await aim(ada, "Capitals in 2 weeks", "half an hour")
    first = (await planned(ada)).new
    assert "in 14 days: 0% ready" in texts(await run(world, days=1))[0]
    await run(world, days=1)
    third = (await planned(ada)).new
    assert (len(first), len(third)) == (25, 34)

    await answer(ada, *third)
    assert not (await planned(ada)).size
    for command in ("/start", "/stats", "/goal"):
        await ada.send(command)
        assert "in 12 days: 15% ready" in ada.text  # 34 of 200, each at 87%
    for command in ("/start", "/review"):
        await ada.send(command)
        assert "all that your goal needs today" in ada.text
        assert "Next:" not in ada.text  # the plan has cards tomorrow, whatever is due
    await ada.press("10 more")
    assert "word 34" in ada.text


async def test_a_goal_changes_no_memory_and_leaves_no_pile(world, ada):
    await with_backlog(ada, overdue=150, new=0)
    others = await ada.has_cards(words(3), deck="Other")
    before = await world.rows(select(MEMORY))
    await aim(ada, "Capitals in 2 days", "5")
    today = await planned(ada)
    assert today.new == tuple(others)
    assert 15 < len(today.due) < 30
    await world.wait(days=2)
    await ada.send("/start")
    assert "today is the day" in ada.text
    assert await world.rows(select(MEMORY)) == before

    loads = []
    while await world.rows(select(GOAL)):
        loads.append(len(due := (await planned(ada)).due))
        await ada.turn(partial(answer_slowly, due))
        await world.wait(days=1)
        await ada.send("/start")
        assert "Make a plan" not in ada.labels
    assert 3 < len(loads) < 10
    assert max(*loads, len((await planned(ada)).due)) <= 31
    assert not await world.rows(select(GOAL_PLAN))


async def test_goals_share_the_time_and_the_sooner_comes_first(world, ada):
    await ada.has_cards(words(150), deck="Later")
    sooner = await ada.has_cards(words(60), deck="Mixed", tags=("exam",))
    untagged = await ada.has_cards(words(2), deck="Mixed")
    await aim(ada, "Later in 3 weeks", "10")
    await ada.send("/goal Mixed tag:exam in 5 days")
    await ada.press("10 min")
    assert "It shares the time with Later" in ada.text
    await ada.press("Start the plan")
    new = (await planned(ada)).new
    assert new == (*sooner[:20], *untagged)  # ten minutes, at 30 seconds for each

    await ada.send("/goal Mixed tag:exam in 12 days")
    await ada.send("10")
    assert "This moves your goal" in ada.text
    await ada.press("Start the plan")
    await ada.send("/add Peru | Lima")  # not yet in any plan
    assert (await planned(ada)).new[-3:] == (untagged[-1] + 1, *untagged)
    await ada.send("/goal")
    for label in ("Later, 1 February", "End this goal", "Change or end it", "End this goal"):
        await ada.press(label)
    assert "No goals" in ada.text
    assert len((await planned(ada)).new) == 20


async def test_a_small_goal_beside_a_large_one_is_weighed_fairly_and_leads_on_to_it(ada):
    await ada.has_cards(words(200), deck="Large")
    await ada.has_cards(words(2), deck="Small")
    await aim(ada, "Large in 3 weeks")
    await ada.send("/goal Small in 2 days")
    await ada.send("20")
    assert shares(ada.text)[1] > 70  # the usual schedule would reach both of its cards too
    for label in ("Start the plan", "Study for it", *("Show answer", "Instant recall") * 2):
        await ada.press(label)
    await ada.press("Study for it")
    assert "Large" in ada.text


async def test_cards_are_asked_early_on_the_eve_and_siblings_kept_apart(world, ada):
    sides = [
        [CardDraft("Pairs", Content.basic(f"{n} {s}", "x"), s) for s in (0, 1)] for n in range(20)
    ]
    cards = await ada.has_notes([NoteDraft(tuple(pair)) for pair in sides])
    await aim(ada, "in 10 days")
    assert (await planned(ada)).new == tuple(cards[:20:2])
    await answer(ada, *cards)  # due in about eight days
    await world.wait(days=1)
    assert not (await planned(ada)).size
    await aim(ada, "tomorrow")
    assert set((await planned(ada)).due) == set(cards)
    await answer(ada, cards[0], rating=Rating.GOOD)
    await ada.send("/review")
    assert "39 due" in ada.text


async def test_a_restored_goal_is_planned_and_one_without_its_deck_harms_nothing(world, ada):
    await ada.has_cards(words(200))
    await ada.has_cards(words(1), deck="Other")
    await aim(ada, "Capitals in 5 days", "1h30")
    await world.database.write(lambda sql: [sql.run(delete(table)) for table in (GOAL_PLAN, WORK)])
    assert len((await planned(ada)).new) == 20
    await world.worker.do_chores()
    await world.worker.drain()
    assert len((await planned(ada)).new) == 67 + 1

    await world.database.write(lambda sql: sql.run(GOAL.update().values(deck_id=None)))
    await ada.send("/goal")
    assert "has no cards now" in ada.text
    assert len((await planned(ada)).new) == 20


async def test_holidays_are_planned_around(world, ada):
    await ada.has_cards(words(200))
    await aim(ada, "in 20 days", "60")
    await ada.send("/pause 8")
    await aim(ada, "in 20 days", "60")
    assert len((await planned(ada)).new) == 50  # four days of study before the last eight


async def test_what_cannot_be_a_goal_is_refused_with_the_reason(world, ada):
    await ada.send("/goal friday")
    assert "needs cards" in ada.text
    await ada.has_cards(words(3), deck="May 5")
    for line, reason in (
        ("/goal 03/04", "3 April or 4 March"),
        ("/goal today", "after today"),
        ("/goal Biology soon", "A date goes last"),
        ("/goal May 5", "May 5: by when?"),
        ("soon", "could not read"),
        ("friday", "How many minutes"),
        ("lots", "from 1 to 720"),
        ("/goal tag:none friday", "How many minutes"),
        ("20", "no cards there"),
        ("/goal my exam on friday", "Which cards"),
        ("/goal pick friday", "Which cards"),
        ("may", "How many minutes"),
    ):
        await ada.send(line)
        assert reason in ada.text, line
    assert not await world.rows(select(GOAL))


async def test_a_plan_for_goals_that_have_since_changed_is_not_stored(world, ada, monkeypatch):
    from core.goals import jobs

    await ada.has_cards(words(3))
    await aim(ada, "in 5 days")
    read = jobs.situation_of

    async def read_while_it_changes(goals, bench):
        moved = replace(goals[0], day=goals[0].day + timedelta(1))
        await ada.turn(lambda turn: turn.use(GOALS).save(turn.learner_id, moved))
        return await read(goals, bench)

    monkeypatch.setattr(jobs, "situation_of", read_while_it_changes)
    ((day,),) = await world.rows(select(GOAL_PLAN.c.day))
    await world.wait(days=1)
    assert await world.rows(select(GOAL_PLAN.c.day)) == [(day,)]


@pytest.mark.long
async def test_the_plan_forgets_under_half_as_much_as_the_defaults(world):
    from benchmarks.goals import Student, on_schedule
    from benchmarks.learner import START, Mind

    for mind in (None, Mind()):
        world.clock.now = START
        usual = await on_schedule(await Student.of(world, 200, mind, 0), 7, 20, None)
        world.clock.now = START
        student = await Student.of(world, 200, mind, 0)
        await student.aim(7, 20)
        await student.live(7, 20)
        assert student.forgotten() < usual / 2
