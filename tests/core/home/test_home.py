"""The welcome, settings and linking."""

import pytest
from sqlalchemy import select

from core.engine.events import Platform
from core.engine.screen import Private, go
from core.engine.text import text
from core.study.cards.store import decks_of
from core.study.hooks import NEXT_STEPS, NextStep, Rank
from core.study.people.learners import learner_of, streak_of
from storage.tables.cards import CARD
from storage.tables.memory import REVIEW
from storage.tables.people import LEARNER
from tests.core.review.scenes import memories, play, rate, words


@pytest.fixture
def extra():
    def homework(turn):
        step = NextStep(Rank.ASSIGNMENT, text("Due today"), go("Homework", "help"))
        return step if turn.sender.name == "Teacher" else None

    return (NEXT_STEPS.add(homework),)


async def test_the_welcome_leads_into_a_battle_and_adds_the_starter_deck_once(world, ada):
    await ada.send("/start")
    welcome = ada.screen
    assert await world.rows(select(CARD)) == []
    for _ in range(2):
        await ada.press("⚔️ Start a battle", on=welcome)
    assert "blocks your way" in ada.text
    assert len(await world.rows(select(CARD))) == 30


async def test_home_says_what_is_waiting(ada):
    await ada.has_cards({"a": "b", "c": "d"})
    await ada.send("/start")
    assert "2 cards waiting" in ada.text


async def test_home_leads_with_the_best_step_and_has_at_most_five_more_buttons(world, ada):
    await ada.has_cards({"a": "b", "c": "d"})
    await ada.send("/start")
    assert ada.labels == ["Battle", "Set time zone", "Discover a deck", "Review", "Map", "More…"]
    await ada.press("Review")
    await ada.send("/pause 3")
    await ada.send("/start")
    assert ada.labels[:2] == ["Review", "End holiday"]
    await ada.press("More…")
    assert {"Battle", "Hero", "Import", "Feed", "Settings", "Help"} < set(ada.labels)

    teacher = world.person("Teacher")
    await teacher.send("/start")
    assert teacher.labels[0] == "Homework"
    assert len(teacher.labels) == 6


async def test_the_time_zone_is_offered_until_the_first_day_is_over(world, ada):
    await ada.has_cards(words(3))
    for offered in (True, False):
        await ada.send("/review")
        await rate(ada, "Instant recall")
        await ada.press("Stop")
        assert ("Set time zone" in ada.labels) == offered
        await ada.send("/start")
        assert ("Set time zone" in ada.labels) == offered
        await world.wait(days=1)


async def test_days_with_nothing_due_never_break_the_streak(world, ada):
    async def streak():
        return await ada.turn(lambda turn: streak_of(turn, learner_of(turn)).days)

    await ada.has_cards({"a": "b"})
    await ada.send("/review")
    await rate(ada, "Instant recall")
    (memory,) = await memories(world)
    await world.wait(days=(memory.due_day - world.clock.now.date()).days)
    await ada.has_cards({"c": "d"})
    assert await streak() == 1
    await ada.send("/review")
    await play(ada, "Instant recall")
    assert await streak() == 2
    first_due = min(memory.due_day for memory in await memories(world))
    await world.wait(days=(first_due - world.clock.now.date()).days + 1)
    assert await streak() == 0


async def test_an_unknown_command_suggests_the_nearest(ada):
    await ada.send("/reveiw")
    assert "Did you mean /review?" in ada.text


async def test_solo_study_in_a_telegram_group_opens_in_private(world, ada):
    member = ada.within(world.channel(Platform.TELEGRAM))
    await member.send("/review Spanish")
    assert [button.action for button in member.screen.buttons()] == [Private("review", "Spanish")]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("retention 0.85", "Retention: 85%"),
        ("retention 92 %", "Retention: 92%"),
        ("reviews 1,000", "Reviews a day: 1,000"),
        ("steps 5 min, 1h", "Learning steps: 5m 1h"),
        ("rollover 02:00", "New day starts: 02:00"),
        ("retention 150", "from 70 to 99"),
        ("new -3", "from 0 to 9,999"),
        ("steps soon", "such as “1m 10m”"),
    ],
)
async def test_a_setting_is_read_as_people_type_it_or_refused(ada, line, shown):
    await ada.send(f"/settings {line}")
    assert shown in ada.text


async def test_a_refused_value_is_asked_for_again(ada):
    await ada.send("/settings new")
    await ada.send("lots")
    await ada.send("7")
    assert "New cards a day: 7" in ada.text


async def code_of(person):
    await person.send("/link")
    return person.text.partition("/link ")[2].split()[0]


async def test_linking_keeps_the_cards_and_reviews_of_both(world, ada):
    laptop = world.person("Ada", Platform.DISCORD)
    for person in (ada, laptop):
        await person.has_cards({"France": "Paris"}, "Geo::Capitals")
        await person.send("/review")
        await person.send("Rome")
    await laptop.send(f"/link {(await code_of(ada)).lower().replace('-', ' ')}")
    (learner,) = await world.rows(select(LEARNER))
    assert [row.learner_id for row in await world.rows(select(REVIEW))] == [learner.id] * 2
    names = {deck.name for deck in await laptop.turn(decks_of)}
    assert names == {"Geo", "Geo::Capitals", "Geo (2)", "Geo (2)::Capitals"}


@pytest.mark.parametrize("spoiled", ["used", "old", "replaced"])
async def test_a_code_works_once_and_briefly(world, ada, spoiled):
    code, stranger = await code_of(ada), world.person("Bo")
    if spoiled == "used":
        await world.person("Ada", Platform.DISCORD).send(f"/link {code}")
    elif spoiled == "old":
        await world.wait(minutes=11)
    else:
        await code_of(ada)
    await stranger.send(f"/link {code}")
    assert await stranger.learner_id() != await ada.learner_id()
