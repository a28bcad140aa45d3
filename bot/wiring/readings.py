"""The library, reading, and pasted text."""

from bot.sandbox import isolated
from bot.settings import Settings
from core.engine.registry import Feature
from core.engine.work import Workbench
from core.library.readings import pasting, reading, shelving
from core.library.readings.store import LIBRARY
from core.study.readings import ReadingFile
from storage.library.readings import SqlLibrary


def wire(_settings: Settings) -> Feature:
    return (
        *shelving.FEATURE,
        *reading.FEATURE,
        *pasting.FEATURE,
        pasting.DIVIDE.run_by(_divide),
        LIBRARY.provided_by(SqlLibrary),
    )


async def _divide(pasted: str, _bench: Workbench) -> ReadingFile:
    divided: ReadingFile = await isolated("bot.formats.readings.reader:read_pasted", pasted)
    return divided
