"""A deck with many subdecks costs a bounded number of statements in each transaction."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from core.groups import copying
from core.groups.rounds import request
from core.study.cards.card import Content, Deck, Owner, parent_among, parent_ids
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import DECKS, decks_of
from storage.db.sql import Sql, among
from storage.tables.cards import CARD, DECK, NOTE
from tests.core.groups.scenes import Club


def course(lessons, name="Course"):
    """Each note has a card in its lesson and one in the first."""
    return [
        NoteDraft(
            tuple(
                CardDraft(f"{name}::Lesson {at}", Content.basic(f"{name} {n} {side}", "a"), side)
                for side, at in enumerate((n, 0))
            )
        )
        for n in range(lessons)
    ]


@pytest.fixture
def statements(monkeypatch):
    run, execute = [], Sql._execute
    monkeypatch.setattr(Sql, "_execute", lambda *given: run.append(1) or execute(*given))
    return run


async def test_sharing_makes_decks_in_batches_and_goes_on_after_a_restart(world, monkeypatch):
    monkeypatch.setattr(copying, "DECKS_AT_ONCE", 4)
    monkeypatch.setattr("storage.features.groups.copying.DECKS_AT_ONCE", 4)
    ada = Club(world).member("Ada")
    await ada.has_notes(course(10))
    await ada.send("/group share")
    await ada.press("Course")
    await ada.press("Share it", settle=False)
    assert len(await world.rows(select(DECK).where(DECK.c.group_id.is_not(None)))) == 4
    await world.restart()
    await world.wait()
    assert [bool(deck.owner.group_id) for deck in await ada.turn(decks_of)] == [True] * 11
    assert len(await world.rows(select(NOTE))) == 10
    assert len(await world.rows(select(CARD))) == 20


async def test_a_turn_sees_its_own_changes_to_the_decks_that_it_has_loaded(ada):
    def names(turn):
        before = [deck.name for deck in decks_of(turn)]
        turn.use(DECKS).ensure(Owner(turn.learner_id), "A::B")
        return before, [deck.name for deck in decks_of(turn)]

    assert await ada.turn(names) == ([], ["A", "A::B"])


async def test_a_list_of_ids_may_be_longer_than_a_statement_has_parameters(world, ada):
    ids = await ada.has_cards({"Peru": "Lima", "Chile": "Santiago"})
    many = [ids[0], *range(10**12, 10**12 + 40_000)]
    assert await world.rows(select(CARD.c.id).where(among(CARD.c.id, many))) == [(ids[0],)]
    assert await world.rows(select(CARD.c.id).where(among(CARD.c.id, []))) == []


def test_the_parent_is_the_nearest_deck_that_holds_one():
    names = ("A", "A::B::C", "A::B::C::D", "AB", "A:::E")
    decks = [Deck(at, name, Owner(1)) for at, name in enumerate(names)]
    decks.append(Deck(9, "A::B", Owner(group_id=1)))
    parents = [parent and parent.name for parent in map(parent_among(decks), decks)]
    assert parents == [None, "A", "A::B::C", None, "A", None]
    decks = [replace(deck, id=at) for at, deck in enumerate(decks, 1)]
    assert parent_ids(decks) == {1: 0, 2: 1, 3: 2, 4: 0, 5: 1, 6: 0}


@pytest.mark.parametrize("steps", [("#Rename", "{} II"), ("#Delete", "#Undo"), ()])
async def test_changing_a_tree_takes_as_many_statements_whatever_its_size(world, statements, steps):
    counts = []
    for lessons in (60, 120):  # each more than one read of the queue takes
        ada = world.person()
        await ada.has_notes(course(lessons))
        statements.clear()
        for step in ("/decks Course", *steps):
            await (ada.press(step[1:]) if step[0] == "#" else ada.send(step.format("Course")))
        counts.append(len(statements))
        top, *rest = await ada.turn(decks_of)
        assert top.name == ("Course II" if "#Rename" in steps else "Course")
        assert sum(map(top.holds, rest)) == lessons
    assert counts[1] <= counts[0]


async def test_a_round_tries_no_more_words_as_a_name_than_any_deck_has(world, monkeypatch):
    tried, named = [], request._named
    monkeypatch.setattr(request, "_named", lambda *given: tried.append(1) or named(*given))
    club = Club(world)
    await club.has_cards(deck="Course::Lesson one")
    await club.admin.send("/round Lesson one" + " manual" * 200)
    assert "Question 1" in club.text
    assert len(tried) == 2
