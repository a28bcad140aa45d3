"""A Word document's paragraphs and tables as cards, with their tabs and cells intact."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from bot.formats.archive import is_zip, open_archive
from bot.formats.decks.markdown import card_share
from bot.formats.decks.reader import read_deck
from bot.formats.decks.rows import Row
from bot.formats.decks.separators import best_split
from bot.formats.decks.table import NoCards, Table, read_tables, under_header
from bot.formats.readings.docx import BODY
from bot.formats.readings.limits import MAX_TAGS
from bot.formats.readings.package import aligned, attribute, read_xml, tag_of
from core.engine.text import clean
from core.engine.wording import phrase
from core.study.cards.drafts import DeckFile
from core.study.cards.file_layout import Layout, Purpose

_NO_ENTRY = re.compile(r"(?i)title|subtitle|heading|toc|contents")
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MOSTLY = 0.7


def read_word_list(path: Path, deck: str, layout: Layout) -> DeckFile | None:
    """The document as a deck. None if it is no DOCX.

    Unless a deck was asked for, prose gives None too, as does a worksheet with blanks to fill in.
    """
    if (body := _body(path)) is None:
        return None
    if layout.purpose is Purpose.DECK:
        return _read(body, deck, layout)
    try:
        file = _read(body, deck, layout)
    except NoCards:
        return None
    return file if file and file.notes else None


def _read(body: Element, deck: str, layout: Layout) -> DeckFile | None:
    entries = (_words(item) for item in _within(body, "p") if not _NO_ENTRY.match(_style(item)))
    text = "\n\n".join(entry.strip() for entry in entries if entry.strip())
    grids = [_table(item, deck, layout, at) for at, item in enumerate(_within(body, "tbl"), 1)]
    tables = [table for table in grids if any(row.filled > 1 for row in table.rows)]
    tabled = sum(len(cell) for table in tables for row in table.rows for cell in row.cells)
    is_wanted = layout.purpose is Purpose.DECK
    if tabled > (0.5 if is_wanted else _MOSTLY) * (tabled + len(text)):
        return read_tables(tables, layout)
    return read_deck(text, deck, layout) if is_wanted or _is_list(text) else None


def _body(path: Path) -> Element | None:
    with path.open("rb") as file:
        if not is_zip(file.read(4)):
            return None
    with open_archive(path, MAX_TAGS) as archive:
        return read_xml(archive, BODY).find("{*}body") if BODY in archive else None


def _is_list(text: str) -> bool:
    """A stricter test than for a text file, as most documents are for reading."""
    split = best_split(text)
    if split and split.convincing and split.separator not in ",;，" and len(split.rows) > 1:
        return split.coverage >= _MOSTLY
    return card_share(text) >= _MOSTLY


def _within(parent: Element, name: str) -> Iterator[Element]:
    """The children of that name in their order, with those that a content control wraps."""
    for child in parent:
        for one in child.findall("{*}sdtContent/*") if tag_of(child) == "sdt" else [child]:
            if tag_of(one) == name:
                yield one


def _table(table: Element, deck: str, layout: Layout, place: int) -> Table:
    """A cell that spans columns is followed by empty ones. One across all heads a section."""
    rows, merged = [], set()
    for number, row in enumerate(_within(table, "tr"), 1):
        cells: list[str] = []
        for cell in (written := list(_within(row, "tc"))):
            merge = cell.find("{*}tcPr/{*}vMerge")
            if merge is not None and _value(merge) != "restart":
                merged.add((number, len(cells)))
            span = _value(cell.find("{*}tcPr/{*}gridSpan"))
            cells.append("\n".join(map(_words, cell.iterfind(".//{*}p"))).strip())
            cells += [""] * (int(span) - 1 if re.fullmatch(r"\d\d?", span) else 0)
        if len(written) > 1:
            rows.append(Row(number, cells))
    found = under_header(deck, rows, layout)
    return replace(found, merged=frozenset(merged), within=phrase("table {number}", number=place))


def _words(paragraph: Element) -> str:
    words = ""
    for run in paragraph.iterfind(".//{*}r"):
        names = ((tag_of(part), part.text or "") for part in run)
        piece = "".join(text if name == "t" else _MARKS.get(name, "") for name, text in names)
        words += aligned(piece, _value(run.find("{*}rPr/{*}vertAlign")))
    return clean(words).replace("\xa0", " ")


def _style(paragraph: Element) -> str:
    return _value(paragraph.find("{*}pPr/{*}pStyle"))


def _value(setting: Element | None) -> str:
    return attribute(setting, "val")
