"""The library, reading, and pasted text."""

from functools import partial

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.engine.work import Workbench
from core.library.readings import flow, pasting, reading
from core.library.readings.chapters import levels
from core.library.readings.store import CHAPTERS, LIBRARY
from core.study.readings.reading import ReadingFile
from storage.features.library.chapters import SqlChapters
from storage.features.library.readings import SqlLibrary

_PLAN_LEVEL = "core.library.readings.chapters.levels:plan_level"


def wire(_settings: Settings) -> Feature:
    return (
        *flow.FEATURE,
        *reading.FEATURE,
        *pasting.FEATURE,
        pasting.DIVIDE.run_by(_divide),
        levels.COUNT.run_by(levels.count_levels),
        levels.DIVIDE.run_by(partial(levels.divide, partial(isolated, _PLAN_LEVEL))),
        LIBRARY.provided_by(SqlLibrary),
        CHAPTERS.provided_by(SqlChapters),
    )


async def _divide(pasted: str, _bench: Workbench) -> ReadingFile:
    divided: ReadingFile = await isolated("bot.formats.readings.reader:read_pasted", pasted)
    return divided
