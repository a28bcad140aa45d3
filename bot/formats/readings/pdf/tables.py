"""The tables of a page: lines, one under another, that have wide gaps in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.formats.readings.pdf.lines import Line

# What stands before an item of a list, an entry of a bibliography or a section's title.
_MARKER = re.compile(r"[^\w\s]|\(?\w{1,3}[.)]|\[\w{1,8}\]|\d+(?:\.\d+)+\.?")
_RELATIONS = frozenset("=≤≥<>≈≡⇒⇔")
_EQUATION_NUMBER = re.compile(r"\([\d.]+\w?\)")


def table_lines(page: Sequence[Line], heading_size: float) -> Iterator[Line]:
    def is_row(line: Line) -> bool:
        cells = line.cells
        if not cells or line.size >= heading_size or line.stacked:
            return False
        if len(cells) == 3 and cells[1] in _RELATIONS:
            return False  # equations, set so that their signs line up
        is_item = _MARKER.fullmatch(cells[0]) or _EQUATION_NUMBER.fullmatch(cells[-1])
        return len(cells) > 2 or not is_item

    for are_rows, group in groupby(page, is_row):
        rows = list(group)
        if (
            are_rows
            and not rows[0].fixed
            and len(rows) > 1
            and abs(rows[0].y - rows[1].y) < 3 * rows[0].size
        ):
            yield from rows
