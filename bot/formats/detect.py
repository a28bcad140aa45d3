"""A file's format, from its content alone. Kinds that we do not read are refused by name."""

import re
from enum import Enum, auto
from pathlib import Path

from bot.formats.anki.reader import is_package
from bot.formats.archive import is_zip, open_archive
from bot.formats.encoding import decode
from bot.formats.media import extension_of, kind_of
from bot.formats.readings.ocr_extra import NEEDS_OCR, has_ocr
from bot.formats.readings.pdf.signature import is_pdf
from core.engine.errors import Refusal
from core.engine.screen import MediaKind
from core.engine.wording import phrase, tr


class Format(Enum):
    """Which reader takes a file."""

    ANKI_PACKAGE = auto()
    WORKBOOK = auto()
    DOCUMENT = auto()  # PDF, EPUB, DOCX, PPTX or a photo of text
    EXPORT = auto()  # our own JSON
    TEXT = auto()


_HEAD_BYTES = 4096
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OLD_OFFICE_MB = 50

_UNPACK = phrase("Unpack it, choose one file and send that.")
_UNREAD = {
    ".rtf": (phrase("an RTF document"), phrase("Save it as DOCX or PDF and send that.")),
    ".mobi": (phrase("a Kindle book"), phrase("Convert it to EPUB and send that.")),
    ".djvu": (
        phrase("a DjVu scan"),
        phrase("Get a copy with real text, as PDF or EPUB, and send that."),
    ),
    ".db": (
        phrase("a bare database"),
        phrase("In Anki, choose File › Export to get an .apkg, and send that."),
    ),
    **dict.fromkeys((".rar", ".7z", ".gz", ".xz", ".zst", ".bz2"), (phrase("an archive"), _UNPACK)),
}
_MEDIA = {
    MediaKind.PICTURE: phrase("This is a picture, not a deck or a reading."),
    MediaKind.SOUND: phrase("This is a sound, not a deck or a reading."),
    MediaKind.VIDEO: phrase("This is a video, not a deck or a reading."),
}
_ZIP_MEMBERS = {
    "xl/workbook.xml": Format.WORKBOOK,
    "xl/workbook.bin": Format.WORKBOOK,
    "META-INF/container.xml": Format.DOCUMENT,
    "word/document.xml": Format.DOCUMENT,
    "ppt/presentation.xml": Format.DOCUMENT,
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_EXPORT = r'"format"\s*:\s*"lorebound"'
_WRAPPED_EXPORT = re.compile(r"(?:```|//|#).*\n\s*\{\s*" + _EXPORT)


def detect(path: Path) -> Format:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise Refusal(tr("This file is empty. Nothing was imported. Save it again and send that."))
    if is_zip(head):
        return _inside_zip(path)
    if is_pdf(head):
        return Format.DOCUMENT
    if head.startswith(_OLD_OFFICE):
        return _old_office(path)
    if (unread := extension_of(head, _UNREAD)) and (b"\0" in head or unread == ".rtf"):
        raise _unread(*_UNREAD[unread])
    if b"\0" in head and (media := kind_of(head)) is not MediaKind.FILE:
        is_picture = media is MediaKind.PICTURE
        if is_picture and has_ocr():
            return Format.DOCUMENT
        advice = tr("Nothing was imported. To put a picture or a sound on a card, use /add.")
        if is_picture:
            advice += " " + tr("For a photo of notes, {remedy}", remedy=NEEDS_OCR)
        raise Refusal(f"{_MEDIA[media]} {advice}")
    return Format.EXPORT if _is_export(head, path) else Format.TEXT


def _is_export(head: bytes, path: Path) -> bool:
    try:
        opening = decode(head)
    except Refusal:
        return False  # whether it is text is judged on the whole file
    if _WRAPPED_EXPORT.match(opening):
        return True  # its reader names the line that does not belong
    if not _JSON.match(opening):
        return False
    if re.search(_EXPORT, opening) or re.search(_EXPORT.encode(), path.read_bytes()):
        return True
    raise _unread(
        tr("JSON from another program"),
        tr("Export the cards from it as CSV or .apkg and send that."),
    )


def _unread(kind: str, advice: str) -> Refusal:
    return Refusal(
        tr(
            "This is {kind}, which I cannot read. Nothing was imported. {advice}",
            kind=kind,
            advice=advice,
        )
    )


def _inside_zip(path: Path) -> Format:
    with open_archive(path) as archive:
        if is_package(archive):
            return Format.ANKI_PACKAGE
        for member, found in _ZIP_MEMBERS.items():
            if member in archive:
                return found
        declared = archive.read("mimetype", 1024) if "mimetype" in archive else b""
        if b"opendocument.spreadsheet" in declared:
            return Format.WORKBOOK
        if b"epub" in declared or any(name.startswith("word/") for name in archive.names):
            return Format.DOCUMENT
        if b"opendocument" in declared:
            raise _unread(
                tr("an OpenDocument text or presentation"),
                tr("Save it as DOCX, PPTX or PDF and send that."),
            )
        if "Index/Document.iwa" in archive:
            raise _unread(
                tr("a Pages, Numbers or Keynote file"),
                tr("Export it as DOCX, XLSX or PDF and send that."),
            )
    raise _unread(tr("a zip archive"), _UNPACK)


def _old_office(path: Path) -> Format:
    """The format of an OLE file: .doc, .ppt, .xls or any Office file with a password."""
    with path.open("rb") as file:
        content = file.read(_OLD_OFFICE_MB << 20)
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise _unread(
            tr("an Office file with a password"), tr("Save a copy without one and send that.")
        )
    if "Workbook\0".encode("utf-16-le") in content:
        return Format.WORKBOOK
    raise _unread(
        tr("an old Word or PowerPoint file"), tr("Save it as DOCX or PPTX and send that.")
    )
