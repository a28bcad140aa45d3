"""Dividing a document into chapters: which level of its contents list a reader means by that."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress, dropwhile, pairwise

from bot.formats.markup.figures import table_figure
from bot.formats.markup.html import MAX_TABLE_WIDTH
from bot.formats.markup.maths import noted
from bot.formats.readings import titles
from bot.formats.readings.boilerplate import is_imprint, is_prose, without_gutenberg
from bot.formats.readings.captions import with_captions
from bot.formats.readings.document import Block, Document, Entry, body_length
from bot.formats.readings.headings import contents_from_headings, looks_like_title
from bot.formats.readings.references import with_references
from bot.formats.readings.titles import Division
from core.engine.text import clip, pages, plain
from core.engine.wording import tr
from core.study.cards.figures import Figure
from core.study.outline.structure import back_matter_role
from core.study.readings.numbering import printed_number
from core.study.readings.reading import (
    LONGEST_CHAPTER,
    MAX_TITLE,
    Chapter,
    Paragraph,
    ParagraphKind,
    ReadingFile,
    is_about_the_book,
)

_PART = 40_000
_MAX_DEPTH = 8
_LONG_OPENING = 3_000  # characters before the first chapter that make a chapter of their own
_CAPTION = 400  # characters that a title page may hold and still say nothing
_WHOLE_BOOK = 0.9  # an entry with this share of the text is the book itself
_FEW = 4  # entries; among more, even the longest is a chapter
_TITLE_BLOCKS = 3
_EMAIL = re.compile(r"[^@\s]+@[\w.-]+")
_MATTER = re.compile(r"(?i)appendi(?:ces|xes)|(?:front|back|end|main) ?matter")
_CONTENT = (ParagraphKind.BULLET, ParagraphKind.STEP, ParagraphKind.CODE, ParagraphKind.TABLE)


@dataclass(frozen=True, slots=True)
class _Section:
    """An entry with the blocks that it covers, those of its children included."""

    title: str
    start: int
    end: int
    children: tuple["_Section", ...] = ()
    part: str = ""
    parts: tuple[str, ...] = ()  # the entries that it stands under
    opens_page: bool = False


def into_chapters(document: Document, fallback_title: str) -> ReadingFile:
    document = without_gutenberg(document)
    document = _without_blanks(document, with_references(with_captions(document.blocks)))
    if titles.is_default(document.title):
        document = replace(document, title="")
    blocks = document.blocks
    sections = _choose(blocks, document.contents, document.title)
    if len(sections) < 2 and not document.is_article:
        sections = _choose(blocks, contents_from_headings(blocks), document.title)
    lead = blocks[: sections[0].start] if len(sections) > 1 else blocks
    title = clip(document.title or _shown_title(lead) or fallback_title, MAX_TITLE)
    language = _language(document.language)
    if len(sections) < 2:
        return ReadingFile(title, (_chapter(title, blocks),), language)
    chapters = [
        replace(_chapter(name, blocks[one.start : one.end]), parts=one.parts)
        for name, one in _named(_numbered(sections, blocks))
    ]
    opening = _opening(lead, [one.title for one in sections])
    if body_length(opening) >= _LONG_OPENING:
        names = (block.line for block in lead if titles.is_unnumbered_chapter(block.line))
        chapters.insert(0, _chapter(next(names, tr("Opening", context="chapter")), opening))
    elif body_length(opening) >= _CAPTION or not (document.contents or _is_front_matter(lead)):
        first = chapters[0]
        chapters[0] = replace(first, paragraphs=_paragraphs(opening) + first.paragraphs)
    return ReadingFile(title, tuple(chapters), language)


def in_parts(chapter: Chapter) -> list[Chapter]:
    """An overlong chapter cut into parts, since a whole chapter is loaded to show each page."""
    if len(chapter.plain) <= LONGEST_CHAPTER:
        return [chapter]
    parts: list[list[Paragraph]] = []
    room = 0
    for paragraph in chapter.paragraphs:
        for piece in (
            pages(paragraph.text, _PART) if len(paragraph.plain) > _PART else [paragraph.text]
        ):
            if room <= 0:
                parts.append([])
                room = _PART
            parts[-1].append(replace(paragraph, text=piece))
            room -= len(plain(piece))
    return [
        replace(chapter, title=f"{chapter.title} ({number})", paragraphs=tuple(part))
        for number, part in enumerate(parts, 1)
    ]


def _without_blanks(document: Document, blocks: Sequence[Block]) -> Document:
    """The document with these blocks, less those that have neither text nor a picture."""
    is_kept = [bool(block.text or block.picture) for block in blocks]
    before = [0, *accumulate(is_kept)]
    return replace(
        document,
        blocks=tuple(compress(blocks, is_kept)),
        contents=tuple(
            entry._replace(start=before[min(entry.start, len(blocks))])
            for entry in document.contents
        ),
    )


def _language(tag: str) -> str:
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return code if len(code) == 2 and code.isalpha() else ""


def _shown_title(lead: Sequence[Block]) -> str:
    """The largest heading at the top, or else a first line that looks like one."""
    worded = [block for block in lead[: 3 * _TITLE_BLOCKS] if titles.is_wording(block.line)]
    top = [block for block in worded[:_TITLE_BLOCKS] if not titles.is_apparatus(block.line)]
    if headings := [block for block in top if block.is_heading]:
        return min(headings, key=lambda block: block.rank).line
    is_bare = top and top[0].kind is ParagraphKind.PROSE and "\n" not in top[0].plain
    return top[0].line if is_bare and looks_like_title(top[0].line) else ""


def _choose(blocks: Sequence[Block], entries: Sequence[Entry], title: str) -> list[_Section]:
    sections = _tree(sorted(entries, key=lambda entry: entry.start), len(blocks))
    while whole := _whole_book(sections, blocks):
        at = sections.index(whole)
        own = _Section(whole.title, whole.start, whole.children[0].start)
        is_long = body_length(filter(is_prose, blocks[own.start : own.end])) >= _LONG_OPENING
        inner = (own, *whole.children) if is_long else whole.children
        sections = (*sections[:at], *inner, *sections[at + 1 :])
    chapters = [one for one in _open_parts(sections, blocks) if _is_worth_reading(one, blocks)]
    while chapters and _is_title_page(chapters[0], blocks, title):
        del chapters[0]
    return chapters


def _tree(entries: Sequence[Entry], end: int, level: int = 0) -> tuple[_Section, ...]:
    if not entries or level > _MAX_DEPTH:
        return ()
    tops = [0]
    for at, entry in enumerate(entries[1:], 1):
        if entry.depth <= entries[tops[-1]].depth:
            tops.append(at)
    sections = []
    for at, following in pairwise([*tops, len(entries)]):
        stop = entries[following].start if following < len(entries) else end
        children = _tree(entries[at + 1 : following], stop, level + 1)
        title, _, start, opens_page = entries[at]
        sections.append(_Section(title, start, stop, children, opens_page=opens_page))
    return tuple(sections)


def _whole_book(sections: Sequence[_Section], blocks: Sequence[Block]) -> _Section | None:
    """The entry that only wraps the others, as a book's title does."""
    sections = [one for one in sections if one.children or _is_worth_reading(one, blocks)]
    lengths = [body_length(blocks[one.start : one.end]) for one in sections]
    for section, length in zip(sections, lengths, strict=True):
        is_chapter = len(sections) > _FEW or (len(sections) > 1 and titles.label(section.title))
        if section.children and not is_chapter and length >= _WHOLE_BOOK * sum(lengths):
            return section
    return None


