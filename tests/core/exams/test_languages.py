"""Exams for people whose language is not English, or not the book's."""

from random import Random

import pytest

from core.engine.events import Platform
from core.engine.language import speaking
from core.engine.text import plain
from core.exams.building.scope import chapter_numbers
from core.exams.cards.saving import draft_of
from core.exams.hosting.editing import written_by_host
from core.exams.making import practice_paper
from core.exams.marking import mark_by_model
from core.exams.planning import reasons
from core.exams.planning.chapters import Taught
from core.exams.planning.phrasing import phrasing_for
from core.exams.singly.papers import plan_for_model
from tests.core.exams.books import RIVERS, materials_of
from tests.core.exams.test_hosting import Room
from tests.core.exams.test_planning import ROCKS, material, prompts
from tests.standins.openai import openai_server, says

MATERIALS = materials_of(RIVERS)[:2]
ENGLISH = material(*ROCKS, "Igneous rock holds no fossils because great heat destroys every bone.")
SPANISH = material(
    "El *basalto* es una roca oscura que se forma en el fondo de los océanos.",
    "El basalto no contiene fósiles porque el calor destruye todos los huesos de los animales.",
)


@pytest.mark.parametrize(
    ("language", "chapter", "prompt"),
    [
        ("es", SPANISH, "Explique por qué el basalto no contiene fósiles."),
        ("es", ENGLISH, "Explique por qué es así: «igneous rock holds no fossils»."),
        ("ru", SPANISH, "Объясните, почему это так: «el basalto no contiene fósiles»."),
    ],
)
def test_a_clause_in_another_language_is_quoted(language, chapter, prompt):
    with speaking(language):
        assert prompts(reasons.reasons(Taught(0, chapter))) == [prompt]


@pytest.mark.parametrize(
    ("language", "book", "sample"),
    [
        ("en", "pt", "Por exemplo: x"),
        ("en", "de", "Zum Beispiel: x"),
        ("es", "de", "Por ejemplo: x"),
    ],
)
def test_only_a_learner_in_english_gets_the_frames_of_the_book(language, book, sample):
    with speaking(language):
        assert phrasing_for(book).sample.format("x") == sample


def test_a_small_model_words_nothing_for_a_learner_of_another_language():
    assert any(planned.brief for planned in plan_for_model(None, MATERIALS[:1], seed=1))
    with speaking("ru"):
        assert not any(planned.brief for planned in plan_for_model(None, MATERIALS[:1], seed=1))


def test_a_card_from_a_gap_leaves_out_the_lead_in_any_language():
    with speaking("pt_BR"):
        paper = practice_paper(None, MATERIALS[:1], 1)
    gap = next(one for one in paper.questions if one.lead)
    assert gap.prompt == f"Preencha a lacuna.\n{draft_of(gap).front}"


async def test_feedback_is_asked_for_in_the_learners_language():
    question = written_by_host("Why is ice light? | It is less dense", Random(0))
    async with openai_server(says({"feedback": "Верно.", "verdict": "right"})) as server:
        with speaking("ru"):
            await mark_by_model(server.model(), question, "Из-за плотности")
    assert "in Russian" in str(server.requests[0])


@pytest.mark.parametrize(
    ("language", "chapters", "truth"),
    [
        ("es", "capítulos del 1 al 2 y 4", "Falso"),
        ("ru", "главы с 1 по 2 и 4", "Ложь"),
        ("pt_BR", "capítulos 1 a 2 e 4", "Falso"),
    ],
)
def test_typed_words_are_understood(language, chapters, truth):
    with speaking(language):
        assert chapter_numbers(chapters) == [1, 2, 4]
        question = written_by_host(f"2 + 2 = 5 | {truth}", Random(0))
        assert (question.answer, question.key) == ("False", truth)


async def test_a_groups_exam_is_in_its_language_and_each_person_is_told_in_theirs(world):
    room = await Room.of(world, Platform.DISCORD, "Bo")
    await room.members[0].send("/language pt")
    await room.admin.send("/group language ru")
    await room.draft("Rivers chapters 1-2 by friday")
    assert "Какой термин" in room.host.text
    await room.host.press("Post it")
    assert "Экзамен группы" in plain(room.channel.screen.text)
    await room.host.press("Extra time")
    await room.host.press("Bo")
    await room.host.press("1 week")
    assert "Bo has until" in room.host.text
    assert "Você tem até" in room.members[0].text
