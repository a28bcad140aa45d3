"""Draws a recipe. The files are untrusted, so this runs only in the sandbox."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from pathlib import Path

from PIL import ExifTags, Image, ImageFont, ImageOps
from resvg_py import svg_to_bytes

from bot.formats.pictures.fonts import FAMILY, font_file
from bot.formats.pictures.recipes import Recipe
from bot.formats.pictures.shapes import Shape, Undrawable, read_shapes
from bot.formats.pictures.svg import fitted
from bot.formats.readings.limits import MAX_PIXELS
from core.engine.text import clean, display_width
from core.engine.wording import phrase

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_LONGEST_SIDE, _SMALL = 2048, 800
_SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations
_ASKED, _OTHER, _EDGE, _FOUND = "#ff8e8e", "#ffeba2", "#212121", "#e00000"
_LINE_HEIGHT = 1.15


def draw_all(recipes: Sequence[Recipe], files: Mapping[str, bytes]) -> list[bytes]:
    """A JPEG for each recipe, which is empty if it cannot be drawn."""
    pictures = []
    for recipe in recipes:
        try:
            pictures.append(_draw(recipe, files[recipe.picture], files[recipe.masks]))
        except (Undrawable, KeyError, ValueError):
            pictures.append(b"")
    return pictures


@lru_cache(maxsize=64)
def size_of(path: Path) -> tuple[int, int]:
    """A picture's size when it stands upright, read from its header."""
    with _opened(path) as picture:
        # Asking a PNG for its orientation would decode all of it.
        tags = picture.getexif() if "exif" in picture.info else Image.Exif()
        width, height = picture.size
    return (height, width) if tags.get(ExifTags.Base.Orientation) in _SIDEWAYS else (width, height)


@contextmanager
def _opened(file: Path | io.BytesIO) -> Iterator[Image.Image]:
    too_large = Undrawable(
        phrase("its picture has over {most} million pixels", most=MAX_PIXELS // 10**6)
    )
    try:
        with Image.open(file, formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            yield picture
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Undrawable(phrase("its picture is damaged, or of an unknown kind")) from None


def _draw(recipe: Recipe, picture: bytes, masks: bytes) -> bytes:
    base = _upright(picture)
    if recipe.number:
        svg = _svg(read_shapes(masks.decode()), recipe, *base.size)
    else:
        svg = fitted(masks, base.size, must_cover=recipe.asking)
    rendered = svg_to_bytes(
        svg,
        skip_system_fonts=svg.isascii(),
        font_files=[font_file()],
        font_family=FAMILY,
        serif_family=FAMILY,
        sans_serif_family=FAMILY,
    )
    layer = Image.open(io.BytesIO(rendered)).convert("RGBA")
    if recipe.asking and not layer.getbbox():
        raise Undrawable(phrase("its mask is empty"))
    drawn, saved = Image.alpha_composite(base, layer), io.BytesIO()
    drawn.convert("RGB").save(saved, "JPEG", quality=90, subsampling=0)
    return saved.getvalue()


@lru_cache(maxsize=1)
def _upright(data: bytes) -> Image.Image:
    """The picture on white, at a size that suits a chat."""
    with _opened(io.BytesIO(data)) as opened:
        opened.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
    longest = max(picture.size)
    scale = min(max(longest, _SMALL), _LONGEST_SIDE) / longest
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    picture = picture.resize(size, Image.Resampling.LANCZOS)
    return Image.alpha_composite(Image.new("RGBA", size, "white"), picture)


def _svg(shapes: Sequence[Shape], recipe: Recipe, width: int, height: int) -> str:
    """The other masks, then those asked for, then the labels."""
    line = max(width, height) / 600
    if recipe.asking:
        asked = f'fill="{_ASKED}" stroke="{_EDGE}" stroke-width="{3 * line}"'
    else:
        asked = f'fill="none" stroke="{_FOUND}" stroke-width="{3 * line}"'
    elements = []
    for shape in sorted(shapes, key=lambda s: (s.kind == "text", recipe.number in s.numbers)):
        is_asked = recipe.number in shape.numbers
        if is_asked or shape.always:
            other = f'fill="{shape.fill or _OTHER}" stroke="{_EDGE}" stroke-width="{line}"'
            place = f"translate({shape.left * width} {shape.top * height}) rotate({shape.degrees})"
            element = _element(shape, width, height)
            if is_asked and not recipe.asking:  # so that the outline shows on a red picture
                halo = f'fill="none" stroke="white" stroke-width="{6 * line}"'
                elements.append(f'<g transform="{place}" {halo}>{element}</g>')
            elements.append(f'<g transform="{place}" {asked if is_asked else other}>{element}</g>')
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(elements)}</svg>'


def _element(shape: Shape, width: int, height: int) -> str:
    """A shape, with its own top left corner as the origin."""
    across, down = shape.width * width, shape.height * height
    match shape.kind:
        case "rect":
            return f'<rect width="{across}" height="{down}"/>'
        case "ellipse":
            return f'<ellipse cx="{across / 2}" cy="{down / 2}" rx="{across / 2}" ry="{down / 2}"/>'
        case "polygon":
            at = (f"{(x - shape.left) * width},{(y - shape.top) * height}" for x, y in shape.points)
            return f'<polygon points="{" ".join(at)}"/>'
    return _label(shape, down)


def _label(shape: Shape, size: float) -> str:
    lines = [" ".join(line.split()) for line in clean(shape.text).split("\n")]
    font = ImageFont.truetype(font_file(), 100)
    # A wide character comes from another font, and is about twice as wide as this one's stand-in.
    ems = max(font.getlength(line) / 100 + (display_width(line) - len(line)) / 2 for line in lines)
    box = f'width="{(ems + 0.1) * size}" height="{len(lines) * _LINE_HEIGHT * size}"'
    rows = "".join(
        f'<text y="{(at * _LINE_HEIGHT + 0.85) * size}">{escape(line)}</text>'
        for at, line in enumerate(lines)
    )
    look = f'stroke="none" fill="{shape.fill or "black"}" font-size="{size}"'
    return f'<g {look}><rect {box} fill="white"/>{rows}</g>'
