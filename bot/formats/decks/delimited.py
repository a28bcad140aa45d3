"""CSV, TSV and Quizlet's exports: text with a separator between the cells."""

import re
from collections import Counter
from dataclasses import replace

from bot.formats.decks.records import find_marks, split_cards
from bot.formats.decks.rows import Row, split_rows
from bot.formats.decks.separators import best_split
from bot.formats.decks.table import Table, under_header
from core.engine.wording import phrase
from core.study.cards.file_layout import Layout

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_LIST_MARK = re.compile(r"\s*(?:[-*•]|\d{1,4}[.)])\s+(?=\S)")
_BOLD_EDGE = re.compile(r"^\*\*|\*\*$")
_DASHES = (" - ", " – ", " — ")
_ANY_SEPARATOR = tuple(
    map(re.compile, (r"\t", r" [-=|] | ?[–—→] ?", r": |：|=|  +", r"- | -", ";", ",", " "))
)
_COMMENT = re.compile(r"(?:#|//) ")


def is_delimited(text: str) -> bool:
    split = best_split(text)
    return bool(_EXCEL_HINT.match(text) or find_marks(text) or (split and split.convincing))


def delimited_table(text: str, deck: str, layout: Layout) -> Table:
    if hint := _EXCEL_HINT.match(text):
        separator, text, spaced = hint[1], text[hint.end() - 1 :], False
    elif marks := find_marks(text):
        return under_header(deck, split_cards(text, marks), layout, "card")
    else:
        split = best_split(text)
        separator, spaced = (split.separator, split.spaced) if split else ("\t", False)
    if separator in _DASHES:
        text = _with_one_dash(text, separator)
    rows = [row for row in split_rows(text, separator) if not _is_comment(row)]
    notice = _swallowed_rows(rows, separator)
    if layout.likelier:
        rows = [_divided_anyhow(row) for row in rows]
    if separator == "  ":
        rows = [Row(row.number, list(filter(str.strip, row.cells)) or [""]) for row in rows]
    table = under_header(deck, rows, layout, "line")
    rows = list(table.rows)
    if separator != "\t":
        rows = _rejoined(rows, separator, len(table.headings), tight=not spaced)
    elif not table.headings:
        rows = _unaligned(rows)
    if separator not in ",;" and _usual_width(rows, tight=False) == 2:
        rows = _continued(rows)
    return replace(table, rows=_without_list_marks(rows), notice=notice)


def _swallowed_rows(rows: list[Row], separator: str) -> str:
    """A notice if a quoted cell holds lines like the file's rows, as two stray quotes make it."""
    for row in rows if separator in ",;\t" else ():
        first, *others = separator.join(row.cells).split("\n")
        if others and len(row.cells) > 1:
            widths = {len(re.findall(rf"{separator}\S", line)) for line in (first, *others)}
            if widths == {len(row.cells) - 1}:
                return phrase(
                    "Lines {first:,} to {last:,} are one card, because quotation marks "
                    "enclose them. If they are several, remove those marks.",
                    first=row.number,
                    last=row.number + len(others),
                )
    return ""


def _with_one_dash(text: str, dash: str) -> str:
    """A word processor turns some of a list's hyphens into longer dashes, and leaves others."""
    return re.sub(rf"(?m)^(?!.*{dash})(\S.{{0,40}}?) [-–—] ", rf"\1{dash}", text)


def _divided_anyhow(row: Row) -> Row:
    """A line that lacks the file's separator, divided at the surest one that it has."""
    for separator in _ANY_SEPARATOR if row.filled == 1 else ():
        cells = separator.split("".join(row.cells).strip(), maxsplit=1)
        if len(cells) == 2 and all(cells):
            return Row(row.number, cells)
    return row


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and bool(_COMMENT.match(row.cells[0]))


def _usual_width(rows: list[Row], *, tight: bool) -> int:
    """The usual number of cells in a row.

    In a `tight` file no space follows a separator, so a comma with one is part of the text.
    """
    widths = Counter(
        max(1 + sum(not (tight and cell[:1] == " ") for cell in row.cells[1:]), 2)
        for row in rows[:1000]
        if len(row.cells) > 1
    )
    return max(sorted(widths), key=widths.__getitem__, default=2)


def _rejoined(rows: list[Row], separator: str, width: int, *, tight: bool) -> list[Row]:
    """Put back together the cells that an unquoted separator has cut."""
    width = width or _usual_width(rows, tight=tight and separator in ",;")
    for row in rows:
        cells = row.cells
        while len(cells) > width and not cells[-1].strip():
            cells.pop()
        for at in range(len(cells) - 1, 0, -1) if tight and len(cells) > width else ():
            if len(cells) > width and cells[at].startswith(" "):
                cells[at - 1] += separator + cells.pop(at)
        if len(cells) > width:
            cells[width - 1 :] = [separator.join(cells[width - 1 :])]
    return rows


def _unaligned(rows: list[Row]) -> list[Row]:
    """The rows without the empty cells left by lining up two columns with several tabs."""
    if all(row.filled <= 2 and row.cell(0) and row.cells[-1] for row in rows):
        return [row._replace(cells=list(filter(str.strip, row.cells))) for row in rows]
    return rows


def _continued(rows: list[Row]) -> list[Row]:
    """The rows, with each line that has no separator joined to the back of the card above."""
    kept: list[Row] = []
    follows = 0
    for row in rows:
        is_rest = len(row.cells) == row.filled == 1 and "{{c" not in row.cells[0]
        if is_rest and not row.is_torn and row.number == follows and len(kept[-1].cells) == 2:
            kept[-1].cells[1] = f"{kept[-1].cells[1].rstrip()}\n{row.cells[0].strip()}"
        else:
            kept.append(row)
        follows = row.number + 1 if row.filled else 0
    return kept


def _without_list_marks(rows: list[Row]) -> list[Row]:
    if len(rows) > 1 and all(_LIST_MARK.match(row.cells[0]) for row in rows if row.filled > 1):
        for row in rows:
            if mark := _LIST_MARK.match(row.cells[0]):
                cells = (row.cells[0][mark.end() :], *row.cells[1:])
                row.cells[:] = [_BOLD_EDGE.sub("", cell) for cell in cells]
    return rows
