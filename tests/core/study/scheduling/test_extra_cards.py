from dataclasses import replace
from datetime import timedelta

import pytest

from core.study.cards.store import CARDS
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.queue import EXTRA_CARDS, Extra
from tests.core.reminders.scenes import words
from tests.core.study.scheduling.test_queue import planned


@pytest.fixture
def wanted():
    return []


@pytest.fixture
def extra(wanted):
    return (EXTRA_CARDS.add(lambda learner, turn: wanted[0] if wanted else None),)


async def test_extra_cards_come_first_and_pass_the_daily_limit(ada, wanted):
    cards = await ada.has_cards(words(60))

    def know_the_first(turn):
        last, due = turn.now - timedelta(5), turn.now + timedelta(5)
        schedule = Schedule(Phase.REVIEW, 0, 10, 5, due, due.date(), last, last.date(), 3)
        studied = turn.use(CARDS).studied(turn.learner_id, cards[0])
        memory = replace(studied.memory, schedule=schedule)
        turn.use(CARDS).save_memory(turn.learner_id, studied.card, memory)

    await ada.turn(know_the_first)
    wanted.append(Extra(new=cards[55:]))
    assert (await planned(ada)).new == (*cards[55:], *cards[1:16])
    wanted[0] = Extra(new=[*cards[30:], cards[0], 10**6], reviews=cards[:2])
    assert (await planned(ada)).cards == (cards[0], *cards[30:])
    await ada.send("/review")
    assert "1 due, 30 new" in ada.text


async def test_a_card_that_was_just_added_comes_before_every_backlog(world, ada):
    backlog = await ada.has_cards(words(60))
    await ada.send("/add " + "\n".join(f"long {n} | list {n}" for n in range(25)))
    await ada.send("/add Peru | Lima")
    await ada.send("/add Chile | Santiago")
    listed, peru, chile = backlog[-1] + 1, backlog[-1] + 26, backlog[-1] + 27
    assert (await planned(ada)).new[:4] == (peru, chile, backlog[0], listed)
    await world.wait(days=1)
    await ada.send("/add Cuba | Havana")
    assert (await planned(ada)).new[0] == chile + 1
