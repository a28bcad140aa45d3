"""The runs of a page: letters that were drawn together, in one font and on one baseline."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from bot.formats.readings.pdf.boxes import Box
from core.engine.text import Style

HYPHEN_MARKS = "\ufffe\x02"  # PDFium runs a hyphenated line into the next and marks the place
NEGATION = "\u0338"  # the stroke that TeX draws by itself, through the sign beside it
CELL_GAP = 0.9  # of the type's size; words are never so far apart

_BOLD = re.compile(
    rb"bold|black|heavy|demi|medi(?:\b|ital)|cmbx|sf[bs]x|ecbx|-bd|,bd|cmb\d|cmssbx"
    rb"|kp-[\w-]*medium|linlibertine[to]?[bz]",
    re.IGNORECASE,
)
_ITALIC = re.compile(
    rb"(?i)ital|oblique|slant|-(?:bold)?it\b|cmti|cmsl|sfti|sfsl|sfbi"
    rb"|linlibertine[to]?[bz]?i"
)
_FIXED = re.compile(
    rb"mono(?!type)|courier|consol|menlo|cm(?:sl)?tt|sftt|txtt|nimbusmon", re.IGNORECASE
)
_MATHS = re.compile(
    rb"math|cmmi|cmsy|cmex|msbm|msam|eufm|rsfs|[tp]x(?:mi|sy|ex)|mt(?:mi|sy)|kp--m-", re.IGNORECASE
)
_LARGE_SIGNS = re.compile(rb"(?i)cmex|extension|[tp]xex|mtex|kp--m-ex-")
_SYMBOLS = re.compile(rb"(?i)cmsy|math-?symbols|[tp]xsy|kp--m-sy-")
# A file may not say what the signs of TeX's symbol font mean, and they then come out as letters.
_UNNAMED_SYMBOLS = str.maketrans(";>?bcdefghijkp0123689", f"∅⊤⊥⌊⌋⌈⌉{{}}⟨⟩|‖√′∞∈∋{NEGATION}∀∃", "7")
# The same in other fonts, by their names.
_UNNAMED = (
    (re.compile(rb"(?i)msbm"), str.maketrans("CNPQRZ-(*", "ℂℕℙℚℝℤ∤⊊⊈")),
    (re.compile(rb"(?i)msam"), str.maketrans("BCDE6>", "⊳⊲⊵⊴≤≥")),
    (re.compile(rb"(?i)cmmi|lmmathitalic"), str.maketrans("\x0f`@", "ϵℓ∂")),
    (re.compile(rb"(?i)[tp]xsyc|kp--m-syc"), str.maketrans(",<B", "≠∉≔")),
    (re.compile(rb"(?i)zplx-"), str.maketrans("\x03", "=")),
)
_FIXED_FLAG, _ITALIC_FLAG, _BOLD_FLAG = 1, 1 << 6, 1 << 18
_BOLD_WEIGHT = 700
_WIDE_LETTER = 0.58  # of the type's size; a run that is wider on average may have gaps in it
_SHORT = 40  # letters; a run with fewer may be a table's heading, however narrow its letters
_MATHS_LETTER = re.compile("[\U0001d400-\U0001d7ff\u210e]")
_BREAK = re.compile("[\r\n]")
_WORD = re.compile(r"\S+")


class Run(NamedTuple):
    """`text` keeps the space that follows it. `y` is the baseline's height."""

    text: str
    left: float
    right: float
    y: float
    size: float
    style: Style = Style.PLAIN
    maths: bool = False  # set in a font for formulas
    large: bool = False  # from TeX's font of large signs, which hang from their baseline
    opens: bool = False  # PDFium starts a line here
    stacked: bool = False  # has a part that one line of text cannot show
    reach: tuple[float, float] | None = None  # how low and how high it goes, if it is tall

    @property
    def box(self) -> Box:
        bottom, top = self.reach or (self.y - 0.25 * self.size, self.y + 0.8 * self.size)
        return Box(self.left, bottom, self.right, top)


def page_runs(textpage: Any) -> Iterator[Run]:
    letters = _letters(textpage)
    for start, end, opens in _stretches(textpage.raw, letters):
        run = _run(textpage.raw, letters, start, end)._replace(opens=opens)
        is_wide = run.right - run.left > (_WIDE_LETTER * len(run.text.strip()) + 0.3) * run.size
        if (is_wide or len(run.text) < _SHORT) and " " in run.text.strip():
            yield from _cells(textpage.raw, run, letters[start:end], start)
        else:
            yield run


