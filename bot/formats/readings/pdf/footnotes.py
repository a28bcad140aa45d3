"""The footnotes of a page: small lines at the foot of a column, each opened by its mark."""

import re
from collections.abc import Sequence
from itertools import groupby

from bot.formats.readings.boilerplate import ends_sentence
from bot.formats.readings.captions import is_caption
from bot.formats.readings.pdf.lines import Line

_SMALLER = 0.93  # than the text
_MARK = re.compile(r"(?:\d{1,3}\.? |[*∗†‡§¹²³⁴-⁹]+ ?)[^\d\s]")


def opens_note(line: Line) -> bool:
    return line.marked or bool(_MARK.match(line.text))


def footnote_lines(page: Sequence[Line], body_size: float, *, after_one: bool) -> set[Line]:
    """`after_one` says that the page before had a footnote, which may run on here."""

    def is_small(line: Line) -> bool:
        return line.size < _SMALLER * body_size and not line.is_figure

    text = [line for line in page if not is_small(line)]
    found: set[Line] = set()
    for small, group in groupby(page, is_small):
        lines = list(group)
        column = [one for one in text if one.left < lines[0].right and one.right > lines[0].left]
        if not small or not column or any(one.y < lines[-1].y for one in column):
            continue
        first, above = lines[0], min(column, key=lambda one: one.y)
        cuts_in = len(above.words) > 4 and not ends_sentence(above.text) and not above.bold
        is_note = (after_one and first.text[:1].islower()) or (cuts_in and len(first.words) > 4)
        runs_on = is_note and not first.fixed and not is_caption(first.text)
        opened = (
            at
            for at, line in enumerate(lines)
            if line.marked or (at == 0 and opens_note(line) and line.words and not line.fixed)
        )
        found.update(lines[0 if runs_on else next(opened, len(lines)) :])
    return found
