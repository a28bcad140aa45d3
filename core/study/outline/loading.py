"""How a feature gets outlines. Nothing here checks who may read a chapter, so the caller must."""

from collections.abc import Sequence
from functools import partial

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.study.outline.linking import corrected, linked
from core.study.outline.store import ANALYSER, OUTLINES
from core.study.outline.structure import BACK_CHAPTERS, back_matter_role
from core.study.outline.types import Outline
from core.study.readings.reading import Chapter
from core.study.readings.store import GONE, SHELF, ChapterEntry, main_matter

# What one call of the analyser takes on, which keeps it well inside the sandbox's time.
BATCH_WORDS = 80_000
EARLIER_CHAPTERS = 12


async def load_outlines(
    chapter_ids: Sequence[int],
    bench: Workbench,
    *,
    for_group: bool = False,
    with_earlier: bool = False,
) -> list[Outline]:
    """For a job: these chapters' outlines, built and stored if need be, corrected and linked.

    Links reach every chapter of the reading that has an outline. `with_earlier` first builds those
    of the chapters just before. `for_group` leaves out the learner's private corrections.
    """
    batches = await bench.read(partial(_to_build, chapter_ids, with_earlier))
    for batch in batches:
        stamps, chapters, back = await bench.read(partial(_texts, batch))
        analyse = await bench.read(lambda turn: turn.use(ANALYSER))
        built = await analyse(chapters, back)
        for chapter_id, stamp, outline in zip(batch, stamps, built, strict=True):
            await bench.write(partial(_save, chapter_id, stamp, outline))
    outlines = []
    for chapter_id in chapter_ids:
        loaded = await bench.read(partial(stored_outline, chapter_id, for_group=for_group))
        if loaded is None:
            raise Refusal(GONE)
        outlines.append(loaded)
    return outlines


async def outline_of_text(chapter: Chapter, bench: Workbench) -> Outline:
    """For a job: the outline of a text that is not stored, such as pasted notes."""
    analyse = await bench.read(lambda turn: turn.use(ANALYSER))
    return (await analyse([chapter], ()))[0]


def stored_outline(chapter_id: int, turn: Turn, *, for_group: bool = False) -> Outline | None:
    """For a turn: a chapter's corrected and linked outline, or None until a job has built it."""
    store, entry = turn.use(OUTLINES), turn.use(SHELF).entry(chapter_id)
    if entry is None or (outline := store.outline(chapter_id)) is None:
        return None
    corrections = store.corrections(entry.reading_id, None if for_group else turn.acting_for)
    index = store.index(entry.reading_id)
    return linked(corrected(outline, corrections), entry.number, index, corrections)


def _to_build(chapter_ids: Sequence[int], with_earlier: bool, turn: Turn) -> list[list[int]]:
    """The ids of the chapters that have no current outline, in batches of one reading each."""
    shelf, wanted = turn.use(SHELF), []
    for entry in filter(None, map(shelf.entry, chapter_ids)):
        wanted.append(entry)
        if with_earlier:
            contents = main_matter(shelf.contents(entry.reading_id))
            wanted += [one for one in contents if one.number < entry.number][-EARLIER_CHAPTERS:]
    batches: list[list[ChapterEntry]] = []
    for entry in dict.fromkeys(wanted):
        if not turn.use(OUTLINES).is_current(entry.id):
            is_same = batches and batches[-1][0].reading_id == entry.reading_id
            if not is_same or sum(one.words for one in batches[-1]) > BATCH_WORDS:
                batches.append([])
            batches[-1].append(entry)
    return [[entry.id for entry in batch] for batch in batches]


def _texts(
    chapter_ids: Sequence[int], turn: Turn
) -> tuple[list[str], list[Chapter], list[Chapter]]:
    """The chapters' stamps and texts, and the glossary and the answer key of their reading."""
    shelf, stamps = turn.use(SHELF), list(map(turn.use(OUTLINES).stamp, chapter_ids))
    entry, chapters = (
        shelf.entry(chapter_ids[0]),
        list(filter(None, map(shelf.chapter, chapter_ids))),
    )
    if entry is None or len(chapters) < len(chapter_ids):
        raise Refusal(GONE)
    last = shelf.contents(entry.reading_id)[-BACK_CHAPTERS:]
    back = (shelf.chapter(one.id) for one in last if back_matter_role(one.title))
    return stamps, chapters, list(filter(None, back))


def _save(chapter_id: int, stamp: str, outline: Outline, turn: Turn) -> None:
    if turn.use(SHELF).entry(chapter_id):
        turn.use(OUTLINES).save(chapter_id, stamp, outline)
