"""How well your own model sets papers: the share that are valid, tokens and time.

    python -m benchmarks.model FILE [--chapters 1-3] [--preset quiz] [--papers 5] [--quiet]

It reads the bot's own settings, makes real calls and is under no token cap. Each paper is printed
with its key. A local model is started afresh for each, and its CPU time is given too.
"""

import argparse
import asyncio
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bot.commands.exam import materials_in, paper_by
from bot.settings import Settings, load
from bot.wiring.model import ModelSettings
from bot.work.local_model.process import LocalModel
from core.engine.errors import Refusal
from core.exams.blueprint import Difficulty, Options, Preset
from core.exams.paper import Material, Paper
from core.exams.printing import as_text
from core.exams.wording import authorship
from core.study.model.port import Completion, LanguageModel, Mode, ModelFailure, Request


@dataclass
class Counted:
    """A model that counts its calls and their tokens."""

    model: LanguageModel
    calls: int = 0
    tokens: int = 0

    async def complete(self, request: Request) -> Completion:
        self.calls += 1
        completion = await self.model.complete(request)
        self.tokens += completion.tokens
        return completion


class Trial(NamedTuple):
    """One attempt at a paper. `cpu` is the seconds that a local model's process took."""

    paper: Paper | None
    calls: int
    tokens: int
    seconds: float
    cpu: float
    remark: str

    def __str__(self) -> str:
        cpu = f", {self.cpu:.0f} CPU-s" if self.cpu else ""
        return f"{self.tokens:,} tokens, {self.seconds:.0f} s{cpu}. {self.remark}"


async def trial(
    model: LanguageModel,
    own: ModelSettings,
    options: Options,
    materials: Sequence[Material],
    seed: int,
) -> Trial:
    counted, start, cpu = Counted(model), time.monotonic(), _children_cpu()
    try:
        paper = await paper_by(counted, own, options, materials, seed)
        quoting = sum(bool(question.evidence) for question in paper.questions)
        quoted = f"{quoting} of {len(paper.questions)} questions quote the text."
        remark = f"Valid. {authorship(paper) or quoted}"
    except ModelFailure as failure:
        paper, remark = None, str(failure)
    if isinstance(model, LocalModel):
        model.stop()  # a child's time is counted when it ends
    seconds = time.monotonic() - start
    return Trial(paper, counted.calls, counted.tokens, seconds, _children_cpu() - cpu, remark)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


async def measure(arguments: argparse.Namespace) -> None:
    own = load(ModelSettings)
    if (model := own.chosen(load(Settings))) is None:
        raise Refusal("Set LOREBOUND_MODEL or LOREBOUND_LOCAL_MODEL to the model to measure.")
    materials = await materials_in(arguments.file, arguments.chapters)
    options, trials = Options(arguments.preset, arguments.difficulty), []
    for seed in range(max(arguments.papers, 1)):
        trials.append(last := await trial(model, own, options, materials, seed))
        if last.paper and not arguments.quiet:
            print(as_text(last.paper), end="\n\n")
        print(f"{seed + 1}. {last}", flush=True)
    print(f"{model.name}: {_summary(trials, own.mode)}")


def _summary(trials: Sequence[Trial], mode: Mode) -> str:
    papers = [item.paper for item in trials if item.paper]
    if mode is Mode.QUESTION:
        counts = (sum(question.by_model for question in paper.questions) for paper in papers)
        how = f"with at least {min(counts, default=0)} questions by the model"
    else:
        how = f"{sum(item.calls == 1 for item in trials if item.paper)} at the first try"
    cpu = median(item.cpu for item in trials)
    return (
        f"{len(papers)} of {len(trials)} papers valid ({len(papers) / len(trials):.0%}), {how}. "
        f"Median {median(item.tokens for item in trials):,.0f} tokens and "
        f"{median(item.seconds for item in trials):.0f} s a paper."
    ) + (f" The model took {cpu:.0f} CPU-s." if cpu else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--chapters", default="1-3")
    parser.add_argument("--preset", type=Preset, choices=Preset, default=Preset.QUIZ)
    parser.add_argument("--difficulty", type=Difficulty, choices=Difficulty, default="standard")
    parser.add_argument("--papers", type=int, default=5)
    parser.add_argument("--quiet", action="store_true", help="print the figures alone")
    try:
        asyncio.run(measure(parser.parse_args()))
    except Refusal as refusal:
        raise SystemExit(str(refusal)) from None


if __name__ == "__main__":
    main()
