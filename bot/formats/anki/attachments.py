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
from core.study.cloze import Cloze
from core.study.drafts import MediaFile

MEDIA_LIST = "media"

_REFERENCE = re.compile(
    r"""\[sound:([^\[\]]+)\]|\b(?:src|data)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"'<>]+))""",
    re.IGNORECASE,
)
_LATEX = re.compile(r"\[(latex|\$|\$\$)\]((?:(?!\[\1\]).)+?)\[/\1\]", re.DOTALL | re.IGNORECASE)
_LATEX_FORMS = {"$": "${}$", "$$": r"\begin{{displaymath}}{}\end{{displaymath}}"}
_LINE_BREAK = re.compile(r"<br( /)?>|<div>", re.IGNORECASE)


class Attachments:
    """Every file of a package, saved into the scratch folder."""

    def __init__(self, archive: Archive, folder: Path, zstandard: bool) -> None:
        self.files: dict[str, MediaFile] = {}
        self._shown: dict[str, Media] = {}
        for member, listed in _listing(archive, zstandard).items():
            name = _normal(clean(listed))
            if member in archive and name:
                chunks = archive.chunks(member, zstandard=zstandard)
                self.files[name], media = save_media(folder, name, chunks)
                if media.kind is MediaKind.FILE:  # its name is shown, and may be the answer
                    media = replace(media, name="file" + PurePosixPath(name).suffix)
                self._shown[name] = media

    def find(self, name: str) -> Media | None:
        return self._shown.get(_normal(name))

    def used_by(self, fields: str) -> dict[str, str]:
        """The digests of the files that a note refers to, by name."""
        if not self.files:
            return {}
        return {name: self.files[name].digest for name in referenced(fields) if name in self.files}

    def used_by_templates(self, markup: str) -> dict[str, str]:
        """Anki keeps a file for templates, such as a font, if its name starts with "_"."""
        files = self.files.items()
        return {name: file.digest for name, file in files if name[0] == "_" and name in markup}


def referenced(fields: str) -> Iterator[str]:
    """Every name by which these fields may mean a file."""
    for found in _REFERENCE.finditer(fields):
        yield from _spellings(found[found.lastindex or 0])
    if _LATEX.search(fields):
        # A formula with a deletion in it has a picture for each side of each card.
        cloze = Cloze.parse(fields)
        sides = [
            show(number) for number in cloze.numbers for show in (cloze.question, cloze.revealed)
        ]
        for found in _LATEX.finditer("".join(sides) or fields):
            yield from _latex_names(found)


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
        media = None if found[1] in _LATEX_FORMS else find_media(_latex_names(found)[0])
        return f'<img src="{media.name}">' if media else found[0]

    return _LATEX.sub(picture, markup)


def _latex_names(found: re.Match[str]) -> tuple[str, str]:
    source = html.unescape(without_tags(_LINE_BREAK.sub("\n", found[2]))).replace("\xa0", " ")
    latex = _LATEX_FORMS.get(found[1], "{}").format(source)
    digest = hashlib.sha1(latex.encode(), usedforsecurity=False).hexdigest()
    return f"latex-{digest}.png", f"latex-{digest}.svg"


def _spellings(written: str) -> tuple[str, str]:
    name = _normal(html.unescape(written))
    return name, _normal(unquote(name))


def _normal(name: str) -> str:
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
