"""The lines of a page, with where they stand and how they are set."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import regex

from bot.formats.markup.symbols import FUNCTIONS
from bot.formats.readings.pdf.boxes import Box, around
from bot.formats.readings.pdf.formulas import folded, main_run, shift_of, spaced, with_scripts
from bot.formats.readings.pdf.runs import CELL_GAP, HYPHEN_MARKS, NEGATION, Run, page_runs
from bot.formats.readings.wrapping import SOFT_HYPHEN
from core.engine.text import Span, Style, Text, clean, plain, text

_MOST_WORDS = 3  # in a formula
_LIGATURE = re.compile("[\ufb00-\ufb06ĳ]")
_LOOSE_ACCENT = re.compile("([´¨ˆ˜ˇ˚])([A-Za-zı])")
_COMBINING = dict(zip("´¨ˆ˜ˇ˚", "\u0301\u0308\u0302\u0303\u030c\u030a", strict=True))
_NEGATED = regex.compile(rf" ?(?:{NEGATION} ?(?P<sign>[\p{{Sm}}])|(?P<sign>[=∈≡]) ?{NEGATION}) ?")
_SLANTED = regex.compile(r"(?<=(?:^|\P{L})[A-Zf]) (?=[,)]|\.(?! ?\.|\w))")  # room left after "V"
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+|[\p{Ll}\p{Lu}\p{Lo}\p{M}]{3,}")
_CALL = re.compile(r"\b[a-z][A-Za-z]*(?=[(\[])")
_SIGN = regex.compile(r"[\p{Sm}·²³¹\u2070-\u209c]|\d\W+\d")
_NOTE_MARK = re.compile(r"\d{1,3}(?:[,–-]\d{1,3})*|[*∗†‡§¶‖]{1,3}")
# What a citation's mark follows and a power does not: a word longer than a unit, or punctuation.
_BEFORE_A_MARK = regex.compile(r"(?r)(?:\p{L}\p{Ll}{3}|[\p{L})][.,;:!?”’\"]{1,2})$")
_BEFORE_A_NOTE = regex.compile(r"(?r)(?:\p{L}{2}\)?|\p{Han}|[.,;:!?”’\"。]|\d{4})$")


class Line(NamedTuple):
    """A line of text, or the place of a figure.

    Measures are in points, and `y` is the baseline's height above the page's foot.
    """

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    fixed: bool = False
    spans: Text = ()  # the text with its styles
    cells: tuple[str, ...] = ()  # the text cut at its wide gaps, if it has any
    maths: int = 0  # how many of its letters are in a font for formulas
    stacked: bool = False  # it has a matrix or the like, which its text does not show
    marked: bool = False  # it opens with a raised mark, as a footnote does
    is_figure: bool = False
    extent: Box | None = None

    @property
    def box(self) -> Box:
        return self.extent or Box(self.left, self.y - self.size / 4, self.right, self.y + self.size)

    @property
    def words(self) -> tuple[str, ...]:
        """Its words of three letters or more, less those of mathematics."""
        return _words(self.text)

    @property
    def is_formula(self) -> bool:
        """Whether it is mostly signs, numbers and single letters."""
        if (
            self.fixed
            or len(self.words) > _MOST_WORDS
            or not (self.maths or _SIGN.search(self.text))
        ):
            return False
        letters = len(self.text.replace(" ", ""))
        return sum(map(len, self.words)) < 0.35 * letters or self.maths > 0.5 * letters


@lru_cache(maxsize=1_024)
def _words(line: str) -> tuple[str, ...]:
    return tuple(word for word in _WORD.findall(_CALL.sub("", line)) if word not in FUNCTIONS)


def page_lines(textpage: Any, page: int, rules: Sequence[Box] = ()) -> list[Line]:
    """`rules` are the page's thin level strokes, among which are the bars of its fractions."""
    rows = list(_rows(folded(list(page_runs(textpage)), rules)))
    notes = {row[0].text.strip() for row in rows if _opens_with_mark(row, main_run(row))}
    return [line for row in rows if (line := _line(row, page, notes)).text or line.stacked]


