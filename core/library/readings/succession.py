"""Which new chapters take the place of which old ones, found by where the old text went."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from core.dialogs.chapter_pages import first_paragraphs, page_with
from core.library.readings.store import Bookmark, Successor
from core.study.readings.passages import bare
from core.study.readings.reading import Chapter
from core.study.readings.store import ChapterEntry

_KEY = 40  # letters by which a paragraph is known, if it has changed
_AHEAD = 12  # paragraphs, among which the next old one is expected
_NEAR = 50_000  # letters
_MOST_SEARCHES = 2_000  # of the whole text, for paragraphs that are not near


class Stored(NamedTuple):
    """A chapter as it is stored now."""

    entry: ChapterEntry
    chapter: Chapter


@dataclass(frozen=True, slots=True)
class Succession:
    """How some consecutive chapters of a reading are replaced. New ones are named by index."""

    old: tuple[ChapterEntry, ...]
    new: tuple[Successor, ...]
    heirs: dict[int, tuple[int, ...]]  # by old id, where its text went; first, where most begins
    places: dict[Bookmark, tuple[int, int]]  # the new chapter and page of each bookmark


class Finder:
    """Finds old paragraphs in new chapters, however their text is cut and spelt."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._spots = [
            (number, at)
            for number, chapter in enumerate(chapters)
            for at in range(len(chapter.paragraphs))
        ]
        self._letters = [bare(one.plain) for chapter in chapters for one in chapter.paragraphs]
        self._starts = [0, *accumulate(map(len, self._letters))]
        self._text = "".join(self._letters)
        self.restart()

    def restart(self) -> None:
        """Get ready for another old text."""
        self._next = self._searches = 0

    def follow(self, chapter: Chapter) -> Iterator[tuple[int, tuple[int, int] | None]]:
        """For each paragraph, its length in letters and its new chapter and index, if any.

        Headings are not followed, since one may have become a chapter's title.
        """
        for paragraph in chapter.paragraphs:
            letters = "" if paragraph.is_heading else bare(paragraph.plain)
            found = self._find(letters)
            self._next = self._next if found is None else found + 1
            yield len(letters), None if found is None else self._spots[found]

    def _find(self, letters: str) -> int | None:
        if letters and letters in (ahead := self._letters[self._next : self._next + _AHEAD]):
            return self._next + ahead.index(letters)
        if len(letters) < _KEY:
            return None
        middle = (len(letters) - _KEY) // 2
        key, start = letters[middle : middle + _KEY], self._starts[max(self._next - 1, 0)]
        found = self._text.find(key, start, self._starts[self._next] + _NEAR)
        if found < 0 and self._searches < _MOST_SEARCHES:
            self._searches += 1
            found = self._text.find(key)
        return None if found < 0 else bisect_right(self._starts, found) - 1


def succession(
    old: Sequence[Stored], new: Sequence[Chapter], bookmarks: Collection[Bookmark]
) -> Succession:
    finder, heirs = Finder(new), dict[int, tuple[int, ...]]()
    places: dict[Bookmark, tuple[int, int]] = {}
    inherited: dict[int, Stored] = {}
    videos: dict[int, str] = {}
    last = 0
    for stored in old:
        entry, chapter = stored
        spots = [spot for _, spot in finder.follow(chapter)]
        numbers = [spot[0] for spot in spots if spot]
        heirs[entry.id] = tuple(dict.fromkeys(numbers)) or (_by_title(chapter, new, last),)
        last = heirs[entry.id][-1]
        if numbers or new[last].title == chapter.title:
            inherited.setdefault(heirs[entry.id][0], stored)
        videos |= dict.fromkeys(heirs[entry.id], entry.video_url)
        theirs = [bookmark for bookmark in bookmarks if bookmark.chapter_id == entry.id]
        openings = first_paragraphs(chapter, entry.video_url) if theirs else []
        for bookmark in theirs:
            at, words = openings[min(bookmark.page, len(openings) - 1)]
            onward = (spot for spot in spots[at:] if spot and spot[0] in heirs[entry.id])
            number, paragraph = next(onward, (heirs[entry.id][0], 0))
            places[bookmark] = number, page_with(new[number], paragraph, words)
    successors = (
        Successor(chapter, before.entry.id, videos.get(at, ""), chapter != before.chapter)
        if (before := inherited.get(at))
        else Successor(chapter, None, videos.get(at, ""))
        for at, chapter in enumerate(new)
    )
    return Succession(tuple(one.entry for one in old), tuple(successors), heirs, places)


def _by_title(chapter: Chapter, new: Sequence[Chapter], otherwise: int) -> int:
    return next((at for at, one in enumerate(new) if one.title == chapter.title), otherwise)
