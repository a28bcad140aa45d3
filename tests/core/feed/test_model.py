import asyncio
import json

import pytest
from sqlalchemy import select

from core.feed import states
from core.feed.exercises.exercise import Kind
from storage.tables.feed import PLACEMENT, PLACEMENT_CONCEPT
from tests.core.feed.player import play_to, shelve, state_of
from tests.standins.openai import fails, hangs, says, with_model

NAMES = {1: "spring", 2: "aquifer", 4: "erosion", 5: "meander", 7: "floodplain"}


def concept(sentence, name):
    return {
        "name": name,
        "definition": f"the model's idea number {sentence}",
        "sentence": sentence,
        "complexity": 9 if name == "erosion" else 1,
        "cognitive": "conceptual",
        "prerequisites": ["Spring", "moon"],
        "related": [],
        "category": "",
        "steps": [],
    }


OUTLINE = says(
    {
        "concepts": [*(concept(*pair) for pair in NAMES.items()), concept(99, "invented")],
        "background": [
            {
                "question": "Which way does water flow?",
                "answer": "Downhill",
                "wrong": ["Uphill", "North", "Inland"],
                "refresher": "Gravity pulls it down.",
            }
        ],
    }
)


def places(**change):
    decision = {"position": 8, "concepts": [1, 2, 3, 4], "type": "fill_in_the_blank"}
    return says({"placements": [decision | {"reason": "Try it.", "confidence": 0.9} | change]})


async def test_the_model_outlines_once_and_places_in_one_call(ada, world, monkeypatch):
    async with with_model(world, monkeypatch, OUTLINE, places()) as server:
        await shelve(ada)
        await ada.send("/feed")
        await ada.press("Uphill")
        assert "Gravity pulls it down." in ada.text
        await ada.press("Next")
        assert "spring: the model's idea number 1" in ada.text
        assert "A spring is a place" in ada.text
        concepts = [lesson.concept for lesson in (await state_of(ada)).run.lessons]
        assert [one.name for one in concepts] == list(NAMES.values())
        assert (concepts[2].prerequisites, concepts[2].complexity) == (("spring",), 5)
        await play_to(ada, states.Previewing)
        await ada.press("Why this?")
        assert "Try it." in ada.text
        await play_to(ada)
    assert len(server.requests) == 2
    sent = json.dumps(server.requests[1]["messages"][1])
    for given in (
        "prerequisites",
        "mastery",
        "past_exercises",
        "usefulness",
        "preferred",
        "screens",
    ):
        assert given in sent
    (row,) = await world.rows(select(PLACEMENT))
    assert (row.position, row.kind, row.confidence, row.origin) == (8, Kind.FILLING, 0.9, "model")
    assert len(await world.rows(select(PLACEMENT_CONCEPT))) == 4


@pytest.mark.parametrize(
    "reply",
    [
        places(confidence=0.59),
        places(position=3),
        places(concepts=[5, 1, 2]),
        places(type="sequencing"),
        says({"placements": []}),
        fails(400),
    ],
)
async def test_a_doubtful_invalid_or_failed_placement_falls_back(ada, world, monkeypatch, reply):
    async with with_model(world, monkeypatch, OUTLINE, reply) as server:
        await shelve(ada)
        await ada.send("/feed")
    (placed,) = (await state_of(ada)).run.placements
    assert (placed.origin, placed.position, placed.exercise.kind) == ("fallback", 12, Kind.MATCHING)
    assert placed.exercise.lead == 2
    assert len(server.requests) == 2


async def test_no_screen_waits_for_a_slow_placement(ada, world, monkeypatch):
    await ada.has_cards({f"word {at}": f"meaning {at}" for at in range(5)})
    async with with_model(world, monkeypatch, hangs) as server:
        await ada.send("/feed", settle=False)
        working = asyncio.create_task(world.worker.drain())
        await asyncio.wait_for(server.called.wait(), 30)
        await play_to(ada, states.Previewing, settle=False)
        assert (await state_of(ada)).placement.origin == "fallback"
        working.cancel()
        await asyncio.gather(working, return_exceptions=True)


async def test_a_failed_outline_goes_by_the_text(ada, world, monkeypatch):
    async with with_model(world, monkeypatch, otherwise=says({"concepts": [], "background": []})):
        await shelve(ada)
        await ada.send("/feed")
    assert "I went by the text alone." in ada.text
    assert "erosion" in ada.labels


async def test_the_learner_need_not_wait_for_the_models_outline(ada, world, monkeypatch):
    async with with_model(world, monkeypatch, otherwise=places()) as server:
        await shelve(ada)
        await ada.send("/feed", settle=False)
        await ada.press("Go by the text alone")
    assert "erosion" in ada.labels
    assert len(server.requests) == 1


MARKS = says(
    {
        "marks": [
            {"accuracy": 0.9, "misconception": "", "feedback": "That will do."},
            {"accuracy": 0.2, "misconception": "Ice is not rock.", "feedback": "Look again."},
        ]
    }
)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [(MARKS, ("Passed · 75%", "Ice is not rock.")), (fails(400), ("Does it mean the same?",))],
)
async def test_only_unsettled_words_go_to_the_model(ada, world, monkeypatch, reply, shown):
    async with with_model(world, monkeypatch, OUTLINE, places(), reply) as server:
        await shelve(ada)
        await ada.send("/feed")
        await play_to(ada, states.Working)
        exercise = (await state_of(ada)).board.exercise
        answers = [exercise.options[right].upper() for right in exercise.solution]
        for typed in ("my word", "glacier", *answers[2:]):
            await ada.send(typed)
        await ada.press("Submit")
    sent = server.requests[2]["messages"][1]["content"]
    assert "glacier" in sent
    assert answers[2] not in sent
    assert all(words in ada.text for words in shown)
