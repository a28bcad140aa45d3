"""Whether a file is a reading that its owner has already, as it is or in an earlier state."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.library.readings.replacing import stored
from core.library.readings.succession import Finder, Stored
from core.study.cards.card import Owner
from core.study.readings.reading import Chapter, Paragraph, ReadingFile
from core.study.readings.store import Reading, Shelf

_KEPT = 0.8  # of the stored text, which the file must have
_GROWTH = 1.5  # how much longer a file of another title may be, or else the other was an excerpt
_MOST_CANDIDATES = 30


class Edition(NamedTuple):
    """A stored reading that the file is a copy of. Unless `is_same`, the file improves on it."""

    reading: Reading
    chapters: list[Stored]
    is_same: bool


def earlier_edition(file: ReadingFile, owner: Owner, shelf: Shelf) -> Edition | None:
    """The text decides, since a title may have been changed, and two texts may share one."""
    words, finder, found = sum(chapter.words for chapter in file.chapters), None, []
    owned = sorted(shelf.owned_by([owner]), key=lambda one: (one.title != file.title, -one.id))
    for reading in owned:
        entries = shelf.contents(reading.id)
        size = sum(entry.words for entry in entries)
        if _KEPT * size <= words and (reading.title == file.title or words <= _GROWTH * size):
            found.append((reading, entries))
    editions = []
    for reading, entries in (one for one in found[:_MOST_CANDIDATES] if one[1]):
        finder = finder or Finder(file.chapters)
        finder.restart()
        longest = max(entries, key=lambda entry: entry.words)
        if _share(stored([longest], shelf), finder) >= _KEPT / 2 or reading.title == file.title:
            chapters = stored(entries, shelf)
            finder.restart()
            is_same = _is_same([one.chapter for one in chapters], file.chapters)
            if is_same or _share(chapters, finder) >= _KEPT:
                editions.append(Edition(reading, chapters, is_same))
    return max(editions, key=lambda edition: edition.is_same, default=None)


def _share(chapters: Sequence[Stored], finder: Finder) -> float:
    followed = [pair for one in chapters for pair in finder.follow(one.chapter)]
    return sum(size for size, spot in followed if spot) / max(sum(size for size, _ in followed), 1)


def _is_same(old: Sequence[Chapter], new: Sequence[Chapter]) -> bool:
    """Headings do not count, since the learner may have divided and named the chapters anew."""
    headings = (one for chapter in old for one in chapter.paragraphs if one.is_heading)
    return all(heading.level for heading in headings) and list(_body(old)) == list(_body(new))


def _body(chapters: Sequence[Chapter]) -> Iterator[Paragraph]:
    return (one for chapter in chapters for one in chapter.paragraphs if not one.is_heading)
