from argparse import Namespace

from benchmarks.model import measure
from core.exams.blueprint import Difficulty, Preset
from tests.core.exams.books import RIVERS, teacher
from tests.standins.openai import openai_server, refuses, says


async def test_the_benchmark_counts_valid_papers_and_their_retries(monkeypatch, capsys):
    async with openai_server(says(teacher), refuses, says(teacher), otherwise=refuses) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("LOREBOUND_MODEL", "local")
        paper = {"preset": Preset.QUIZ, "difficulty": Difficulty.STANDARD}
        await measure(Namespace(file=RIVERS, chapters="1-2", papers=3, quiet=False, **paper))
    summary = capsys.readouterr().out.splitlines()[-1]
    assert "2 of 3 papers valid (67%), 1 at the first try. Median 200 tokens" in summary
