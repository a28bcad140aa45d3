"""The formulas of a page that stand on lines of their own."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.formats.readings.pdf.lines import Line
from bot.formats.readings.wrapping import list_item

_INDENT = 2.5  # times the type's size, which is more than a paragraph's or a list's
_FEW_WORDS = 2  # that a line of a formula may have, as in "x = 0 otherwise"
_RELATION = re.compile("[=≠<>≤≥]")
_REMARK = 0.85  # of the formula's size, as the words under a brace are


def is_maths(line: Line) -> bool:
    return line.is_formula or (line.stacked and len(line.words) <= _FEW_WORDS)


def displayed(page: Sequence[Line]) -> Iterator[list[Line]]:
    """The lines of each formula that is set clear of the margin."""
    size = max((line.size for line in page if is_maths(line)), default=0.0)
    tall = [line.box for line in page if line.stacked and is_maths(line)]

    def could_be_part(line: Line) -> bool:
        if line.is_figure or list_item(line.text):
            return False
        if any(
            box.bottom < line.y < box.top and 0 < line.left - box.left < 15 * size for box in tall
        ):
            return True  # as a case is, after its brace
        is_brief = len(line.words) <= _FEW_WORDS and not line.fixed
        is_slight = not line.words or line.size < _REMARK * size or _RELATION.search(line.text)
        return is_maths(line) or bool(is_brief and is_slight)

    at = 0
    for are_parts, group in groupby(page if size else (), could_be_part):
        lines = list(group)
        near = [*page[max(at - 2, 0) : at], *page[at + len(lines) : at + len(lines) + 2]]
        margin = min((line.left for line in near if not line.is_figure), default=0.0)
        at += len(lines)
        if are_parts:
            yield from _clear_of(margin + _INDENT * size, lines)


def _clear_of(margin: float, lines: Sequence[Line]) -> Iterator[list[Line]]:
    for is_clear, group in groupby(lines, lambda line: line.left > margin):
        if is_clear and any(map(is_maths, formula := list(group))):
            yield formula
