"""Which chapters an exam may cover."""

import re
from collections.abc import Sequence

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import any_of, synonyms, tr
from core.exams.blueprint import MAX_CHAPTERS, MIN_CHAPTER_WORDS, MIN_CHAPTERS
from core.study.cards.card import Owner
from core.study.readings.numbering import Numbering
from core.study.readings.store import SHELF, ChapterEntry, Reading, readings_of


def usable_chapters(
    group_id: int | None, turn: Turn, only: int | None = None
) -> dict[Reading, list[ChapterEntry]]:
    """The chapters that are long enough, by reading or for `only` that one."""
    shelf = turn.use(SHELF)
    return {
        reading: long_enough(shelf.contents(reading.id))
        for reading in reversed(exam_readings(group_id, turn))
        if only in (None, reading.id)
    }


def exam_readings(group_id: int | None, turn: Turn) -> list[Reading]:
    """A group's exam uses the group's readings."""
    return turn.use(SHELF).owned_by([Owner(group_id=group_id)]) if group_id else readings_of(turn)


def long_enough(entries: Sequence[ChapterEntry]) -> list[ChapterEntry]:
    return [entry for entry in entries if entry.words >= MIN_CHAPTER_WORDS]


def books_among(usable: dict[Reading, list[ChapterEntry]]) -> list[Reading]:
    """The readings that have enough usable chapters for an exam."""
    return [reading for reading, entries in usable.items() if len(entries) >= MIN_CHAPTERS]


def chapter_words() -> str:
    return any_of(synonyms("chapters, chapter, ch., ch"))


def from_words() -> str:
    return any_of(synonyms("on, from"))


def chapter_numbers(typed: str) -> Sequence[int]:
    """Parse chapter numbers such as "1-3" or "2, 5 and 7"."""
    to, also = any_of(synonyms("to, through")), any_of(synonyms("and, plus"))
    span = re.compile(rf"(?i)(\d{{1,5}})(?:\s*(?:[-–—]|{to}|\.\.)\s*(\d{{1,5}}))?")
    spans = [sorted((int(first), int(last or first))) for first, last in span.findall(typed)]
    fillers = rf"(?i)[\s,;&]|{chapter_words()}|{from_words()}|{also}"
    if not spans or re.sub(fillers, "", span.sub("", typed)):
        raise Refusal(tr("Give chapters by number, such as “1-3” or “2, 5, 7”."))
    numbers = {n for first, last in spans for n in range(first, last + 1)[: MAX_CHAPTERS + 1]}
    if not MIN_CHAPTERS <= len(numbers) <= MAX_CHAPTERS:
        raise Refusal(
            tr("An exam covers {least} to {most} chapters.", least=MIN_CHAPTERS, most=MAX_CHAPTERS)
        )
    return sorted(numbers)


def chapters_numbered(
    typed: str, usable: Sequence[ChapterEntry], numbering: Numbering | None = None
) -> tuple[ChapterEntry, ...]:
    """Without a `numbering`, a number is a chapter's place in its reading."""
    find = numbering.find if numbering else {entry.number: entry for entry in usable}.get
    numbers = chapter_numbers(typed)
    offered = {number: entry for number in numbers if (entry := find(number)) and entry in usable}
    if missing := [number for number in numbers if number not in offered]:
        raise Refusal(
            tr("There is no chapter {number} that is long enough for an exam.", number=missing[0])
        )
    return tuple(offered[number] for number in numbers)
