"""Loads what typed answers need, which inside a turn would hold up everybody else."""

import asyncio

from core.engine.events import Event, Message
from core.study.grading.lexicon import languages_of
from core.study.grading.meanings import are_opposed, are_synonyms
from core.study.grading.numerals import is_name_of


def warm_up() -> None:
    """What few answers need, and loads in under 40 ms, is left to the turn that needs it."""
    for word in ("word", "слово"):  # these scripts have many languages each
        languages_of(word)
    is_name_of("1", "word")
    are_opposed("big", "small")
    are_synonyms("big", "large")


class Warming:
    """The first typed text waits for it. A server where people only press never pays the memory."""

    def __init__(self) -> None:
        self._loading: asyncio.Task[None] | None = None

    async def before(self, event: Event) -> None:
        if isinstance(event.content, Message):
            self._loading = self._loading or asyncio.create_task(asyncio.to_thread(warm_up))
            await asyncio.shield(self._loading)
