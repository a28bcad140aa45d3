"""The learning feed."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.feed.commands import feature
from core.feed.regrouping import follow_chapters
from core.feed.store import CONCEPTS, RUNS
from core.study.hooks import AFTER_NEW_CHAPTERS
from core.study.readings.reading import Chapter
from storage.features.feed import SqlConcepts, SqlRuns

T = TypeVar("T")

# A shorter chapter is analysed in less time than a process takes to start.
LONG_CHAPTER_WORDS = 4000


async def _offload(analysis: Callable[[Chapter, str], T], chapter: Chapter, language: str) -> T:
    if chapter.words < LONG_CHAPTER_WORDS:
        return await asyncio.to_thread(analysis, chapter, language)
    result: T = await isolated("operator:call", analysis, chapter, language)
    return result


def wire(_settings: Settings) -> Feature:
    return (
        *feature(_offload),
        AFTER_NEW_CHAPTERS.add(follow_chapters),
        CONCEPTS.provided_by(SqlConcepts),
        RUNS.provided_by(SqlRuns),
    )
