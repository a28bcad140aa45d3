"""The figures of a page: pictures and drawings, with the labels that belong to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from bot.formats.readings.captions import is_caption
from bot.formats.readings.pdf.boxes import Box, around
from bot.formats.readings.pdf.lines import Line

_MOST_OBJECTS = 20_000  # that are looked at on one page
_MOST_RULES = 500
_MOST_CLUSTERS = 60
_THIN = 2.5  # points; a stroke that is no thicker is a rule
_BESIDE, _BELOW = 60, 14  # points that may part the pieces of one figure
_SMALLEST = (24, 12)  # width and height; anything less is a bullet or an icon
_BAND = 40  # points between two lines of text in which a figure may stand
_SENTENCE = 5  # words
_LONGEST_LABEL = 4  # letters, in a font for code
_FEW_SHAPES = 6  # of which a frame or a banner is made


class Graphic(NamedTuple):
    """Something drawn. A picture is an image, or a drawing that was included whole."""

    box: Box
    is_picture: bool = False

    @property
    def is_rule(self) -> bool:
        return min(self.box.width, self.box.height) <= _THIN


def page_graphics(page: Any) -> list[Graphic]:
    paper = Box(*page.get_bbox())
    found = []
    for part in islice(page.get_objects(max_depth=1), _MOST_OBJECTS):
        if part.type != pdfium.FPDF_PAGEOBJ_TEXT and paper.meets(box := Box(*part.get_bounds())):
            is_picture = part.type in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)
            found.append(Graphic(box, is_picture))
    return found


def level_rules(graphics: Iterable[Graphic]) -> list[Box]:
    return [one.box for one in graphics if one.box.height <= _THIN < one.box.width]


def without_decoration(pages: Sequence[list[Graphic]]) -> list[list[Graphic]]:
    """Drop logos and backgrounds, which stand in one place on many of the pages."""

    def place(graphic: Graphic) -> tuple[int, ...]:
        return tuple(map(round, graphic.box))

    seen = Counter(spot for page in pages for spot in set(map(place, page)))
    many = max(3, len(pages) / 3)
    return [[one for one in page if seen[place(one)] < many] for page in pages]


def with_figures(
    lines: Sequence[Line], graphics: Sequence[Graphic], page: int, body_size: float
) -> list[Line]:
    """The page's lines, with a line that stands for each figure in place of its labels."""
    solid = [one for one in graphics if not one.is_rule]
    if not solid:
        return list(lines)
    body = [line for line in lines if _is_body(line, body_size)]
    shapes = [one for one in solid if not _is_backdrop(one, body)]
    result = list(lines)
    strokes = [one.box for one in graphics if one.is_rule][:_MOST_RULES]
    joints = [
        box for box in strokes if any(box.meets(one.box, 2, 2) for one in shapes[:_MOST_RULES])
    ]
    clusters = _clusters([*(one.box for one in shapes), *joints], body)
    ruled = (around([one, *(box for box in strokes if box.meets(one, 4, 4))]) for one in clusters)
    for box in (band for whole in ruled for band in _clear_of_text(whole, body)):
        rules = [one for one in strokes if one.meets(box)]
        labels = [one for one in result if one not in body and _is_label(one, box, body_size)]
        drawn = [one for one in shapes if one.box.meets(box)]
        if drawn and _is_figure(box, drawn, len(rules), labels):
            whole = around([box, *(label.box for label in labels)])
            figure = Line("", page, whole.left, whole.right, whole.top, body_size)
            figure = figure._replace(is_figure=True, extent=whole)
            result = [line for line in result if line not in labels]
            result.insert(_place(whole, result), figure)
    return result


def _is_body(line: Line, body_size: float) -> bool:
    """Whether it is surely text to read, whatever is drawn around it."""
    words = line.words
    is_sentence = len(words) >= _SENTENCE or sum(map(len, words)) >= 6 * _SENTENCE
    is_heading = line.size > 1.2 * body_size and len(words) > 1 and not line.cells
    is_code = line.fixed and max(map(len, line.cells or [line.text])) > _LONGEST_LABEL
    is_text = ((is_sentence and not line.cells) or is_heading) and line.size >= 0.8 * body_size
    return is_text or is_caption(line.text) or (is_code and line.size >= 0.65 * body_size)


