"""XLSX, XLS and ODS workbooks. Each sheet of cards becomes a subdeck."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.formats.archive import is_zip, open_archive
from bot.formats.decks.delimited import delimited_table, is_delimited
from bot.formats.decks.displayed import Place, displayed
from bot.formats.decks.rows import Row
from bot.formats.decks.table import Table, read_tables, under_header
from core.engine.errors import Refusal
from core.engine.text import clean
from core.engine.wording import phrase, tr
from core.study.cards.card import SUBDECK
from core.study.cards.drafts import MAX_CARDS, DeckFile, Skipped
from core.study.cards.file_layout import Layout

MAX_TAGS = 30_000_000  # 60 for each of the most cards that a file may hold

_Merged = frozenset[tuple[int, int]]

_BARE_VALUES = phrase(
    "An XLS file gives bare values: 21% comes as 0.21, and a date before 1900 as 00:00. "
    "If it has such cells, save it as XLSX and send that."
)


def read_workbook(path: Path, deck: str, layout: Layout) -> DeckFile:
    tables: dict[str, Table] = {}
    skipped = []
    shown = _displayed(path)
    for name, rows, merged in _sheets(path, shown or {}):
        if rows is None:
            skipped.append(Skipped(_sheet(name), phrase("It is hidden")))
        elif table := _table(rows, deck, layout):
            tables[name] = replace(table, merged=merged)
        elif rows:
            skipped.append(Skipped(_sheet(name), phrase("It has no two columns of cards")))
    if len(tables) > 1:
        tables = {
            name: replace(table, deck=deck + SUBDECK + name, place="row", within=_sheet(name))
            for name, table in tables.items()
        }
    file = read_tables(list(tables.values()), layout)
    cells = (cell for table in tables.values() for row in table.rows for cell in row.cells)
    if shown is None and any(cell.startswith(("0.", "00:00")) for cell in cells):
        file = replace(file, notices=(*file.notices, _BARE_VALUES))
    whole = set(map(_sheet, tables))
    sheets = len(skipped) + sum(where in whole for where, _ in file.skipped)
    return replace(file, skipped=(*skipped, *file.skipped), skipped_sheets=sheets)


def _sheet(name: str) -> str:
    return phrase("sheet “{name}”", name=name)


def _displayed(path: Path) -> dict[Place, str] | None:
    """The displayed text of cells whose value would mislead. None for XLS, where it is not read."""
    with path.open("rb") as file:
        if not is_zip(file.read(4)):
            return None
    with open_archive(path, MAX_TAGS) as archive:
        return displayed(archive)


def _sheets(
    path: Path, shown: Mapping[Place, str]
) -> Iterator[tuple[str, list[Row] | None, _Merged]]:
    try:
        with path.open("rb") as file:  # given a path, the library would trust its extension
            workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                yield sheet.name, None, frozenset()
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                content = workbook.get_sheet_by_name(sheet.name)
                grid = content.to_python(skip_empty_area=False)
                rows = (
                    Row(n, [_text(shown.get((sheet.name, n, at), v)) for at, v in enumerate(cells)])
                    for n, cells in enumerate(grid, 1)
                    if cells.count("") < len(cells)
                )
                filled = [row for row in rows if row.filled]
                yield sheet.name, filled, _merged(content.merged_cell_ranges or (), len(grid))
    except CalamineError as error:
        raise Refusal(
            tr(
                "This spreadsheet is damaged or has a password. Nothing was imported. "
                "Save it again as XLSX or CSV and send that."
            )
        ) from error


def _merged(ranges: Iterable[tuple[tuple[int, int], tuple[int, int]]], height: int) -> _Merged:
    """The cells that continue the one above them. The library counts rows from 0."""
    cells = (
        (row + 1, column)
        for (top, column), (bottom, _) in ranges
        for row in range(top + 1, min(bottom + 1, height))
    )
    return frozenset(islice(cells, MAX_CARDS))


def _table(rows: list[Row], deck: str, layout: Layout) -> Table | None:
    if any(row.filled > 1 or "{{c" in row.cell(0) for row in rows):
        return under_header(deck, rows, layout)
    pasted = "\n".join("".join(row.cells) for row in rows)  # a CSV that was opened as one column
    return delimited_table(pasted, deck, layout) if is_delimited(pasted) else None


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
        case time() if not value.second:
            return f"{value:%H:%M}"
    return (
        unicodedata.normalize("NFC", clean(str(value)))
        .replace("_x000D_", "")
        .replace("\r\n", "\n")
        .replace("\xa0", " ")
    )
