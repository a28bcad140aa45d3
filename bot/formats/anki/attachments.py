"""The media of a package, and how notes refer to them."""

import hashlib
import html
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from bot.formats.anki.filters import without_tags
from bot.formats.anki.protobuf import Message
from bot.formats.archive import Archive
from bot.formats.markup.html import FindMedia
from bot.formats.media import save_media
from core.engine.screen import Media, MediaKind
from core.engine.text import clean
from core.study.cards.drafts import MediaFile

MEDIA_LIST = "media"

_REFERENCE = re.compile(
    r"""\[sound:([^\[\]]+)\]|\b(?:src|data)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'<>]+))""",
    re.IGNORECASE,
)
_LATEX = re.compile(r"\[latex\]((?:(?!\[latex\]).)+?)\[/latex\]", re.DOTALL | re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br( /)?>|<div>", re.IGNORECASE)


class Attachments:
    """Every file of a package, saved into the scratch folder."""

    def __init__(self, archive: Archive, folder: Path, zstandard: bool) -> None:
        self.files: dict[str, MediaFile] = {}
        self._shown: dict[str, Media] = {}
        for member, listed in _listing(archive, zstandard).items():
            name = normal(clean(listed))
            if member in archive and name:
                chunks = archive.chunks(member, zstandard=zstandard)
                self.files[name], media = save_media(folder, name, chunks)
                self._shown[name] = shown_as(media)

    def find(self, name: str) -> Media | None:
        return self._shown.get(normal(name))

    def used_by(self, fields: str) -> dict[str, str]:
        """The digests of the files that a note refers to, by name."""
        if not self.files:
            return {}
        return {name: self.files[name].digest for name in referenced(fields) if name in self.files}


def shown_as(media: Media) -> Media:
    """A file that no chat can play or draw is shown by its name, which may be the answer."""
    if media.kind is MediaKind.FILE:
        return replace(media, name="file" + PurePosixPath(media.name).suffix)
    return media


def referenced(fields: str) -> Iterator[str]:
    """Every name by which these fields may mean a file."""
    for found in _REFERENCE.finditer(fields):
        yield from _spellings(found[found.lastindex or 0])


def with_names(fields: str, renamed: Callable[[str], str | None]) -> str:
    """The fields, referring to files by their new names where they have one."""

    def rewrite(found: re.Match[str]) -> str:
        written = found[found.lastindex or 0]
        name = next(filter(None, map(renamed, _spellings(written))), None)
        return found[0].replace(written, name) if name else found[0]

    return _REFERENCE.sub(rewrite, fields)


def with_latex_pictures(markup: str, find_media: FindMedia) -> str:
    """Use the picture that Anki made of free LaTeX, which may well be a diagram."""

    def picture(found: re.Match[str]) -> str:
        source = html.unescape(without_tags(_LINE_BREAK.sub("\n", found[1]))).replace("\xa0", " ")
        name = f"latex-{hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()}.png"
        return f'<img src="{name}">' if find_media(name) else found[0]

    return _LATEX.sub(picture, markup)


def _spellings(written: str) -> tuple[str, str]:
    name = normal(html.unescape(written))
    return name, normal(unquote(name))


def normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _listing(archive: Archive, zstandard: bool) -> dict[str, str]:
    """The name of the file in each member of the archive."""
    if MEDIA_LIST not in archive:
        return {}
    listing = archive.read(MEDIA_LIST, zstandard=zstandard)
    if not zstandard:
        return {member: str(name) for member, name in json.loads(listing or b"{}").items()}
    entries = Message(listing).messages(1)
    return {str(index): entry.text(1) for index, entry in enumerate(entries)}
