"""The numbers that people call chapters by, which are not their places once there is a preface."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import dropwhile, pairwise, takewhile

import regex

from core.engine.text import clip
from core.engine.turn import Turn
from core.study.grading.numerals import roman_value
from core.study.readings.reading import is_about_the_book
from core.study.readings.store import SHELF, ChapterEntry

LABEL = 48  # characters
# A chapter with no number, such as a preface, is known to buttons by this plus its place.
UNNUMBERED = 10_000

_SPELLED = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|sixteen|seventeen|eighteen|nineteen|twenty"
)
_NUMBERED = regex.compile(
    r"(?P<word>\p{L}++\.?+ ?+)??(?:(?P<figures>[0-9]{1,3})(?![0-9]|\.[0-9]|\p{Ll})"
    rf"|(?<= )(?P<spelled>(?i:{_SPELLED}))(?![\w-])"
    r"|(?<= )(?P<roman>[IVXLC]+)\b|^(?P<roman>[IVXLC]+)(?=[.:]|$))"
)


def printed_number(title: str) -> tuple[str, int] | None:
    """The word and the number that open a title, as in "Chapter IV. The Storm" or "4 Storms"."""
    if not (found := _NUMBERED.match(title)):
        return None
    word = (found["word"] or "").casefold().strip()
    if found["figures"]:
        return word, int(found["figures"])
    if found["spelled"]:
        return word, _SPELLED.split("|").index(found["spelled"].lower()) + 1
    number = roman_value(found["roman"].lower())
    return (word, number) if number else None


class Numbering:
    """A reading's chapters by the numbers in their titles, or else counted from after its preface.

    `by_place` counts every entry from 1, which is what released scripts mean by a number.
    """

    def __init__(self, contents: Sequence[ChapterEntry], *, by_place: bool = False) -> None:
        self.contents = contents
        self._printed = {} if by_place else _printed(contents)
        body = dropwhile(lambda one: is_about_the_book(one.title) and not by_place, contents)
        counted = {one.id: number for number, one in enumerate(list(body) or contents, 1)}
        is_in_order = all(one < after for one, after in pairwise(self._printed.values()))
        self._numbers = self._printed if self._printed and is_in_order else counted
        self.first = min(self._numbers.values(), default=1)
        self.last = max(self._numbers.values(), default=0)
        self._entries = {self.number(one): one for one in contents}
        for preface in list(takewhile(lambda one: not self.has_number(one), contents))[-1:]:
            self._entries.setdefault(0, preface)

    def number(self, entry: ChapterEntry) -> int:
        return self._numbers.get(entry.id, UNNUMBERED + entry.number)

    def has_number(self, entry: ChapterEntry) -> bool:
        return entry.id in self._numbers

    def find(self, number: int) -> ChapterEntry | None:
        """0 is what stands before chapter 1. In an extract of chapters 6 to 8, 1 to 3 work too."""
        if self.first > len(self._numbers) >= number > 0:
            number = list(self._numbers.values())[number - 1]
        return self._entries.get(number)

    def label(self, entry: ChapterEntry) -> str:
        """Its title for a list, with its number unless the title has one."""
        is_bare = entry.id in self._printed or not self.has_number(entry)
        return clip(entry.title, LABEL) if is_bare else with_number(entry.title, self.number(entry))

    def labels(self, entries: Iterable[ChapterEntry]) -> tuple[str, ...]:
        return tuple(map(self.label, entries))

    def short_name(self, entry: ChapterEntry) -> str:
        """Its number or, if it has none, its title."""
        return str(self.number(entry)) if self.has_number(entry) else clip(entry.title, LABEL)


def numbering_of(reading_id: int, turn: Turn) -> Numbering:
    is_script = bool(turn.sender and turn.sender.is_script)
    return Numbering(turn.use(SHELF).contents(reading_id), by_place=is_script)


def opening_labels(titles: Sequence[str]) -> list[str]:
    """The first titles of a book that is not stored yet, numbered as its contents will be."""
    if sum(bool(printed_number(title)) for title in titles) > 1:
        return [clip(title, LABEL) for title in titles]
    preface = [clip(title, LABEL) for title in takewhile(is_about_the_book, titles)]
    body = enumerate(titles[len(preface) :], 1)
    return [*preface, *(with_number(title, number) for number, title in body)]


def with_number(title: str, number: int) -> str:
    """The title behind this number, unless it begins with one."""
    numbered = any(word[0].isdigit() for word in title.split()[:2])
    return clip(title if numbered else f"{number}. {title}", LABEL)


def _printed(contents: Sequence[ChapterEntry]) -> dict[int, int]:
    """By chapter id. It is empty unless a third of the titles are numbered in one way."""
    found = {one.id: parts for one in contents if (parts := printed_number(one.title))}
    for usual, times in Counter(word for word, _ in found.values()).most_common(1):
        if times >= max(2, len(contents) / 3):
            return {key: number for key, (word, number) in found.items() if word == usual}
    return {}
