"""The two pictures of an image occlusion card: Anki's own, or the Enhanced add-on's."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.formats.anki.notetype import NoteType, Template
from bot.formats.markup.html import FindMedia, html_to_side
from bot.formats.pictures.drawing import size_of
from bot.formats.pictures.recipes import Recipe, RecipeFolder
from bot.formats.pictures.shapes import MARK, Shape, Undrawable, read_shapes
from bot.formats.pictures.svg import MAX_BYTES, fitted
from core.engine.screen import Media
from core.engine.wording import phrase

_FIELD_IN = r"""id=["']?{}\b[^<>]*>\s*\{{\{{(?:[^{{}}:]*:)*\s*([^{{}}:]+?)\s*\}}\}}"""
_OVERLAY = re.compile(_FIELD_IN.format("io-overlay"))
_ORIGINAL = re.compile(_FIELD_IN.format("(?:io-original|image-occlusion-container)"))
_NO_PICTURE = phrase("its picture is missing")
_NO_MASK = phrase("its mask is missing")


class Occlusion(NamedTuple):
    """The masked pictures, and the fields that they were made from."""

    question: Media
    answer: Media
    fields: tuple[str, ...]


def occlusion(
    kind: NoteType, values: Mapping[str, str], ordinal: int, find: FindMedia, folder: RecipeFolder
) -> Occlusion:
    """Raises `Undrawable` unless the question is sure to have its mask."""
    pictured, *fields = drawn_fields(kind, values, ordinal)
    picture = _file(values.get(pictured, ""), find, folder, _NO_PICTURE)
    size = size_of(folder.path / picture)
    if kind.occludes:
        masks = [_file(values.get(name, ""), find, folder, _NO_MASK) for name in fields]
        for digest, asking in zip(masks, (True, False), strict=True):
            with (folder.path / digest).open("rb") as file:
                fitted(file.read(MAX_BYTES + 1), size, must_cover=asking)
        number = 0
    else:
        written, number = "".join(values[name] for name in fields), ordinal + 1
        asked = [shape for shape in read_shapes(written) if number in shape.numbers]
        if not any(map(_covers, asked)):
            raise Undrawable(phrase("its mask covers no part of the picture"))
        masks = [folder.add(written.encode(), ".txt").digest] * 2
    return Occlusion(
        folder.picture(Recipe(picture, masks[0], True, number)),
        folder.picture(Recipe(picture, masks[1], False, number)),
        (pictured, *fields),
    )


def drawn_fields(kind: NoteType, values: Mapping[str, str], ordinal: int) -> tuple[str, ...]:
    """The field that has the picture, and then those that have the masks."""
    template = kind.template(ordinal)
    pictured = _field(_ORIGINAL, template.question) or next(
        (name for name, value in values.items() if "<img" in value), ""
    )
    marked = (name for name, value in values.items() if MARK in value)
    return pictured, *(_overlays(template) if kind.occludes else marked)


def _overlays(template: Template) -> tuple[str, ...]:
    return _field(_OVERLAY, template.question), _field(_OVERLAY, template.answer)


def _field(place: re.Pattern[str], side: str) -> str:
    return found[1] if (found := place.search(side)) else ""


def _file(value: str, find: FindMedia, folder: RecipeFolder, otherwise: str) -> str:
    media = html_to_side(value, find).media
    if not (media and (folder.path / media[0].digest).is_file()):
        raise Undrawable(otherwise)
    return media[0].digest


def _covers(shape: Shape) -> bool:
    reaches = -shape.width < shape.left < 1 and -shape.height < shape.top < 1
    return shape.width > 0 and shape.height > 0 and (reaches or bool(shape.degrees))
