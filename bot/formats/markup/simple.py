"""The little HTML that Anki's editor usually writes, read in a fraction of a parser's time."""

import re
from functools import cache
from html import unescape

from bot.formats.markup.writer import Writer
from core.engine.text import Style, Text

_TAG = re.compile(r"<(/?(?:[biu]|div)|br)(?:(?<=br) ?/)?>")
_NEEDS_MORE = re.compile(r"[<\0]|&(?!(?:nbsp|amp|lt|gt|quot);)|\\[(\[]|\[(?:/|sound:)")


def simple_text(html: str) -> Text | None:
    """None if there is more to it than bold, italics, underlining and line breaks."""
    pieces = _TAG.split(html)
    if _NEEDS_MORE.search("".join(pieces[::2])):
        return None
    writer, style = Writer(), Style.PLAIN
    depths = {"b": 0, "i": 0, "u": 0, "div": 0}
    for at, piece in enumerate(pieces):
        if not at % 2:
            if piece:
                writer.words(unescape(piece), style)
        elif piece == "br":
            writer.line_break()
        elif (tag := piece.lstrip("/")) == piece or depths[tag]:
            depths[tag] += 1 if tag == piece else -1
            if tag == "div":
                writer.edge(1)
            else:
                style = _style(depths["b"] > 0, depths["i"] > 0, depths["u"] > 0)
    return writer.written()


@cache
def _style(bold: bool, italic: bool, underlined: bool) -> Style:
    return Style(bold * Style.BOLD + italic * Style.ITALIC + underlined * Style.UNDERLINE)
