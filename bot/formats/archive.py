"""Reading zip files that may be damaged or built to exhaust the machine.

A member is only ever handed over as bytes. Its name is a key and never a path on disk, so no name
can lead out of the archive.
"""

import io
import mimetypes
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from core.engine.errors import Refusal
from core.engine.wording import phrase, tr

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["Archive", "is_zip", "open_archive", "zstd"]

MB = 1024 * 1024
MAX_MEMBERS = 500_000
MAX_READ = 200 * MB  # of one member that is held in memory
MAX_UNPACKED = 16_000 * MB
ALWAYS_UNPACKED = 500 * MB  # past this, an archive may grow only MAX_GROWTH times
MAX_GROWTH = 100
# A parser's time and memory go by the tag, and empty tags pack to almost nothing.
ALWAYS_TAGS = 200_000  # past this, a document may have only TAGS_A_BYTE for each packed byte
TAGS_A_BYTE = 10

_CHUNK = MB
_MEDIA = ("image/", "audio/", "video/", "font/")
_ENCRYPTED = 1
_BROKEN = (
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)

DAMAGED = phrase(
    "This file is damaged or was cut short. Nothing was stored. "
    "Download or export it again, then try once more."
)
_LOCKED = phrase(
    "This file is locked with a password. Nothing was stored. Send a copy without one."
)
_UNUSUAL = phrase(
    "This file is packed in a way that I do not read. Nothing was stored. "
    "Export it again from the program that made it."
)


def is_zip(head: bytes) -> bool:
    """Whether a file that starts like this is meant as a zip file, even a damaged one."""
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """An open zip file. All that is read from it counts against one allowance."""

    def __init__(self, source: zipfile.ZipFile, allowance: int) -> None:
        self._source = source
        self._members = {info.filename: info for info in source.infolist() if not info.is_dir()}
        self._allowance = allowance
        self._left = allowance

    @property
    def names(self) -> list[str]:
        """Its files, in the order in which they were packed."""
        return list(self._members)

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def read(self, name: str, most: int = MAX_READ, *, zstandard: bool = False) -> bytes:
        """One member, whole. A missing member means that the archive is damaged."""
        content = bytearray()
        for chunk in self.chunks(name, zstandard=zstandard):
            content += chunk
            if len(content) > most:
                raise _too_large(most)
        return bytes(content)

    def chunks(self, name: str, *, zstandard: bool = False) -> Iterator[bytes]:
        """One member, piece by piece. `zstandard` undoes a second packing inside the zip."""
        if name not in self._members:
            raise Refusal(DAMAGED)
        try:
            with ExitStack() as stack:
                member = stack.enter_context(self._source.open(self._members[name]))
                stream = stack.enter_context(zstd.ZstdFile(member)) if zstandard else member
                while chunk := stream.read(_CHUNK):
                    self._left -= len(chunk)
                    if self._left < 0:
                        raise _too_large(self._allowance)
                    yield chunk
        except _BROKEN as error:
            raise Refusal(DAMAGED) from error


@contextmanager
def open_archive(path: Path, most_tags: int = 0) -> Iterator[Archive]:
    """Open a zip file, or refuse it before anything is unpacked.

    The declared sizes are checked here, so open a file this way before a library unpacks it.
    For a document or a workbook, give the `most_tags` that its XML and HTML may hold.
    """
    allowance = min(MAX_UNPACKED, max(ALWAYS_UNPACKED, path.stat().st_size * MAX_GROWTH))
    with _checked(path, allowance) as source:
        if most_tags:
            _check_tags(Archive(source, allowance), source.infolist(), most_tags)
        yield Archive(source, allowance)


@contextmanager
def archive_in(data: bytes, allowance: int) -> Iterator[Archive]:
    """As `open_archive`, for a zip in memory that may unpack to so many bytes."""
    with _checked(io.BytesIO(data), allowance) as source:
        yield Archive(source, allowance)


@contextmanager
def _checked(file: Path | io.BytesIO, allowance: int) -> Iterator[zipfile.ZipFile]:
    try:
        source = zipfile.ZipFile(file)
    except _BROKEN as error:
        raise Refusal(DAMAGED) from error
    with source:
        _check(source.infolist(), allowance)
        yield source


def _check(members: list[zipfile.ZipInfo], allowance: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise Refusal(
            tr(
                "This file holds more than {most:,} files, which is the limit. Nothing was "
                "stored. Send it in parts.",
                most=MAX_MEMBERS,
            )
        )
    if sum(member.file_size for member in members) > allowance:
        raise _too_large(allowance)
    for member in members:
        if not member.filename:
            raise Refusal(DAMAGED)
        if member.flag_bits & _ENCRYPTED:
            raise Refusal(_LOCKED)
        # zipfile unpacks the other methods with no bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(_UNUSUAL)


def _check_tags(archive: Archive, members: list[zipfile.ZipInfo], most: int) -> None:
    packed = {
        member.filename: member.compress_size
        for member in members
        if not (member.is_dir() or _is_media(member.filename))
    }
    left = limit = min(most, ALWAYS_TAGS + TAGS_A_BYTE * sum(packed.values()))
    for chunk in (chunk for name in packed for chunk in archive.chunks(name)):
        if (left := left - chunk.count(b"<")) < 0:
            raise Refusal(
                tr(
                    "This file unpacks to more than {most:,} tags of markup, which is the limit "
                    "for it. Nothing was stored. Remove its empty paragraphs or rows, or send it "
                    "in parts.",
                    most=limit,
                )
            )


def _is_media(name: str) -> bool:
    return (mimetypes.guess_type(name)[0] or "").startswith(_MEDIA)


def _too_large(limit: int) -> Refusal:
    return Refusal(
        tr(
            "This file unpacks to more than {most:,} MB, which is the limit for it. Nothing was "
            "stored. If it really is that large, send it in parts.",
            most=limit // MB,
        )
    )
