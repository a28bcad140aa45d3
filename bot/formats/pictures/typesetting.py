"""Draws formulas and tables, black on white so that they read in any theme. Sandbox only."""

import io
import re
import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont
from resvg_py import svg_to_bytes
from ziamath.zmath import Latex

from bot.formats.markup.figures import MAX_COLUMNS, MAX_LATEX, MAX_ROWS, MAX_TABLE
from bot.formats.pictures.fonts import font_file
from core.study.cards.figures import Figure

_WIDEST, _NARROWEST, _TALLEST = 1400, 800, 2400
_MARGIN, _PADDING = 36, 14
_MATHS_SIZE, _TEXT_SIZE, _LINE = 56, 32, 42
_LINE_CHARACTERS, _NARROWEST_COLUMN = 60, 9
_GAP = "[...]"
_GAP_INK, _GAP_FILL, _HEADING_FILL, _RULE = "#0050d0", "#dbe8ff", "#eeeeee", "#999999"
_ENVIRONMENT = re.compile(r"\\begin\{(\w*matrix|array)\}.*?\\end\{\1\}(?=\s*[_^])", re.DOTALL)
_STEPS = re.compile(r"\\(?:begin|end)\{(?:align|aligned|split|gather|gathered|equation)\*?\}")
_GRID = re.compile(r"\\begin\{(\w+)\}.*?\\end\{\1\}", re.DOTALL)
_SPACING_CLASS = re.compile(r"\\math(?:op|rel|bin|ord|punct|open|close|inner)(?![a-zA-Z])")
_BREAKS = (  # the likelier places first
    re.compile(r"\\(?:implies|iff|(?:Longr|R|Longleftr|Leftr)ightarrow|q?quad)(?![a-zA-Z])"),
    re.compile(r"(?<![:<>!])(?<!\\not)=|\\(?:leq?|geq?|approx|cong|equiv)(?![a-zA-Z])"),
)


def typeset_all(sheets: Sequence[Sequence[Figure]]) -> list[bytes]:
    """A PNG for each sheet, with its figures one below another."""
    return [_sheet([_figure(figure) for figure in figures]) for figures in sheets]


