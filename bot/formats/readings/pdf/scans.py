"""Scanned pages and photographs, read by the optional `ocr` extra."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from bot.formats.readings.document import Document
from bot.formats.readings.limits import MAX_SCANNED_PAGES
from bot.formats.readings.ocr_extra import NEEDS_OCR, has_ocr
from bot.formats.readings.pdf.layout import Layout, body_size
from bot.formats.readings.pdf.lines import Line
from bot.formats.readings.pdf.margins import without_furniture
from bot.formats.readings.pictures import open_picture
from core.engine.errors import Refusal
from core.engine.wording import phrase

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1_800  # pixels
SAMPLE_PAGES = 2

_SCANNED = phrase(
    "This PDF is scanned: its pages are pictures, with no text in them. Nothing was stored. "
    "Run it through text recognition (OCR), for example with OCRmyPDF, and send the result. "
    "Or {remedy}",
    remedy=NEEDS_OCR,
)
_TOO_LONG = phrase(
    "This scan has more than {most} pages, which is the limit for text recognition. Nothing "
    "was stored. Send it in parts, or run it through OCRmyPDF and send the result.",
    most=MAX_SCANNED_PAGES,
)
_UNOPENED = phrase("I could not open this picture. Nothing was stored. Send it as a JPEG or a PNG.")
_NO_TEXT = phrase(
    "I found no text to read in this. Nothing was stored. I know the Latin alphabet and Chinese, "
    "and need a sharp, upright picture. To put a picture on a card, use /add."
)
_RECOGNISED = phrase(
    "The text was recognised from pictures. Expect some slips, and no bold or figures."
)
_BODY = 11.0  # points
_LARGER = 1.35  # than the usual line, to be a heading; a line's measured height is rough
_LEAST_LETTERS = 20


def read_photo(path: Path) -> Document:
    def photo(_page: int) -> "Image":
        try:
            return open_picture(path, LONGEST_SIDE)
        except (OSError, ValueError, SyntaxError) as error:
            raise Refusal(_UNOPENED) from error

    return read_scan(1, photo, sample=False)


def read_scan(pages: int, picture_of: Callable[[int], "Image"], *, sample: bool) -> Document:
    """Recognise the text of each page or, for a `sample`, of the first ones that have any."""
    if not has_ocr():
        raise Refusal(_SCANNED)
    if pages > MAX_SCANNED_PAGES:
        raise Refusal(_TOO_LONG)
    recognise = _recogniser()
    printed: list[list[Line]] = []
    while len(printed) < pages and not (sample and sum(map(bool, printed)) >= SAMPLE_PAGES):
        number = len(printed)
        printed.append(list(_lines(recognise(picture_of(number)), number)))
    if sum(len(line.text) for page in printed for line in page) < _LEAST_LETTERS:
        raise Refusal(_NO_TEXT)
    notices = [_RECOGNISED]
    if len(printed) < pages:
        notices.append(
            phrase(
                "This preview is of the first {shown} of its {total} pages.",
                shown=len(printed),
                total=pages,
            )
        )
    kept = without_furniture(printed, body_size(printed))
    blocks = tuple(paragraph.block for paragraph in Layout(kept).paragraphs())
    return Document(blocks, notices=tuple(notices))


def _recogniser() -> Callable[["Image"], list[tuple[Any, str]]]:
    """Gives each piece of text in a picture, after its four corners, clockwise from top left."""
    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,  # it turns some upright lines over, and they are lost
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    }
    engine = import_module("rapidocr").RapidOCR(params=settings)

    def recognise(picture: "Image") -> list[tuple[Any, str]]:
        found = engine(picture)
        return list(zip(found.boxes.tolist(), found.txts, strict=True)) if found.txts else []

    return recognise


def _lines(found: Sequence[tuple[Any, str]], page: int) -> Iterator[Line]:
    """The pieces as lines, levelled if the page was tilted, and at a book's size of type."""
    pieces = [(corners, " ".join(words.split())) for corners, words in found if words.strip()]
    if not pieces:
        return
    tilt = median((b[1] - a[1]) / max(b[0] - a[0], 1) for (a, b, _, _), _ in pieces)
    heights = [(d[1] - a[1] + c[1] - b[1]) / 2 for (a, b, c, d), _ in pieces]
    usual = max(median(heights), 1)
    scale = 1.2 * _BODY / usual
    lines = []
    for ((a, b, c, d), words), height in zip(pieces, heights, strict=True):
        x, y = (a[0] + c[0]) / 2, (a[1] + b[1] + c[1] + d[1]) / 4
        size = round(_BODY * height / usual) if height > _LARGER * usual else _BODY
        left, right = (scale * (edge + tilt * y) for edge in (a[0], b[0]))
        lines.append(Line(words, page, left, right, -scale * (y - tilt * x), size))
    yield from _in_reading_order(lines)


def _in_reading_order(lines: Sequence[Line]) -> Iterator[Line]:
    """Top to bottom, and column by column where hardly a line crosses the middle."""
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    right = [line for line in lines if line.left > middle - _BODY]
    across = sum(line.left < middle - _BODY and line.right > middle + _BODY for line in lines)
    is_double = len(right) > 0.3 * len(lines) and across < 0.2 * len(lines)
    columns = [[line for line in lines if line not in right], right] if is_double else [lines]
    for column in columns:
        rows: list[list[Line]] = []
        for line in sorted(column, key=lambda line: -line.y):
            if rows and rows[-1][0].y - line.y < line.size / 2:
                rows[-1].append(line)
            else:
                rows.append([line])
        for row in rows:
            row.sort(key=lambda line: line.left)
            yield row[0]._replace(text=" ".join(line.text for line in row), right=row[-1].right)
