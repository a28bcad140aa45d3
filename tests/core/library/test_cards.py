from dataclasses import replace

import pytest

from core.engine.events import Platform
from core.library import lookup
from core.library.cards import batches
from core.study.cards.store import CARDS
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.health import Marks
from tests.core.library.scenes import CAPITALS, answer, group_card, press, studied


@pytest.fixture
async def cards(ada):
    return await ada.has_cards(CAPITALS)


@pytest.mark.parametrize(
    ("words", "front"),
    [
        ("МОСКВА", "Россия"),
        ("京", "Japan"),
        ("strasse", "road"),
        ("lima peru", "Peru"),
        ("%", "percent"),
        ('"missed"', "late"),
    ],
)
async def test_search_ignores_case_in_any_script_and_takes_signs_as_text(ada, cards, words, front):
    more = {"Россия": "Москва", "road": "Straße", "percent": "%", "late": "missed"}
    await ada.has_cards(more)
    await ada.send(f"/cards {words}")
    assert ada.text.startswith("1 card")
    assert f"1. {front}" in ada.text


async def test_a_search_sees_only_the_learners_own_cards(ada, cards, world):
    ben = world.person("Ben")
    await ben.send("/cards Lima")
    assert "No cards match" in ben.text
    await ben.send(f"/cards card:{cards[0]}")
    assert "no longer here" in ben.text


@pytest.mark.parametrize("small", [0, 1000])
async def test_paging_keeps_its_place_round_an_opened_card(ada, monkeypatch, small):
    monkeypatch.setattr(lookup, "SMALL_COLLECTION", small)
    await ada.has_cards({f"word {number}": "x" for number in range(20)})
    await ada.send("/cards word")
    await press(ada, "Next", "2")
    assert ada.text.startswith("word 9")
    await ada.press("Back")
    assert "Page 2 of 3" in ada.text
    await ada.send("19")
    assert ada.text.startswith("1 card")


async def test_a_card_is_mended_in_the_middle_of_a_review(ada, cards):
    await ada.send("/review")
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press("Edit")
    await ada.send("Capital of Peru")
    await press(ada, "Edit", "Edit back")
    await ada.send("Ciudad de Lima")
    await ada.press("Back to review")
    assert "Capital of Peru" in ada.text
    await ada.send("ciudad de lima")
    assert "Knew it" in ada.labels


@pytest.mark.parametrize("label", ["Suspend", "Bury", "Delete"])
async def test_a_card_put_away_in_a_review_is_passed_over(ada, cards, label):
    await ada.send("/review")
    await ada.send(f"/cards card:{cards[0]}")
    await press(ada, label, "Back to review")
    assert "Chile" in ada.text


async def test_a_buried_card_is_back_tomorrow(ada, cards, world):
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press("Bury")
    await world.wait(days=1)
    await ada.send("/review")
    assert "Peru" in ada.text


async def test_rewriting_restarts_the_leech_count(ada, cards):
    was = await studied(ada, cards[0])
    leech = replace(was.memory, marks=Marks(leech_lapses=5))
    await ada.turn(lambda turn: turn.use(CARDS).save_memory(turn.learner_id, was.card, leech))
    await ada.send("/cards leeches")
    await press(ada, "1", "Edit")
    await ada.send("Peru's capital")
    await ada.send("/cards leeches")
    assert "No cards match" in ada.text


async def test_an_edit_reaches_the_reverse_card(ada):
    await ada.send("/add pero || dog")
    await ada.send("/cards")
    await press(ada, "1", "Edit")
    await ada.send("perro")
    await ada.press("Back")
    assert "1. perro → dog\n2. dog → perro" in ada.text


async def test_an_edit_is_undone_on_every_card_that_it_reached(ada):
    await ada.send("/add perro || dog")
    await ada.send("/cards")
    await press(ada, "1", "Edit")
    await ada.send("gato")
    await ada.send("/undo")
    await ada.press("Back")
    assert "1. perro → dog\n2. dog → perro" in ada.text


async def test_undoing_an_edit_brings_back_the_picture_and_the_leech(ada, cards):
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press("Edit")
    await ada.upload("flag.png", b"\x89PNG flag")
    card = await studied(ada, cards[0])
    leech = replace(card.memory, marks=Marks(leech_lapses=5))
    await ada.turn(lambda turn: turn.use(CARDS).save_memory(turn.learner_id, card.card, leech))
    await press(ada, "Edit", "Remove media", "Undo")
    assert await studied(ada, cards[0]) == replace(card, memory=leech)


async def test_an_answer_accepted_by_mistake_is_shown_and_can_be_removed(ada, cards):
    await ada.send("/review")
    await ada.send("Cusco")
    await press(ada, "I was right", "Knew it", "Accept my answer")
    await ada.send(f"/cards card:{cards[0]}")
    assert "Also right: Cusco" in ada.text
    await press(ada, "Edit", "Remove “Also right”")
    assert (await studied(ada, cards[0])).card.content.accepted == ()


