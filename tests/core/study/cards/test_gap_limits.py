"""Too many gaps are refused by every way in, and none is dropped unsaid."""

import pytest
from sqlalchemy import select

from bot.formats.decks.notes import clozed
from core.engine.errors import Refusal
from core.study.cards.cloze import MAX_GAPS
from core.study.cards.syntax import read_notes, side
from storage.tables.cards import CARD
from tests.core.groups.scenes import Club

TOO_MANY = "{{x}}" * (MAX_GAPS + 1)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("{{x}}" * 790, "790 gaps, and the limit is 100"),
        ("{{c1::x}}" * 101 + " | extra", "101 gaps"),
        ("{{c" + ",".join(map(str, range(1, 102))) + "::x}}", "101 gaps"),
        ("{{c501::x}} {{c1::y}}", "numbered c501"),
        ("{{c500::x}} {{y}}", "numbered c501"),
        ("{{x}}" * 100 + "long " * 900, "500,000 characters"),
        ("{{c1::x}} {{c2::y}} {{c3::z}} | " + "long " * 35_000, "500,000 characters"),
        (("{{x}}" * 50 + "long " * 800 + "\n") * 3, "500,000 characters"),
        ("{{x}} {{y}} {{z}}\n" * 201, "600 cards"),
    ],
    ids=range(9),
)
def test_text_past_a_limit_is_refused_with_that_limit(typed, said):
    with pytest.raises(Refusal, match=said):
        read_notes(typed)


@pytest.mark.parametrize(
    ("typed", "cards"),
    [("{{x}}" * 100, 100), ("{{x}} {{y}}\n" * 300, 600), ("{{" + "x" * 199_000, 0)],
    ids=range(3),
)
def test_text_at_a_limit_gives_all_its_cards(typed, cards):
    assert sum(map(len, read_notes(typed).notes)) == cards


def test_a_file_with_a_gap_past_the_last_number_is_refused():
    with pytest.raises(Refusal, match="numbered c501"):
        clozed("Deck", "{{c1::x}} {{c501::y}}", side)


async def test_adding_pasting_and_editing_name_the_limit_and_store_nothing(world, ada):
    await ada.send(TOO_MANY)
    await ada.press("Add as a card")
    assert "101 gaps" in ada.toast
    await ada.send(f"/add {TOO_MANY}")
    assert "101 gaps" in ada.text
    await ada.send("/add Water boils at {{100}}")
    await ada.send(TOO_MANY)
    assert "101 gaps" in ada.text
    (card,) = await world.rows(select(CARD))
    await ada.send(f"/cards card:{card.id}")
    await ada.press("Edit")
    await ada.send(TOO_MANY)
    assert "101 gaps" in ada.text
    assert await world.rows(select(CARD)) == [card]


@pytest.mark.parametrize("way", ["add", "suggest"])
async def test_a_group_takes_no_more_gaps_than_a_learner(world, way):
    club = Club(world)
    await club.has_cards({"Peru": "Lima"})
    await club.admin.send(f"/group {way} Capitals {TOO_MANY}")
    assert "101 gaps" in club.admin.text
    assert len(await world.rows(select(CARD))) == 1