def _open_parts(
    sections: Sequence[_Section], blocks: Sequence[Block], parts: tuple[str, ...] = ()
) -> Iterator[_Section]:
    """Put the chapters of each part in its place."""
    part = parts[-1] if parts else ""
    are_parts = _are_roman_parts(sections)
    for section in sections:
        if titles.division(section.title) in (Division.VOLUME, Division.PART):
            part = section.title
        is_divided = section.children and not back_matter_role(section.title)  # a key, by chapter
        if is_divided and (are_parts or _holds_chapters(section, blocks)):
            within = (*parts, clip(section.title, MAX_TITLE))
            end = section.children[0].start
            yield _Section(section.title, section.start, end, part=section.title, parts=within)
            yield from _open_parts(section.children, blocks, within)
        else:
            yield replace(section, part=part, parts=parts)


def _are_roman_parts(sections: Sequence[_Section]) -> bool:
    """Whether these are "I Basics", "II Graphs" and so on, over entries that each start a page."""
    holders = [section for section in sections if section.children]
    labels = [titles.label(section.title) for section in holders]
    roman = sum(
        bool(one and one.division is Division.NUMBER and one.number.isalpha()) for one in labels
    )
    inner = [child.opens_page for section in holders for child in section.children]
    return 2 * roman > len(holders) and sum(inner) > 0.8 * len(inner)


def _holds_chapters(section: _Section, blocks: Sequence[Block]) -> bool:
    own = titles.label(section.title)
    printed = [
        titles.label(child.title)
        or next((titles.label(one.line) for one in blocks[child.start : child.start + 1]), None)
        for child in section.children
    ]
    chapters = [one for one in printed if one and one.division is Division.CHAPTER]
    word = own.number.split()[0] if own else ""
    if 2 * sum(one.number.split()[0] != word for one in chapters) > max(len(printed), 2):
        return True  # as a unit or an unnumbered part is, over "Chapter 1" and "Chapter 2"
    if own and (own.division is Division.CHAPTER or own.number.isdecimal()):
        return False
    if titles.is_apparatus(section.title) or _MATTER.fullmatch(section.title):
        return True
    if own and own.division is not Division.NUMBER:
        return True
    inner = Counter(titles.division(child.title) for child in section.children)
    named = inner[Division.CHAPTER] + inner[Division.PART]
    length = body_length(blocks[section.start : section.end])
    if own or length > _LONG_OPENING * len(section.children):
        named += inner[Division.NUMBER]
    return 2 * named >= len(section.children)


