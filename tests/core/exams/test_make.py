from sqlalchemy import delete, select

from core.exams.cards.notes import pasted
from core.study.cards.card import CardKind
from storage.study.rows import CONTENT
from storage.tables.cards import CARD
from storage.tables.readings import READING
from tests.core.exams.books import shelve, teacher
from tests.standins.openai import refuses, says, with_model

NOTES = "- Osmosis: water crossing a membrane\n- ATP: the energy carrier\n- Lysis: a cell bursting"


async def cards(world):
    return [CONTENT.load(row.content) for row in await world.rows(select(CARD).order_by(CARD.c.id))]


async def test_a_beginner_keeps_edits_and_drops_cards_from_pasted_notes(world, ada):
    await ada.send("/start")
    await ada.press("Make cards")
    await ada.send(NOTES)
    for label in ("One by one", "Keep", "Edit", "Leave as it is"):
        await ada.press(label)
    await ada.send("the cell's fuel")
    await ada.press("Keep")
    await ada.press("Drop")
    assert [(card.front.plain, card.answer) for card in await cards(world)] == [
        ("Osmosis", "water crossing a membrane"),
        ("ATP", "the cell's fuel"),
    ]
    await ada.press("Review")
    assert "Osmosis" in ada.text


async def test_cards_from_a_chapter_name_their_passage_and_are_added_once(world, ada):
    await shelve(ada)
    for _ in range(2):
        await ada.send("/make rivers 2")
        await ada.press("Keep all")
    assert "already have" in ada.text
    made = await cards(world)
    assert {card.kind for card in made} == {CardKind.BASIC, CardKind.CLOZE}
    assert all("Rivers › Valleys" in card.extra.plain for card in made)
    assert "Erosion is the wearing away" in made[0].extra.plain


async def test_a_card_opens_its_passage_for_as_long_as_its_reading_is_there(world, ada):
    await shelve(ada)
    await ada.send("/make rivers 2")
    await ada.press("Keep all")
    await ada.press("Review")
    assert "Passage" not in ada.labels
    await ada.press("Show answer")
    answer = ada.text
    await ada.press("Passage")
    assert ada.text.startswith("Valleys")
    assert "Erosion is the wearing away" in ada.text
    await ada.press("Back to the question")
    assert ada.text == answer
    await world.database.write(lambda sql: sql.run(delete(READING)))
    await ada.press("Passage")
    assert "no longer in your library" in ada.toast
    await shelve(ada)
    await ada.press("Passage")
    assert ada.text.startswith("Valleys")
    bo = world.person("Bo")
    await shelve(bo)
    await bo.send(f"/passage {(await world.rows(select(CARD)))[0].id}")
    assert "has no passage" in bo.text


async def test_a_books_front_and_back_matter_is_had_only_by_its_number(ada):
    await shelve(ada)
    await ada.send("/make rivers")
    assert [label for label in ada.labels if "Valleys" in label or "Thanks" in label] == [
        "2. Valleys"
    ]
    await ada.send("/check rivers 4")
    assert "1 of 1" in ada.text


async def test_a_topic_needs_a_model(ada):
    await ada.send("/make tides")
    assert "need a language model" in ada.text


async def test_cards_on_a_topic_are_labelled_unsourced(world, ada, monkeypatch):
    async with with_model(world, monkeypatch, says(teacher)):
        await ada.send("/make tides")
    assert "Unsourced" in ada.text
    await ada.press("Keep all")
    assert ["Unsourced" in card.extra.plain for card in await cards(world)] == [True] * 3


async def test_a_models_card_quotes_the_text_or_is_dropped(world, ada, monkeypatch):
    async with with_model(world, monkeypatch, says(teacher)):
        await ada.send("/make Rain falls on the hills all winter long. It soaks into the chalk.")
    await ada.press("Keep all")
    assert [card.extra.plain[:8] for card in await cards(world)] == ["Rain fal", "It soaks"]


async def test_a_failed_model_is_never_swapped_silently(world, ada, monkeypatch):
    async with with_model(world, monkeypatch, otherwise=refuses):
        await ada.send(f"/make {NOTES}")
        assert "declined twice" in ada.text
        await ada.press("Draft without it")
    assert "3 drafts" in ada.text


def test_wrapped_lines_are_joined_and_glossary_lines_are_not():
    long = "diffusion - the spreading of particles from where there are many"
    notes = f"{long}\nto where there are few, until they are even all over the place\nion - an atom"
    assert len(pasted(notes).chapter.paragraphs) == 2
