"""Chapters' outlines."""

import asyncio
from collections.abc import Sequence

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.library import concepts
from core.study.outline.store import ANALYSER, OUTLINES
from core.study.outline.types import Outline
from core.study.readings.reading import Chapter
from storage.study.outlines import SqlOutlines

# Less text than this is analysed in less time than a process takes to start.
INLINE_WORDS = 1500


async def _analyse(chapters: Sequence[Chapter], back: Sequence[Chapter]) -> list[Outline]:
    if sum(chapter.words for chapter in (*chapters, *back)) < INLINE_WORDS:
        return await asyncio.to_thread(_in_this_process, chapters, back)
    outlines: list[Outline] = await isolated(
        "core.study.outline.building:outlines_from", chapters, back
    )
    return outlines


def _in_this_process(chapters: Sequence[Chapter], back: Sequence[Chapter]) -> list[Outline]:
    from core.study.outline.building import outlines_from

    return outlines_from(chapters, back)


def wire(_settings: Settings) -> Feature:
    analyser = ANALYSER.provided_by(lambda _sql: _analyse)
    return (*concepts.FEATURE, OUTLINES.provided_by(SqlOutlines), analyser)