def _is_worth_reading(section: _Section, blocks: Sequence[Block]) -> bool:
    if titles.is_apparatus(section.title):
        return False
    body = _below_title(section.title, blocks[section.start : section.end])
    if _MATTER.fullmatch(section.title) and section.title == section.part:
        return False
    if section.title == section.part and not section.children and not any(map(is_prose, body)):
        return False
    return body_length(body) > 0


def _is_title_page(section: _Section, blocks: Sequence[Block], title: str) -> bool:
    """Whether a book's first entry is its title, its author or its imprint."""
    if titles.label(section.title) or titles.is_unnumbered_chapter(section.title):
        return False
    body = blocks[section.start : section.end]
    prose = body_length(filter(is_prose, body))
    is_named = titles.letters(section.title) == titles.letters(title)
    if _is_front_matter(body):
        return prose < (_LONG_OPENING if is_named or section.start == 0 else 1)
    return is_named and prose < _CAPTION


def _is_front_matter(blocks: Sequence[Block]) -> bool:
    return any(titles.is_contents(block.line) or is_imprint(block) for block in blocks)


def _numbered(sections: Sequence[_Section], blocks: Sequence[Block]) -> Sequence[_Section]:
    """Put printed numbers into titles that lack them, where counting would give other numbers."""
    body = list(dropwhile(lambda one: is_about_the_book(one.title), sections))
    printed = {
        one: found[1]
        for one in body
        for block in blocks[one.start : one.start + 1]
        if block.is_heading and titles.division(block.line) in (Division.CHAPTER, Division.NUMBER)
        if (found := printed_number(block.line)) and not titles.label(one.title)
        if not block.line.endswith(" C")  # the third appendix, and not the hundredth chapter
    }
    counted = {one: number for number, one in enumerate(body, 1)}
    is_in_order = all(one < after for one, after in pairwise(printed.values()))
    if 2 * len(printed) < len(body) or printed.items() <= counted.items() or not is_in_order:
        return sections
    return [
        replace(one, title=f"{printed[one]}. {one.title}") if one in printed else one
        for one in sections
    ]


def _named(sections: Sequence[_Section]) -> Iterator[tuple[str, _Section]]:
    """The sections with their titles, adding the part's name where chapter titles repeat."""
    seen = Counter(section.title for section in sections)
    for section in sections:
        repeats = seen[section.title] > 1 and section.part not in ("", section.title)
        yield f"{section.part} · {section.title}" if repeats else section.title, section


def _opening(lead: Sequence[Block], chapter_titles: Sequence[str]) -> list[Block]:
    """What is worth keeping of the text before the first chapter."""
    listed = {titles.letters(title) for title in chapter_titles}
    is_listing = any(titles.is_contents(block.line) for block in lead)
    return [
        block
        for block in lead
        if titles.letters(block.line) not in listed
        and (is_prose(block) or (block.kind in _CONTENT and not is_listing))
        and not _EMAIL.fullmatch(block.line)
    ]


def _chapter(title: str, blocks: Sequence[Block]) -> Chapter:
    body = list(_below_title(title, blocks))
    while body and body[-1].is_heading:
        body.pop()
    return Chapter(clip(title, MAX_TITLE) or tr("Untitled"), _paragraphs(body or blocks))


def _below_title(title: str, blocks: Sequence[Block]) -> Sequence[Block]:
    """The blocks without the opening lines that only repeat the title."""
    wanted = titles.letters(title)
    for at, block in enumerate(blocks[:_TITLE_BLOCKS]):
        shown, label = titles.letters(block.line), titles.label(block.line)
        if label and block.is_heading and (label.rest or label.division is not Division.NUMBER):
            shown = titles.letters(label.rest)
        is_keyed = at and label and back_matter_role(title)  # "Chapter 1" under "Answer key"
        if shown not in wanted or block.picture or is_keyed:
            return blocks[at:]
    return blocks[_TITLE_BLOCKS:]


def _paragraphs(blocks: Sequence[Block]) -> tuple[Paragraph, ...]:
    """The blocks, with each heading's level counted from the headings that it stands under."""
    paragraphs: list[Paragraph] = []
    above: list[int] = []
    for body, kind, rank, latex, picture in blocks:
        if is_heading := kind is ParagraphKind.HEADING:
            above = [*(one for one in above if one < rank), rank]
        level = len(above) if is_heading else 0
        number = rank if kind is ParagraphKind.STEP else 0
        paragraph = Paragraph(body, kind, level=level, latex=latex, picture=picture, number=number)
        paragraphs.append(_with_figures(paragraph))
    return tuple(paragraphs)


def _with_figures(paragraph: Paragraph) -> Paragraph:
    figures: list[Figure] = []
    for latex in paragraph.latex:
        noted(latex, figures)
    if paragraph.kind is ParagraphKind.TABLE and not paragraph.picture:
        rows = paragraph.plain.split("\n")
        is_wide = max(map(len, rows)) > MAX_TABLE_WIDTH
        if is_wide and (table := table_figure([row.split(" | ") for row in rows])):
            figures = [table]
    return replace(paragraph, figures=tuple(figures)) if figures else paragraph