def _sheet(parts: Sequence[Image.Image]) -> bytes:
    width = max(_NARROWEST, *(part.width + 2 * _MARGIN for part in parts))
    sheet = Image.new("RGB", (width, sum(p.height + _MARGIN for p in parts) + _MARGIN), "white")
    top = _MARGIN
    for part in parts:
        sheet.paste(part, ((width - part.width) // 2, top))
        top += part.height + _MARGIN
    sheet.thumbnail((2 * _WIDEST, 2 * _TALLEST))
    sheet.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def _figure(figure: Figure) -> Image.Image:
    if figure.rows:
        return _table([row[:MAX_COLUMNS] for row in figure.rows[:MAX_ROWS]])
    try:
        return _formula(figure.latex[:MAX_LATEX])
    except Exception:  # the typesetter has no error of its own, and fails in any way
        return _words(figure.words)


def _formula(latex: str) -> Image.Image:
    """Its steps are set one by one, as the typesetter lets the rows of `aligned` collide."""
    latex = _ENVIRONMENT.sub(r"{\g<0>}", _STEPS.sub("", latex))
    latex = _SPACING_CLASS.sub("", latex)  # the typesetter drops what these enclose
    latex = latex.replace(_GAP, rf"{{\color{{{_GAP_INK}}}[\ldots]}}")
    steps = [line for step in _steps(latex) for line in _fitted(step)]
    indent = max((step[0].width for step in steps if len(step) > 1), default=0)
    placed, top = [], 0
    for step in steps:
        left = indent - step[0].width if len(step) > 1 else 0
        ascent = max(cell.info["ascent"] for cell in step)
        for cell in step:
            placed.append((cell, left, top + ascent - cell.info["ascent"]))
            left += cell.width + _PADDING
        top = max(y + cell.height for cell, _, y in placed) + _PADDING
    width = max(x + cell.width for cell, x, _ in placed)
    if width * top > 16 * _WIDEST * _TALLEST:
        raise ValueError("too large")
    picture = Image.new("RGB", (width, top - _PADDING), "white")
    for cell, x, y in placed:
        picture.paste(cell, (x, y))
    picture.thumbnail((_WIDEST, _TALLEST), Image.Resampling.LANCZOS)
    return picture


def _fitted(step: Sequence[str]) -> list[list[Image.Image]]:
    """A step's cells. One too wide for a phone is broken at the relation nearest its middle."""
    cells = [_typeset(cell) for cell in step]
    if len(step) == 1 and cells[0].width > _WIDEST:
        (latex,) = step
        for pattern in _BREAKS:
            cuts = (found.start() for found in pattern.finditer(latex, 1))
            if free := [at for at in cuts if not _is_enclosed(latex[:at])]:
                at = min(free, key=lambda at: abs(2 * at - len(latex)))
                return _fitted([latex[:at]]) + _fitted([latex[at:]])
    return [cells]


def _is_enclosed(before: str) -> bool:
    """Whether what follows this part of a formula is inside a group, brackets or an environment."""
    opened = re.findall(r"(?<!\\)\{|\\(?:left|begin)(?![a-zA-Z])", before)
    return len(opened) > len(re.findall(r"(?<!\\)\}|\\(?:right|end)(?![a-zA-Z])", before))


def _steps(latex: str) -> list[list[str]]:
    """The lines of a formula, each split where it is aligned. Matrices and groups stay whole."""
    outside = _GRID.sub(lambda grid: " " * len(grid[0]), latex)
    steps: list[list[str]] = [[]]
    start = 0
    for cut in re.finditer(r"\\\\(?:\[\d[^\]]*\])?|(?<!\\)&|\Z", outside):
        before = re.sub(r"\\.", "", outside[: cut.start()])
        if cut[0] and before.count("{") > before.count("}"):
            continue
        steps[-1].append(latex[start : cut.start()].strip())
        start = cut.end()
        if cut[0] != "&":
            steps.append([])
    return [step for step in steps if any(step)]


def _typeset(latex: str) -> Image.Image:
    maths = Latex(latex or r"\,", size=_MATHS_SIZE)
    svg = maths.svgxml()
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    if width > 4 * _WIDEST or height > _TALLEST or "\\" in "".join(maths.mathml.itertext()):
        raise ValueError("too large, or with a command that would be printed as text")
    png = svg_to_bytes(maths.svg(), background="white", skip_system_fonts=True)
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.info["ascent"] = round(-top)
    return picture


def _words(words: str) -> Image.Image:
    lines = _wrapped(words, _LINE_CHARACTERS)
    font = ImageFont.truetype(font_file(), _TEXT_SIZE)
    width = max(round(font.getlength(line)) for line in lines) + 1
    picture = Image.new("RGB", (width, _LINE * len(lines)), "white")
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((0, at * _LINE), line, "black", font)
    return picture


def _table(rows: Sequence[Sequence[str]]) -> Image.Image:
    """The first row is taken for a heading, and a cell with a gap is tinted."""
    fonts = [ImageFont.truetype(font_file(bold=not at), _TEXT_SIZE) for at in range(len(rows))]
    lengths = [max(map(len, column)) + 1 for column in zip(*rows, strict=False)]
    shares = [max(_LINE_CHARACTERS * n // sum(lengths), _NARROWEST_COLUMN) for n in lengths]
    cells = [list(map(_wrapped, row, shares)) for row in rows]
    widths = [
        2 * _PADDING
        + max(round(f.getlength(s)) for f, cell in zip(fonts, column, strict=True) for s in cell)
        for column in zip(*cells, strict=False)
    ]
    heights = [2 * _PADDING + _LINE * max(map(len, row)) for row in cells]
    picture = Image.new("RGB", (sum(widths) + 2, sum(heights) + 2), "white")
    pen = ImageDraw.Draw(picture)
    for y, row in enumerate(cells):
        for x, lines in enumerate(row[: len(widths)]):
            left, top = sum(widths[:x]), sum(heights[:y])
            fill = _GAP_FILL if _GAP in rows[y][x] else "white" if y else _HEADING_FILL
            pen.rectangle((left, top, left + widths[x] + 1, top + heights[y] + 1), fill, _RULE, 2)
            for at, line in enumerate(lines):
                pen.text((left + _PADDING, top + _PADDING + at * _LINE), line, "black", fonts[y])
    return picture


def _wrapped(words: str, width: int) -> list[str]:
    """Lines of about this many characters. Only a word that is far longer is broken."""
    words = words[:MAX_TABLE]
    width = max(width, min(max(map(len, words.split()), default=0), _LINE_CHARACTERS // 2))
    return [part for line in words.split("\n") for part in textwrap.wrap(line, width)] or [""]
