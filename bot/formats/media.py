"""Pictures and sound: what a file is, going by its content, and where it waits to be stored."""

import hashlib
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from core.engine.screen import Media, MediaKind
from core.study.cards.drafts import MediaFile

_HEAD = 512

# The first match decides.
_SIGNATURES = tuple(
    (re.compile(pattern, re.DOTALL), kind)
    for pattern, kind in (
        (rb"\xff\xd8\xff|\x89PNG\r\n|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", MediaKind.PICTURE),
        (rb"II\*\0|MM\0\*|....ftyp(avi[fs]|hei[cx]|mif1)", MediaKind.PICTURE),
        (rb"OggS.{24}\x80theora", MediaKind.VIDEO),
        (rb"ID3|OggS|fLaC|RIFF....WAVE|FORM....AIF[FC]|#!AMR|....ftypM4[AB]", MediaKind.SOUND),
        (rb"\0*\xff[\xe2-\xfd]", MediaKind.SOUND),  # a bare MP3 or AAC frame
        (rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI |FLV\x01|\0\0\x01\xba", MediaKind.VIDEO),
    )
)
# These containers hold sound as often as film, and only the name tells which.
_SOUND_NAMES = (".m4a", ".mp3", ".aac", ".3gp", ".weba", ".mka", ".opus", ".ogg", ".wav")


def kind_of(head: bytes, name: str = "") -> MediaKind:
    """What a file that starts with `head` is. No chat shows an SVG, so that is a FILE."""
    kind = next((kind for pattern, kind in _SIGNATURES if pattern.match(head)), MediaKind.FILE)
    if kind is MediaKind.VIDEO and name.lower().endswith(_SOUND_NAMES):
        return MediaKind.SOUND
    return kind


def save_media(folder: Path, name: str, chunks: Iterable[bytes]) -> tuple[MediaFile, Media]:
    """Write a file into the scratch folder under its SHA-256, never under `name`.

    Gives the record for the store, and the reference for a card's side.
    """
    digest, size, head = hashlib.sha256(), 0, b""
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as partial:
        for chunk in chunks:
            head += chunk[: _HEAD - len(head)]
            size += partial.write(chunk)
            digest.update(chunk)
    key = digest.hexdigest()
    Path(partial.name).replace(folder / key)
    return MediaFile(key, name, size), Media(key, kind_of(head, name), name)
