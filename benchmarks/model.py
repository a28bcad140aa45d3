"""How well your own model sets papers: the share that are valid, tokens and time.

    python -m benchmarks.model FILE [--chapters 1-3] [--preset quiz] [--papers 5]

It reads the bot's own settings, makes real calls and is under no token cap.
"""

import argparse
import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bot.commands.exam import materials_in
from bot.settings import load
from bot.wiring.exams import PackSettings
from bot.wiring.model import ModelSettings
from core.engine.errors import Refusal
from core.exams.blueprint import Difficulty, Options, Preset
from core.exams.making import model_paper
from core.exams.packing import Pack, pack
from core.exams.paper import Material
from core.study.model.port import Completion, LanguageModel, ModelFailure, Request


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
    """One paper, with its retry if it needed one."""

    valid: bool
    calls: int
    tokens: int
    seconds: float
    remark: str


async def trial(
    model: LanguageModel, options: Options, materials: Sequence[Material], packed: Pack
) -> Trial:
    counted, start = Counted(model), time.monotonic()
    try:
        questions = (await model_paper(counted, options, materials, packed, seed=0)).questions
        quoting = sum(bool(question.evidence) for question in questions)
        valid, remark = True, f"Valid. {quoting} of {len(questions)} questions quote the text."
    except ModelFailure as failure:
        valid, remark = False, str(failure)
    return Trial(valid, counted.calls, counted.tokens, time.monotonic() - start, remark)


async def measure(arguments: argparse.Namespace) -> None:
    model = load(ModelSettings).client
    if model is None:
        raise Refusal("Set LOREBOUND_MODEL to the model that you want to measure.")
    materials = await materials_in(arguments.file, arguments.chapters)
    options = Options(arguments.preset, arguments.difficulty)
    packed, trials = pack(materials, load(PackSettings).budget), []
    for number in range(1, max(arguments.papers, 1) + 1):
        last = await trial(model, options, materials, packed)
        trials.append(last)
        print(f"{number}. {last.tokens:,} tokens, {last.seconds:.0f} s. {last.remark}", flush=True)
    valid = [item for item in trials if item.valid]
    print(
        f"{model.name}: {len(valid)} of {len(trials)} papers valid "
        f"({len(valid) / len(trials):.0%}), {sum(item.calls == 1 for item in valid)} at the first "
        f"try. Median {median(item.tokens for item in trials):,.0f} tokens and "
        f"{median(item.seconds for item in trials):.0f} s a paper."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--chapters", default="1-3")
    parser.add_argument("--preset", type=Preset, choices=Preset, default=Preset.QUIZ)
    parser.add_argument("--difficulty", type=Difficulty, choices=Difficulty, default="standard")
    parser.add_argument("--papers", type=int, default=5)
    try:
        asyncio.run(measure(parser.parse_args()))
    except Refusal as refusal:
        raise SystemExit(str(refusal)) from None


if __name__ == "__main__":
    main()