async def test_a_cloze_is_edited_as_one_text_for_all_its_cards(ada):
    await ada.send("/add {{c1::Lima::city}} [1] is in {{c2::Preu}}")
    await ada.send("/cards")
    await press(ada, "2", "Edit")
    assert "{{c1::Lima::city}} [1] is in {{c2::Preu}}" in ada.text
    await ada.send("{{Lima}} is in Peru")
    assert "one gap for each card" in ada.text
    await ada.send("{{Lima}} is in {{Peru}}")
    await ada.press("Back")
    assert "1. [...] is in Peru → Lima\n2. Lima is in [...] → Peru" in ada.text


async def test_a_photo_is_put_on_a_side_and_taken_off(ada, cards):
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press("Edit")
    await ada.upload("flag.png", b"\x89PNG flag")
    front = (await studied(ada, cards[0])).card.content.front
    assert (front.plain, len(front.media)) == ("Peru", 1)
    await press(ada, "Edit", "Remove media")
    assert ada.screen.media == ()


async def test_tags_are_added_removed_and_searched(ada, cards):
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press("Tags")
    await ada.send("#Andes, coast")
    await ada.press("Tags")
    await ada.send("-COAST")
    assert "#coast" not in ada.text
    await ada.send("/cards tag:andes")
    assert ada.text.startswith("1 card")


async def test_a_moved_card_is_reviewed_with_its_new_deck(ada, cards):
    await ada.send(f"/cards card:{cards[1]}")
    await ada.press("Move")
    await ada.send("Andes")
    await ada.send("/review Andes")
    assert "Chile" in ada.text


async def test_a_reset_keeps_the_history_and_can_be_undone(ada, cards):
    await ada.send("/review")
    await answer(ada, "Instant recall")
    before = (await studied(ada, cards[0])).memory
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press("Reset")
    assert (await studied(ada, cards[0])).memory.schedule.phase is Phase.NEW
    await ada.press("History")
    assert "11 Jan 2027: Instant recall" in ada.text
    await press(ada, "Back", "Undo")
    assert (await studied(ada, cards[0])).memory == before


@pytest.mark.parametrize("label", ["Reset", "Suspend"])
async def test_a_late_undo_never_takes_back_a_review(ada, cards, label):
    await ada.send("/review")
    await answer(ada, "Missed")
    await ada.send(f"/cards card:{cards[0]}")
    await ada.press(label)
    changed = ada.screen
    if label == "Suspend":
        await ada.send(f"/cards card:{cards[0]}")
        await ada.press("Unsuspend")
    await ada.send(f"/review card:{cards[0]}")
    await answer(ada, "Instant recall")
    after = (await studied(ada, cards[0])).memory
    await ada.press("Undo", on=changed)
    assert (await studied(ada, cards[0])).memory == after


async def test_a_deleted_card_comes_back_by_undo_after_leaving_its_screen(ada, cards):
    await ada.send("/cards")
    await press(ada, "1", "Delete", "Back")
    assert ada.text.startswith("2 cards")
    await ada.send("/undo")
    assert "Deleted the card “Peru”" in ada.text
    await ada.press("Undo it")
    assert (await studied(ada, cards[0])).card.deck.name == "Capitals"


@pytest.mark.parametrize(
    ("label", "typed", "words"),
    [
        ("Suspend", "", "suspended"),
        ("Tag", "south", "tag:south"),
        ("Move", "Andes", "deck:Andes"),
    ],
)
async def test_a_change_to_all_touches_only_those_found_and_is_undone_after_a_restart(
    ada, cards, world, monkeypatch, label, typed, words
):
    monkeypatch.setattr(batches, "BATCH", 1)
    await ada.send("/cards i")
    await press(ada, "Change all", label)
    if typed:
        await ada.send(typed)
    await ada.send(f"/cards {words}")
    assert ada.text.startswith("2 cards")
    await world.restart()
    await ada.send("/undo")
    await ada.press("Undo it")
    await ada.send(f"/cards {words}")
    assert "No cards match" in ada.text


async def test_deleting_all_spares_a_groups_cards_and_is_undone(ada, cards, world):
    await group_card(world.channel(), ada)
    await ada.send("/cards")
    await press(ada, "Change all", "Delete")
    assert "Deleted 3 cards" in ada.text
    await press(ada, "Undo", "Back")
    assert ada.text.startswith("4 cards")


async def test_only_a_host_edits_a_groups_card_and_a_member_suspends_it_for_themselves(ada, world):
    club, ben = world.channel(), world.person("Ben", Platform.DISCORD)
    card_id = await group_card(club, ada, ben)
    await ada.send(f"/cards card:{card_id}")
    assert not {"Edit", "Move", "Delete"} & set(ada.labels)
    await ada.press("Suspend")
    assert not (await studied(ben, card_id)).memory.suspended
    host = ben.within(club, is_admin=True)
    await host.send(f"/cards card:{card_id}")
    await host.press("Edit")
    await host.send("Ebb tide")
    assert (await studied(ada, card_id)).card.content.front.plain == "Ebb tide"
