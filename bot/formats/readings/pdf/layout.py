"""Lines into paragraphs, judged by their spacing, their indents and where they stop."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from bot.formats.readings import titles
from bot.formats.readings.boilerplate import ends_sentence
from bot.formats.readings.document import Block
from bot.formats.readings.pdf.lines import Line
from bot.formats.readings.wrapping import Mender, list_item
from core.engine.text import text
from core.study.readings.reading import MAX_TITLE, ParagraphKind

_LARGER = 1.12  # than the text, to be a heading
_SMALLER = 0.92  # than the text, to be a footnote
_PARAGRAPH_GAP = 1.18  # times the usual distance between lines
_WIDEST_LEADING = 1.45  # the same in the middle of a sentence, where a raised letter makes room
_SMALLEST_RANK = 1_000
_MOST_LINES = 300  # of one paragraph


class Placed(NamedTuple):
    """A paragraph and its first line."""

    block: Block
    first: Line


def body_size(pages: Sequence[Sequence[Line]]) -> float:
    """The size that most letters are set in."""
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page:
            letters[line.size] += len(line.text)
    return max(letters, key=letters.__getitem__, default=10.0)


class Layout:
    """The habits of one document's typesetting."""

    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        self._pages = pages
        lines = [line for page in pages for line in page]
        self._size = body_size(pages)
        self._leading = _usual_leading(lines, self._size)
        self._margins = [_right_margins(page) for page in pages]
        # Where most of the text is bold or of fixed width, neither means anything.
        self._bold_counts = 2 * sum(line.bold for line in lines) < len(lines)
        self._fixed_counts = sum(line.fixed for line in lines) < 0.7 * len(lines)
        broken = sum(line.text.endswith("-") for line in lines)
        self._mender = Mender((line.text for line in lines), hyphenated=broken > len(lines) / 200)

    def paragraphs(self) -> Iterator[Placed]:
        """The document's paragraphs.

        A footnote comes after the paragraph that it would interrupt.
        """
        run: list[Line] = []
        notes: list[Line] = []
        for page in self._pages:
            split = self._footnotes_start(page)
            for line in page[:split]:
                if run and not self._continues(run, line):
                    yield self._paragraph(run)
                    yield from map(self._paragraph, self._runs(notes))
                    run, notes = [], []
                run.append(line)
            notes += page[split:]
        yield from map(self._paragraph, self._runs(run) + self._runs(notes))

    def _runs(self, lines: Sequence[Line]) -> list[list[Line]]:
        runs: list[list[Line]] = []
        for line in lines:
            if runs and self._continues(runs[-1], line):
                runs[-1].append(line)
            else:
                runs.append([line])
        return runs

    def _footnotes_start(self, page: Sequence[Line]) -> int:
        at = len(page)
        while at and page[at - 1].size < _SMALLER * self._size and not page[at - 1].fixed:
            at -= 1
        return at if at > len(page) / 2 else len(page)

    def _is_code(self, line: Line) -> bool:
        return line.fixed and self._fixed_counts and not self._is_large(line)

    def _is_large(self, line: Line) -> bool:
        return line.size >= _LARGER * self._size

    def _continues(self, run: Sequence[Line], line: Line) -> bool:
        last = run[-1]
        drop = last.y - line.y
        turns = line.page != last.page or drop < -line.size  # to a new page or column
        is_full = self._is_full(last, line)
        if abs(line.size - last.size) > 0.1 * line.size or len(run) >= _MOST_LINES:
            return False
        if self._is_large(line):
            return not turns and drop < 1.7 * line.size and not _is_numbered(line.text)
        runs_on = is_full and self._flows(last) and line.text[0].islower()
        gap = _WIDEST_LEADING if runs_on else _PARAGRAPH_GAP
        if not turns and drop > gap * self._leading * line.size:
            return False
        if self._is_code(run[0]) or self._is_code(line):
            return self._is_code(run[0]) == self._is_code(line) or (is_full and self._flows(last))
        if list_item(line.text) and (
            not is_full or list_item(run[0].text) or not self._flows(last)
        ):
            return False
        if (line.bold != last.bold and not is_full) or _is_chapter_label(line.text):
            return False
        if self._flows(last) and line.text[0].islower():
            return is_full or not list_item(run[0].text) or line.left > run[0].left
        return is_full and not self._is_indented(run, line, turns=turns)

    def _flows(self, last: Line) -> bool:
        return not ends_sentence(last.text) and not self._is_code(last)

    def _is_full(self, last: Line, line: Line) -> bool:
        """Whether the next line's first word would not have fitted on this one."""
        first_word = line.text.partition(" ")[0] if " " in line.text else line.text[:12]
        needed = (len(first_word) + 2) * (line.right - line.left) / len(line.text)
        margin = self._margins[last.page][_column(last)]
        return last.right + needed + (2 * last.size if self._flows(last) else 0) >= margin

    def _is_indented(self, run: Sequence[Line], line: Line, *, turns: bool) -> bool:
        if self._flows(run[-1]):
            return False
        if not turns:
            hangs = len(run) == 1 and list_item(run[0].text)
            return line.left > run[-1].left + 0.7 * line.size and not hangs
        below = [one.left for one in self._pages[line.page] if 0 < line.y - one.y < 2 * line.size]
        return any(0.7 * line.size < line.left - left < 5 * line.size for left in below)

    def _paragraph(self, run: Sequence[Line]) -> Placed:
        first = run[0]
        if all(map(self._is_code, run)):
            return Placed(Block(text(_listing(run)), ParagraphKind.CODE), first)
        body = reduce(self._mender.join, (line.text for line in run))
        could_be_title = len(body) <= MAX_TITLE and any(map(str.isalnum, body))
        if could_be_title and self._is_large(first) and len(run) < 5:
            rank = max(_SMALLEST_RANK - 2 * round(first.size), 1)
            return Placed(Block(text(body), ParagraphKind.HEADING, rank), first)
        is_bold = self._bold_counts and all(line.bold for line in run)
        if could_be_title and is_bold and len(run) < 3 and body[-1] not in ".,;:。":
            return Placed(Block(text(body), ParagraphKind.HEADING, _SMALLEST_RANK), first)
        kind, item = list_item(body) or (ParagraphKind.PROSE, body)
        return Placed(Block(text(item), kind), first)


