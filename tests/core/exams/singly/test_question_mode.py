import asyncio
import json
import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.cli import main
from core.engine.queue import Work, WorkKind
from core.engine.store import WORK
from core.engine.work import Lane
from core.exams.blueprint import Options
from core.exams.singly.cards import plan_cards
from core.exams.singly.papers import plan_for_model, worded_paper
from core.study.model import small_model as small
from storage.tables.usage import MODEL_REPLY, MODEL_USAGE
from tests.core.exams.books import (
    RIVERS,
    answer_all,
    assert_meets_its_preset,
    choose,
    materials_of,
    shelve,
    small_model,
)
from tests.standins.openai import fails, hangs, openai_server, says, truncates, with_model

MATERIALS = materials_of(RIVERS)[:3]
GOOD, BAD = says(small_model), says({"question": "What does the paragraph say?"})


@pytest.fixture(scope="module")
def plan():
    return plan_for_model(Options(), MATERIALS, seed=1)


async def paper_from(plan, *script, otherwise=GOOD):
    async with openai_server(*script, otherwise=otherwise) as server:
        return await worded_paper(server.model(), Options(), MATERIALS, plan, 1), server.requests


def in_question_mode(world, monkeypatch, *script, otherwise=GOOD, **settings):
    return with_model(
        world, monkeypatch, *script, otherwise=otherwise, model_mode="question", **settings
    )


def watched(person, seen, then=GOOD):
    """Notes what is on the person's screen while the model is at work."""

    async def behave(body):
        await person.send("/resume", settle=False)
        seen.append(person.text)
        return await then(body)

    return behave


def asked(requests):
    return [request["messages"][-1]["content"] for request in requests]


async def test_the_model_words_the_questions_and_every_key_stays_the_books(plan):
    paper, requests = await paper_from(plan)
    assert_meets_its_preset(paper)
    assert sum(question.by_model for question in paper.questions) >= 6
    for question, (rule, _) in zip(paper.questions, plan, strict=True):
        assert (question.answer, question.evidence) == (rule.answer, rule.evidence)
        assert (question.points, set(question.options)) == (rule.points, set(rule.options))
        assert question.by_model or question.prompt == rule.prompt
    starts = [json.dumps(request["messages"][:-1]) for request in requests]
    assert starts == sorted(starts, key=starts.index)  # so that the server reads each start once


@pytest.mark.parametrize("bad", [BAD, truncates(small_model), says([])])
async def test_a_question_that_fails_twice_is_the_rules_own(plan, bad):
    paper, requests = await paper_from(plan := plan[:2], otherwise=bad)
    assert [question.prompt for question in paper.questions] == [p.question.prompt for p in plan]
    assert len(requests) == 2 * sum(planned.brief is not None for planned in plan)
    assert ["note" in json.loads(one) for one in asked(requests[:2])] == [False, True]


async def test_a_model_with_a_fixed_temperature_is_asked_without_one(plan):
    _, requests = await paper_from(plan[:1], fails(400, "Unsupported value: 'temperature'"))
    assert ["temperature" in request for request in requests[:2]] == [True, False]


async def test_an_exam_shows_progress_says_who_wrote_it_and_is_self_marked(world, monkeypatch):
    ada = world.person()
    await shelve(ada)
    async with in_question_mode(world, monkeypatch, BAD, BAD, watched(ada, seen := [])) as server:
        await choose(ada, "/exam", "Generate")
        assert re.search(r"Writing question \d+ of 12", seen[0])
        model, rule = re.search(
            r"12 questions: (\d+) by the model, (\d+) made by rule", ada.text
        ).groups()
        assert int(model) + int(rule) == 12
        assert 0 < int(rule) < 12
        calls = len(server.requests)
        await ada.press("Start")
        await answer_all(ada)
        assert "How right were you?" in ada.text
        assert len(server.requests) == calls


async def test_what_is_written_is_kept_over_a_restart_and_a_failure(world, monkeypatch):
    ada, stalled = world.person(), asyncio.Event()

    async def stalls(body):
        stalled.set()
        await hangs(body)

    await shelve(ada)
    script = GOOD, GOOD, stalls, GOOD, GOOD, fails(401)
    async with in_question_mode(world, monkeypatch, *script) as server:
        await choose(ada, "/exam")
        await ada.press("Generate", settle=False)
        job = asyncio.create_task(world.worker.drain())
        await asyncio.wait_for(stalled.wait(), 30)
        job.cancel()
        await asyncio.wait([job])
        await world.restart()
        await world.wait(minutes=1)
        assert "could not be set" in ada.text
        await ada.press(ada.labels[0])
        assert "by the model" in ada.text
    calls = asked(server.requests)
    assert [call for call in dict.fromkeys(calls) if calls.count(call) > 1] == [calls[2], calls[5]]


