"""A file's format, from its content alone. Kinds that we do not read are refused by name."""

import re
from enum import Enum, auto
from pathlib import Path

from bot.formats.anki.reader import is_package
from bot.formats.archive import is_zip, open_archive
from bot.formats.media import kind_of
from core.engine.errors import Refusal
from core.engine.screen import MediaKind


class Format(Enum):
    """Which reader takes a file."""

    ANKI_PACKAGE = auto()
    WORKBOOK = auto()
    DOCUMENT = auto()  # PDF, EPUB, DOCX or PPTX
    EXPORT = auto()  # our own JSON
    TEXT = auto()


_HEAD_BYTES = 4096
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OLD_OFFICE_MB = 50

_SAVE_AS_DOCX = "Save it as DOCX or PDF"
_UNPACK = "Unpack it, choose one file"
_UNREAD = (
    (rb"\{\\rtf", "an RTF document", _SAVE_AS_DOCX),
    (rb"(?s:.{60})BOOKMOBI", "a Kindle book", "Convert it to EPUB"),
    (rb"AT&TFORM", "a DjVu scan", "Get a copy with real text, as PDF or EPUB,"),
    (rb"SQLite format 3\0", "a bare database", "In Anki, choose File › Export to get an .apkg,"),
    (rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh\d1AY", "an archive", _UNPACK),
)
_ZIP_MEMBERS = {
    "xl/workbook.xml": Format.WORKBOOK,
    "xl/workbook.bin": Format.WORKBOOK,
    "META-INF/container.xml": Format.DOCUMENT,
    "word/document.xml": Format.DOCUMENT,
    "ppt/presentation.xml": Format.DOCUMENT,
}
_JSON = re.compile(rb'[\s\xbb-\xff]*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_EXPORT = re.compile(rb'"format"\s*:\s*"lorebound"')
_WRAPPED_EXPORT = re.compile(rb"(?:```|//|#).*\n\s*\{\s*" + _EXPORT.pattern)


def detect(path: Path) -> Format:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise Refusal("This file is empty. Nothing was imported. Save it again and send that.")
    if is_zip(head):
        return _inside_zip(path)
    if re.search(rb"(?m)^\W*%PDF-\d", head[:1024]):
        return Format.DOCUMENT
    if _WRAPPED_EXPORT.match(head):
        return Format.EXPORT  # whose reader names the line that does not belong
    if _JSON.match(narrow := head.replace(b"\0", b"")):
        if _EXPORT.search(narrow) or _EXPORT.search(path.read_bytes()):
            return Format.EXPORT
        raise _unread("JSON from another program", "Export the cards from it as CSV or .apkg")
    if head.startswith(_OLD_OFFICE):
        return _old_office(path)
    for signature, kind, advice in _UNREAD:
        if re.match(signature, head):
            raise _unread(kind, advice)
    if b"\0" in head and (media := kind_of(head)) is not MediaKind.FILE:
        raise Refusal(
            f"This is a {media}, not a deck or a reading. Nothing was imported. "
            "To put a picture or a sound on a card, use /add."
        )
    return Format.TEXT


def _unread(kind: str, advice: str) -> Refusal:
    return Refusal(
        f"This is {kind}, which I cannot read. Nothing was imported. {advice} and send that."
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
            raise _unread("an OpenDocument text or presentation", "Save it as DOCX, PPTX or PDF")
        if "Index/Document.iwa" in archive:
            raise _unread("a Pages, Numbers or Keynote file", "Export it as DOCX, XLSX or PDF")
    raise _unread("a zip archive", _UNPACK)


def _old_office(path: Path) -> Format:
    """One container holds .doc, .ppt, .xls and every Office file that has a password."""
    with path.open("rb") as file:
        content = file.read(_OLD_OFFICE_MB << 20)
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise _unread("an Office file with a password", "Save a copy without one")
    if "Workbook\0".encode("utf-16-le") in content:
        return Format.WORKBOOK
    raise _unread("an old Word or PowerPoint file", "Save it as DOCX or PPTX")
