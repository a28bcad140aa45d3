"""The library, reading, and pasted text."""

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.engine.work import Workbench
from core.library.readings import flow, pasting, reading
from core.library.readings.store import LIBRARY
from core.study.readings.reading import ReadingFile
from storage.features.library.readings import SqlLibrary


def wire(_settings: Settings) -> Feature:
    return (
        *flow.FEATURE,
        *reading.FEATURE,
        *pasting.FEATURE,
        pasting.DIVIDE.run_by(_divide),
        LIBRARY.provided_by(SqlLibrary),
    )


async def _divide(pasted: str, _bench: Workbench) -> ReadingFile:
    divided: ReadingFile = await isolated("bot.formats.readings.reader:read_pasted", pasted)
    return divided
