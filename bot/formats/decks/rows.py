"""Splitting text into rows of cells."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from core.engine.wording import phrase, tr
from core.study.cards.drafts import require_few_enough

_BLANK_LINES = re.compile(r"\n+")
_QUOTED_AFTER_TAB = re.compile(r'\t"[^"\t]+"(?:[\t\n]|\Z)')
# A cell's text whose own quotes were not doubled: they have a backslash, or they come in pairs.
_UNDOUBLED = r'(?:\\"|[^"\n]|(?<=[ (=>"])"[^"\s][^"\n]*+")++'
_QUOTE_AT_AN_EDGE = re.compile(r'^ ?"[^\s-].|..[^\d\s-]" ?$')  # not inches, ditto or an umlaut

TORN = phrase("A quotation mark is not closed, or not opened. Add the other one, or remove it")


class Row(NamedTuple):
    """The cells that start on one line of a text, or one row of a sheet, counted from 1.

    A row `is_torn` if a quote round a cell lacks its partner, so that the cells cannot be trusted.
    """

    number: int
    cells: list[str]
    is_torn: bool = False

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


class UnreadableTable(Exception):
    """No row of a table can be a card. The message says why and what to do, with no full stop."""


def place_name(unit: str, number: int) -> str:
    """As in "row 12". Every note has one, so it is plain text, which is lighter than a phrase."""
    match unit:
        case "row":
            return tr("row {number}", number=number)
        case "line":
            return tr("line {number}", number=number)
        case "card":
            return tr("card {number}", number=number)
    return f"{unit} {number}"


def heading_words(heading: str) -> list[str]:
    """A heading's words, in small letters and without accents."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading.casefold()))
    return re.findall(r"[^\W_]+|^#$", unicodedata.normalize("NFC", bare).strip())


def split_rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    """Empty lines give no row. Quotes count only when they enclose a whole cell.

    The `csv` module drops them from `"Four score" speech`, and lets one that is never closed
    swallow the rest of the file. Quizlet and people write both.
    """
    is_csv = separator in ",;"
    quotes_count = is_csv or (separator == "\t" and bool(_QUOTED_AFTER_TAB.search(text)))
    at, number, count = 0, first_line, 0
    while at < len(text):
        if blank := _BLANK_LINES.match(text, at):
            at, number = blank.end(), number + len(blank[0])
            continue
        end = text.find("\n", at) + 1 or len(text) + 1
        line, is_torn = text[at : end - 1], False
        if is_csv and (enclosed := _in_other_quotes(line, separator)):
            cells = enclosed
        elif '"' in line or "“" in line:
            cells, end, is_torn = _quoted_cells(text, at, separator)
            if is_csv and len(cells) == 1 and re.fullmatch(rf".+{separator}\S.*", cells[0]):
                # A spreadsheet that took each line for one cell saves it in quotes.
                cells, _, is_torn = _quoted_cells(cells[0], 0, separator)
        else:
            cells = line.split(separator)
        count += any(cells[1:])
        require_few_enough(count)
        yield Row(number, cells, is_torn and quotes_count)
        number += text.count("\n", at, end)
        at = end


def _in_other_quotes(line: str, separator: str) -> list[str]:
    """The cells of a line that has every one of them in single or curly quotes."""
    if line[0] not in "'‘“" or line[-1] not in "'’”":
        return []
    cells = re.split(rf"['’”]{separator} ?['‘“”]", line[1:-1])
    return [re.sub(r"['\\]'", "'", cell) for cell in cells] if len(cells) > 1 else []


def _quoted_cells(text: str, at: int, separator: str) -> tuple[list[str], int, bool]:
    """The cells of the row that starts at `at`, where it ends, and whether it is torn."""
    cells, bare, end = [], [], at
    for found in _cell_pattern(separator).finditer(text, at):
        strict, loose, curly, plain, stop = found.groups()
        if plain is not None:
            cells.append(plain)
            bare.append(plain)
        elif strict is not None:
            cells.append(strict.replace('""', '"'))
        else:
            cells.append(curly or loose.replace('\\"', '"'))
        end = found.end()
        if stop != separator:
            break
    is_unpaired = len(re.findall('["“”„]', "".join(bare))) % 2 == 1
    return cells, end, is_unpaired and any(map(_QUOTE_AT_AN_EDGE.search, bare))


@lru_cache(maxsize=64)
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    pad = "" if separator.startswith(" ") else " *"
    curly = rf"[^“”\n{mark}]*+{mark}[^“”\n]*+" if separator in ",;" else "(?!)"
    enclosed = rf'"((?:[^"]++|"")*+)"|"({_UNDOUBLED})"|[“”]({curly})”'
    return re.compile(rf"(?:{pad}(?:{enclosed}){pad}|([^\n]*?))({mark}|\n|\Z)")
