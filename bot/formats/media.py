"""Pictures and sound: what a file is, going by its content, and where it waits to be stored."""

import hashlib
import tempfile
from collections.abc import Container, Iterable
from pathlib import Path

import puremagic

from core.engine.screen import Media, MediaKind
from core.study.cards.drafts import MediaFile

_HEAD = 512

_EXTENSIONS = {
    MediaKind.PICTURE: ".jpg .jpeg .jfif .png .gif .webp .bmp .tif .tiff .avif .heic .heif",
    MediaKind.SOUND: ".mp3 .mpga .aac .m4a .ogg .oga .opus .flac .wav .aiff .amr .3gp .weba .mka",
    MediaKind.VIDEO: ".mp4 .m4v .mov .3ga .webm .mkv .ogv .avi .flv .mpg .vob",
}
_KINDS = {extension: kind for kind, listed in _EXTENSIONS.items() for extension in listed.split()}


def extension_of(head: bytes, among: Container[str]) -> str:
    """The likeliest of these extensions for a file that starts with `head`, or "" if none fits."""
    try:
        matches = puremagic.magic_string(head)
    except (puremagic.PureError, ValueError):  # nothing is known of it, or it is empty
        return ""
    at_start = (match.extension for match in matches if 0 <= match.offset < _HEAD)
    return next((extension for extension in at_start if extension in among), "")


def kind_of(head: bytes, name: str = "") -> MediaKind:
    """What a file that starts with `head` is. No chat shows an SVG, so that is a FILE.

    The name decides for a binary file with no known signature, as many an MP3 is, and for a
    container that holds sound as often as film.
    """
    found, is_binary = extension_of(head, _KINDS), b"\0" in head
    named = _KINDS.get(Path(name).suffix.lower(), MediaKind.FILE)
    if found in ("", ".bmp") and not is_binary:  # a bitmap's signature is just "BM"
        return MediaKind.FILE
    kind = _KINDS.get(found, named)
    is_container = kind is MediaKind.VIDEO or head.startswith(b"OggS")
    return named if is_container and named in (MediaKind.SOUND, MediaKind.VIDEO) else kind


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