def _letters(textpage: Any) -> str:
    """The page's text, with a character for each of PDFium's indices."""
    source: str = textpage.get_text_range(errors="replace")
    if len(source) == (length := textpage.count_chars()):
        return source
    codes = (pdfium.FPDFText_GetUnicode(textpage.raw, at) for at in range(length))
    return "".join(chr(code) if code < 0x110000 else " " for code in codes)


def _stretches(textpage: Any, letters: str) -> Iterator[tuple[int, int, bool]]:
    """Where each text object starts and ends, and whether it opens a line."""
    start, opens, current, is_broken = 0, True, b"", True
    for at, letter in enumerate(letters):
        if letter in " \r\n":
            is_broken = is_broken or letter != " "
            continue
        drawn = bytes(pdfium.FPDFText_GetTextObject(textpage, at))
        if drawn != current or is_broken:
            if current:
                yield start, at, opens
            start, opens, current = at, is_broken, drawn
        is_broken = letter in HYPHEN_MARKS and letters[at - 1].isalpha()
    if current:
        yield start, len(letters), opens


def _run(textpage: Any, letters: str, start: int, end: int) -> Run:
    raw = _BREAK.sub("", letters[start:end])
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
    font, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    pdfium.FPDFText_GetCharOrigin(textpage, start, x, y)
    pdfium.FPDFText_GetMatrix(textpage, start, matrix)
    pdfium.FPDFText_GetFontInfo(textpage, start, font, len(font), flags)
    size = pdfium.FPDFText_GetFontSize(textpage, start) * math.hypot(matrix.c, matrix.d)
    edges = (*_edges(textpage, start), *_edges(textpage, start + len(raw.rstrip(" ")) - 1))
    left, right, baseline, size = (
        value if math.isfinite(value) else 0.0 for value in (min(edges), max(edges), y.value, size)
    )
    is_heavy = pdfium.FPDFText_GetFontWeight(textpage, start) >= _BOLD_WEIGHT
    style, maths, large = _look(font.value, flags.value, is_heavy)
    if maths and _SYMBOLS.search(font.value):
        raw = raw.translate(_UNNAMED_SYMBOLS)
        large = raw.strip() == "√"
    if signs := _unnamed_signs(font.value):
        raw = raw.translate(signs)
    if not raw.isascii():
        raw = raw.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        raw, found = _MATHS_LETTER.subn(lambda one: unicodedata.normalize("NFKC", one[0]), raw)
        maths = maths or bool(found)
        if any(unicodedata.east_asian_width(letter) == "W" for letter in raw):
            style &= ~Style.CODE  # every Chinese or Japanese font is of fixed width
    run = Run(raw, left, right, baseline, max(round(2 * abs(size)) / 2, 1.0), style, maths, large)
    return run._replace(reach=_ink(textpage, start)) if large else run


def _ink(textpage: Any, at: int) -> tuple[float, float]:
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    pdfium.FPDFText_GetCharBox(textpage, at, left, right, bottom, top)
    return bottom.value, top.value


def _edges(textpage: Any, at: int) -> tuple[float, float]:
    box = pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(textpage, at, box)
    return box.left, box.right


@lru_cache(maxsize=256)
def _look(font: bytes, flags: int, is_heavy: bool) -> tuple[Style, bool, bool]:
    name = font.rpartition(b"+")[2]
    if _MATHS.search(name) or _LARGE_SIGNS.search(name):
        return Style.PLAIN, True, bool(_LARGE_SIGNS.search(name))
    looks = (
        (Style.BOLD, _BOLD.search(name) or flags & _BOLD_FLAG or is_heavy),
        (Style.ITALIC, _ITALIC.search(name) or flags & _ITALIC_FLAG),
        (Style.CODE, _FIXED.search(name) or flags & _FIXED_FLAG),
    )
    return Style(sum(style for style, is_set in looks if is_set)), False, False


@lru_cache(maxsize=256)
def _unnamed_signs(font: bytes) -> dict[int, int] | None:
    return next((signs for name, signs in _UNNAMED if name.search(font)), None)


def _cells(textpage: Any, run: Run, letters: str, start: int) -> Iterator[Run]:
    """The run cut at its wide gaps, since a table's whole row may be drawn at once."""
    first, left = 0, run.left
    words = list(_WORD.finditer(letters)) if run.text == _BREAK.sub("", letters) else []
    for before, word in pairwise(words):
        ends = _edges(textpage, start + before.end() - 1)[1]
        begins = _edges(textpage, start + word.start())[0]
        if begins - ends > CELL_GAP * run.size:
            piece = run.text[first : word.start()]
            yield run._replace(text=piece, left=left, right=ends, opens=run.opens and not first)
            first, left = word.start(), begins
    yield run._replace(text=run.text[first:], left=left, opens=run.opens and not first)
