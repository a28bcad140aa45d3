"""An untrusted SVG of masks, checked so that drawing it reads no other file and fetches nothing."""

import re
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml.ElementTree import fromstring

from bot.formats.pictures.shapes import Undrawable
from core.engine.wording import phrase

MAX_BYTES = 1 << 20

_SHAPES = frozenset(["rect", "ellipse", "circle", "polygon", "polyline", "path", "line", "text"])
_ALLOWED = _SHAPES | {
    "svg", "g", "title", "desc", "defs", "tspan", "marker", "linearGradient", "radialGradient",
    "stop", "filter", "feGaussianBlur",
}  # fmt: skip
_OUTSIDE = re.compile(r"""url\((?!\s*["']?#)""", re.IGNORECASE)
_PIXELS = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)(?:px)?\s*")
_SAME_SHAPE = 0.03  # how far the proportions of the masks and of the picture may differ


def fitted(source: bytes, size: tuple[int, int], must_cover: bool) -> str:
    """The masks, stretched over a picture of this size.

    What is not allowed raises and is never just left out, since it may cover the answer.
    """
    if len(source) > MAX_BYTES:
        raise Undrawable(phrase("its mask is over {most} MB", most=MAX_BYTES >> 20))
    try:
        root = fromstring(source)
        tags = {_check(element) for element in root.iter()}
        width, height = _size(root)
        if abs(width * size[1] / (height * size[0]) - 1) > _SAME_SHAPE:
            raise Undrawable(phrase("its mask was made for a picture of another shape"))
        if must_cover and tags.isdisjoint(_SHAPES):
            raise Undrawable(phrase("its mask is empty"))
        root.attrib.setdefault("viewBox", f"0 0 {width} {height}")
        root.attrib |= {"width": str(size[0]), "height": str(size[1])}
        root.attrib |= {"preserveAspectRatio": "none", "xmlns": "http://www.w3.org/2000/svg"}
        return tostring(root, encoding="unicode")
    except (ParseError, ValueError, LookupError, ZeroDivisionError, RecursionError):
        raise Undrawable(phrase("its mask is damaged")) from None


def _check(element: Element) -> str:
    """Strip an element's namespaces, and give its tag."""
    element.tag = element.tag.rpartition("}")[2]
    links = (to for name, to in element.items() if name.rpartition("}")[2] == "href")
    if element.tag not in _ALLOWED:
        raise Undrawable(phrase("its mask holds more than plain shapes"))
    if any(to[:1] != "#" for to in links) or any(map(_OUTSIDE.search, element.attrib.values())):
        raise Undrawable(phrase("its mask refers to another file"))
    return element.tag


def _size(root: Element) -> tuple[float, float]:
    width, height = (_PIXELS.fullmatch(root.get(side, "")) for side in ("width", "height"))
    if width and height:
        return float(width[1]), float(height[1])
    _, _, across, down = map(float, root.attrib["viewBox"].replace(",", " ").split())
    return across, down
