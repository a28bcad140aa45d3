"""Stand-ins for coloured text, which no chat can show."""

import colorsys
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from PIL import ImageColor

from bot.formats.anki.filters import without_tags
from bot.formats.anki.notetype import NoteType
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
_CLASSES = re.compile(r"""\bclass\s*=\s*(?:["']([^"']*)|([\w-]+))""")
_AROUND_WORDS = re.compile(r"(<\w+\s[^<>]*>)((?:\s*<[biu]>){0,3}\s*)([^\s<][^<]*)")
_ALPHA = re.compile(r"rgba(\(.*),[^,]*\)")
_LEAST_CHROMA = 60  # of 255; below it lie the greys and near-blacks of pasted text
_FEW_WORDS = 3


def with_dots(values: Mapping[str, str], classes: Mapping[str, str]) -> dict[str, str]:
    """The fields in which colour carries meaning, with a dot of that colour before the words.

    It does where the note names the colour, and in a field of a few words, as for gender or tone.
    Elsewhere it is taken for decoration. `classes` has the colours of the note type's CSS.
    """
    coloured = {
        name: value
        for name, value in values.items()
        if _may_be_coloured(value, classes) and "<pre" not in value and "<code" not in value
    }
    if not coloured:
        return {}
    words = " ".join(map(without_tags, values.values()))
    marked = {name: _dotted(value, words, classes) for name, value in coloured.items()}
    return {name: value for name, value in marked.items() if value != values[name]}


def with_tints(markup: str, written: str, classes: Mapping[str, str]) -> str:
    """A side with a dot before a few words whose tag got its colour from a field.

    Such a tag is nowhere in what was `written`: neither in the template nor in a field.
    """

    def mark(found: re.Match[str]) -> str:
        tag, inner, words = found.groups()
        is_meant = tag not in written and len(words.split()) <= _FEW_WORDS and words[0] not in DOTS
        return tag + inner + (_dot_for(tag, classes) if is_meant else "") + words

    return _AROUND_WORDS.sub(mark, markup)


def without_dots(content: Content, fields: str, kind: NoteType) -> Content:
    """A card of the note with these fields, without the dots that stand in for its colours."""
    if not (kind.tints or _may_be_coloured(fields, kind.stylesheet.colours)):
        return content
    added = dict.fromkeys(ord(dot) for dot in DOTS if dot not in fields)

    def bare(side: Side) -> Side:
        spans = tuple(span._replace(text=span.text.translate(added)) for span in side.text)
        return replace(side, text=text(spans))

    front, back, extra = map(bare, (content.front, content.back, content.extra))
    return replace(content, front=front, back=back, extra=extra)


def _may_be_coloured(value: str, classes: Mapping[str, str]) -> bool:
    return "color" in value or (bool(classes) and "class" in value)


def _dot_for(tag: str, classes: Mapping[str, str]) -> str:
    if colour := _COLOUR.search(tag):
        return _dot(colour[1])
    names = found[found.lastindex or 0].split() if (found := _CLASSES.search(tag)) else []
    return next((_dot(classes[name]) for name in reversed(names) if name in classes), "")


def _dotted(value: str, words_of_note: str, classes: Mapping[str, str]) -> str:
    is_short = len(without_tags(value).split()) <= _FEW_WORDS
    wanted: dict[str, bool] = {"": False}

    def mark(tag: re.Match[str]) -> str:
        dot = _dot_for(tag[0], classes)
        if dot not in wanted:
            wanted[dot] = is_short or bool(_NAMED[dot].search(words_of_note))
        return tag[0] + dot if wanted[dot] else tag[0]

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
