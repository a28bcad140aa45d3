"""The way in: a file of any readable kind, told by its content, becomes a reading."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path, PurePath

from bot.formats.archive import is_zip, open_archive
from bot.formats.encoding import decode_with_notices
from bot.formats.readings import docx, epub, slides
from bot.formats.readings.chapters import in_parts, into_chapters
from bot.formats.readings.document import Document
from bot.formats.readings.limits import (
    MAX_CHAPTERS,
    MAX_CHARACTERS,
    MAX_MARKUP,
    MAX_TAGS,
    require_within,
)
from bot.formats.readings.markdown import is_markdown, read_markdown
from bot.formats.readings.pdf.book import is_pdf, read_pdf
from bot.formats.readings.plaintext import as_typed, read_plain
from bot.formats.readings.subtitles import into_paragraphs, is_subtitles, read_cues
from bot.formats.readings.webpage import is_html, read_webpage
from core.engine.errors import Refusal
from core.engine.text import clean, clip
from core.study.readings.reading import MAX_TITLE, Chapter, ReadingFile

_FIRST_WORDS = 40  # characters
_EMPTY = "This file has no text to read. Nothing was stored. Check that it is the one you meant."
_UNKNOWN_ZIP = (
    "This zip file is not an EPUB, DOCX or PPTX. Nothing was stored. "
    "Unpack it, or save the document in one of those formats, and send that."
)


def read_reading(path: Path, name: str) -> ReadingFile:
    """Read a file as a reading. `name` only ever supplies a missing title."""
    with path.open("rb") as source:
        head = source.read(1_024)
    if is_zip(head):
        document = _read_zip(path)
        reading = _checked(into_chapters(document, _title_from(name)))
        return replace(reading, notices=document.notices)
    if is_pdf(head):
        return _checked(into_chapters(read_pdf(path), _title_from(name)))
    require_within(path.stat().st_size, MAX_MARKUP, "bytes of text")
    content, notices = decode_with_notices(path.read_bytes())
    return replace(read_text(content, name), notices=notices)


def read_text(source: str, name: str) -> ReadingFile:
    """Read the text of a file that is already decoded."""
    return _read_titled(source, _title_from(name))


def read_pasted(source: str) -> ReadingFile:
    """Read pasted text. If it shows no title, its first words are used."""
    return _read_titled(source, clip(source[:1_000], _FIRST_WORDS))


def _read_titled(source: str, title: str) -> ReadingFile:
    source = unicodedata.normalize("NFC", source).replace("\u00a0", " ")
    if is_html(source):
        return _checked(into_chapters(as_typed(read_webpage(source)), title))
    require_within(len(source), MAX_CHARACTERS, "characters")
    if is_subtitles(source):
        paragraphs = tuple(into_paragraphs(read_cues(source)))
        return _checked(ReadingFile(title, (Chapter(title, paragraphs),)))
    read = read_markdown if is_markdown(source) else read_plain
    return _checked(into_chapters(read(source), title))


def _read_zip(path: Path) -> Document:
    with open_archive(path, MAX_TAGS) as archive:
        if epub.CONTAINER in archive:
            return epub.read_epub(archive)
        if docx.BODY in archive:
            return as_typed(docx.read_docx(path, archive))
        if slides.SHOW in archive:
            return slides.read_slides(archive)
    raise Refusal(_UNKNOWN_ZIP)


def _title_from(name: str) -> str:
    stem = re.sub(r"\.[A-Za-z0-9]{1,8}$", "", PurePath(clean(name)).name)
    words = stem if " " in stem else re.sub(r"[-_]+", " ", stem)
    title = clip(words, MAX_TITLE) or "Untitled"
    return title[0].upper() + title[1:]


def _checked(reading: ReadingFile) -> ReadingFile:
    length = sum(len(chapter.plain) for chapter in reading.chapters)
    if not length:
        raise Refusal(_EMPTY)
    require_within(length, MAX_CHARACTERS, "characters")
    require_within(len(reading.chapters), MAX_CHAPTERS, "chapters")
    return replace(reading, chapters=tuple(p for c in reading.chapters for p in in_parts(c)))
