"""The feed's slow work: analysing a chapter, and placing a run's exercises."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import Wording, phrase, tr
from core.engine.work import Job, Lane, Workbench
from core.feed.advice import placement_prompt, placements_from
from core.feed.concepts import Check, Outline
from core.feed.insight import profile_of
from core.feed.outlining.defining import with_definitions
from core.feed.outlining.drafting import outline_from, outline_prompt
from core.feed.outlining.prerequisites import Earlier, check_on, needs_of, teaching_order
from core.feed.outlining.rules import FEWEST, analyse_running_text, outline_by_rules
from core.feed.placement import Brief, Placement, fall_back, place_by_rules
from core.feed.store import CONCEPTS, stamp_of
from core.study.model.port import ModelFailure, ask
from core.study.model.small_model import Narrated
from core.study.model.token_caps import Metered, is_small_model
from core.study.options.answers import stems
from core.study.outline import types as shared
from core.study.outline.loading import load_outlines
from core.study.outline.store import OUTLINES, Entry
from core.study.prose.languages import language_of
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
class Basis:
    """What a chapter is outlined from: its text and its shared outline, as they were at `stamp`."""

    chapter: Chapter
    outline: shared.Outline
    earlier: tuple[Entry, ...]  # what the chapters before it define
    stamp: str


@dataclass(frozen=True, slots=True)
class Analysed:
    """The outline is stored. `remark` says why the model had no part in it."""

    remark: Wording = ""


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
        basis = await _basis(errand, bench)
        make = partial(outline_by_rules, outline=basis.outline)
        await _store(errand, basis, await self.offload(make, basis.chapter, errand.language), bench)
        return Analysed()

    async def by_model(self, errand: Errand, bench: Workbench) -> Analysed:
        if await bench.read(is_small_model):
            return await self._term_by_term(errand, bench)
        basis = await _basis(errand, bench)
        chapter = basis.chapter
        analysis = await self.offload(analyse_running_text, chapter, errand.language)
        if len(analysis.sentences) < FEWEST:
            return await self.by_rules(errand, bench)
        accept = partial(outline_from, chapter=chapter, analysis=analysis)
        try:
            outline = await ask(Metered(bench), outline_prompt(chapter, analysis), accept)
        except ModelFailure as failure:
            await self.by_rules(errand, bench)
            return Analysed(_without_model(failure))
        await _store(errand, basis, outline, bench)
        return Analysed()

    async def _term_by_term(self, errand: Errand, bench: Workbench) -> Analysed:
        basis, remark = await _basis(errand, bench), ""
        make = partial(outline_by_rules, outline=basis.outline)
        outline = await self.offload(make, basis.chapter, errand.language)
        work, language = (
            Narrated(bench, tr("Defining term")),
            language_of("", basis.outline.language),
        )
        try:
            outline = await with_definitions(work.model, outline, language, work.reached)
        except ModelFailure as failure:
            remark = _without_model(failure)
        await _store(errand, basis, outline, bench)
        return Analysed(remark)


def _without_model(failure: ModelFailure) -> str:
    return phrase("{cause} I went by the text alone.", cause=failure.cause.value)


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


async def _basis(errand: Errand, bench: Workbench) -> Basis:
    await load_outlines([errand.chapter_id], bench, with_earlier=True)
    return await bench.read(partial(_read_basis, errand.chapter_id))


def _read_basis(chapter_id: int, turn: Turn) -> Basis:
    """No correction is applied here, since everybody who has the reading shares the result."""
    shelf, store = turn.use(SHELF), turn.use(OUTLINES)
    entry, chapter = shelf.entry(chapter_id), shelf.chapter(chapter_id)
    if entry is None or chapter is None or (outline := store.outline(chapter_id)) is None:
        raise Refusal(tr("That chapter is no longer here."))
    earlier = tuple(
        one for one in store.index(entry.reading_id) if one.chapter_number < entry.number
    )
    return Basis(chapter, outline, earlier, stamp_of(chapter_id, turn))


def _earlier(chapter_id: int, turn: Turn) -> Earlier | None:
    entry, outline = turn.use(SHELF).entry(chapter_id), turn.use(OUTLINES).outline(chapter_id)
    return Earlier(entry.title, outline) if entry and outline else None


async def _store(errand: Errand, basis: Basis, outline: Outline, bench: Workbench) -> None:
    """Store an outline, in the order of teaching and with checks on earlier chapters."""
    order, checks = teaching_order(outline.concepts), list[Check]()
    words = stems(basis.chapter.plain)
    for concept, entry in needs_of([outline.concepts[at] for at in order], basis.earlier):
        if earlier := await bench.read(partial(_earlier, entry.chapter_id)):
            checks += check_on(entry.key, earlier, concept, words)
    outline = replace(outline, checks=(*checks, *outline.checks), order=order, stamp=basis.stamp)
    await bench.write(partial(_add, errand.chapter_id, outline))


def _add(chapter_id: int, outline: Outline, turn: Turn) -> None:
    if turn.use(SHELF).entry(chapter_id):
        turn.use(CONCEPTS).add_outline(chapter_id, outline)
