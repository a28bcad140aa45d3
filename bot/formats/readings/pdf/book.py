"""A PDF as a document: its paragraphs, and its bookmarks as the contents list."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pypdfium2
import pypdfium2.raw as pdfium

from bot.formats.archive import DAMAGED
from bot.formats.readings import titles
from bot.formats.readings.document import Block, Document, Entry
from bot.formats.readings.limits import CHARACTERS, MAX_CHARACTERS, MAX_PAGES, PAGES, require_within
from bot.formats.readings.pdf import figures, scans
from bot.formats.readings.pdf.boxes import Box
from bot.formats.readings.pdf.layout import Layout, Placed, body_size
from bot.formats.readings.pdf.lines import Line, page_lines
from bot.formats.readings.pdf.margins import without_furniture, without_overlays
from bot.formats.readings.pictures import LONGEST_SIDE, Gallery, trimmed
from core.engine.errors import Refusal
from core.engine.text import clean
from core.engine.wording import phrase, phrase_n
from core.study.readings.reading import MAX_TITLE, ParagraphKind

if TYPE_CHECKING:
    from PIL.Image import Image

_UNOPENED = {
    pdfium.FPDF_ERR_PASSWORD: (
        phrase("This PDF is locked with a password. Nothing was stored. Send a copy without one.")
    ),
    pdfium.FPDF_ERR_SECURITY: (
        phrase(
            "This PDF is locked with DRM, so only the seller's own app can open it. "
            "Nothing was stored. Send a DRM-free copy."
        )
    ),
}
_PAGE_BOOKMARK = re.compile(r"(?i)(?:page|seite|p\.?)?[ _]*\d+|(?:slide|folie) \d+(?::.*)?")
_LEAST_TEXT = 0.15  # of the pages; a scan may have a typed cover
_SLIDE = 1_000  # characters that a slide has at most, on average
_PIXELS_A_POINT = 2.5
_MARGIN = 3  # points around a figure


def read_pdf(path: Path, gallery: Gallery | None = None, *, sample: bool = False) -> Document:
    """Read a PDF. Of a scan, a `sample` is the first pages only, which is quicker."""
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            return _document(pdf, gallery or Gallery(), sample=sample)
    except pypdfium2.PdfiumError as error:
        raise Refusal(_UNOPENED.get(error.err_code, DAMAGED)) from error


def _document(pdf: Any, gallery: Gallery, *, sample: bool) -> Document:
    require_within(len(pdf), MAX_PAGES, PAGES)
    printed, drawn = _pages(pdf)
    size = body_size(printed)
    pages = without_furniture(printed, size)
    blank = [at for at, page in enumerate(pages) if not page]
    if len(blank) > (1 - _LEAST_TEXT) * len(pages) and drawn[blank[len(blank) // 2]]:
        return scans.read_scan(len(pdf), partial(_scanned_page, pdf), sample=sample)
    width, height = pdf.get_page_size(len(pdf) // 2) if pages else (0, 0)
    letters = sum(len(line.text) for page in pages for line in page)
    slides = width > height and letters < _SLIDE * len(pages)
    shown = without_overlays(pages) if slides else range(len(pages))
    drawn = figures.without_decoration(drawn)
    pages = [
        figures.with_figures(page, drawn[at], at, size) if at in shown else []
        for at, page in enumerate(pages)
    ]
    placed = list(Layout(pages, slides=slides).paragraphs())
    title = " ".join(clean(pdf.get_metadata_value("Title")).split())
    document = Document(
        tuple(_illustrated(pdf, placed, gallery)),
        title,
        _with_index(tuple(_bookmarks(pdf, placed)), placed),
        is_article=slides,
    )
    unread = sum(any(one.is_picture for one in drawn[at]) for at in blank)
    notice = phrase_n(
        "No text was read on {n} page with only pictures.",
        "No text was read on {n} pages with only pictures.",
        unread,
    )
    return replace(document, notices=(notice,)) if unread else document


def _pages(pdf: Any) -> tuple[list[list[Line]], list[list[figures.Graphic]]]:
    printed, drawn, length = [], [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as textpage:
            length += textpage.count_chars()
            require_within(length, MAX_CHARACTERS, CHARACTERS)
            drawn.append(figures.page_graphics(page))
            printed.append(page_lines(textpage, number, figures.level_rules(drawn[-1])))
    return printed, drawn


def _illustrated(pdf: Any, placed: Sequence[Placed], gallery: Gallery) -> Iterator[Block]:
    for number, group in groupby(placed, lambda one: one.first.page if one.box else None):
        if number is None:
            yield from (one.block for one in group)
            continue
        with closing(pdf[number]) as page:
            for block, _, box in group:
                picture = gallery.add(partial(_cropped, page, box)) if box else None
                is_shown = picture and block.kind is ParagraphKind.FORMULA
                yield block._replace(picture=picture, text=() if is_shown else block.text)


def _cropped(page: Any, box: Box) -> "Image":
    paper = Box(*page.get_bbox())
    gaps = [box.left - paper.left, box.bottom - paper.bottom]
    gaps += (paper.right - box.right, paper.top - box.top)
    crop = [max(gap - _MARGIN, 0) for gap in gaps]
    longest = max(paper.width - crop[0] - crop[2], paper.height - crop[1] - crop[3], 1)
    turned = page.get_rotation()
    page.set_rotation(0)
    scale = min(_PIXELS_A_POINT, LONGEST_SIDE / longest)
    picture: Image = page.render(scale, crop=crop).to_pil().convert("RGB")
    page.set_rotation(turned)
    return trimmed(picture).rotate(-turned, expand=True)


def _scanned_page(pdf: Any, number: int) -> "Image":
    with closing(pdf[number]) as page:
        scale = scans.LONGEST_SIDE / max(*page.get_size(), 1)
        picture: Image = page.render(scale).to_pil().convert("RGB")
    return picture


def _bookmarks(pdf: Any, placed: Sequence[Placed]) -> Iterator[Entry]:
    pages = list(accumulate((paragraph.first.page for paragraph in placed), max))
    for bookmark in pdf.get_toc():
        title = " ".join(clean(bookmark.get_title()).split())
        target = bookmark.get_dest()
        page = target.get_index() if target else None
        if page is None or _PAGE_BOOKMARK.fullmatch(title):
            continue
        start, end = bisect_left(pages, page), bisect_left(pages, page + 1)
        at = _place(title, _top(target), placed[start:end])
        yield Entry(title, bookmark.level, start + at, opens_page=at == 0)


def _with_index(contents: tuple[Entry, ...], placed: Sequence[Placed]) -> tuple[Entry, ...]:
    """An index often has no bookmark, and would be read as the end of the last chapter."""
    for at in range(max((entry.start + 1 for entry in contents), default=len(placed)), len(placed)):
        block, opens_page = placed[at].block, placed[at].first.page > placed[at - 1].first.page
        if opens_page and block.is_heading and titles.is_apparatus(block.line):
            return (*contents, Entry(block.line, 0, at))
    return contents


def _top(target: Any) -> float | None:
    """How far up the page a bookmark points, if it says."""
    mode, view = target.get_view()
    if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1:
        return view[1] or None
    return view[0] if mode == pdfium.PDFDEST_VIEW_FITH and view else None


def _place(title: str, top: float | None, page: Sequence[Placed]) -> int:
    """The paragraph of a page that a bookmark means: the one that shows its title, if any does."""
    wanted = titles.letters(title)
    below = [
        at for at, one in enumerate(page) if top is None or one.first.y <= top + one.first.size / 2
    ]
    shown = [titles.letters(one.block.line[: 2 * MAX_TITLE]) for one in page]
    for at in (*below, *range(len(page))):
        is_close = shown[at] and (shown[at].endswith(wanted) or wanted.endswith(shown[at]))
        if shown[at] == wanted or (is_close and page[at].block.is_heading):
            is_labelled = at and (label := titles.label(page[at - 1].block.line)) and not label.rest
            return at - 1 if is_labelled else at
    return below[0] if below else len(page)
