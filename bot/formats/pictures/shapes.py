"""The shapes of Anki's image occlusion, as its notes write them.

Lengths are fractions of the picture's width and height.
"""

import html
import re
from dataclasses import dataclass
from functools import lru_cache

from core.engine.wording import phrase

MARK = "::image-occlusion:"
MAX_SHAPES = 1000

_SHAPE = re.compile(
    r"\{\{c(\d{1,4}(?:,\d{1,4})*)::image-occlusion:(\w+)((?:(?!\{\{c\d).)*?)\}\}", re.DOTALL
)
_PROPERTY = re.compile(r":(\w+)=((?:\\.|[^:\\])*)", re.DOTALL)
_ESCAPED = re.compile(r"\\([:\\])")
_COLOUR = re.compile(r"#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?")
_LINE_BREAK = re.compile(r"<br ?/?>")
_FULL_TURN = 10_000
_FARTHEST = 100  # times the picture's size
_USUAL_FONT = 0.05
_MAX_TEXT = 1000


class Undrawable(Exception):
    """Why a picture cannot be drawn, as the end of a sentence."""


@dataclass(frozen=True, slots=True)
class Shape:
    """A mask or a label. It turns clockwise about its `left` and `top`."""

    kind: str
    numbers: frozenset[int]  # the cards that ask for it; 0 is none
    left: float
    top: float
    width: float = 0
    height: float = 0  # of a text, the size of its font
    degrees: float = 0
    points: tuple[tuple[float, float], ...] = ()
    text: str = ""
    fill: str = ""
    always: bool = False  # it is drawn on the other cards of its note too


@lru_cache(maxsize=8)
def read_shapes(field: str) -> tuple[Shape, ...]:
    """Every shape of a field. One that is not understood raises, since it may cover an answer."""
    if (written := field.count(MARK)) > MAX_SHAPES:
        raise Undrawable(phrase("it has over {most:,} masks", most=MAX_SHAPES))
    try:
        shapes = tuple(_shape(*found) for found in _SHAPE.findall(field))
    except (KeyError, ValueError):
        shapes = ()
    if len(shapes) != written:
        raise Undrawable(phrase("one of its masks is damaged, or of an unknown kind"))
    return shapes


def _shape(numbers: str, kind: str, written: str) -> Shape:
    given = {name: _ESCAPED.sub(r"\1", value) for name, value in _PROPERTY.findall(written)}
    cards = frozenset(map(int, numbers.split(",")))
    left, top = _length(given["left"]), _length(given["top"])
    degrees = int(given.get("angle") or 0) % _FULL_TURN * 360 / _FULL_TURN
    fill = given["fill"] if _COLOUR.fullmatch(given.get("fill", "")) else ""
    always = given.get("oi") == "1" or 0 in cards
    points: tuple[tuple[float, float], ...] = ()
    text = ""
    match kind:
        case "rect":
            width, height = _length(given["width"]), _length(given["height"])
        case "ellipse":
            width, height = 2 * _length(given["rx"]), 2 * _length(given["ry"])
        case "polygon":
            pairs = (map(_length, pair.split(",")) for pair in given["points"].split())
            xs, ys = zip(*pairs, strict=True)
            dx, dy = left - min(xs), top - min(ys)
            points = tuple((x + dx, y + dy) for x, y in zip(xs, ys, strict=True))
            width, height, degrees = max(xs) - min(xs), max(ys) - min(ys), 0
        case "text":
            text = html.unescape(_LINE_BREAK.sub("\n", given["text"]))[:_MAX_TEXT]
            width, height = 0, _length(given.get("fs") or str(_USUAL_FONT))
            height *= _length(given.get("scale") or "1")
        case _:
            raise ValueError(kind)
    if kind != "polygon" and (width < 0 or height < 0):
        raise ValueError(written)
    return Shape(kind, cards, left, top, width, height, degrees, points, text, fill, always)


def _length(written: str) -> float:
    if not abs(length := float(written)) <= _FARTHEST:
        raise ValueError(written)
    return length
