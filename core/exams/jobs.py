"""The slow work: setting papers, marking answers and drafting cards."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from core.engine.errors import Refusal
from core.engine.language import current_language, speaking
from core.engine.registry import Feature
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.engine.work import Job, Lane, Workbench
from core.exams.blueprint import Options
from core.exams.cards import drafting
from core.exams.cards.drafting import Draft
from core.exams.cards.notes import pasted
from core.exams.hosting.from_deck import deck_paper
from core.exams.hosting.store import HOSTING
from core.exams.making import another_question, blueprint_for, model_paper, practice_paper
from core.exams.marking import Mark, mark_by_model
from core.exams.packing import Budget, pack
from core.exams.paper import Material, Paper, Question, Source
from core.exams.singly.cards import plan_cards, topic_cards, worded_cards
from core.exams.singly.papers import Planned, plan_for_model, worded_paper
from core.exams.store import EXAMS
from core.study.cards.card import Owner
from core.study.model.port import Completion, LanguageModel, ModelFailure, Request
from core.study.model.small_model import Narrated, model_for_work_ahead
from core.study.model.token_caps import Metered, is_small_model
from core.study.outline.loading import load_outlines, outline_of_text
from core.study.people.groups import owners_of
from core.study.readings.numbering import numbering_of
from core.study.readings.store import SHELF

T = TypeVar("T")

# Less text than this is analysed in this process, as starting another would take longer.
INLINE_CHARACTERS = 10_000
MINUTE = 60
GONE = phrase("A chapter that you chose has been deleted since. Choose again.")


@dataclass(frozen=True, slots=True)
class PaperOrder:
    """A request for a paper. With no options it is a quick check, or one question `instead_of`."""

    chapter_ids: tuple[int, ...]
    options: Options | None = None
    group_id: int | None = None
    practice: bool = False
    seed: int = 0
    cards: str = ""  # with no chapters, a selection of the group's cards
    instead_of: Question | None = None
    avoid: tuple[Question, ...] = ()
    language: str = ""  # a group's, in which its questions are framed


@dataclass(frozen=True, slots=True)
class CardOrder:
    """A request for cards: from a chapter, or else from `text`, which may only name a topic."""

    chapter_id: int | None = None
    text: str = ""
    is_topic: bool = False
    by_rule: bool = False


@dataclass(frozen=True, slots=True)
class Drafted:
    """Cards on offer, with the chapter that they came from, if any."""

    drafts: tuple[Draft, ...]
    source: Source | None = None


@dataclass(frozen=True, slots=True)
class Setback:
    """The model failed, though the work could be done without it."""

    reason: str


# Work with no model has a lane of its own, so that it never waits behind a slow one.
SET_PAPER: Job[PaperOrder, Paper | Setback] = Job(
    "set paper", Lane.MODEL, PaperOrder, Paper | Setback
)
SET_PRACTICE: Job[PaperOrder, Paper | Setback] = Job(
    "set practice", Lane.QUICK, PaperOrder, Paper | Setback
)
DRAFT_CARDS: Job[CardOrder, Drafted | Setback] = Job(
    "draft cards", Lane.MODEL, CardOrder, Drafted | Setback
)
PICK_CARDS: Job[CardOrder, Drafted | Setback] = Job(
    "pick cards", Lane.QUICK, CardOrder, Drafted | Setback
)
MARK_ANSWERS = Job("mark answers", Lane.MODEL, int, int)
WRITE_AHEAD = Job("write ahead", Lane.AHEAD, int, int)


@dataclass(frozen=True)
class Workshop:
    """Runs the exam jobs. `isolated` calls "module:function" in a separate process."""

    budget: Budget
    isolated: Callable[..., Awaitable[Any]]

    @property
    def runners(self) -> Feature:
        return (
            *(job.run_by(self._set_paper) for job in (SET_PAPER, SET_PRACTICE)),
            *(job.run_by(self._draft_cards) for job in (DRAFT_CARDS, PICK_CARDS)),
            MARK_ANSWERS.run_by(_mark_answers),
            WRITE_AHEAD.run_by(self._write_ahead),
        )

    async def _set_paper(self, order: PaperOrder, bench: Workbench) -> Paper | Setback:
        if order.group_id and not order.chapter_ids:
            size = order.options.blueprint.total if order.options else 1
            avoid = await bench.read(partial(_withheld, order))
            paper = await deck_paper(order.group_id, order.cards, size, avoid, order.seed, bench)
            return replace(paper, options=order.options)
        materials = await bench.read(partial(_materials_for, order))
        if order.practice:
            materials, earlier = await for_planning(order, materials, bench)
            plan = another_question if order.instead_of else practice_paper
            wanted = order.instead_of or order.options
            return await self._framed(order, materials, plan, wanted, order.seed, earlier)
        write = self._by_question if await bench.read(is_small_model) else self._in_one_call
        try:
            return await write(order, materials, bench)
        except ModelFailure as failure:
            return Setback(str(failure.cause.value))

    async def _in_one_call(
        self, order: PaperOrder, materials: Sequence[Material], bench: Workbench
    ) -> Paper:
        total = blueprint_for(order.options, materials).total
        packed = await self._apart(materials, pack, materials, self.budget)
        note = tr_n("Writing {n} question…", "Writing {n} questions…", total)
        model = _Narrated(Metered(bench, order.group_id), bench, note)
        return await model_paper(model, order.options, materials, packed, order.seed)

    async def _by_question(
        self, order: PaperOrder, materials: Sequence[Material], bench: Workbench
    ) -> Paper:
        plan = await self._plan(order, materials, bench)
        work = Narrated(bench, tr("Writing question"), order.group_id)
        return await worded_paper(
            work.model, order.options, materials, plan, order.seed, work.reached
        )

    async def _write_ahead(self, chapter_id: int, bench: Workbench) -> int:
        """Write the learner's next check on a chapter, only so that its replies are kept."""
        with suppress(ModelFailure):  # the check itself will meet it, and say so
            if await bench.read(is_small_model):
                order = PaperOrder((chapter_id,))
                materials = await bench.read(partial(_materials_for, order))
                plan = await self._plan(order, materials, bench)
                await worded_paper(model_for_work_ahead(bench), None, materials, plan, seed=0)
        return chapter_id

    async def _plan(
        self, order: PaperOrder, materials: Sequence[Material], bench: Workbench
    ) -> list[Planned]:
        materials, earlier = await for_planning(order, materials, bench)
        # A check depends only on what was asked before, so that it can be written ahead.
        seed = order.seed if order.options else len(earlier)
        return await self._framed(order, materials, plan_for_model, order.options, seed, earlier)

    async def _framed(
        self,
        order: PaperOrder,
        materials: Sequence[Material],
        plan: Callable[..., T],
        what: Options | Question | None,
        seed: int,
        earlier: Sequence[Question],
    ) -> T:
        """Plan questions in the language of those who will sit them."""
        with speaking(order.language or current_language()):
            return await self._apart(materials, plan, what, materials, seed, earlier)

    async def _draft_cards(self, order: CardOrder, bench: Workbench) -> Drafted | Setback:
        model, source = _Narrated(Metered(bench), bench, tr("Writing cards…")), None
        if chapter_id := order.chapter_id:
            materials = await bench.read(lambda turn: _load([chapter_id], None, turn))
            source = materials[0].source
        else:
            materials = [pasted(order.text)]
        try:
            if order.by_rule:
                material = await _outlined(materials[0], chapter_id, bench)
                drafts = await self._apart(materials, drafting.drafts_by_rule, material)
            elif await bench.read(is_small_model):
                drafts = await self._card_by_card(order, materials[0], bench)
            elif order.is_topic:
                drafts = await drafting.drafts_from_topic(model, order.text)
            else:
                packed = await self._apart(materials, pack, materials, self.budget)
                drafts = await drafting.drafts_from_text(model, packed) if packed.sentences else []
        except ModelFailure as failure:
            return Setback(str(failure.cause.value))
        return Drafted(tuple(drafts), source)

    async def _card_by_card(
        self, order: CardOrder, material: Material, bench: Workbench
    ) -> list[Draft]:
        work = Narrated(bench, tr("Writing card"))
        if order.is_topic:
            return await topic_cards(work.model, order.text, work.reached)
        material = await _outlined(material, order.chapter_id, bench)
        plan = await self._apart([material], plan_cards, material)
        return await worded_cards(work.model, plan, work.reached)

    async def _apart(self, materials: Sequence[Material], work: Callable[..., T], *args: Any) -> T:
        if sum(len(material.chapter.plain) for material in materials) < INLINE_CHARACTERS:
            return await asyncio.to_thread(work, *args)
        result: T = await self.isolated(f"{work.__module__}:{work.__name__}", *args)
        return result


