"""Stored readings, as the library, exams and the feed all read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.errors import Refusal
from core.engine.ports import Port
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.study.cards.card import Owner
from core.study.people.groups import owners_of
from core.study.readings.reading import Chapter, ReadingFile, is_about_the_book


@dataclass(frozen=True, slots=True)
class Reading:
    """A stored book or article."""

    id: int
    title: str
    owner: Owner
    language: str = ""


@dataclass(frozen=True, slots=True)
class ChapterEntry:
    """A line of a reading's contents. Numbers start at 1."""

    id: int
    reading_id: int
    number: int
    title: str
    words: int
    timed: bool = False  # subtitles
    video_url: str = ""


class Shelf(Protocol):
    """Stores readings. A look-up by id does not check the owner, so its caller must."""

    def add(self, owner: Owner, reading: ReadingFile, now: datetime) -> int: ...

    def owned_by(self, owners: Sequence[Owner]) -> list[Reading]: ...

    def contents(self, reading_id: int) -> list[ChapterEntry]: ...

    def entry(self, chapter_id: int) -> ChapterEntry | None: ...

    def chapter(self, chapter_id: int) -> Chapter | None: ...

    def mentioning(
        self, reading_id: int, phrase: str, words: Sequence[str], near: int
    ) -> list[int]:
        """The chapters that have all these words: first those with the phrase, then the nearest."""


SHELF: Port[Shelf] = Port("shelf")

GONE = phrase("That reading is no longer here. /library lists the ones you have.")


def main_matter(entries: Sequence[ChapterEntry], fewest: int = 1) -> list[ChapterEntry]:
    """The chapters less any preface, licence or the like, unless that leaves too few."""
    main = [entry for entry in entries if not is_about_the_book(entry.title)]
    return main if len(main) >= fewest else list(entries)


def readings_of(turn: Turn) -> list[Reading]:
    """The learner's own readings and their groups', the oldest first."""
    return turn.use(SHELF).owned_by(owners_of(turn))


def find_reading(words: str, turn: Turn) -> Reading:
    """The reading that matches "reading:ID", or some words of a title."""
    readings, wanted = readings_of(turn), words.casefold()
    for found in (
        [one for one in readings if wanted in (f"reading:{one.id}", one.title.casefold())][-1:],
        [one for one in readings if wanted in one.title.casefold()],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            titles = ", ".join(tr("“{title}”", title=clip(one.title, 40)) for one in found[:5])
            raise Refusal(
                tr(
                    "Several readings match: {titles}. Say which, or pick one in /library.",
                    titles=titles,
                )
            )
    if wanted.startswith("reading:"):
        raise Refusal(GONE)
    raise Refusal(
        tr(
            "No reading is called “{title}”. /library lists the ones you have.",
            title=clip(words, 60),
        )
    )


def own_reading(reading_id: int, turn: Turn) -> Reading:
    return find_reading(f"reading:{reading_id}", turn)


def suggest_readings(typed: str, turn: Turn) -> list[str]:
    return [one.title for one in readings_of(turn) if typed.casefold() in one.title.casefold()]
