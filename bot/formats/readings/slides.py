"""PowerPoint: each slide's title, text, tables and speaker's notes, in the order of the show.

python-pptx read 6 of 8 files alike, but missed SmartArt and exponents, and it knows no sections.
"""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bot.formats.archive import Archive
from bot.formats.markup.symbols import lowered, raised
from bot.formats.readings.document import Block, Document, Entry, body_length
from bot.formats.readings.limits import MAX_PAGES, require_within
from bot.formats.readings.package import office_title, read_xml, relations
from core.engine.text import Part, Style, Text, plain, styled, text
from core.study.readings.reading import ParagraphKind

SHOW = "ppt/presentation.xml"

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_CHAPTER_SLIDE = 1_000  # characters a slide, on average, for each to stand as a chapter
_LISTS = ("body", "obj")
_LOOKS = {"b": Style.BOLD, "i": Style.ITALIC}


class _Slide(NamedTuple):
    title: str
    blocks: list[Block]
    opens_section: bool


def read_slides(archive: Archive) -> Document:
    """Read a presentation. Its sections are the chapters, and brief slides with none make one."""
    show = read_xml(archive, SHOW)
    members = {key: member for key, _, member in relations(archive, SHOW)}
    listed = show.findall("{*}sldIdLst/{*}sldId")
    require_within(len(listed), MAX_PAGES, "slides")
    sections = {
        first.get("id"): section.get("name", "")
        for section in show.iterfind(".//{*}sectionLst/{*}section")
        if (first := section.find(".//{*}sldId")) is not None
    }
    blocks: list[Block] = []
    contents: list[Entry] = []
    first_title = ""
    for item in listed:
        slide = _slide(archive, members.get(item.get(_RELATION, ""), ""))
        first_title = first_title or slide.title
        if len(sections) > 1 and item.get("id") in sections:
            contents.append(Entry(sections[item.get("id")] or slide.title, 0, len(blocks)))
        elif len(sections) < 2 and slide.opens_section:
            contents.append(Entry(slide.title, 0, len(blocks)))
        blocks += slide.blocks
    title = first_title or office_title(archive)
    if contents and any(
        block.kind is ParagraphKind.BULLET for block in blocks[: contents[0].start]
    ):
        contents.insert(0, Entry("Opening", 0, 0))
    is_brief = body_length(blocks) < _CHAPTER_SLIDE * len(listed)
    return Document(tuple(blocks), title, tuple(contents), is_article=is_brief)


def _slide(archive: Archive, member: str) -> _Slide:
    root = read_xml(archive, member)
    shapes = root.iterfind(".//{*}sp")
    heading = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    parts = () if heading is None else heading.iterfind(".//{*}p")
    title = " ".join(" ".join(plain(_runs(part)) for part in parts).split())
    blocks = [Block(text(title), ParagraphKind.HEADING, 1)] if title else []
    blocks += _contents(root, bulleted=True)
    opens_section = False
    for _, kind, target in relations(archive, member):
        if kind == "diagramData":
            blocks += _paragraphs(read_xml(archive, target), ParagraphKind.BULLET)
        elif kind == "notesSlide":
            blocks += _contents(read_xml(archive, target), bulleted=False)
        elif kind == "slideLayout":
            opens_section = read_xml(archive, target).get("type") == "secHead"
    return _Slide(title, blocks, opens_section and bool(title))


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _contents(root: Element, *, bulleted: bool) -> Iterator[Block]:
    for shape in root.iter():
        tag = shape.tag.rpartition("}")[2]
        if tag == "sp" and (role := _role(shape)) not in (*_TITLES, *_FURNITURE):
            is_list = bulleted and role in _LISTS
            yield from _paragraphs(shape, ParagraphKind.BULLET if is_list else ParagraphKind.PROSE)
        elif tag == "tbl" and (table := _table(shape)):
            yield Block(text(table), ParagraphKind.CODE)


def _paragraphs(shape: Element, usual: ParagraphKind) -> Iterator[Block]:
    markers = {
        "buNone": ParagraphKind.PROSE,
        "buChar": ParagraphKind.BULLET,
        "buAutoNum": ParagraphKind.STEP,
    }
    for paragraph in shape.iterfind(".//{*}p"):
        if plain(body := _runs(paragraph)).strip():
            own = (markers.get(mark.tag.rpartition("}")[2]) for mark in paragraph.iterfind("*/*"))
            yield Block(body, next(filter(None, own), usual))


def _runs(paragraph: Element) -> Text:
    parts: list[Part] = []
    for run in paragraph:
        if run.tag.endswith("}br"):
            parts.append("\n")
            continue
        words = "".join(piece.text or "" for piece in run.iterfind(".//{*}t"))
        properties = run.find("{*}rPr")
        looks = {} if properties is None else properties.attrib
        if (baseline := looks.get("baseline", "0")) != "0":
            words = lowered(words) if baseline.startswith("-") else raised(words)
        style = sum(look for name, look in _LOOKS.items() if looks.get(name) in ("1", "true"))
        parts.append(styled(Style(style), words))
    return text(*parts)


def _table(table: Element) -> str:
    rows = (
        [" ".join(plain(_runs(part)) for part in cell.iterfind(".//{*}p")) for cell in row]
        for row in (line.findall("{*}tc") for line in table.iterfind("{*}tr"))
    )
    return "\n".join(" | ".join(cells) for cells in rows if any(cells))
