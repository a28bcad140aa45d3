"""What a spreadsheet shows where its bare value would mislead: 21%, x², and a date before 1900."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import TypeAlias
from xml.etree.ElementTree import Element

from bot.formats.archive import Archive
from bot.formats.readings.package import aligned, attribute, read_xml, relations

Place: TypeAlias = tuple[str, int, int]  # a sheet's name, a row from 1 and a column from 0

_BOOK, _STYLES, _STRINGS = "xl/workbook.xml", "xl/styles.xml", "xl/sharedStrings.xml"
_BUILT_IN = {"9": "0%", "10": "0.00%", **dict.fromkeys(("14", "15", "16", "17", "22"), "yy")}
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_DAY_ZERO = date(1899, 12, 30)

_CONTENT = "content.xml"
_MOST_REPEATS = 1000


def displayed(archive: Archive) -> dict[Place, str]:
    """The displayed text of such cells in XLSX or ODS. Only sheets that may have any are parsed."""
    return dict(_in_xlsx(archive) if _BOOK in archive else _in_ods(archive))


def _in_xlsx(archive: Archive) -> Iterator[tuple[Place, str]]:
    formats, scripts = _number_formats(archive), _scripted_strings(archive)
    members = {key: member for key, _, member in relations(archive, _BOOK)}
    is_likely = scripts or any("%" in code for code in formats.values())
    for sheet in read_xml(archive, _BOOK).iterfind(".//{*}sheet"):
        member = members.get(attribute(sheet, "id"))
        if not member or not (is_likely or b"<v>-" in archive.read(member)):
            continue
        for cell in read_xml(archive, member).iterfind(".//{*}c"):
            value, kind, shown = cell.findtext("{*}v") or "", cell.get("t", "n"), None
            if kind == "s":
                shown = scripts.get(value)
            elif kind == "n":
                shown = _number(value, formats.get(cell.get("s", "0"), ""))
            if shown and (address := _ADDRESS.fullmatch(cell.get("r", ""))):
                column = sum(26**at * (ord(c) - 64) for at, c in enumerate(address[1][::-1]))
                yield (sheet.get("name", ""), int(address[2]), column - 1), shown


def _number_formats(archive: Archive) -> Mapping[str, str]:
    """The number formats by style number, without their literal text."""
    if _STYLES not in archive:
        return {}
    root = read_xml(archive, _STYLES)
    own = root.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN | {item.get("numFmtId", ""): item.get("formatCode", "") for item in own}
    styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): _LITERAL.sub("", codes.get(xf.get("numFmtId", ""), "")) for at, xf in styles}


def _scripted_strings(archive: Archive) -> Mapping[str, str]:
    """The shared strings that have a superscript or subscript, by their number."""
    if _STRINGS not in archive or b"vertAlign" not in archive.read(_STRINGS):
        return {}

    def words(run: Element) -> str:
        align = run.find("{*}rPr/{*}vertAlign")
        return aligned(run.findtext("{*}t") or "", "" if align is None else align.get("val", ""))

    return {
        str(at): "".join(map(words, item.iterfind("{*}r")))
        for at, item in enumerate(read_xml(archive, _STRINGS).iterfind("{*}si"))
        if item.find(".//{*}vertAlign") is not None
    }


def _number(value: str, code: str) -> str | None:
    with suppress(ValueError, OverflowError):
        if "%" in code:
            return f"{float(value) * 100:.12g}%"
        if value.startswith("-") and "y" in code.lower():
            return str(_DAY_ZERO + timedelta(float(value)))
    return None


def _in_ods(archive: Archive) -> Iterator[tuple[Place, str]]:
    """The displayed text of such cells in an ODS file, where each cell carries it."""
    if _CONTENT not in archive or b'"percentage"' not in archive.read(_CONTENT):
        return
    for sheet in read_xml(archive, _CONTENT).iterfind(".//{*}table"):
        for rows, row in _numbered(sheet.iterfind(".//{*}table-row"), "number-rows-repeated"):
            for columns, cell in _numbered(iter(row), "number-columns-repeated"):
                if attribute(cell, "value-type") == "percentage":
                    name, shown = attribute(sheet, "name"), "".join(cell.itertext()).strip()
                    yield from (((name, r + 1, c), shown) for r in rows for c in columns)


def _numbered(items: Iterator[Element], repeats: str) -> Iterator[tuple[range, Element]]:
    """Each row or cell with the range of positions that it covers, as ODS writes repeats once."""
    start = 0
    for item in items:
        written = attribute(item, repeats)
        count = int(written) if written.isdecimal() and len(written) < 9 else 1
        yield range(start, start + min(count, _MOST_REPEATS)), item
        start += count
