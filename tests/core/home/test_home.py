"""The welcome, settings and linking."""

import pytest
from sqlalchemy import select

from core.engine.events import Platform
from core.engine.screen import Private
from core.study.cards.store import decks_of
from storage.tables.cards import CARD
from storage.tables.memory import REVIEW
from storage.tables.people import LEARNER


async def test_the_starter_deck_is_one_tap_away_and_added_once_if_chosen(world, ada):
    await ada.send("/start")
    welcome = ada.screen
    assert await world.rows(select(CARD)) == []
    for _ in range(2):
        await ada.press("Try the starter deck", on=welcome)
    assert "Show answer" in ada.labels
    assert len(await world.rows(select(CARD))) == 30


async def test_home_says_what_is_waiting(ada):
    await ada.has_cards({"a": "b", "c": "d"})
    await ada.send("/start")
    assert "2 cards waiting" in ada.text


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
