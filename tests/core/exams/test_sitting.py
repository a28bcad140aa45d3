import asyncio

import pytest
from sqlalchemy import delete, func, select

from core.engine.events import Command, Press
from core.exams.store import EXAMS
from core.study.readings.reading import ReadingFile
from storage.tables.cards import CARD
from storage.tables.exams import EXAM_ANSWER, EXAM_SITTING, PAPER
from storage.tables.readings import READING
from tests.core.exams.books import RIVERS, answer_all, choose, materials_of, shelve, teacher
from tests.standins.openai import after, fails, hangs, miscounts, says, with_model


@pytest.fixture(autouse=True)
async def _book(ada):
    await shelve(ada)


@pytest.fixture
async def model(world, monkeypatch):
    async with with_model(world, monkeypatch, otherwise=says(teacher)) as server:
        yield server


async def count(world, table):
    return (await world.rows(select(func.count()).select_from(table)))[0][0]


async def begin(ada, *options):
    await choose(ada, "/exam", *options)
    await ada.press("Generate")
    await ada.press("Start")


async def test_a_practice_exam_is_sat_self_marked_and_turned_into_cards(world, ada):
    await begin(ada)
    await answer_all(ada)
    await ada.press("Partly")
    while "Wrong" in ada.labels:
        await ada.press("Wrong")
    assert "self-marked practice" in ada.text
    assert "Synthesis: 0/4" in ada.text
    turn_into_cards = ada.labels[0]
    await ada.press(turn_into_cards)
    await ada.press(turn_into_cards)
    assert "already have" in ada.text
    assert turn_into_cards == f"Turn {await count(world, CARD)} misses into cards"


async def test_a_models_exam_is_marked_by_rule_and_by_the_model(ada, model):
    await begin(ada)
    await answer_all(ada)
    assert "12/12 · 100%" in ada.text
    assert "practice" not in ada.text
    assert len(model.requests) == 1 + 5


async def test_the_closed_book_shows_no_passage_and_locks_for_good(ada, model):
    await begin(ada, "Closed-book")
    first, seen = ada.screen, []
    while "Next" in ada.labels:
        assert "Passage" not in ada.labels
        seen.append(ada.text.strip("▌").split()[0])
        await ada.press("Next")
    assert seen == ["Recall"] * 3 + ["Synthesis"] * 4
    assert "Unanswered: 1, 2, 3, 4, 5, 6, 7" in ada.text
    await ada.press("Lock and go on")
    assert "Back" not in ada.labels
    await ada.press("A", on=first)
    await ada.do(Press(f"{ada.screen.address}.to:0"))
    assert "8 of 12" in ada.text
    await ada.press("Passage")
    assert "Maren Holt measured the springs" in ada.text
    await ada.press("Back to the question")
    assert "8 of 12" in ada.text


async def test_answers_can_be_changed_and_outlast_a_restart(world, ada):
    await begin(ada)
    await ada.press("A")
    await ada.press("Back")
    await ada.press("C")
    assert await count(world, EXAM_ANSWER) == 1
    await ada.send("/stop")
    await world.restart()
    await world.wait(days=40)
    await world.worker.do_chores()
    await ada.send("/history")
    assert "Unfinished" in ada.text
    await ada.press("1")
    await ada.press("Back")
    assert next(line for line in ada.text.splitlines() if "your answer" in line).startswith("C.")


async def test_an_essay_runs_over_several_messages(ada):
    await begin(ada, "Challenging")
    for label in ("Overview", "Lock and go on", "Overview", "12 ○"):
        await ada.press(label)
    await ada.send("First part.")
    await ada.send("Second part.", crossed=True)
    await ada.send("x" * 12_000)
    assert "was not added" in ada.text
    assert "First part.\n\nSecond part.\n4 words" in ada.text


async def test_a_failure_keeps_the_choices_stores_nothing_and_offers_practice(world, ada, model):
    model.script += [miscounts(teacher, "recall")] * 2
    await choose(ada, "/exam", "Challenging")
    await ada.press("Generate")
    assert "unusable twice" in ada.text
    assert await count(world, PAPER) == 0
    await ada.press("Cancel")
    assert "✓ Challenging" in ada.labels
    model.script += [fails(401), fails(401)]
    await ada.press("Generate")
    await ada.press("Retry")
    await ada.press("Practice instead")
    assert "Quiz · challenging · self-marked practice" in ada.text


