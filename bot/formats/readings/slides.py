"""PowerPoint: each slide's title, text, tables and speaker's notes, in the order of the show.

python-pptx read 6 of 8 files alike, but missed SmartArt and exponents, and it knows no sections.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bot.formats.archive import Archive
from bot.formats.markup.maths import readable
from bot.formats.markup.symbols import lowered, raised
from bot.formats.readings import omml
from bot.formats.readings.document import Block, Document, Entry, body_length
from bot.formats.readings.limits import MAX_PAGES, require_within
from bot.formats.readings.package import office_title, read_xml, relations, tag_of
from bot.formats.readings.pictures import Gallery
from bot.formats.readings.wrapping import list_item
from core.engine.text import Part, Style, Text, cut, plain, styled, text
from core.engine.wording import tr
from core.study.readings.reading import ParagraphKind

SHOW = "ppt/presentation.xml"

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_EMBEDDED = _RELATION.removesuffix("id") + "embed"
_FIXED = re.compile("courier|consol|mono(?!type)|menlo", re.IGNORECASE)
_LOGO = 1_000_000  # English Metric Units, or about an inch; a picture that is less wide and high
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_CHAPTER_SLIDE = 1_000  # characters a slide, on average, for each to stand as a chapter
_DIAGRAM = 3  # free shapes with a few words each
_LABEL_WORDS = 3
_LISTS = ("body", "obj")
_MARKERS = {
    "buNone": ParagraphKind.PROSE,
    "buChar": ParagraphKind.BULLET,
    "buAutoNum": ParagraphKind.STEP,
}
_LOOKS = {"b": Style.BOLD, "i": Style.ITALIC}


class _Slide(NamedTuple):
    title: str
    blocks: list[Block]
    opens_section: bool


def read_slides(archive: Archive, gallery: Gallery | None = None) -> Document:
    """Read a presentation. Its sections are the chapters, and brief slides with none make one."""
    show = read_xml(archive, SHOW)
    members = {key: member for key, _, member in relations(archive, SHOW)}
    listed = show.findall("{*}sldIdLst/{*}sldId")
    require_within(len(listed), MAX_PAGES, tr("slides", context="after a round number"))
    sections = {
        first.get("id"): section.get("name", "")
        for section in show.iterfind(".//{*}sectionLst/{*}section")
        if (first := section.find(".//{*}sldId")) is not None
    }
    blocks: list[Block] = []
    contents: list[Entry] = []
    first_title = ""
    for item in listed:
        is_cover = item is listed[0] and len(listed) > 1  # whose pictures are logos
        member = members.get(item.get(_RELATION, ""), "")
        slide = _slide(archive, member, Gallery() if is_cover or not gallery else gallery)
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
        contents.insert(0, Entry(tr("Opening", context="chapter"), 0, 0))
    is_brief = body_length(blocks) < _CHAPTER_SLIDE * len(listed)
    return Document(tuple(blocks), title, tuple(contents), is_article=is_brief)


def _slide(archive: Archive, member: str, gallery: Gallery) -> _Slide:
    root = read_xml(archive, member)
    for fallback in root.findall(".//{*}Fallback"):
        fallback.clear()  # a picture of the equation that stands beside it
    shapes = root.iterfind(".//{*}sp")
    heading = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    parts = () if heading is None else heading.iterfind(".//{*}p")
    title = " ".join(" ".join(plain(_runs(part)) for part in parts).split())
    blocks = [Block(text(title), ParagraphKind.HEADING, 1)] if title else []
    blocks += _contents(root, bulleted=True)
    opens_section = False
    shown = list(_pictures(root))
    for key, kind, target in relations(archive, member):
        if key in shown and (picture := gallery.add_member(archive, target)):
            blocks.append(Block((), ParagraphKind.FIGURE, picture=picture))
        elif kind == "diagramData":
            blocks += _paragraphs(read_xml(archive, target), ParagraphKind.BULLET)
        elif kind == "notesSlide":
            blocks += _contents(read_xml(archive, target), bulleted=False)
        elif kind == "slideLayout":
            opens_section = read_xml(archive, target).get("type") == "secHead"
    return _Slide(title, blocks, opens_section and bool(title))


def _pictures(root: Element) -> Iterator[str]:
    """The relation of each picture on a slide, logos and icons aside."""
    for picture in root.iterfind(".//{*}pic"):
        size, file = picture.find(".//{*}xfrm/{*}ext"), picture.find(".//{*}blip")
        sides = [] if size is None else [side for side in size.attrib.values() if side.isdecimal()]
        if file is not None and max(map(int, sides), default=_LOGO) >= _LOGO:
            yield file.get(_EMBEDDED, "")


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _contents(root: Element, *, bulleted: bool) -> Iterator[Block]:
    """The text of the shapes. The labels of a drawn diagram come last, as its caption."""
    labels = {one: label for one in root.iterfind(".//{*}sp") if (label := _label(one))}
    labels = labels if len(labels) >= _DIAGRAM else {}
    for shape in root.iter():
        tag = tag_of(shape)
        if tag == "sp" and (role := _role(shape)) not in (*_TITLES, *_FURNITURE):
            is_list = bulleted and role in _LISTS
            usual = ParagraphKind.BULLET if is_list else ParagraphKind.PROSE
            yield from () if shape in labels else _paragraphs(shape, usual)
        elif tag == "tbl" and (table := _table(shape)):
            yield Block(text(table), ParagraphKind.TABLE)
    if labels:
        listed = " · ".join(dict.fromkeys(labels.values()))
        yield Block(text(f"[{listed}]"), ParagraphKind.FIGURE)


def _label(shape: Element) -> str:
    """The words of a free shape that has only a few."""
    words = " ".join(plain(_runs(one)) for one in shape.iterfind(".//{*}p")).split()
    is_brief = len(words) <= _LABEL_WORDS and len("".join(words)) <= 10 * _LABEL_WORDS
    return " ".join(words) if is_brief and not _role(shape) else ""


def _paragraphs(shape: Element, usual: ParagraphKind) -> Iterator[Block]:
    blocks = (_paragraph(one, usual) for one in shape.iterfind(".//{*}p"))
    for is_code, group in groupby((one for one in blocks if one.line), _is_code):
        if is_code:
            yield Block(text("\n".join(one.plain for one in group)), ParagraphKind.CODE)
        else:
            yield from group


def _paragraph(paragraph: Element, usual: ParagraphKind) -> Block:
    body = _runs(paragraph)
    latex = tuple(map(omml.to_latex, paragraph.iterfind(".//{*}oMath")))
    if latex and paragraph.find("{*}r") is None:
        return Block(body, ParagraphKind.FORMULA, latex=latex)
    own = (_MARKERS.get(tag_of(mark)) for mark in paragraph.iterfind("*/*"))
    block = Block(body, next(filter(None, own), usual), latex=latex)
    if not _is_code(block) and (typed := list_item(block.plain)):
        return block._replace(text=cut(body, len(block.plain) - len(typed[1])), kind=typed[0])
    return block


def _is_code(block: Block) -> bool:
    return all(Style.CODE in span.style for span in block.text if span.text.strip())


def _runs(paragraph: Element) -> Text:
    parts: list[Part] = []
    for run in paragraph:
        if run.tag.endswith("}br"):
            parts.append("\n")
            continue
        if equations := run.findall(".//{*}oMath"):
            parts += (readable(omml.to_latex(equation)) for equation in equations)
            continue
        words = "".join(piece.text or "" for piece in run.iterfind(".//{*}t"))
        properties = run.find("{*}rPr")
        looks = {} if properties is None else properties.attrib
        if (baseline := looks.get("baseline", "0")) != "0":
            words = lowered(words) if baseline.startswith("-") else raised(words)
        style = sum(look for name, look in _LOOKS.items() if looks.get(name) in ("1", "true"))
        font = run.find("{*}rPr/{*}latin")
        if font is not None and _FIXED.search(font.get("typeface", "")):
            style = Style.CODE
        parts.append(styled(Style(style), words))
    return text(*parts)


def _table(table: Element) -> str:
    rows = (
        [" ".join(plain(_runs(part)) for part in cell.iterfind(".//{*}p")) for cell in row]
        for row in (line.findall("{*}tc") for line in table.iterfind("{*}tr"))
    )
    return "\n".join(" | ".join(cells) for cells in rows if any(cells))
