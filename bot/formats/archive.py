"""Reading zip files that may be damaged or built to exhaust the machine.

A member is only ever handed over as bytes. Its name is a key and never a path on disk, so no name
can lead out of the archive.
"""

import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from core.engine.errors import Refusal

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

_CHUNK = MB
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

DAMAGED = (
    "This file is damaged or was cut short. Nothing was stored. "
    "Download or export it again, then try once more."
)
_LOCKED = "This file is locked with a password. Nothing was stored. Send a copy without one."
_UNUSUAL = (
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
def open_archive(path: Path) -> Iterator[Archive]:
    """Open a zip file, or refuse it before anything is unpacked.

    The declared sizes are checked here, so open a file this way before a library unpacks it.
    """
    allowance = min(MAX_UNPACKED, max(ALWAYS_UNPACKED, path.stat().st_size * MAX_GROWTH))
    try:
        source = zipfile.ZipFile(path)
    except _BROKEN as error:
        raise Refusal(DAMAGED) from error
    with source:
        _check(source.infolist(), allowance)
        yield Archive(source, allowance)


def _check(members: list[zipfile.ZipInfo], allowance: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise Refusal(
            f"This file holds more than {MAX_MEMBERS:,} files, which is the limit. "
            "Nothing was stored. Send it in parts."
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


def _too_large(limit: int) -> Refusal:
    return Refusal(
        f"This file unpacks to more than {limit // MB:,} MB, which is the limit for it. "
        "Nothing was stored. If it really is that large, send it in parts."
    )
