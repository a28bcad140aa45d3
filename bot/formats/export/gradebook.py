"""The gradebook as a CSV in which names stay text."""

import csv
import io
import re
from collections.abc import Sequence

from bot.formats.export.csv_file import as_text

# What a spreadsheet would turn into a number, a date or a truth value.
_VALUE = re.compile(
    r"[\W\d]*\d[\W\d]*(?:e[+-]?\d+|[ap]m)?|true|false"
    r"|(?=.*\d)[\W\d]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[\W\d]*",
    re.IGNORECASE,
)


def gradebook_csv(table: Sequence[Sequence[str]]) -> bytes:
    """The first row and column are names. The byte order mark tells Excel that it is UTF-8."""
    file = io.StringIO()
    headings, *rows = table
    # Quoted throughout: where a spreadsheet splits at semicolons, no cell may begin mid-text.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    file.write(f"{headings[0]},")  # bare, since some readers keep a quote that follows the mark
    writer.writerow(map(_name, headings[1:]))
    writer.writerows((_name(name), *map(as_text, cells)) for name, *cells in rows)
    return file.getvalue().encode("utf-8-sig")


def _name(name: str) -> str:
    line = " ".join(name.split())
    return f"'{line}" if _VALUE.fullmatch(line) else as_text(line)
