"""The feed's slow work: analysing a chapter, and placing a run's exercises."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.work import Job, Lane, Workbench
from core.feed.advice import placement_prompt, placements_from
from core.feed.concepts import Outline
from core.feed.insight import profile_of
from core.feed.outlining.drafting import outline_from, outline_prompt
from core.feed.outlining.rules import FEWEST, outline_by_rules
from core.feed.placement import Brief, Placement, fall_back, place_by_rules
from core.feed.store import CONCEPTS, stamp_of
from core.study.model.port import ModelFailure, ask
from core.study.model.token_caps import Metered
from core.study.prose.analysis import analyse
from core.study.readings.reading import Chapter
from core.study.readings.store import SHELF

PLACING_SECONDS = 30

T = TypeVar("T")


class Offload(Protocol):
    """Runs an analysis of a chapter, in a language, where it delays no turn."""

    def __call__(
        self, analysis: Callable[[Chapter, str], T], chapter: Chapter, language: str
    ) -> Awaitable[T]: ...


@dataclass(frozen=True, slots=True)
class Errand:
    """A chapter to analyse."""

    chapter_id: int
    language: str


@dataclass(frozen=True, slots=True)
class Analysed:
    """The outline is stored. `remark` says why the model had no part in it."""

    remark: str = ""


@dataclass(frozen=True, slots=True)
class Placed:
    """A run's exercises, in order."""

    placements: tuple[Placement, ...]


# Each job is defined twice, so that work without the model never queues behind model calls.
OUTLINE_BY_RULES: Job[Errand, Analysed] = Job("feed outline", Lane.QUICK, Errand, Analysed)
OUTLINE_BY_MODEL: Job[Errand, Analysed] = Job("feed model outline", Lane.MODEL, Errand, Analysed)
PLACE_BY_RULES: Job[Brief, Placed] = Job("feed placing", Lane.QUICK, Brief, Placed, patient=True)
PLACE_BY_MODEL: Job[Brief, Placed] = Job(
    "feed model placing", Lane.MODEL, Brief, Placed, patient=True
)


@dataclass(frozen=True)
class Outliner:
    """Analyses chapters and stores the result."""

    offload: Offload

    async def by_rules(self, errand: Errand, bench: Workbench) -> Analysed:
        chapter = await _chapter(errand, bench)
        outline = await self.offload(outline_by_rules, chapter, errand.language)
        await bench.write(partial(_store, errand.chapter_id, outline))
        return Analysed()

    async def by_model(self, errand: Errand, bench: Workbench) -> Analysed:
        chapter = await _chapter(errand, bench)
        analysis = await self.offload(analyse, chapter, errand.language)
        if len(analysis.sentences) < FEWEST:
            return await self.by_rules(errand, bench)
        accept = partial(outline_from, chapter=chapter, analysis=analysis)
        try:
            outline = await ask(Metered(bench), outline_prompt(chapter, analysis), accept)
        except ModelFailure as failure:
            await self.by_rules(errand, bench)
            return Analysed(f"{failure.cause.value} I went by the text alone.")
        await bench.write(partial(_store, errand.chapter_id, outline))
        return Analysed()


async def placing_by_rules(brief: Brief, bench: Workbench) -> Placed:
    return Placed(place_by_rules(brief, await bench.read(profile_of)))


async def placing_by_model(brief: Brief, bench: Workbench) -> Placed:
    prompt = placement_prompt(brief, await bench.read(profile_of))
    accept = partial(placements_from, brief=brief)
    try:
        async with asyncio.timeout(PLACING_SECONDS):
            placements = await ask(Metered(bench), prompt, accept, attempts=1)
    except (ModelFailure, TimeoutError):
        placements = ()
    return Placed(placements or fall_back(brief))


async def _chapter(errand: Errand, bench: Workbench) -> Chapter:
    chapter = await bench.read(lambda turn: turn.use(SHELF).chapter(errand.chapter_id))
    if chapter is None:
        raise Refusal("That chapter is no longer here.")
    return chapter


def _store(chapter_id: int, outline: Outline, turn: Turn) -> None:
    if turn.use(SHELF).entry(chapter_id):
        turn.use(CONCEPTS).add_outline(
            chapter_id, replace(outline, stamp=stamp_of(chapter_id, turn))
        )
