"""Lines into paragraphs, judged by their spacing, their indents and where they stop."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.formats.readings import titles
from bot.formats.readings.boilerplate import ends_sentence
from bot.formats.readings.captions import is_caption
from bot.formats.readings.document import Block
from bot.formats.readings.pdf.boxes import Box, around
from bot.formats.readings.pdf.displays import displayed, is_maths
from bot.formats.readings.pdf.footnotes import footnote_lines, opens_note
from bot.formats.readings.pdf.lines import Line
from bot.formats.readings.pdf.tables import table_lines
from bot.formats.readings.wrapping import Mender, item_number, list_item
from core.engine.text import Span, Style, Text, cut, plain, text
from core.study.readings.reading import MAX_TITLE, ParagraphKind

_LARGER = 1.12  # than the text, to be a heading
_LARGEST_LABEL = 1.3  # the same, for the words in a diagram
_SMALLER = 0.85  # than the text, to be a stray label
_PARAGRAPH_GAP = 1.18  # times the usual distance between lines
_WIDEST_LEADING = 1.45  # the same in the middle of a sentence, where a raised letter makes room
_CODE_GAP = 2.8  # the same in code, which may have an empty line
_SMALLEST_RANK = 1_000
_MOST_LINES = 300  # of one paragraph
_MOST_FLOATS = 8  # figures and captions that may interrupt one sentence
_PROGRAM = re.compile(r"(?m)'.*'|[;{]$|\+--|^\| ")  # code that is set in the text's font
_SECTION = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,2}\.? [A-Z][a-z][^.,;:=\d]{2,50}")
_LETTERS = re.compile(r"[^\W\d_]{2}|[^\0-\u2e7f]")
_LETTERED = re.compile(r"(?:\(?[a-h]|\([ivx]{1,4})\) ")
_ENTRY_NUMBER = re.compile(r"\[\w{1,8}\] [A-Z]")
_ENTRIES = (_ENTRY_NUMBER, _LETTERED)


class Placed(NamedTuple):
    """A paragraph and its first line. `box` is the part of the page to keep as its picture."""

    block: Block
    first: Line
    box: Box | None = None


def body_size(pages: Sequence[Sequence[Line]]) -> float:
    """The size that most letters are set in."""
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page:
            letters[line.size] += len(line.text)
    return max(letters, key=letters.__getitem__, default=10.0)


class Layout:
    """The habits of one document's typesetting. On `slides`, nothing runs on to the next page."""

    def __init__(self, pages: Sequence[Sequence[Line]], *, slides: bool = False) -> None:
        self._size, self._slides = body_size(pages), slides
        heads = [_title_of(page, self._size) if slides else [] for page in pages]
        self._slide_titles = {line for head in heads for line in head}
        # PowerPoint often draws a slide's title last.
        self._pages = [
            [*head, *(line for line in page if line not in head)]
            for head, page in zip(heads, pages, strict=True)
        ]
        lines = [line for page in pages for line in page if line.text]
        self._leading = _usual_leading(lines, self._size)
        self._margins = [_right_margins(page) for page in pages]
        # Where most of the text is bold or of fixed width, neither means anything.
        self._bold_counts = 2 * sum(line.bold for line in lines) < len(lines)
        self._fixed_counts = sum(line.fixed for line in lines) < 0.7 * len(lines)
        broken = sum(line.text.endswith("-") for line in lines)
        self._mender = Mender((line.text for line in lines), hyphenated=broken > len(lines) / 200)
        self._rows = {row for page in pages for row in table_lines(page, _LARGER * self._size)}
        self._displayed: dict[Line, int] = {}  # the lines of each formula share a number
        for number, formula in enumerate(one for page in pages for one in displayed(page)):
            if any(line.stacked for line in formula):
                self._rows.difference_update(formula)
            self._displayed |= {line: number for line in formula if line not in self._rows}

    def paragraphs(self) -> Iterator[Placed]:
        """The document's paragraphs.

        A footnote or a figure comes after the paragraph that it would interrupt.
        """
        runs: list[list[Line]] = []
        notes: list[list[Line]] = []
        due: dict[int, list[list[Line]]] = {}  # the footnotes that follow each run
        for page in self._pages:
            low = set() if self._slides else footnote_lines(page, self._size, after_one=bool(notes))
            for line in page:
                if line not in low:
                    self._add(line, runs)
            notes = notes[-1:] if low else []
            for line in (one for one in page if one in low and one.text):
                if notes and not opens_note(line):
                    notes[-1].append(line)
                else:
                    notes.append([line])
                    due.setdefault(len(runs) - 1, []).append(notes[-1])
        for at in range(-1, len(runs)):
            if at >= 0 and (paragraph := self._paragraph(runs[at])):
                yield paragraph
            for note in due.get(at, ()):
                yield Placed(Block(self._joined(note), ParagraphKind.FOOTNOTE), note[0])

    def _add(self, line: Line, runs: list[list[Line]]) -> None:
        if runs and self._continues(runs[-1], line):
            runs[-1].append(line)
        elif (interrupted := self._interrupted(runs, line)) is not None:
            interrupted.append(line)
        else:
            runs.append([line])

    def _interrupted(self, runs: Sequence[list[Line]], line: Line) -> list[Line] | None:
        """The paragraph that this line goes on with, past a figure and its caption."""
        is_other = self._is_set_off(line) or self._is_code(line) or is_caption(line.text)
        if is_other or line.bold or self._slides:
            return None
        is_captioned = False
        for run in runs[: -_MOST_FLOATS - 2 : -1]:
            last = run[-1]
            if is_caption(run[0].text):
                is_captioned = True
            elif not (self._is_set_off(last) or self._is_code(last)):
                goes_on = is_captioned and self._flows(last) and last.size == line.size
                return run if goes_on and self._is_full(last, line) else None
        return None

    def _is_set_off(self, line: Line) -> bool:
        return line.is_figure or line in self._rows or line in self._displayed

    def _is_code(self, line: Line) -> bool:
        return line.fixed and self._fixed_counts and not self._is_large(line)

    def _is_large(self, line: Line) -> bool:
        """On slides, the text itself comes in several sizes."""
        if self._slides:
            return line in self._slide_titles
        return line.size >= _LARGER * self._size

    def _continues(self, run: Sequence[Line], line: Line) -> bool:
        last = run[-1]
        turns = line.page != last.page or last.y - line.y < -line.size  # to a new page or column
        if line.is_figure or last.is_figure or (self._slides and turns):
            return False
        if line in self._rows or last in self._rows:
            return line in self._rows and last in self._rows and not turns
        if line in self._displayed or last in self._displayed:
            return self._displayed.get(line) == self._displayed.get(last)
        if not (line.text and last.text):
            return not turns
        return not self._opens_item(run, line, turns=turns) and self._runs_on(
            run, line, turns=turns
        )

    def _opens_item(self, run: Sequence[Line], line: Line, *, turns: bool) -> bool:
        """Whether the line starts a caption, or the next entry of a list with no bullets."""
        if any(one.bold and _SECTION.fullmatch(one.text) for one in (line, run[-1])):
            return line.bold != run[-1].bold
        if self._slides and list_item(line.text):
            return True
        if any(one.match(line.text) and one.match(run[0].text) for one in _ENTRIES):
            return True
        if _LETTERED.match(line.text) and not self._is_code(line):
            is_asked = list_item(run[0].text) and not self._flows(run[-1])
            if is_asked or not self._is_full(run[-1], line):
                return True
        if is_caption(line.text) and (turns or not self._flows(run[-1])):
            return True
        return not (turns or self._is_code(line)) and _ends_hanging(run, line)

    def _runs_on(self, run: Sequence[Line], line: Line, *, turns: bool) -> bool:
        last = run[-1]
        drop = last.y - line.y
        is_full = self._is_full(last, line)
        if abs(line.size - last.size) > 0.1 * line.size or len(run) >= _MOST_LINES:
            return False
        if self._is_large(line):
            return not turns and drop < 1.7 * line.size and not _is_numbered(line.text)
        runs_on = is_full and self._flows(last) and line.text[0].islower()
        gap = _WIDEST_LEADING if runs_on else _PARAGRAPH_GAP
        if self._is_code(last) and self._is_code(line):
            gap = _CODE_GAP
        if not turns and drop > gap * self._leading * line.size:
            return False
        if self._is_code(run[0]) or self._is_code(line):
            ends_in_code = not last.fixed and last.spans and Style.CODE in last.spans[-1].style
            is_inline = is_full and bool(self._flows(last) or ends_in_code) and not turns
            return self._is_code(run[0]) == self._is_code(line) or is_inline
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
        needed = (len(first_word) + 2) * (line.right - line.left) / max(len(line.text), 1)
        margin = self._margins[last.page][_column(last)]
        return last.right + needed + (2 * last.size if self._flows(last) else 0) >= margin

    def _is_indented(self, run: Sequence[Line], line: Line, *, turns: bool) -> bool:
        if self._flows(run[-1]):
            return False
        if not turns:
            hangs = len(run) == 1 and (list_item(run[0].text) or _ENTRY_NUMBER.match(run[0].text))
            return line.left > run[-1].left + 0.7 * line.size and not hangs
        below = [one.left for one in self._pages[line.page] if 0 < line.y - one.y < 2 * line.size]
        return any(0.7 * line.size < line.left - left < 5 * line.size for left in below)

    def _paragraph(self, run: Sequence[Line]) -> Placed | None:
        first = run[0]
        if first.is_figure:
            return Placed(Block((), ParagraphKind.FIGURE), first, first.box)
        if first in self._rows:
            table = "\n".join(" | ".join(line.cells or [line.text]) for line in run)
            return Placed(Block(text(table), ParagraphKind.TABLE), first)
        if all(map(self._is_code, run)):
            return Placed(Block(text(_listing(run)), ParagraphKind.CODE), first)
        if first in self._displayed or (all(map(is_maths, run)) and not list_item(first.text)):
            return _formula(run, is_displayed=first in self._displayed)
        styled = self._joined(run)
        body = plain(styled)
        is_stray = first.size < _SMALLER * self._size or not any(map(str.isalnum, body))
        if is_stray and not any(line.words for line in run):
            return None
        if rank := self._rank(run, body):
            return Placed(Block(text(body), ParagraphKind.HEADING, rank), first)
        if not _LETTERS.search(body) and not (titles.label(body) or list_item(body)):
            return _formula(run)
        kind, item = list_item(body) or (ParagraphKind.PROSE, body)
        return Placed(Block(cut(styled, len(body) - len(item)), kind, item_number(body)), first)

    def _joined(self, run: Sequence[Line]) -> Text:
        usual = Style.BOLD * (not self._bold_counts) | Style.CODE * (not self._fixed_counts)
        joined = self._mender.join_styled([line.spans or text(line.text) for line in run])
        return text(tuple(Span(span.text, Style(span.style & ~usual)) for span in joined))

    def _rank(self, run: Sequence[Line], body: str) -> int:
        """The paragraph's rank as a heading, or 0 if it is none."""
        if len(body) > MAX_TITLE or not titles.is_wording(body):
            return 0
        if run[0] in self._slide_titles:
            return 1
        if self._slides and list_item(body):
            return 0
        if body[0].islower() and run[0].size < _LARGEST_LABEL * self._size and not run[0].bold:
            return 0
        if self._is_large(run[0]) and len(run) < 5:
            return max(_SMALLEST_RANK - 2 * round(run[0].size), 1)
        if len(run) == 1 and _SECTION.fullmatch(body):
            return _SMALLEST_RANK
        is_bold = self._bold_counts and all(line.bold for line in run)
        return _SMALLEST_RANK if is_bold and len(run) < 3 and body[-1] not in ".,;:。" else 0