async def test_a_paper_that_arrives_after_cancel_is_dropped(world, ada, model):
    gate = asyncio.Event()
    model.script.append(after(gate, says(teacher)))
    await ada.send("/check 1", settle=False)
    await ada.send("/check 1", settle=False)
    working = asyncio.create_task(world.worker.drain())
    await asyncio.wait_for(model.called.wait(), 60)
    await ada.press("Cancel", settle=False)
    gate.set()
    await working
    assert (await count(world, PAPER), len(model.requests)) == (0, 1)


async def test_a_slow_model_is_seen_to_be_still_working(world, ada, model, monkeypatch):
    monkeypatch.setattr("core.exams.jobs.MINUTE", 0.01)
    gate = asyncio.Event()
    model.script.append(after(gate, says(teacher)))
    await ada.send("/check 1", settle=False)
    working = asyncio.create_task(world.worker.drain())
    async with asyncio.timeout(60):
        while "min so far" not in ada.text:
            await ada.send("/resume", settle=False)
    gate.set()
    await working
    assert "1 of" in ada.text


async def test_a_timeout_offers_practice_and_tells_the_admin_the_setting(world, ada, monkeypatch):
    admin = world.person("Al")
    admins = f"telegram:{admin.sender.account.id}"
    async with with_model(world, monkeypatch, hangs, model_timeout=0.01, admins=admins):
        await ada.send("/check 1")
    assert "took too long" in ada.text
    assert "Practice instead" in ada.labels
    assert "LOREBOUND_MODEL_TIMEOUT" in admin.text


async def test_a_spent_cap_is_named_and_practice_is_offered(world, ada, monkeypatch):
    async with with_model(world, monkeypatch, tokens_per_day=10) as server:
        await ada.send("/check 1")
    assert "daily share" in ada.text
    assert "Practice instead" in ada.labels
    assert not server.requests


async def test_failed_marking_keeps_its_marks_and_can_be_retried_or_done_by_hand(ada, model):
    await begin(ada)
    model.script += [says(teacher), fails(401), says(teacher), fails(401)]
    await answer_all(ada)
    assert "Your answers are safe" in ada.text
    await ada.press("Retry")
    await ada.press("Mark it myself")
    for _ in range(3):
        await ada.press("Wrong")
    assert "9/12" in ada.text


async def test_a_dispute_and_a_flag_change_the_score(ada, model):
    await begin(ada)
    await answer_all(ada, written="No idea.")
    assert "7/12" in ada.text
    await ada.press("Missed")
    assert ada.labels[:5] == ["8", "9", "10", "11", "12"]
    await ada.press("8")
    assert "It turns on water." in ada.text
    assert "A spring is a place" in ada.text
    for label in ("Dispute", "Right", "Next", "Flag", "Scores"):
        await ada.press(label)
    assert "8/11" in ada.text
    await ada.send("/history")
    assert "8/11" in ada.text


async def test_a_check_gives_feedback_after_each_question(ada, model):
    await ada.send("/check")
    await ada.press("2. Valleys")
    signs = []
    while "Retake" not in ada.labels:
        await (ada.send("By water.") if ada.screen.ask else ada.press("Don't know"))
        signs.append(ada.text[0])
        await ada.press(ada.labels[0])
    assert signs == ["❌"] * 4 + ["✅"]
    await ada.press("Retake")
    assert "1 of 5" in ada.text
    assert len(model.requests) == 2


async def test_a_paper_outlives_its_reading(world, ada):
    await begin(ada)
    await world.database.write(lambda sql: sql.run(delete(READING)))
    for label in ("Overview", "Lock and go on", "Passage"):
        await ada.press(label)
    assert "has been deleted" in ada.toast
    await ada.send("/resume")
    assert "4 of 12" in ada.text


