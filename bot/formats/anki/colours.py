"""Stand-ins for coloured text, which no chat can show."""

import colorsys
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from PIL import ImageColor

from bot.formats.anki.filters import without_tags
from core.engine.text import text
from core.study.cards.card import Content, Side

# Each dot, the hue in degrees at which it ends, and how a note may name it.
_HUES = (
    ("🔴", 15, "red|rot|rouge|rojo"),
    ("🟠", 45, "orange|brown|naranja"),
    ("🟡", 70, "yellow|gelb|jaune|amarillo"),
    ("🟢", 170, "green|grün|vert|verde"),
    ("🔵", 260, "blue|blau|bleu|azul"),
    ("🟣", 340, "purple|violet|pink|magenta|lila|morado"),
)
DOTS = "".join(dot for dot, _, _ in _HUES)

_NAMED = {dot: re.compile(rf"\b(?:{names})\b", re.IGNORECASE) for dot, _, names in _HUES}
_OPENING = re.compile(r"<(?:span|font|b|i|u|strong|em)\s[^<>]*>(?=(?:<\w[^<>]*>)*\s*[^\s<])")
_COLOUR = re.compile(r"""(?<![-\w])color\s*[:=]\s*["']?(rgba?\([^()]{1,40}\)|#?\w{1,20})""")
_ALPHA = re.compile(r"rgba(\(.*),[^,]*\)")
_LEAST_CHROMA = 60  # of 255; below it lie the greys and near-blacks of pasted text
_FEW_WORDS = 3


def with_dots(values: Mapping[str, str]) -> dict[str, str]:
    """The fields in which colour carries meaning, with a dot of that colour before the words.

    It does where the note names the colour, and in a field of a few words, as for gender or tone.
    Elsewhere it is taken for decoration.
    """
    coloured = {
        name: value
        for name, value in values.items()
        if "color" in value and "<pre" not in value and "<code" not in value
    }
    if not coloured:
        return {}
    words = " ".join(map(without_tags, values.values()))
    named = "".join(dot for dot, names in _NAMED.items() if names.search(words))
    marked = {
        name: _dotted(value, DOTS if len(without_tags(value).split()) <= _FEW_WORDS else named)
        for name, value in coloured.items()
    }
    return {name: value for name, value in marked.items() if value != values[name]}


def without_dots(content: Content, fields: str) -> Content:
    """A card of the note with these fields, without the dots that `with_dots` gave it."""
    if "color" not in fields:
        return content
    added = dict.fromkeys(ord(dot) for dot in DOTS if dot not in fields)

    def bare(side: Side) -> Side:
        spans = tuple(span._replace(text=span.text.translate(added)) for span in side.text)
        return Side(text(spans), side.media)

    front, back, extra = map(bare, (content.front, content.back, content.extra))
    return replace(content, front=front, back=back, extra=extra)


def _dotted(value: str, wanted: str) -> str:
    def mark(tag: re.Match[str]) -> str:
        dot = _dot(colour[1]) if (colour := _COLOUR.search(tag[0])) else ""
        return tag[0] + dot if dot in wanted else tag[0]

    return _OPENING.sub(mark, value)


@lru_cache(maxsize=256)
def _dot(colour: str) -> str:
    try:
        rgb = ImageColor.getrgb(_ALPHA.sub(r"rgb\1)", colour))[:3]
    except ValueError:
        return ""
    if max(rgb) - min(rgb) < _LEAST_CHROMA:
        return ""
    hue = 360 * colorsys.rgb_to_hsv(*rgb)[0]
    return next((dot for dot, end, _ in _HUES if hue < end), DOTS[0])
