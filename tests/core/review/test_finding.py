"""In a large collection, a job searches once for a sitting's tag, range or mark."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from core.engine.errors import Refusal
from core.review import finding, sitting
from core.review.flow import REVIEW
from core.review.views import ending
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.people.learners import learner_of, save_settings
from core.study.scheduling.queue import QUEUE, plan, pool_of
from storage.study import queue, selection
from storage.tables.cards import CARD
from storage.tables.memory import MEMORY

pytestmark = pytest.mark.database


@pytest.fixture(autouse=True)
async def cards(world, ada, monkeypatch):
    """Their positions are in another order than their ids."""
    monkeypatch.setattr(finding, "SEARCHED_AT_ONCE", 5)
    for n in range(12):
        await ada.has_cards({f"Question {n}": f"answer {n}"}, tags=("odd::n",) * (n % 2))
    shuffle = update(CARD).values(position=CARD.c.id * 5 % 7)
    await world.database.write(lambda sql: sql.run(shuffle))
    leeches = update(MEMORY).values(leech=MEMORY.c.card_id % 3 == 0)
    await world.database.write(lambda sql: sql.run(leeches))


@pytest.mark.parametrize("most", [1, 100])
async def test_what_was_found_gives_the_same_cards_as_searching(ada, monkeypatch, most):
    monkeypatch.setattr(selection, "MOST_FOUND", most)

    def sizes(turn):
        learner = learner_of(turn)
        for chosen in (
            *(Selection(tag="odd"), Selection(tag="none"), Selection(mark="leeches")),
            *(Selection(span=(4, 8)), Selection(span=(11, 50)), Selection(span=(20, 30))),
            *(Selection(tag="odd", span=(2, 4)), Selection(span=(1, 12), mark="leeches")),
        ):
            found = turn.use(QUEUE).find(pool_of(turn, learner, chosen, decks_of(turn)))
            assert len(found.ids) <= most
            searched = plan(turn, learner, chosen).cards
            assert plan(turn, learner, replace(chosen, found=found)).cards == searched
            yield len(searched)

    assert await ada.turn(lambda turn: list(sizes(turn))) == [6, 0, 4, 5, 2, 0, 3, 4]


async def test_a_sitting_searches_once_and_begins_after_a_restart(world, ada, monkeypatch):
    searches, placed = [], selection._placed
    monkeypatch.setattr(selection, "_placed", lambda *given: searches.append(1) or placed(*given))
    await ada.send("/review 4-8", settle=False)
    assert "Finding those cards" in ada.text
    assert not searches
    await world.restart()
    await world.wait()
    for label in ("Show answer", "Knew it"):
        await ada.press(label)
    await ada.send("/review 4-8")  # resumes
    await ada.press("Stop")
    assert len(searches) == 1


@pytest.mark.parametrize("command", ["battle", "practice", "boss"])
async def test_fights_wait_for_the_search_too(ada, command):
    await ada.send(f"/{command} tag:odd", settle=False)
    assert "Finding those cards" in ada.text
    await ada.world.wait()
    assert ("No boss yet" if command == "boss" else "Question") in ada.text


async def test_a_sitting_in_a_server_channel_begins_for_whoever_asked(world):
    ben = world.person("Ben", world.channel().place.platform).within(world.channel())
    await ben.has_cards({f"Question {n}": "answer" for n in range(6)})
    await ben.send("/review 1-2")
    live = await ben.turn(lambda turn: turn.activities.find(REVIEW, REVIEW.kind, turn.learner_id))
    assert live.saved.account_id == ben.sender.account.id


async def test_a_search_that_fails_can_be_tried_again(ada, monkeypatch):
    def fail(*_):
        raise Refusal("No.")

    with monkeypatch.context() as patched:
        patched.setattr(queue, "find", fail)
        await ada.send("/review tag:odd")
    await ada.press("Retry")
    assert "Show answer" in ada.labels


async def test_cards_behind_the_limit_are_counted_only_so_far(ada, monkeypatch):
    for module in (sitting, ending):
        monkeypatch.setattr(module, "HELD_COUNTED", 3)
    await ada.turn(
        lambda turn: save_settings(turn, replace(learner_of(turn).settings, new_per_day=0))
    )
    await ada.send("/review")
    assert "holds back over 3 new cards" in ada.text


async def test_an_empty_drill_says_nothing_of_due_dates(world):
    ada = world.person("Ada")
    await ada.send("/add Peru | Lima")
    await ada.send("/review gaps")
    assert "No card here needs this practice." in ada.text
