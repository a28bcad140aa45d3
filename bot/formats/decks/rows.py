"""Splitting text into rows of cells."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from core.study.cards.drafts import require_few_enough

_BLANK_LINES = re.compile(r"\n+")


class Row(NamedTuple):
    """The cells that start on one line of a text, or one row of a sheet, counted from 1."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


class UnreadableTable(Exception):
    """No row of a table can be a card. The message says why and what to do, with no full stop."""


def heading_words(heading: str) -> list[str]:
    """A heading's words, in small letters and without accents."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading.casefold()))
    return re.findall(r"[^\W_]+|^#$", unicodedata.normalize("NFC", bare).strip())


def split_rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    """Empty lines give no row. Quotes count only when they enclose a whole cell.

    The `csv` module drops them from `"Four score" speech`, and lets one that is never closed
    swallow the rest of the file. Quizlet and people write both.
    """
    mark = re.escape(separator)
    pad = "" if separator.startswith(" ") else " *"
    cell = re.compile(rf'(?:{pad}"((?:[^"]++|"")*+)"{pad}|([^\n]*?))({mark}|\n|\Z)')
    at, number, count = 0, first_line, 0
    while at < len(text):
        if blank := _BLANK_LINES.match(text, at):
            at, number = blank.end(), number + len(blank[0])
            continue
        end = text.find("\n", at) + 1 or len(text) + 1
        line = text[at : end - 1]
        if '"' in line:
            cells = []
            for found in cell.finditer(text, at):
                quoted, bare, stop = found.groups()
                cells.append(bare if quoted is None else quoted.replace('""', '"'))
                if stop != separator:
                    end = found.end()
                    break
        else:
            cells = line.split(separator)
        count += any(cells[1:])
        require_few_enough(count)
        yield Row(number, cells)
        number += text.count("\n", at, end)
        at = end
