"""`lorebound exam`."""

import argparse
import asyncio
import json
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bot.commands import Subcommands
from bot.settings import Settings, load
from core.engine.errors import Refusal
from core.exams.blueprint import MAX_CHAPTERS, MIN_CHAPTERS, Difficulty, Options, Preset

if TYPE_CHECKING:
    from bot.wiring.model import ModelSettings
    from core.exams.paper import Material, Paper
    from core.study.model.port import LanguageModel


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser("exam", help="print an exam on a book, with its key")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--preset", choices=[item.value for item in Preset], default="quiz")
    parser.add_argument("--chapters", help="2 to 6 of them, such as 1-3 or 2,5,7")
    parser.add_argument(
        "--difficulty", choices=[item.value for item in Difficulty], default="standard"
    )
    parser.add_argument("--practice", action="store_true", help="use no model, even if one is set")
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


async def run(arguments: argparse.Namespace, _settings: Settings) -> None:
    from bot.wiring.model import ModelSettings
    from core.exams.making import practice_paper
    from core.exams.printing import as_data, as_text
    from core.study.model.port import ModelFailure

    options = Options(Preset(arguments.preset), Difficulty(arguments.difficulty))
    materials = await materials_in(arguments.file, arguments.chapters)
    own = None if arguments.practice else load(ModelSettings)
    if own is None or (model := own.chosen(_settings)) is None:
        paper = practice_paper(options, materials, seed=0)
    else:
        try:
            paper = await paper_by(model, own, options, materials, secrets.randbits(32))
        except ModelFailure as failure:
            raise Refusal(f"{failure}\n--practice makes a paper with no model.") from None
    print(
        json.dumps(as_data(paper), ensure_ascii=False, indent=2)
        if arguments.json
        else as_text(paper)
    )


async def paper_by(
    model: "LanguageModel",
    own: "ModelSettings",
    options: Options,
    materials: Sequence["Material"],
    seed: int,
) -> "Paper":
    """A paper in the mode of these settings, under no token cap."""
    from bot.wiring.exams import PackSettings
    from core.exams.making import model_paper
    from core.exams.packing import pack
    from core.exams.singly.papers import plan_for_model, worded_paper
    from core.study.model.port import Mode, WithSpare

    model = WithSpare(model, own.thinking)
    if own.mode is Mode.QUESTION:
        plan = plan_for_model(options, materials, seed)
        return await worded_paper(model, options, materials, plan, seed, _show_progress)
    packed = pack(materials, load(PackSettings).budget)
    return await model_paper(model, options, materials, packed, seed)


def _show_progress(number: int, total: int) -> None:
    print(f"Writing question {number} of {total}…", file=sys.stderr)


async def materials_in(path: Path, chapters: str | None) -> list["Material"]:
    """The chosen chapters. If none is chosen and there are too many, the refusal lists them."""
    from bot.work.sandbox import isolated
    from core.exams.building.scope import chapter_numbers
    from core.exams.paper import Material, Source
    from core.study.readings.reading import is_about_the_book

    numbers = chapter_numbers(chapters) if chapters else None
    if not await asyncio.to_thread(path.is_file):
        raise Refusal(f"There is no file {path}.")
    reading = await isolated("bot.formats.readings.reader:read_reading", path, path.name)
    whole = {
        number: Material(Source(reading.title, number, chapter.title), chapter, reading.language)
        for number, chapter in enumerate(reading.chapters, 1)
    }
    if len(whole) < MIN_CHAPTERS:
        raise Refusal(f"An exam needs {MIN_CHAPTERS} chapters or more, and {path.name} has one.")
    main = [item for item in whole.values() if not is_about_the_book(item.source.title)]
    if numbers is None and len(main) <= MAX_CHAPTERS:
        return main if len(main) >= MIN_CHAPTERS else list(whole.values())
    if numbers is None or not whole.keys() >= set(numbers):
        contents = "\n".join(f"{number:4} {item.source.title}" for number, item in whole.items())
        raise Refusal(f"{contents}\n--chapters must choose among these {len(whole)}, such as 1-3.")
    return [whole[number] for number in numbers]
