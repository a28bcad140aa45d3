"""Brings cards, and a run that is under way, into line with a corrected or dropped concept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.engine.turn import Turn
from core.engine.work import Task
from core.feed.corrections import is_dropped
from core.feed.exercises.building import build
from core.feed.jobs import PLACE_BY_RULES
from core.feed.lessons import Beat, Item, Lesson, gives_away
from core.feed.placement import Placement
from core.feed.sources.readings import ReadingSource
from core.feed.states import Run
from core.feed.store import CONCEPTS
from core.study.outline import types as shared
from core.study.outline.store import Correction
from core.study.readings.store import readings_of


@dataclass(frozen=True, slots=True)
class Change:
    """A concept of a reading was changed. `before` is the correction that it had until then."""

    reading_id: int
    before: Correction


def _revise_cards(change: Change, turn: Turn) -> None:
    for reading in readings_of(turn):
        if reading.id == change.reading_id:
            ReadingSource(reading, turn).revise_cards(change.before)


REVISE_CARDS: Task[Change] = Task("feed card revision", Change, _revise_cards)


def after_correction(reading_id: int, before: Correction, is_shared: bool, turn: Turn) -> None:
    """Revise the learner's own card now, and for a host's change everybody else's shortly."""
    change = Change(reading_id, before)
    _revise_cards(change, turn)
    for learner_id in turn.use(CONCEPTS).learners(reading_id) if is_shared else ():
        if learner_id != turn.learner_id:
            key = f"feed card:{learner_id}:{reading_id}:{turn.now.timestamp()}"
            turn.schedule_for(learner_id, REVISE_CARDS, change, turn.now, key)


def own_concepts(chapter_id: int, turn: Turn) -> list[shared.Concept]:
    """The feed's concepts for the dialog of corrections, as some are in no shared outline."""
    outline = turn.use(CONCEPTS).outline(chapter_id)
    concepts = outline.concepts if outline else ()
    return [shared.Concept(one.key, one.name, definition=one.definition) for one in concepts]


def revised(run: Run, turn: Turn) -> Run:
    """The run without its dropped concepts, and with corrected ones in their new words."""
    reading = next((one for one in readings_of(turn) if run.source == f"reading:{one.id}"), None)
    if reading is None:
        return run
    source = ReadingSource(reading, turn)
    lessons = tuple(source.revised(lesson) for lesson in run.lessons)
    used = {at for item in run.brief.items for at in item.lessons}
    gone = {at for at in used if is_dropped(lessons[at].concept.key, source.corrections)}
    if lessons == run.lessons and not gone:
        return run
    kept = _kept(run, lessons, gone)
    brief = replace(run.brief, lessons=lessons, items=tuple(run.brief.items[at] for at in kept))
    if run.placements is None and brief.items:
        turn.abandon()
        turn.start(PLACE_BY_RULES, brief)
        return replace(run, brief=brief, done=_count_before(run.done, kept))
    placements = tuple(_rebuilt(run.placements or (), lessons, gone, kept, turn))
    return replace(run, brief=brief, done=_count_before(run.done, kept), placements=placements)


def _kept(run: Run, lessons: Sequence[Lesson], gone: set[int]) -> list[int]:
    """The positions of the items that stay. A quiz goes if it would now follow its own passage."""
    kept: list[int] = []
    last: Item | None = None
    for at, item in enumerate(run.brief.items):
        is_to_ask = item.beat is Beat.QUIZ and at > run.done
        is_spoilt = is_to_ask and last and gives_away(last, item.lessons[0], lessons)
        if gone.isdisjoint(item.lessons) and not is_spoilt:
            kept.append(at)
            last = item
    return kept


def _rebuilt(
    placements: Sequence[Placement],
    lessons: Sequence[Lesson],
    gone: set[int],
    kept: Sequence[int],
    turn: Turn,
) -> Iterator[Placement]:
    usable = [  # with no gap, a dropped term is no decoy either
        replace(one, concept=replace(one.concept, cloze=None)) if at in gone else one
        for at, one in enumerate(lessons)
    ]
    for placement in placements:
        wanted = [at for at in placement.exercise.lessons if at not in gone]
        if exercise := build(placement.exercise.kind, usable, wanted, turn.chance):
            position = _count_before(placement.position, kept)
            yield replace(placement, exercise=exercise, position=position)


def _count_before(position: int, kept: Sequence[int]) -> int:
    return sum(at < position for at in kept)
