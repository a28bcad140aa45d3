"""Running heads, page numbers and contents pages, which are on the page but not in the text."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from bot.formats.readings import titles
from bot.formats.readings.boilerplate import is_contents_line
from bot.formats.readings.pdf.lines import Line

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página|стр\.?) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|/|de|von) ?\d+)?\W*",
    re.IGNORECASE,
)
_ENDS_IN_NUMBER = re.compile(r"\D{3} \d{1,4}$")
_EDGE_ROWS = 2
_APART = 1.6  # line heights between a running head and the text
_NEAR = 2  # points by which one place on two pages may differ


def without_furniture(pages: Sequence[list[Line]], body_size: float) -> list[list[Line]]:
    edges = [_edges(page) for page in pages]
    candidates = [line for edge in edges for line in edge]
    seen = Counter((_shape(line), row) for line in candidates for row in _rows_near(line))
    enough = 2 if len(pages) < 6 else 3

    def recurs(line: Line) -> bool:
        times = seen[_shape(line), round(line.y)]
        if line.size > 1.2 * body_size:
            return times > max(0.6 * len(pages), 1) and not titles.label(line.text)
        return times >= enough or (len(pages) < 3 and bool(_PAGE_NUMBER.fullmatch(line.text)))

    certain = {line for line in candidates if recurs(line)}
    # A head that names its section may never repeat, but it stands where the others do.
    held = Counter(row for line in certain for row in _rows_near(line))
    used = Counter(row for page in pages for line in page for row in _rows_near(line))
    likely = {
        line
        for line in candidates
        if line.size <= 1.2 * body_size
        and held[round(line.y)] >= max(enough, 0.3 * used[round(line.y)])
    }
    # On a crowded page, the text comes up close to it.
    usual = {(_shape(line), round(line.y)) for line in certain if len(line.words) > 1}
    close = {line for page in pages for line in page if (_shape(line), round(line.y)) in usual}
    furniture = certain | likely | close
    return [_without_contents([one for one in page if one not in furniture]) for page in pages]


def without_overlays(slides: Sequence[Sequence[Line]]) -> set[int]:
    """The slides that are not just a step on the way to the next, which shows all they do."""
    shown = [{line.text for line in slide} for slide in slides]
    return {
        at
        for at, lines in enumerate(shown)
        if at + 1 == len(shown) or len(lines) < 2 or not lines <= shown[at + 1]
    }


def _edges(page: Sequence[Line]) -> list[Line]:
    """The lines at the head and the foot that white space sets apart from the rest."""
    rows = sorted({round(line.y) for line in page})
    size = median(line.size for line in page) if page else 0.0
    apart: set[int] = set()
    for ordered in (rows, rows[::-1]):
        for count in range(1, _EDGE_ROWS + 1):
            if len(ordered) <= count or abs(ordered[count] - ordered[count - 1]) > _APART * size:
                apart.update(ordered[:count])
    outermost = rows[:1] + rows[-1:]
    return [
        line
        for line in page
        if round(line.y) in apart
        or (round(line.y) in outermost and _PAGE_NUMBER.fullmatch(line.text))
    ]


def _shape(line: Line) -> str:
    """What stays the same from page to page."""
    if _PAGE_NUMBER.fullmatch(line.text):
        return "#"
    label = titles.label(line.text)
    chapter = label.number if label and label.division is not titles.Division.NUMBER else ""
    return chapter + re.sub(r"\d+", "#", line.text)


def _rows_near(line: Line) -> range:
    return range(round(line.y) - _NEAR, round(line.y) + _NEAR + 1)


def _without_contents(page: list[Line]) -> list[Line]:
    listed = [at for at, line in enumerate(page) if is_contents_line(line.text)]
    is_titled = any(titles.is_contents(line.text) for line in page)
    if len(listed) < 3 and not is_titled:
        return page
    listed += [at for at, line in enumerate(page) if _ENDS_IN_NUMBER.search(line.text)]
    if not listed or 2 * len(set(listed)) < max(listed) - min(listed):
        return [line for line in page if not is_contents_line(line.text)]
    return page[: min(listed)] + page[max(listed) + 1 :]
