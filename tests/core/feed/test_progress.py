from dataclasses import replace

import pytest
from sqlalchemy import delete, select, update

from core.feed.concepts import Concept, Form, Outline
from core.feed.progress import renewed
from core.feed.regrouping import follow_chapters
from core.feed.store import CONCEPTS
from core.study.readings.store import SHELF
from storage.features.feed import OUTLINES
from storage.tables.cards import CARD
from storage.tables.feed import CONCEPT_CARD, OUTLINE
from storage.tables.memory import REVIEW
from storage.tables.readings import CHAPTER
from tests.core.feed.player import RIVERS, chapter, play_to, shelve, state_of

ICE = (
    "A glacier is a slow river of ice that fills a valley.",
    "A moraine is a ridge of rubble that a glacier leaves behind.",
    "A crevasse is a deep crack that opens where ice bends.",
)
TERMS = 13


async def met_until_none_is_new(person):
    met = []
    while True:
        await person.send("/feed rivers")
        if "Switch source" in person.labels:
            return met
        await play_to(person)
        if not (new := (await state_of(person)).met):
            return met
        met += new


async def chapter_ids(person, reading_id):
    return await person.turn(lambda turn: [e.id for e in turn.use(SHELF).contents(reading_id)])


def test_a_renewed_outline_keeps_every_number():
    debris, mention = Concept("1k +2k", "x"), Concept("Deltas", "the ___ grows", Form.MENTION)
    old = Outline((debris, mention, Concept("ATP", "fuel")))
    better = (
        Concept("gorge", "a narrow cut"),
        Concept("adenosine triphosphate", "a cell's fuel", aliases=("ATP",)),
        Concept("delta", "a fan of land"),
    )
    outline = renewed(old, Outline(better, stamp="new"))
    assert outline.concepts == (debris, better[2], better[1], better[0])
    assert tuple(outline.concepts[at] for at in outline.to_teach) == better
    assert renewed(outline, Outline(better, stamp="new")) == outline


async def test_an_outline_of_the_first_format_gains_concepts_and_repeats_none(ada, world):
    (chapter_id,) = await chapter_ids(ada, await shelve(ada, chapter("Water", *RIVERS, *ICE)))
    await ada.send("/feed")
    await play_to(ada)
    first = (await state_of(ada)).met
    outline = await ada.turn(lambda turn: turn.use(CONCEPTS).outline(chapter_id))
    debris = replace(outline.concepts[5], name="1k +2k")
    released = OUTLINES.dump(Outline((*outline.concepts[:5], debris)))
    await world.database.write(
        lambda sql: sql.run(update(OUTLINE).values(document=released, listing=""))
    )
    met = [*first, *await met_until_none_is_new(ada)]
    assert sorted(met) == sorted(concept.name for concept in outline.concepts)
    assert len(await world.rows(select(CARD))) == TERMS


WHOLE = (chapter("All", *RIVERS, *ICE),)
PARTED = (chapter("Ice", *ICE), chapter("Up", *RIVERS[:3]), chapter("Down", *RIVERS[3:]))


@pytest.mark.parametrize(("before", "after"), [(WHOLE, PARTED), (PARTED, WHOLE)])
async def test_progress_follows_a_concept_through_a_split_or_a_join(ada, world, before, after):
    reading_id = await shelve(ada, *before, *after)
    ids = await chapter_ids(ada, reading_id)
    old, new = ids[: len(before)], ids[len(before) :]
    met = []
    for _ in range(2):
        await ada.send("/feed")
        await play_to(ada)
        met += (await state_of(ada)).met
    tables = (select(REVIEW), select(CONCEPT_CARD.c.card_id).order_by("card_id"))
    kept = [await world.rows(one) for one in tables]
    await ada.turn(lambda turn: follow_chapters(old, new, turn))
    await world.database.write(lambda sql: sql.run(delete(CHAPTER).where(CHAPTER.c.id.in_(old))))
    assert [await world.rows(one) for one in tables] == kept
    await world.wait(days=60)
    await ada.send("/feed")
    due = [one for one in (await state_of(ada)).run.lessons if not one.content]
    assert due
    assert {one.concept.name for one in due} <= set(met)
    met += await met_until_none_is_new(ada)
    assert len(met) == len(set(met)) == len(await world.rows(select(CARD))) == TERMS
