"""The way in: a file of any readable kind, told by its content, becomes a reading."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path, PurePath

from bot.formats.archive import is_zip, open_archive
from bot.formats.encoding import decode_with_notices
from bot.formats.media import kind_of
from bot.formats.readings import docx, epub, slides
from bot.formats.readings.chapters import in_parts, into_chapters
from bot.formats.readings.document import Document
from bot.formats.readings.limits import (
    CHARACTERS,
    MAX_CHARACTERS,
    MAX_MARKUP,
    MAX_TAGS,
    require_within,
)
from bot.formats.readings.markdown import is_markdown, read_markdown
from bot.formats.readings.ocr_extra import has_ocr
from bot.formats.readings.pdf.book import read_pdf
from bot.formats.readings.pdf.scans import read_photo
from bot.formats.readings.pdf.signature import is_pdf
from bot.formats.readings.pictures import Gallery
from bot.formats.readings.plaintext import as_typed, read_plain
from bot.formats.readings.subtitles import into_paragraphs, is_subtitles, read_cues
from bot.formats.readings.webpage import is_html, read_webpage
from core.engine.errors import Refusal
from core.engine.screen import MediaKind
from core.engine.text import clean, clip
from core.engine.wording import phrase, tr
from core.study.readings.reading import MAX_CHAPTERS, MAX_TITLE, Chapter, ReadingFile

_FIRST_WORDS = 40  # characters
_EMPTY = phrase(
    "This file has no text to read. Nothing was stored. Check that it is the one you meant."
)
_UNKNOWN_ZIP = phrase(
    "This zip file is not an EPUB, DOCX or PPTX. Nothing was stored. "
    "Unpack it, or save the document in one of those formats, and send that."
)


def read_reading(
    path: Path, name: str, media_dir: Path | None = None, *, sample: bool = False
) -> ReadingFile:
    """Read a file as a reading. `name` only ever supplies a missing title.

    Its pictures are written into `media_dir` under their digests, and without one none is kept.
    Of a scan, a `sample` is the first pages only.
    """
    with path.open("rb") as source:
        head = source.read(1_024)
    gallery = Gallery(media_dir)
    if is_zip(head):
        return _divided(_read_zip(path, gallery), _title_from(name), gallery)
    if is_pdf(head):
        return _divided(read_pdf(path, gallery, sample=sample), _title_from(name), gallery)
    if has_ocr() and kind_of(head) is MediaKind.PICTURE:
        return _divided(read_photo(path), _title_from(name), gallery)
    require_within(
        path.stat().st_size, MAX_MARKUP, tr("bytes of text", context="after a round number")
    )
    content, notices = decode_with_notices(path.read_bytes())
    reading = read_text(content, name, media_dir)
    return replace(reading, notices=(*notices, *reading.notices))


def read_text(source: str, name: str, media_dir: Path | None = None) -> ReadingFile:
    """Read the text of a file that is already decoded."""
    return _read_titled(source, _title_from(name), Gallery(media_dir))


def read_pasted(source: str) -> ReadingFile:
    """Read pasted text. If it shows no title, its first words are used."""
    return _read_titled(source, clip(source[:1_000], _FIRST_WORDS), Gallery())


def _read_titled(source: str, title: str, gallery: Gallery) -> ReadingFile:
    source = unicodedata.normalize("NFC", source).replace("\u00a0", " ")
    if is_html(source):
        return _divided(as_typed(read_webpage(source, gallery)), title, gallery)
    require_within(len(source), MAX_CHARACTERS, CHARACTERS)
    if is_subtitles(source):
        paragraphs = tuple(into_paragraphs(read_cues(source)))
        return _checked(ReadingFile(title, (Chapter(title, paragraphs),)))
    document = read_markdown(source, gallery) if is_markdown(source) else read_plain(source)
    return _divided(document, title, gallery)


def _read_zip(path: Path, gallery: Gallery) -> Document:
    with open_archive(path, MAX_TAGS) as archive:
        if epub.CONTAINER in archive:
            return epub.read_epub(archive, gallery)
        if docx.BODY in archive:
            return as_typed(docx.read_docx(path, archive, gallery))
        if slides.SHOW in archive:
            return slides.read_slides(archive, gallery)
    raise Refusal(_UNKNOWN_ZIP)


def _divided(document: Document, title: str, gallery: Gallery) -> ReadingFile:
    reading = _checked(into_chapters(document, title))
    return replace(reading, notices=(*document.notices, *gallery.notices))


def _title_from(name: str) -> str:
    stem = re.sub(r"\.[A-Za-z0-9]{1,8}$", "", PurePath(clean(name)).name)
    words = stem if " " in stem else re.sub(r"[-_]+", " ", stem)
    title = clip(words, MAX_TITLE) or tr("Untitled")
    return title[0].upper() + title[1:]


def _checked(reading: ReadingFile) -> ReadingFile:
    length = sum(len(chapter.plain) for chapter in reading.chapters)
    if not length:
        raise Refusal(_EMPTY)
    require_within(length, MAX_CHARACTERS, CHARACTERS)
    require_within(
        len(reading.chapters), MAX_CHAPTERS, tr("chapters", context="after a round number")
    )
    return replace(reading, chapters=tuple(p for c in reading.chapters for p in in_parts(c)))
