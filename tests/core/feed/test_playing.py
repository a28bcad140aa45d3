import pytest
from sqlalchemy import select

from core.engine.events import Platform, Press
from core.engine.screen import Select
from core.feed import states
from core.feed.exercises.board import Support
from core.feed.exercises.exercise import Kind
from core.study.readings.reading import ParagraphKind
from core.study.scheduling.ratings import Rating
from storage.tables.feed import EXERCISE, EXERCISE_CONCEPT, PLACEMENT
from storage.tables.memory import REVIEW
from tests.core.feed.player import chapter, fill, play_to, shelve, state_of, tap


async def at_exercise(person, kind=Kind.MATCHING):
    """A run's first exercise, on the board. A type that was just skipped gives way to the next."""
    await shelve(person)
    await person.send("/feed")
    if kind is Kind.FILLING:
        await play_to(person)
        await person.world.wait(days=60)  # so that the next run has four concepts to draw on
        await person.press("Another run")
    await play_to(person, states.Working)
    assert (await state_of(person)).board.exercise.kind is kind


async def exercise_reviews(world):
    return await world.rows(select(REVIEW).where(REVIEW.c.style == "exercise"))


async def test_a_run_is_resumed_where_it_was_after_a_restart(ada, world):
    await at_exercise(ada)
    await ada.press("Hint")
    before = ada.text
    await world.restart()
    for command in ("/resume", "/feed"):
        await ada.send("/start")
        await ada.send(command)
        assert ada.text == before


async def test_the_preview_explains_itself_and_a_skip_rates_nothing(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    await play_to(ada, states.Previewing)
    assert ada.labels == ["Start exercise", "Skip", "Why this?"]
    await ada.press("Why this?")
    (placement,) = await world.rows(select(PLACEMENT))
    assert placement.reason in ada.text
    await ada.press("Skip")
    (result,) = await world.rows(select(EXERCISE))
    assert (result.rating, result.engagement, await exercise_reviews(world)) == (None, 0, [])


async def test_a_result_is_stored_and_rates_every_concept_that_was_tested(ada, world):
    await at_exercise(ada)
    await ada.press("Hint")
    await world.wait(seconds=20)
    await fill(ada, wrong=True)
    await ada.press("Submit")
    assert "Not yet: 25%" in ada.text
    await world.wait(minutes=30)
    await ada.press("Try again")
    await fill(ada)
    await ada.press("Submit")
    (row,) = await world.rows(select(EXERCISE))
    assert (row.kind, row.support, row.score, row.passed) == ("matching", "worked", 1, True)
    assert (row.attempts, row.hints, round(row.seconds), row.rating) == (2, 1, 20, Rating.GOOD)
    tested = {one.card_id for one in await world.rows(select(EXERCISE_CONCEPT))}
    reviews = await exercise_reviews(world)
    assert len(tested) == 4
    assert {(one.card_id, one.rating) for one in reviews} == {(one, Rating.GOOD) for one in tested}


async def test_undo_takes_back_a_tap_and_a_half_filled_board_is_not_marked(ada):
    await at_exercise(ada)
    empty, token = ada.text, ada.token(ada.labels[0])
    await ada.do(Press(token))
    once = ada.text
    await ada.do(Press(token))
    assert ada.text == once != empty
    await ada.press("Submit")
    assert ada.toast == "Fill number 2 first."
    await ada.send("/undo")
    assert ada.text == empty


@pytest.mark.parametrize("way_out", ["Show solution", "/stop"])
async def test_leaving_after_a_failed_attempt_rates_again(ada, world, way_out):
    await at_exercise(ada)
    await fill(ada, wrong=True)
    await ada.press("Submit")
    await (ada.send if way_out.startswith("/") else ada.press)(way_out)
    assert [one.rating for one in await exercise_reviews(world)] == [Rating.AGAIN] * 4


async def test_discord_matches_by_drop_downs_in_any_order(world):
    dee = world.person("Dee", Platform.DISCORD)
    await at_exercise(dee)
    assert sum(isinstance(row, Select) for row in dee.screen.rows) == 4
    solution = (await state_of(dee)).board.exercise.solution
    for at in (3, 1, 0, 2):
        await tap(dee, f"set:{at}:{solution[at]}")
    await dee.press("Submit")
    assert "Passed · 100%" in dee.text


async def test_with_no_model_the_learner_marks_words_that_the_rules_cannot(ada):
    await at_exercise(ada, Kind.FILLING)
    exercise = (await state_of(ada)).board.exercise
    answers = [exercise.options[right] for right in exercise.solution]
    for typed in (answers[0].upper(), "my own word", "another of mine", answers[3]):
        await ada.send(typed)
    await ada.press("Submit")
    assert "my own word" in ada.text
    await ada.press("Same meaning")
    await ada.press("I was wrong")
    assert "Passed · 75%" in ada.text


async def test_support_fades_as_a_concept_is_learnt(ada, world):
    await ada.has_cards({"gato": "cat", "perro": "dog", "pez": "fish"})
    supports = []
    for days in (0, 100, 400):
        await world.wait(days=days)
        await ada.send("/feed")
        if days == 100:
            while isinstance(await state_of(ada), states.Showing | states.Answered):
                await ada.press("Not sure" if "Not sure" in ada.labels else "Next")
        passed = await play_to(ada, states.Working)
        board = (await state_of(ada)).board
        supports.append((board.support, isinstance(passed[-1], states.Studying), len(board.given)))
        await ada.press("Hint")
        await play_to(ada)
    assert supports == [
        (Support.WORKED, True, 0),
        (Support.SCAFFOLD, False, 1),
        (Support.FADED, False, 0),
    ]


async def test_a_procedure_is_put_in_order_and_a_retry_keeps_its_right_beginning(ada, world):
    steps = ("Boil the water", "Warm the pot", "Add the leaves", "Pour and wait")
    await shelve(ada, chapter("Tea", *steps, kind=ParagraphKind.STEP))
    await ada.send("/feed")
    await play_to(ada, states.Working)
    for at in (0, 2, 1, 3):
        await ada.press(steps[at])
    await ada.press("Submit")
    assert "Not yet: 50%" in ada.text
    await ada.press("Try again")
    for label in (*steps[1:], "Submit"):
        await ada.press(label)
    assert "Passed · 100%" in ada.text
    assert len(await exercise_reviews(world)) == 1
