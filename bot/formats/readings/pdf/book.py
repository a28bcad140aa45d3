"""A PDF as a document: its paragraphs, and its bookmarks as the contents list."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from bot.formats.archive import DAMAGED
from bot.formats.readings import titles
from bot.formats.readings.document import Document, Entry
from bot.formats.readings.limits import MAX_CHARACTERS, MAX_PAGES, require_within
from bot.formats.readings.pdf.layout import Layout, Placed, body_size
from bot.formats.readings.pdf.lines import Line, page_lines
from bot.formats.readings.pdf.margins import without_furniture
from core.engine.errors import Refusal
from core.engine.text import clean
from core.study.readings.reading import MAX_TITLE

_SCANNED = (
    "This PDF is scanned: its pages are pictures, with no text in them. Nothing was stored. "
    "Run it through text recognition (OCR), for example with OCRmyPDF, and send the result."
)
_UNOPENED = {
    pdfium.FPDF_ERR_PASSWORD: (
        "This PDF is locked with a password. Nothing was stored. Send a copy without one."
    ),
    pdfium.FPDF_ERR_SECURITY: (
        "This PDF is locked with DRM, so only the seller's own app can open it. "
        "Nothing was stored. Send a DRM-free copy."
    ),
}
_PLACEHOLDER_TITLE = re.compile(
    r"^(?:untitled|microsoft word|powerpoint)|\.\w{2,4}$", re.IGNORECASE
)
_PAGE_BOOKMARK = re.compile(r"(?:page|seite|p\.?)?[ _]*\d+", re.IGNORECASE)
_LEAST_TEXT = 0.15  # of the pages; a scan may have a typed cover


def is_pdf(head: bytes) -> bool:
    return re.search(rb"(?:^|[\r\n])\W*%PDF-\d", head) is not None


def read_pdf(path: Path) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            return _document(pdf)
    except pypdfium2.PdfiumError as error:
        raise Refusal(_UNOPENED.get(error.err_code, DAMAGED)) from error


def _document(pdf: Any) -> Document:
    require_within(len(pdf), MAX_PAGES, "pages")
    printed = list(_pages(pdf))
    pages = without_furniture(printed, body_size(printed))
    blank = [at for at, page in enumerate(pages) if not page]
    if len(blank) > (1 - _LEAST_TEXT) * len(pages) and _has_picture(pdf, blank[len(blank) // 2]):
        raise Refusal(_SCANNED)
    placed = list(Layout(pages).paragraphs())
    title = " ".join(clean(pdf.get_metadata_value("Title")).split())
    return Document(
        tuple(paragraph.block for paragraph in placed),
        "" if _PLACEHOLDER_TITLE.search(title) else title,
        tuple(_bookmarks(pdf, placed)),
    )


def _pages(pdf: Any) -> Iterator[list[Line]]:
    length = 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as textpage:
            length += textpage.count_chars()
            require_within(length, MAX_CHARACTERS, "characters")
            yield page_lines(textpage, number)


def _has_picture(pdf: Any, number: int) -> bool:
    with closing(pdf[number]) as page:
        return any(part.type != pdfium.FPDF_PAGEOBJ_TEXT for part in page.get_objects())


def _bookmarks(pdf: Any, placed: Sequence[Placed]) -> Iterator[Entry]:
    pages = [paragraph.first.page for paragraph in placed]
    for bookmark in pdf.get_toc():
        title = " ".join(clean(bookmark.get_title()).split())
        target = bookmark.get_dest()
        page = target.get_index() if target else None
        if page is None or _PAGE_BOOKMARK.fullmatch(title):
            continue
        start, end = bisect_left(pages, page), bisect_left(pages, page + 1)
        yield Entry(title, bookmark.level, start + _place(title, _top(target), placed[start:end]))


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
        is_close = shown[at].endswith(wanted) or wanted.endswith(shown[at])
        if shown[at] == wanted or (is_close and page[at].block.is_heading):
            is_labelled = at and (label := titles.label(page[at - 1].block.line)) and not label.rest
            return at - 1 if is_labelled else at
    return below[0] if below else len(page)