def _is_backdrop(graphic: Graphic, body: Sequence[Line]) -> bool:
    """Whether it is a frame or a shade for text, or the scan under a page's recognised text."""
    covered = sum(line.size for line in body if graphic.box.holds_middle_of(line.box))
    if graphic.is_picture:
        return covered > 0.55 * graphic.box.height
    is_band = graphic.box.width > 20 * graphic.box.height
    return covered > 0 or is_band


def _clear_of_text(box: Box, body: Sequence[Line]) -> list[Box]:
    """The parts of the box that no line crosses, since a drawing's bounds may be too wide."""
    crossing = sorted(
        (one.box for one in body if box.holds_middle_of(one.box)), key=lambda b: b.top
    )
    bottoms = [box.bottom, *(line.top + 2 for line in crossing)]
    tops = [*(line.bottom - 2 for line in crossing), box.top]
    bands = [box._replace(bottom=low, top=high) for low, high in zip(bottoms, tops, strict=True)]
    return [band for band in bands if not crossing or band.height > _BAND]


def _covers(box: Box, lines: Iterable[Line]) -> bool:
    return any(box.holds_middle_of(line.box) for line in lines)


def _clusters(boxes: Iterable[Box], body: Sequence[Line]) -> Iterator[Box]:
    """Boxes that touch are one cluster, and so are near ones with no text between them."""
    clusters: list[Box] = []
    for box in boxes:
        whole = box
        while near := [one for one in clusters if _belong(one, whole, body)]:
            clusters = [one for one in clusters if one not in near]
            whole = around([whole, *near])
        clusters = [*clusters[-_MOST_CLUSTERS:], whole]
    yield from clusters


def _belong(one: Box, other: Box, body: Sequence[Line]) -> bool:
    if one.meets(other, 2, 2):
        return True
    return one.meets(other, _BESIDE, _BELOW) and not _covers(around([one, other]), body)


def _is_label(line: Line, box: Box, body_size: float) -> bool:
    if line.is_figure or box.holds_middle_of(line.box):
        return not line.is_figure
    is_beside = box.bottom < line.y < box.top and len(line.words) < 3
    is_terse = not line.words or bool(line.cells) or is_beside
    is_slight = line.size < 0.9 * body_size or (is_terse and not _ends_clause(line.text))
    is_narrow = line.box.width < box.width + 4 * body_size
    return is_slight and is_narrow and box.meets(line.box, 1.5 * body_size, 0.9 * body_size)


def _ends_clause(line: str) -> bool:
    return line.endswith((".", ":")) and not line[:-1].isdecimal()


def _is_figure(box: Box, drawn: Sequence[Graphic], rules: int, labels: Sequence[Line]) -> bool:
    if box.width < _SMALLEST[0] or box.height < _SMALLEST[1]:
        return False
    worded = [label for label in labels if label.words and box.holds_middle_of(label.box)]
    rows = [label for label in worded if label.cells]
    if worded and box.height < 3 * worded[0].size:
        return len(drawn) > 1 and bool(rows) and not rules  # a chain of boxes, or else a banner
    if any(one.is_picture for one in drawn):
        return True
    if len(rows) > 1 and 2 * len(rows) > len(labels) and rules > len(drawn) / 2:
        return False  # a table, whose text is worth more than its picture
    return len(drawn) + rules / 2 > _FEW_SHAPES or (bool(labels) and not worded)


def _place(box: Box, lines: Sequence[Line]) -> int:
    """Where the figure comes in the reading order: next to the nearest line in its column."""
    column = [
        (at, line.box)
        for at, line in enumerate(lines)
        if line.left < box.right and line.right > box.left
    ] or list(enumerate(line.box for line in lines))
    middle = (box.top + box.bottom) / 2
    below = [(middle - other.top, at) for at, other in column if other.top < middle]
    if not below:
        return max((at for at, _ in column), default=-1) + 1
    at = min(below)[1]
    while at and lines[at - 1].y < middle and 0 <= lines[at - 1].y - lines[at].y < box.height / 2:
        at -= 1  # past a short line that stands clear of the figure's column
    return at