def _title_of(slide: Sequence[Line], body_size: float) -> list[Line]:
    """A slide's title starts at its highest line, and is often hardly larger than its text."""
    top = max((line for line in slide if line.words), key=lambda line: line.y, default=None)
    if top is None or top.size <= body_size or list_item(top.text):
        return []
    near = (one for one in slide if one.size == top.size and 0 <= top.y - one.y < 3 * top.size)
    return [one for one in near if one.text and not list_item(one.text)]


def _formula(run: Sequence[Line], *, is_displayed: bool = False) -> Placed:
    """A displayed formula that one line of text cannot show is kept as a picture too."""
    body = text("\n".join(line.text for line in run if line.text))
    if _PROGRAM.search(plain(body)) and not any(line.maths for line in run):
        return Placed(Block(body, ParagraphKind.CODE), run[0])
    if not (is_displayed and any(line.stacked for line in run)):
        return Placed(Block(body, ParagraphKind.FORMULA), run[0])
    box = around(line.box for line in run if line.page == run[0].page)
    return Placed(Block(body, ParagraphKind.FORMULA), run[0], box)


def _ends_hanging(run: Sequence[Line], line: Line) -> bool:
    """Whether the line starts another item of a list whose further lines are indented."""
    is_hanging = len(run) > 1 and 0.7 * line.size < run[-1].left - run[0].left < 5 * line.size
    return is_hanging and abs(line.left - run[0].left) < 0.3 * line.size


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
    indents = (min(round((line.left - left) / (0.57 * line.size)), 40) for line in run)
    return "\n".join(" " * indent + line.text for indent, line in zip(indents, run, strict=True))
