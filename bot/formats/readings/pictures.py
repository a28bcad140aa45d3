"""The pictures of one reading, made small enough for a chat and kept within a reading's limits."""

import io
from base64 import b64decode
from collections import Counter
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING

from bot.formats.archive import Archive
from bot.formats.media import save_media
from bot.formats.readings.limits import MAX_PICTURE_MB, MAX_PICTURES, MAX_PIXELS
from core.engine.screen import Media
from core.engine.wording import phrase, phrase_n

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1280  # pixels, which is the most that Telegram shows

_ICON = 40  # pixels; a picture with no longer side is left out without a word
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")
_MOST_ELONGATED = 10  # platforms refuse a thin strip, so it is padded
_MARGIN = 12  # pixels
_COLOURS = 256
_DRAWING = 0.6  # a picture with this share in one colour is a drawing, which JPEG would smear


class Loss(Enum):
    """Why a picture was not kept."""

    ELSEWHERE = phrase("not in the file itself")
    UNREADABLE = phrase("in a format that a chat cannot show, such as SVG or EMF")
    TOO_MANY = phrase(
        "over a reading's limit of {most:,} pictures or {megabytes} MB",
        most=MAX_PICTURES,
        megabytes=MAX_PICTURE_MB,
    )


class Gallery:
    """Writes pictures into `folder` under their digests. With no folder, none is kept."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._sizes: dict[str, int] = {}
        self._members: dict[str, Media | None] = {}
        self._lost: Counter[Loss] = Counter()

    @property
    def notices(self) -> tuple[str, ...]:
        """A sentence for each reason that pictures were lost."""
        return tuple(
            phrase_n(
                "Left out: {n} picture, {why}.",
                "Left out: {n} pictures, {why}.",
                lost,
                why=why.value,
            )
            for why, lost in self._lost.items()
        )

    def lose(self, why: Loss) -> None:
        if self._folder:
            self._lost[why] += 1

    def add_address(self, address: str) -> Media | None:
        """Keep a picture that a web page has in it, as a `data:` address. Nothing is fetched."""
        head, _, data = address.partition(",")
        if not head.startswith("data:"):
            self.lose(Loss.ELSEWHERE)
            return None
        return self.add_file(lambda: b64decode(data))

    def add_member(self, archive: Archive, name: str) -> Media | None:
        """Keep a picture from a zipped document."""
        if name not in archive:
            self.lose(Loss.ELSEWHERE)
            return None
        if name not in self._members:
            self._members[name] = self.add_file(lambda: archive.read(name))
        return self._members[name]

    def add_file(self, read: Callable[[], bytes]) -> Media | None:
        """Keep the picture whose file `read` gives."""
        try:
            return self.add(lambda: open_picture(io.BytesIO(read()), LONGEST_SIDE))
        except (OSError, ValueError, SyntaxError):  # as Pillow reports a damaged file
            self.lose(Loss.UNREADABLE)
            return None

    def add(self, draw: Callable[[], "Image"]) -> Media | None:
        """Keep the picture that `draw` gives. It is not called if there is no room."""
        if self._folder is None:
            return None
        if len(self._sizes) >= MAX_PICTURES or sum(self._sizes.values()) >= MAX_PICTURE_MB << 20:
            self.lose(Loss.TOO_MANY)
            return None
        if max((picture := draw()).size) <= _ICON:
            return None
        name, data = _encoded(picture)
        file, media = save_media(self._folder, name, [data])
        self._sizes[file.digest] = file.size
        return media


def open_picture(source: Path | io.BytesIO, longest_side: int) -> "Image":
    """A picture's file, upright, on white and no larger than `longest_side`."""
    from PIL import Image, ImageOps

    try:
        opened = Image.open(source, formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise ValueError("too many pixels") from error
    with opened:
        opened.draft("RGB", (longest_side, longest_side))
        if opened.width * opened.height > MAX_PIXELS:
            raise ValueError("too many pixels")
        picture = ImageOps.exif_transpose(opened)
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    picture = picture.convert("RGB")
    picture.thumbnail((longest_side, longest_side))
    return picture


def trimmed(picture: "Image") -> "Image":
    """The picture with an even white margin. Of a blank one, only that margin is left."""
    from PIL import ImageOps

    drawn = picture.crop(ImageOps.invert(picture).getbbox() or (0, 0, 1, 1))
    return ImageOps.expand(drawn, _MARGIN, "white")


def _encoded(picture: "Image") -> tuple[str, bytes]:
    from PIL import Image, ImageOps

    if (short := max(picture.size) // _MOST_ELONGATED - min(picture.size)) > 0:
        border = (0, short // 2) if picture.width > picture.height else (short // 2, 0)
        picture = ImageOps.expand(picture, border, "white")
    saved, shades = io.BytesIO(), picture.convert("L").histogram()
    if max(shades) > _DRAWING * sum(shades):
        picture.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(saved, "PNG")
        return "figure.png", saved.getvalue()
    picture.save(saved, "JPEG", quality=80)
    return "figure.jpg", saved.getvalue()