async def reads(world, ada):
    await ada.send("/read")
    await world.wait(seconds=20)


async def test_a_check_is_written_while_its_chapter_is_read(world, monkeypatch):
    ada = world.person()
    await shelve(ada)
    async with in_question_mode(world, monkeypatch) as server:
        await reads(world, ada)
        calls, sent = len(server.requests), len(world.deliveries)
        assert (calls > 0, sent) == (True, 0)
        await ada.send("/check rivers 1")
        assert "by the model" in ada.text
        assert len(server.requests) == calls
    await world.wait(days=8)
    await world.worker.do_chores()
    assert await world.rows(select(MODEL_REPLY)) == []


async def test_nothing_is_written_ahead_in_paper_mode(world, monkeypatch):
    ada = world.person()
    await shelve(ada)
    async with with_model(world, monkeypatch) as server:
        await reads(world, ada)
    assert not server.requests


async def test_writing_ahead_leaves_half_of_the_daily_cap(world, monkeypatch):
    ada = world.person()
    await shelve(ada)
    async with in_question_mode(world, monkeypatch, tokens_per_day=1200):
        await reads(world, ada)
    assert 0 < sum(row.tokens for row in await world.rows(select(MODEL_USAGE))) <= 600


async def test_writing_ahead_waits_while_somebody_waits_for_the_model(world, monkeypatch):
    ada, waits = world.person(), []

    def another_process_works(turn):
        turn.use(WORK).add(Work(WorkKind.JOB, Lane.MODEL, "set paper", "", turn.now, "theirs"))
        turn.use(WORK).claim(Lane.MODEL, turn.now, turn.now + timedelta(hours=1), 1, None)

    async def sleep(_seconds):
        waits.append(len(server.requests))
        await ada.turn(lambda turn: turn.cancel("theirs"))

    await shelve(ada)
    async with in_question_mode(world, monkeypatch) as server:
        monkeypatch.setattr(small, "sleep", sleep)
        await ada.turn(another_process_works)
        await reads(world, ada)
    assert waits == [0]
    assert server.requests


async def test_a_card_has_the_models_question_or_else_stays_as_the_rules_made_it(
    world, monkeypatch
):
    ada, seen = world.person(), []
    await shelve(ada)
    first, second = (draft for draft, _ in plan_cards(MATERIALS[0])[:2])
    async with in_question_mode(world, monkeypatch, BAD, BAD, watched(ada, seen)):
        await ada.send("/make rivers 1")
    assert "Writing card 2 of" in seen[0]
    assert first.back[:30] in ada.text
    assert f"What is {second.back[:20]}" in ada.text
    offered = ada.text
    await ada.send("/resume")
    assert ada.text == offered


async def test_cards_on_a_topic_leave_out_what_the_model_repeats(world, monkeypatch):
    ada = world.person()
    cards = {
        "Which gas do plants take in?": "Carbon dioxide",
        "What makes a leaf green?": "Chlorophyll",
    }
    script = [says({"front": front, "back": back}) for front, back in cards.items()]
    async with in_question_mode(world, monkeypatch, *script, otherwise=script[0]) as server:
        await ada.send("/make photosynthesis")
    assert [ada.text.count(front) for front in cards] == [1, 1]
    assert len(server.requests) == 2 + 2 * 6


async def test_the_shell_command_prints_progress_apart_and_names_each_writer(capsys, monkeypatch):
    monkeypatch.setattr("bot.diagnostics.logs.configure", lambda *args, **how: None)
    async with openai_server(BAD, BAD, otherwise=GOOD) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("LOREBOUND_MODEL", "small")
        monkeypatch.setenv("LOREBOUND_MODEL_MODE", "question")
        arguments = ["exam", str(RIVERS), "--chapters", "1-3", "--json"]
        assert await asyncio.to_thread(main, arguments) == 0
    printed = capsys.readouterr()
    assert {one["written_by"] for one in json.loads(printed.out)["questions"]} == {"model", "rule"}
    assert "Writing question 12 of 12" in printed.err