def _rows(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """PDFium's lines, mended where it broke one at a power or a fraction."""
    row: list[Run] = []
    level: Run | None = None  # the largest run so far that stands on the baseline
    for run in runs:
        if row and (run.opens or _is_far(row[-1], run)):
            if not _continues(row[-1], level, run):
                yield row
                row, level = [], None
            elif run.left - max(one.right for one in row[-3:]) > 0.15 * (level or run).size:
                row[-1] = row[-1]._replace(text=row[-1].text + " ")
        row.append(run)
        if not run.large and (level is None or run.size >= level.size or len(run.text) > 8):
            level = run
    if row:
        yield row


def _is_far(last: Run, run: Run) -> bool:
    """Whether two runs are lines apart, though PDFium has them on one. A drop capital is not."""
    is_exempt = last.large or run.large or len(last.text) < 3
    return not is_exempt and abs(last.y - run.y) > 2 * max(last.size, run.size)


def _continues(last: Run, level: Run | None, run: Run) -> bool:
    size = max((level or last).size, run.size)
    if run.large and level and run.y < level.y:
        return False  # a large sign hangs from above the baseline of its own line
    reach = 1.8 if level is None or run.large else 0.62
    back = last.left if last.size < size or last.large else last.right  # under a power
    is_onward = back - size < run.left < last.right + 3 * size
    return is_onward and abs((level or last).y - run.y) < reach * size


def _opens_with_mark(row: Sequence[Run], main: Run) -> bool:
    is_mark = shift_of(row[0], main) > 0 and _NOTE_MARK.fullmatch(row[0].text.strip())
    return bool(is_mark) and any(_WORD.search(run.text) for run in row[1:])


def _line(row: Sequence[Run], page: int, notes: Collection[str]) -> Line:
    main = main_run(row)
    marked = _opens_with_mark(row, main)
    runs = list(spaced(list(with_scripts(list(_unmarked(row, main, notes)), main))))
    spans = _spans(runs)
    worded = [run for run in row if not run.maths and any(map(str.isalpha, run.text))] or row
    return Line(
        plain(spans),
        page,
        min(run.left for run in row),
        max(run.right for run in row),
        main.y,
        main.size,
        all(Style.BOLD in run.style for run in worded),
        all(Style.CODE in run.style for run in worded)
        and 2 * sum(len(run.text) for run in row if Style.CODE in run.style) > len(plain(spans)),
        spans,
        _cells(runs, main.size),
        sum(len(run.text.strip()) for run in row if run.maths),
        any(run.stacked for run in row),
        marked,
        extent=around(run.box for run in row),
    )


def _unmarked(row: Sequence[Run], main: Run, notes: Collection[str]) -> Iterator[Run]:
    """The runs without the raised marks that point to a footnote or a reference."""
    before = main._replace(text="")
    for is_raised, group in groupby(row, lambda run: shift_of(run, main) > 0):
        runs = list(group)
        mark = "".join(run.text for run in runs).replace(" ", "")
        follows = _BEFORE_A_NOTE if mark in notes else _BEFORE_A_MARK
        is_word = not before.maths or not before.text[-1:].isalpha()
        if is_raised and _NOTE_MARK.fullmatch(mark) and is_word and follows.search(before.text):
            yield before._replace(text=" " * runs[-1].text.endswith(" "), right=runs[-1].right)
        else:
            yield from runs
        before = runs[-1]._replace(text="".join(run.text for run in runs[-3:]).rstrip())


def _spans(runs: Sequence[Run]) -> Text:
    pieces = [
        ("".join(run.text for run in group), style)
        for style, group in groupby(runs, lambda run: run.style)
    ]
    last, style = pieces[-1]
    if last.endswith(tuple(HYPHEN_MARKS)):
        pieces[-1] = last[:-1] + "-", style
    spans: list[Span] = []
    is_apart = False
    for at, (raw, style) in enumerate(pieces, 1):
        body = _tidy(raw, is_last=at == len(pieces))
        if words := body.strip():
            look = style if _WORD.search(words) else style & ~Style.ITALIC  # a variable is no term
            is_slanted = spans and _SLANTED.search(f"{spans[-1].text[-2:]} {words[:3]}")
            if spans and (is_apart or body[0] == " ") and not is_slanted:
                spans.append(Span(" ", look & spans[-1].style))
            spans.append(Span(words, look))
        is_apart = body.endswith(" ") or (is_apart and not words)
    return text(tuple(spans))


def _tidy(raw: str, *, is_last: bool) -> str:
    body = _SLANTED.sub("", _BLANKS.sub(" ", clean(raw)))
    if body.isascii():
        return body
    body = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), body)
    body = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _COMBINING[found[1]], body)
    body = re.sub("/ ?∈|∈ ?/", "∉", re.sub(r"(?<=\b[A-Za-z])¯", "\u0304", body))
    body = re.sub("= ?⇒", "⇒", re.sub("⇐ ?⇒", "⇔", body))  # TeX draws a long arrow in two parts
    body = _NEGATED.sub(rf" \g<sign>{NEGATION} ", re.sub("(?<![_^])∼ ?=", "≅", body))
    ending = SOFT_HYPHEN * (is_last and body.rstrip().endswith(SOFT_HYPHEN))
    return unicodedata.normalize("NFC", body.replace(SOFT_HYPHEN, "") + ending)


def _cells(runs: Sequence[Run], size: float) -> tuple[str, ...]:
    gaps = [
        at
        for at, (before, run) in enumerate(pairwise(runs), 1)
        if run.left - before.right > CELL_GAP * size
    ]
    cuts = pairwise((0, *gaps, len(runs))) if gaps else ()
    return tuple(plain(_spans(runs[start:end])) for start, end in cuts)