async def test_nobody_else_opens_a_sitting_or_a_chapter(world, ada):
    await ada.send("/check 1")
    bo = world.person("Bo")
    await shelve(bo)
    await bo.send("/paper 1")
    assert "not in your history" in bo.text
    for command in ("check", "make"):
        await bo.do(Command(command, "chapter:1"))
        assert "no longer in your library" in bo.text


async def test_history_shows_the_latest_200_and_keeps_all(world, ada):
    await ada.send("/check 1")
    await ada.turn(lambda t: [t.use(EXAMS).start(1, t.learner_id, t.now) for _ in range(204)])
    await ada.send("/history 999")
    assert ada.labels[:6] == ["196", "197", "198", "199", "200", "Previous"]
    assert "Page 40 of 40" in ada.text
    assert await count(world, EXAM_SITTING) == 205


async def test_the_scope_is_paged_and_holds_two_to_six_usable_chapters(ada):
    await shelve(ada, reading=ReadingFile("Long", (materials_of(RIVERS)[0].chapter,) * 10))
    await ada.send("/exam")
    await ada.press("Quiz")
    await ada.press("Rivers")
    assert not any("Thanks" in label for label in ada.labels)
    await ada.send("3-4")
    assert "no chapter 4" in ada.text
    for label in ("Back", "Long", "⬜ 1. Springs"):
        await ada.press(label)
    assert "Continue" not in ada.labels
    for number in range(2, 7):
        await ada.press(f"⬜ {number}. Springs")
    await ada.press("Next")
    await ada.press("⬜ 9. Springs")
    assert "at most 6" in ada.text
    assert "6 chapters · 4 min of reading" in ada.text


async def test_lone_chapters_from_the_whole_library_make_an_exam(world):
    bo = world.person("Bo")
    for material in materials_of(RIVERS)[:2]:
        await bo.send("/exam")
        assert "Quiz" not in bo.labels
        await shelve(bo, reading=ReadingFile(material.chapter.title, (material.chapter,)))
    await bo.send("/exam")
    for label in ("Quiz", "⬜ Springs", "⬜ Valleys", "Continue", "Generate"):
        await bo.press(label)
    assert "📖 Valleys" in bo.text
    assert "📖 Springs" in bo.text


async def check_on_springs(ada):
    await ada.send("/check")
    while not any("Springs" in label for label in ada.labels):
        await ada.press(ada.labels[0])
    await ada.press(next(label for label in ada.labels if "Springs" in label))


async def latest_paper(ada):
    return await ada.turn(lambda turn: turn.use(EXAMS).history(turn.learner_id, 0, 1)[0].paper)


async def test_self_marking_shows_which_points_an_answer_has(ada):
    await check_on_springs(ada)
    while not ada.screen.ask:
        await ada.press("Next" if "Next" in ada.labels else "A")
    question = next(one for one in (await latest_paper(ada)).questions if one.format.written)
    await ada.send(question.points[0].text)
    assert f"☑ {question.points[0].text}" in ada.text
    assert "How right were you?" in ada.text
    await ada.press("Right")
    await ada.send("No idea.")
    assert "☐" in ada.text
    assert "☑" not in ada.text


async def test_a_concept_dropped_from_a_result_is_left_out_of_the_next_paper(ada):
    await begin(ada)
    await answer_all(ada)
    while "Wrong" in ada.labels:
        await ada.press("Wrong")
    await ada.press("In full")
    term = (await latest_paper(ada)).questions[0].concepts[0].term
    await ada.press(f"Fix “{term}”")
    await ada.press(next(label for label in ada.labels if label.startswith("Drop")))
    await ada.press("Back")
    assert "1 of 12" in ada.text
    await begin(ada)
    assert not [q for q in (await latest_paper(ada)).questions if term in (q.prompt, *q.options)]


async def test_a_second_exam_knows_what_the_first_asked(ada):
    await begin(ada)
    first = await latest_paper(ada)
    await begin(ada)
    second = await latest_paper(ada)
    recalled = [{one.prompt for one in paper.questions[:3]} for paper in (first, second)]
    assert recalled[0].isdisjoint(recalled[1])