def _is_chapter_label(line: str) -> bool:
    label = titles.label(line)
    return (
        label is not None
        and label.division is not titles.Division.NUMBER
        and line[0].isupper()
        and not line.endswith(".")
    )


def _is_numbered(line: str) -> bool:
    return line[0].isdigit() or titles.label(line) is not None


def _usual_leading(lines: Sequence[Line], size: float) -> float:
    """The distance between the lines of one paragraph, as a multiple of their size."""
    steps = Counter(
        round((above.y - below.y) / size, 1)
        for above, below in pairwise(lines)
        if above.size == below.size == size
        and 0.8 * size < above.y - below.y < 3 * size
        and not ends_sentence(above.text)
    )
    return max(steps, key=steps.__getitem__, default=1.2)


def _column(line: Line) -> int:
    return round(line.left / 10)


def _right_margins(page: Sequence[Line]) -> dict[int, float]:
    """For each place where lines start, how far the lines that start near it reach."""
    margins = {}
    for column in {_column(line) for line in page}:
        ends = sorted(line.right for line in page if abs(_column(line) - column) <= 6)
        # In two columns, a few lines across both must not hide where the first one ends.
        usual = ends[len(ends) // 2]
        flush = sum(abs(end - usual) < 6 for end in ends)
        margins[column] = usual if flush > max(0.4 * len(ends), 5) else ends[len(ends) * 9 // 10]
    return margins


def _listing(run: Sequence[Line]) -> str:
    left = min(line.left for line in run)
    indents = (min(round((line.left - left) / (0.55 * line.size)), 40) for line in run)
    return "\n".join(" " * indent + line.text for indent, line in zip(indents, run, strict=True))