@dataclass(frozen=True)
class _Narrated:
    """Tells the learner of each call, and so of a retry, and that a slow one is still going."""

    model: LanguageModel
    bench: Workbench
    note: str

    async def complete(self, request: Request) -> Completion:
        again = any(message.role == "assistant" for message in request.messages)
        note = tr("The first draft had faults. Mending them…") if again else self.note
        await self.bench.progress(note)
        call = asyncio.ensure_future(self.model.complete(request))
        try:
            minutes = 0
            while not (await asyncio.wait([call], timeout=MINUTE))[0]:
                minutes += 1
                await self.bench.progress(f"{note} {tr('{minutes} min so far.', minutes=minutes)}")
            return call.result()
        finally:
            call.cancel()


async def _outlined(material: Material, chapter_id: int | None, bench: Workbench) -> Material:
    if chapter_id:
        return replace(material, outline=(await load_outlines([chapter_id], bench))[0])
    return replace(material, outline=await outline_of_text(material.chapter, bench))


async def for_planning(
    order: PaperOrder, materials: Sequence[Material], bench: Workbench
) -> tuple[list[Material], list[Question]]:
    """The materials with their corrected outlines, and what recent papers asked on them."""
    blueprint_for(order.options, materials)  # refuse unsuitable chapters before the slow part
    outlines = await load_outlines(order.chapter_ids, bench, for_group=bool(order.group_id))

    def asked(turn: Turn) -> list[Question]:
        owner = Owner(group_id=order.group_id) if order.group_id else Owner(turn.learner_id)
        return turn.use(EXAMS).asked(owner, order.chapter_ids)

    pairs = zip(materials, outlines, strict=True)
    return [replace(one, outline=outline) for one, outline in pairs], await bench.read(asked)


