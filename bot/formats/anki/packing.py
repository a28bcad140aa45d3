"""The media that go into a package, each under a name of its own that Anki will accept."""

import json
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath
from typing import TypeAlias

from bot.formats.anki.attachments import MEDIA_LIST, referenced, with_names
from bot.formats.pictures.drawing import draw_all
from bot.formats.pictures.recipes import recipe_in
from core.engine.screen import Media, MediaKind
from core.study.cards.drafts import MediaFile

ReadMedia: TypeAlias = Callable[[str], bytes | None]

_UNFIT = re.compile(r'[\[\]<>:"/?*^\\|\0-\x1f\x7f]|^\.+|[. ]+$')
_LONGEST_NAME = 120  # bytes
_SUFFIXES = {MediaKind.PICTURE: ".jpg", MediaKind.SOUND: ".mp3", MediaKind.VIDEO: ".mp4"}


class MediaPack:
    """Collects files as notes turn out to use them."""

    def __init__(self, stored: Iterable[MediaFile]) -> None:
        self._stored = {file.name: file.digest for file in stored}
        self._files: dict[str, tuple[str, str]] = {}  # name and digest, by name without case

    def add(self, name: str, digest: str) -> str:
        """The file's name in the package, which differs if its own is unfit or taken."""
        fit = _UNFIT.sub("", name)
        taken = self._files.get(fit.casefold(), (fit, digest)) != (fit, digest)
        if taken or not fit or len(fit.encode()) > _LONGEST_NAME:
            fit = digest[:20] + PurePosixPath(fit).suffix[:10]
        return self._files.setdefault(fit.casefold(), (fit, digest))[0]

    def add_unnamed(self) -> None:
        """Add the files that Anki keeps though no field names them: for templates, and LaTeX."""
        for name, digest in self._stored.items():
            if name.startswith(("_", "latex-")):
                self.add(name, digest)

    def name(self, media: Media) -> str:
        suffix = "" if PurePosixPath(media.name).suffix else _SUFFIXES.get(media.kind, "")
        return self.add((media.name or media.digest[:20]) + suffix, media.digest)

    def adopt(self, fields: str, known: Mapping[str, str]) -> str:
        """Add the files that Anki fields refer to. Gives the fields with any new names in them."""
        renamed = {}
        for name in referenced(fields):
            digest = known.get(name) or self._stored.get(name)
            if digest and (packed := self.add(name, digest)) != name:
                renamed[name] = packed
        return with_names(fields, renamed.get) if renamed else fields

    def find(self, name: str) -> Media | None:
        """A file that is in the package. Only its digest is of use."""
        file = self._files.get(name.casefold())
        return Media(file[1], MediaKind.FILE, name) if file else None

    def write(self, package: zipfile.ZipFile, read: ReadMedia) -> int:
        listing: dict[str, str] = {}
        for name, digest in self._files.values():
            if (content := as_shown(digest, read)) is not None:
                package.writestr(str(len(listing)), content, zipfile.ZIP_STORED)
                listing[str(len(listing))] = name
        package.writestr(MEDIA_LIST, json.dumps(listing))
        return len(listing)


def as_shown(digest: str, read: ReadMedia) -> bytes | None:
    """A file, drawn if it is a recipe: an occlusion card whose Anki note is lost has one."""
    content = read(digest)
    if not (content and (recipe := recipe_in(content))):
        return content
    return draw_all([recipe], {part: read(part) or b"" for part in recipe.parts})[0] or None
