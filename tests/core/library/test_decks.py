import pytest
from sqlalchemy import select

from core.library import lookup
from core.library.decks import tree
from core.study.cards.store import decks_of
from storage.features.library import decks as stored
from storage.tables.cards import CARD, DECK, NOTE
from tests.core.library.scenes import CAPITALS, answer, deck_names, group_card, press, studied


@pytest.fixture
async def cards(ada):
    return await ada.has_cards(CAPITALS, "World::Capitals")


@pytest.mark.parametrize("small", [0, 1000])
async def test_the_list_counts_subdecks_at_once_or_as_a_job(ada, cards, monkeypatch, small):
    monkeypatch.setattr(lookup, "SMALL_COLLECTION", small)
    reply = await ada.send("/decks")
    assert (reply.screen.text == lookup.LOOKING.text) != bool(small)
    assert "World\n3 new · 3 cards" in ada.text
    await ada.press("World")
    await ada.press("Capitals")
    await ada.press("Review")
    assert "Peru" in ada.text


async def test_many_decks_are_paged(ada):
    for number in range(10):
        await ada.has_cards({"a": "b"}, f"Deck {number}")
    await ada.send("/decks")
    assert "Deck 9" not in ada.labels
    await ada.press("Next")
    assert "Deck 9" in ada.labels


async def test_renaming_takes_the_subdecks_along_and_refuses_a_name_in_use(ada, cards):
    await ada.has_cards({"a": "b"}, "Taken")
    await ada.send("/decks World")
    await ada.press("Rename")
    await ada.send("taken")
    assert "already a deck" in ada.text
    await ada.send("School::Geo")
    assert await deck_names(ada) == ["School", "School::Geo", "School::Geo::Capitals", "Taken"]


async def test_a_paused_deck_is_left_out_of_review(ada, cards):
    await ada.send("/decks World")
    await ada.press("Pause")
    await ada.send("/review")
    assert "Peru" not in ada.text
    await ada.send("/decks World")
    await ada.press("Unpause")
    await ada.send("/review")
    assert "Peru" in ada.text


async def test_a_paused_subdeck_is_left_out_of_its_parents_review(ada, cards):
    await ada.send("/decks Capitals")
    await ada.press("Pause")
    await ada.send("/review World")
    assert "Peru" not in ada.text
    await ada.send("/review Capitals")
    assert "Peru" in ada.text


async def test_a_deck_has_its_own_limit_and_hands_its_switches_down(ada, cards):
    await ada.send("/decks World")
    for label in ("Options", "Strict spelling", "On", "Recall styles", "Off", "New a day"):
        await ada.press(label)
    await ada.send("lots")
    assert "whole number" in ada.text
    await ada.send("2")
    await ada.press("Back")
    assert "2 new · 3 cards" in ada.text
    _, inner = await ada.turn(decks_of)
    assert (inner.options.strict_spelling, inner.options.styles) == (True, False)


async def test_a_deleted_deck_comes_back_with_its_progress_beside_its_namesake(ada, cards):
    await ada.send("/review")
    await answer(ada)
    await ada.send("/decks World")
    await ada.press("Delete")
    assert await studied(ada, cards[0]) is None
    await ada.has_cards({"a": "b"}, "World")
    await ada.send("/undo")
    assert await deck_names(ada) == ["World", "World (2)", "World (2)::Capitals"]
    assert (await studied(ada, cards[0])).memory.schedule.reps == 1


async def test_a_deleted_deck_is_found_again_days_later(ada, cards, world):
    await ada.send("/decks World")
    await ada.press("Delete")
    await world.wait(days=5)
    ben = world.person("Ben")
    await ben.send("/decks")
    assert "Deleted" not in ben.labels
    await ada.send("/decks")
    await ada.press("Deleted")
    await ada.press("World, 5d ago")
    assert await deck_names(ada) == ["World", "World::Capitals"]
    await ada.send("/decks")
    assert "Deleted" not in ada.labels


async def test_a_deleted_card_waits_there_too_unless_it_was_undone(ada, cards):
    for card_id, labels in zip(cards, (["Delete"], ["Delete", "Undo"]), strict=False):
        await ada.send(f"/cards card:{card_id}")
        await press(ada, *labels)
    await ada.send("/decks")
    await ada.press("Deleted")
    (label,) = set(ada.labels) - {"Back", "Home"}
    await ada.press(label)
    assert (await studied(ada, cards[0])).card.deck.name == "Deleted cards"


async def test_a_deletion_is_erased_in_batches_after_a_week(ada, cards, world, monkeypatch):
    monkeypatch.setattr(stored, "PURGE_CARDS", 2)
    await ada.has_cards({"a": "b"}, "Kept")
    await ada.send("/decks World")
    await ada.press("Delete")
    await world.wait(days=6)
    await ada.turn(tree.purge)
    assert len(await world.rows(select(CARD.c.id))) == 4
    await world.wait(days=2)
    await ada.turn(tree.purge)
    await ada.press("Undo")
    assert "gone for good" in ada.text + ada.toast
    await world.wait(seconds=2)
    await world.wait(seconds=2)
    assert [len(await world.rows(select(table.c.id))) for table in (CARD, NOTE, DECK)] == [1, 1, 1]


async def test_a_member_pauses_a_groups_deck_for_themselves_and_changes_nothing_else(ada, world):
    ben = world.person("Ben")
    await group_card(world.channel(), ada, ben)
    await ada.send("/decks Club")
    assert not {"Rename", "Delete", "Options"} & set(ada.labels)
    await ada.press("Pause")
    assert [(await one.turn(decks_of))[0].paused for one in (ada, ben)] == [True, False]


async def test_somebody_elses_deck_cannot_be_opened(ada, cards, world):
    ben = world.person("Ben")
    await ben.send(f"/decks deck:{(await studied(ada, cards[0])).card.deck.id}")
    assert "no longer here" in ben.text
