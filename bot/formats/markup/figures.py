"""Which formulas and tables are worth a picture, and can be drawn."""

import re
from collections.abc import Sequence

from core.engine.text import Text, plain
from core.study.cards.figures import Figure

MAX_LATEX, MAX_LINE = 1500, 120  # characters; a longer line would be drawn too small
MAX_ROWS, MAX_COLUMNS, MAX_TABLE = 30, 8, 2500

_EASY_LENGTH = 16
_FEWEST_COLUMNS = 3
_NEAR = 30  # characters
_NO_LETTER = re.compile("[^0-9A-Za-zΑ-ω]")
_STACKED = re.compile(r"\)/|/\(|[∑∏∫][^=]*[_^]\(")
# Scripts beyond Latin, Greek and Cyrillic, which the fonts lack or which need shaping.
_NO_GLYPH = re.compile("[^\0-\u052f\u1d00-\u2bff]")


def formula_figure(latex: str, words: str) -> Figure | None:
    """A figure for a matrix, aligned steps or stacked fractions. `words` is its line of Unicode."""
    has_rows = "\\begin{" in latex or "\\\\" in latex
    is_hard = has_rows or (len(words) > _EASY_LENGTH and _STACKED.search(words))
    # A command that is left in the words is unknown to the typesetter too, and so is chemistry.
    is_known = not ("\\" in words or "\\ce" in latex or "\\pu" in latex or _NO_GLYPH.search(latex))
    longest = max(map(len, re.split("[;\n]", words)))
    fits = len(latex) <= MAX_LATEX and 0 < longest <= MAX_LINE
    return Figure(words, latex.strip()) if is_hard and is_known and fits else None


def with_neighbours(figures: Sequence[Figure], spans: Text) -> tuple[Figure, ...]:
    """The figures, with letters that were typed just outside a formula, as in `t\\(_{1/2}\\)`."""
    if not figures:
        return ()
    words = plain(spans)
    return tuple(_with_neighbours(figure, words) if figure.latex else figure for figure in figures)


def _with_neighbours(figure: Figure, words: str) -> Figure:
    if (start := words.find(figure.words)) < 0:
        return figure
    opening = words[max(start - _NEAR, 0) : start]
    if figure.latex.removeprefix("{}").startswith(("_", "^")):  # a script needs its base
        opening = opening.removesuffix(" ")
    end = start + len(figure.words)
    before, after = _NO_LETTER.split(opening)[-1], _NO_LETTER.split(words[end : end + _NEAR])[0]
    latex = f"{_upright(before)} {figure.latex} {_upright(after)}".strip()
    return Figure(before + figure.words + after, latex)


def _upright(word: str) -> str:
    return rf"\mathrm{{{word}}}" if len(word) > 1 else word


def table_figure(rows: Sequence[Sequence[str]]) -> Figure | None:
    """A figure for a table that is too wide for columns of text. Two columns read well as lines."""
    words, widths = "\n".join(map(" | ".join, rows)), {len(row) for row in rows}
    is_grid = len(widths) == 1 and _FEWEST_COLUMNS <= len(rows[0]) <= MAX_COLUMNS
    fits = 1 < len(rows) <= MAX_ROWS and len(words) <= MAX_TABLE and not _NO_GLYPH.search(words)
    return Figure(words, rows=tuple(map(tuple, rows))) if is_grid and fits else None
