"""The jobs behind "Chapter level". They go through a whole book, a chapter to a transaction."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.engine.work import Job, Lane, Workbench
from core.library.ownership import require_change
from core.library.readings.chapters.states import Level, Levels
from core.library.readings.dividing import at_level, skeleton
from core.library.readings.replacing import OVERTAKEN, replace_chapters, stored
from core.library.readings.store import CHAPTERS, Bookmark
from core.library.readings.succession import Stored, Succession, succession
from core.study.readings.reading import LONGEST_CHAPTER, MAX_CHAPTERS, Chapter
from core.study.readings.store import SHELF, ChapterEntry, main_matter, own_reading

TOO_LONG = phrase(
    "That would make a chapter of over {most:,} characters, which is the limit. "
    "Nothing was changed.",
    most=LONGEST_CHAPTER,
)

_STEPS = (0, -1, -2, 1, 2)
_SAMPLE_TITLES = 2

Planner: TypeAlias = Callable[[Sequence[Stored], int, Collection[Bookmark]], Awaitable[Succession]]


@dataclass(frozen=True, slots=True)
class Order:
    """To divide a reading so many levels lower, if it still has these chapters."""

    reading_id: int
    chapter_ids: tuple[int, ...]
    steps: int


COUNT = Job("chapters.count", Lane.PREVIEWS, int, Levels)
DIVIDE = Job("chapters.divide", Lane.FILES, Order, int)


async def count_levels(reading_id: int, bench: Workbench) -> Levels:
    reading = await bench.read(partial(own_reading, reading_id))
    entries = await bench.read(lambda turn: turn.use(SHELF).contents(reading_id))
    outline = [skeleton((await bench.read(partial(_load, one))).chapter) for one in entries]
    levels = await asyncio.to_thread(_levels, outline)
    return Levels(reading, levels, tuple(entry.id for entry in entries))


async def divide(planner: Planner, order: Order, bench: Workbench) -> int:
    """Change the level, and return how many chapters there are now."""
    entries = await bench.read(lambda turn: turn.use(SHELF).contents(order.reading_id))
    if tuple(entry.id for entry in entries) != order.chapter_ids:
        raise Refusal(OVERTAKEN)
    old = [await bench.read(partial(_load, entry)) for entry in entries]
    bookmarks = await bench.read(lambda turn: turn.use(CHAPTERS).bookmarks_in(order.reading_id))
    plan = await planner(old, order.steps, bookmarks)

    def change(turn: Turn) -> int:
        require_change(own_reading(order.reading_id, turn).owner, turn)
        return len(replace_chapters(plan, turn))

    return await bench.write(change)


def plan_level(old: Sequence[Stored], steps: int, bookmarks: Collection[Bookmark]) -> Succession:
    """The slow part of `divide`, for a `Planner` to run in a process of its own."""
    chapters = at_level([one.chapter for one in old], steps)
    if any(len(chapter.plain) > LONGEST_CHAPTER for chapter in chapters):
        raise Refusal(TOO_LONG)
    return succession(old, chapters, bookmarks)


def _load(entry: ChapterEntry, turn: Turn) -> Stored:
    return stored([entry], turn.use(SHELF))[0]


def _levels(outline: Sequence[Chapter]) -> tuple[Level, ...]:
    """The nearest level that gives each number of chapters, the fewest first."""
    levels: dict[int, Level] = {}
    for steps in _STEPS:
        chapters = at_level(outline, steps)
        if len(chapters) <= MAX_CHAPTERS and len(chapters) not in levels:
            levels[len(chapters)] = Level(steps, len(chapters), _sample(chapters))
    return tuple(levels[size] for size in sorted(levels))


def _sample(chapters: Sequence[Chapter]) -> tuple[str, ...]:
    """Some titles that show the level, and so neither a preface nor a part's own opening."""
    own = [one.title for one in chapters if one.title not in one.parts]
    entries = [ChapterEntry(0, 0, 0, title, 0) for title in own]
    return tuple(entry.title for entry in main_matter(entries)[:_SAMPLE_TITLES])
