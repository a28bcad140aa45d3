"""Which chapters an exam may cover."""

import re
from collections.abc import Sequence

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.exams.blueprint import MAX_CHAPTERS, MIN_CHAPTER_WORDS, MIN_CHAPTERS
from core.study.cards.card import Owner
from core.study.readings.numbering import Numbering
from core.study.readings.store import SHELF, ChapterEntry, Reading, readings_of

_RANGE = re.compile(r"(\d{1,5})(?:\s*(?:[-–—]|to|\.\.)\s*(\d{1,5}))?")


def usable_chapters(
    group_id: int | None, turn: Turn, only: int | None = None
) -> dict[Reading, list[ChapterEntry]]:
    """The chapters that are long enough, by reading or for `only` that one.

    A group's exam uses the group's readings.
    """
    shelf = turn.use(SHELF)
    readings = shelf.owned_by([Owner(group_id=group_id)]) if group_id else readings_of(turn)
    return {
        reading: [entry for entry in shelf.contents(reading.id) if entry.words >= MIN_CHAPTER_WORDS]
        for reading in reversed(readings)
        if only in (None, reading.id)
    }


def books_among(usable: dict[Reading, list[ChapterEntry]]) -> list[Reading]:
    """The readings that have enough usable chapters for an exam."""
    return [reading for reading, entries in usable.items() if len(entries) >= MIN_CHAPTERS]


def chapter_numbers(typed: str) -> Sequence[int]:
    """Parse chapter numbers such as "1-3" or "2, 5 and 7"."""
    spans = [sorted((int(first), int(last or first))) for first, last in _RANGE.findall(typed)]
    if not spans or re.sub(r"(?i)[\s,;&]|and|chapters?", "", _RANGE.sub("", typed)):
        raise Refusal("Give chapters by number, such as “1-3” or “2, 5, 7”.")
    numbers = {n for first, last in spans for n in range(first, last + 1)[: MAX_CHAPTERS + 1]}
    if not MIN_CHAPTERS <= len(numbers) <= MAX_CHAPTERS:
        raise Refusal(f"An exam covers {MIN_CHAPTERS} to {MAX_CHAPTERS} chapters.")
    return sorted(numbers)


def chapters_numbered(
    typed: str, usable: Sequence[ChapterEntry], numbering: Numbering | None = None
) -> tuple[ChapterEntry, ...]:
    """Without a `numbering`, a number is a chapter's place in its reading."""
    find = numbering.find if numbering else {entry.number: entry for entry in usable}.get
    numbers = chapter_numbers(typed)
    offered = {number: entry for number in numbers if (entry := find(number)) and entry in usable}
    if missing := [number for number in numbers if number not in offered]:
        raise Refusal(f"There is no chapter {missing[0]} that is long enough for an exam.")
    return tuple(offered[number] for number in numbers)
