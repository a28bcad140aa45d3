"""The lines of a page, with where they stand and how they are set."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from bot.formats.readings.wrapping import SOFT_HYPHEN
from core.engine.text import clean

# PDFium runs a hyphenated line into the next and marks the place.
_HYPHEN_MARKS = "\ufffe\x02"
_LINE = re.compile(rf"[^\s{_HYPHEN_MARKS}][^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LOOSE_ACCENT = re.compile("([´¨ˆ˜ˇ˚])([A-Za-zı])")
_COMBINING = dict(zip("´¨ˆ˜ˇ˚", "\u0301\u0308\u0302\u0303\u030c\u030a", strict=True))
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\uffff]")
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|cmbx|sfbx", re.IGNORECASE)
_FIXED = re.compile(rb"mono|courier|consol|menlo|cm(?:sl)?tt|sftt|nimbusmon", re.IGNORECASE)


class Line(NamedTuple):
    """A line of text.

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


class _Letter(NamedTuple):
    x: float
    y: float
    size: float
    font: bytes


def page_lines(textpage: Any, page: int) -> list[Line]:
    lines: list[Line] = []
    for line in _pieces(textpage, page):
        if lines and _continues(lines[-1], line):
            lines[-1] = _joined(lines[-1], line)
        else:
            lines.append(line)
    return lines


def _pieces(textpage: Any, page: int) -> Iterator[Line]:
    source = textpage.get_text_range(errors="replace")
    is_narrow = len(source.encode("utf-16-le")) == 2 * len(source)
    for found in _LINE.finditer(source):
        raw = found[0].rstrip()
        if not (body := _tidy(raw)):
            continue
        marks = (0, len(raw) // 3, 2 * len(raw) // 3, len(raw) - 1)
        offsets = [found.start() + len(raw[: at + 1].rstrip()) - 1 for at in marks]
        if not is_narrow:
            offsets = [len(source[:at].encode("utf-16-le")) // 2 for at in offsets]
        places = [pdfium.FPDFText_GetCharIndexFromTextIndex(textpage.raw, at) for at in offsets]
        letters = [_letter(textpage.raw, at) for at in places]
        # The usual letter, which is neither a drop capital nor a footnote's mark.
        usual = sorted(letters, key=lambda letter: letter.size)[2]
        left, right = sorted((letters[0].x, letters[-1].x))
        yield Line(
            body,
            page,
            left,
            right + usual.size / 2,
            usual.y,
            usual.size,
            all(_BOLD.search(letter.font) for letter in letters),
            all(_FIXED.search(letter.font) for letter in letters),
        )


def _letter(textpage: Any, at: int) -> _Letter:
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetCharOrigin(textpage, at, x, y)
    pdfium.FPDFText_GetMatrix(textpage, at, matrix)
    pdfium.FPDFText_GetFontInfo(textpage, at, font, len(font), None)
    size = pdfium.FPDFText_GetFontSize(textpage, at) * math.hypot(matrix.c, matrix.d)
    measures = [value if math.isfinite(value) else 0.0 for value in (x.value, y.value, abs(size))]
    return _Letter(measures[0], measures[1], max(round(2 * measures[2]) / 2, 1.0), font.value)


def _tidy(raw: str) -> str:
    body = raw[:-1] + "-" if raw[-1] in _HYPHEN_MARKS else raw
    body = " ".join(_CONTROLS.sub(" ", clean(body)).split())
    if body.isascii():
        return body
    body = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), body)
    body = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _COMBINING[found[1]], body)
    return unicodedata.normalize("NFC", body[:-1].replace(SOFT_HYPHEN, "") + body[-1])


def _continues(before: Line, after: Line) -> bool:
    """Whether two pieces are one line, which PDFium broke at a superscript or subscript."""
    size = max(before.size, after.size)
    return abs(before.y - after.y) < 0.6 * size and -size < after.left - before.right < 3 * size


def _joined(before: Line, after: Line) -> Line:
    longer = max(before, after, key=lambda line: len(line.text))
    gap = " " if after.left - before.right > 0.2 * longer.size else ""
    return longer._replace(text=before.text + gap + after.text, left=before.left, right=after.right)
