import asyncio
import json

import pytest

from bot.cli import main
from tests.core.exams.books import RIVERS, teacher
from tests.standins.openai import openai_server, says, truncates


def exam(*arguments):
    return main(["exam", str(RIVERS), "--preset", "quiz", *arguments])


@pytest.fixture(autouse=True)
def _logging_as_it_is(monkeypatch):
    monkeypatch.setattr("bot.diagnostics.logs.configure", lambda *args, **how: None)


def test_json_gives_chapter_numbers_and_verbatim_evidence(capsys):
    assert exam("--chapters", "2-3", "--difficulty", "challenging", "--json") == 0
    questions = json.loads(capsys.readouterr().out)["questions"]
    whole = " ".join(RIVERS.read_text().split())
    assert len(questions) == 12
    assert questions[-1]["format"] == "essay"
    assert {number for question in questions for number in question["sources"]} == {2, 3}
    assert all(question["points"] for question in questions if not question["options"])
    assert all(quotation in whole for question in questions for quotation in question["evidence"])


def test_the_printed_key_lists_the_points_to_look_for(capsys):
    assert exam("--chapters", "1-3") == 0
    paper, _, key = capsys.readouterr().out.partition("\nKEY\n")
    assert "Points to look for:\n    - " in key
    assert "Points" not in paper


@pytest.mark.parametrize(
    ("chapters", "cause"),
    [
        ("3-4", "too short"),
        ("2,9", "3 Deltas"),
        ("1", "2 to 6"),
        ("1-99999", "2 to 6"),
        ("x", "1-3"),
    ],
)
def test_unusable_chapters_exit_with_the_cause(capsys, chapters, cause):
    assert exam("--chapters", chapters) == 1
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


async def test_a_model_sets_the_paper_or_its_failure_is_the_exit(capsys, monkeypatch):
    async with openai_server(says(teacher), otherwise=truncates(teacher)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("LOREBOUND_MODEL", "local")
        assert [await asyncio.to_thread(exam, "--chapters", "1-2") for _ in range(2)] == [0, 1]
    printed = capsys.readouterr()
    assert ". Water\n    [Springs]\n    > A spring is a place" in printed.out.partition("KEY")[2]
    assert "cut off" in printed.err