def _withheld(order: PaperOrder, turn: Turn) -> tuple[Question, ...]:
    """What a paper may not ask: above all, what is in an open exam of the learner's groups."""
    group_ids = {order.group_id, *(owner.group_id for owner in owners_of(turn))}
    return *turn.use(HOSTING).open_questions([*filter(None, group_ids)], turn.now), *order.avoid


def _materials_for(order: PaperOrder, turn: Turn) -> list[Material]:
    withheld = _withheld(order, turn)
    return [
        replace(one, withheld=withheld) for one in _load(order.chapter_ids, order.group_id, turn)
    ]


def _load(chapter_ids: Sequence[int], group_id: int | None, turn: Turn) -> list[Material]:
    shelf = turn.use(SHELF)
    owners = [Owner(group_id=group_id)] if group_id else owners_of(turn)
    readings = {reading.id: reading for reading in shelf.owned_by(owners)}
    materials = []
    for chapter_id in chapter_ids:
        entry, chapter = shelf.entry(chapter_id), shelf.chapter(chapter_id)
        if not (entry and chapter and (reading := readings.get(entry.reading_id))):
            raise Refusal(GONE)
        name = numbering_of(reading.id, turn).short_name(entry)
        source = Source(reading.title, entry.number, entry.title, name)
        materials.append(Material(source, chapter, reading.language))
    return materials


async def _mark_answers(sitting_id: int, bench: Workbench) -> int:
    """Have the model mark the written answers, and return how many it marked.

    Each mark is stored as it comes, so a retry pays only for the rest.
    """
    sitting = await bench.read(lambda turn: turn.use(EXAMS).sitting(sitting_id, turn.learner_id))
    if sitting is None:
        return 0
    model, positions = Metered(bench, sitting.group_id), sitting.to_mark
    for number, position in enumerate(positions, 1):
        if len(positions) > 1:
            await bench.progress(
                tr("Written answer {number} of {total}", number=number, total=len(positions))
            )
        question, answer = sitting.paper.questions[position], sitting.answers[position]
        try:
            mark = await mark_by_model(model, question, answer.text)
        except ModelFailure as failure:
            raise Refusal(failure.cause.value) from None
        await bench.write(partial(_store_mark, sitting_id, position, mark))
    return len(positions)


def _store_mark(sitting_id: int, position: int, mark: Mark, turn: Turn) -> None:
    """Store the model's mark, unless the learner has already marked the answer."""
    store = turn.use(EXAMS)
    sitting = store.sitting(sitting_id, turn.learner_id)
    if sitting and position in sitting.to_mark:
        store.save_answer(sitting_id, position, replace(sitting.answers[position], mark=mark))
