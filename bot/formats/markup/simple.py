"""The little HTML that Anki's editor usually writes, read without a parser.

With selectolax alone, the import benchmark's 40,000 HTML fields take 1.3 s of CPU instead of 0.8.
"""

import re
from html import unescape

from bot.formats.markup.writer import Writer
from core.engine.text import Style, Text

_TAG = re.compile(r"<(/?(?:[biu]|div)|br)(?:(?<=br) ?/)?>")
_NEEDS_MORE = re.compile(r"\0|&(?!(?:nbsp|amp|lt|gt|quot);)|\\[(\[]|\[(?:/|sound:)")
_BITS = {"b": int(Style.BOLD), "i": int(Style.ITALIC), "u": int(Style.UNDERLINE), "div": 0}
_STYLES = tuple(map(Style, range(sum(_BITS.values()) + 1)))


def simple_text(html: str) -> Text | None:
    """HTML as text, or None if it has more than bold, italics, underlining and line breaks."""
    pieces = _TAG.split(html)
    if html.count("<") != len(pieces) // 2 or _NEEDS_MORE.search("".join(pieces[::2])):
        return None
    writer, bits = Writer(), 0
    opened: list[tuple[str, int]] = []  # each tag, and the style around it
    for at, piece in enumerate(pieces):
        if not at % 2:
            if piece:
                writer.words(unescape(piece) if "&" in piece else piece, _STYLES[bits])
        elif piece == "br":
            writer.line_break()
        else:
            if piece in _BITS:
                opened.append((piece, bits))
                bits |= _BITS[piece]
            elif opened and opened[-1][0] == piece[1:]:
                bits = opened.pop()[1]
            else:
                return None  # tags that cross are for the parser to mend
            if piece in ("div", "/div"):
                writer.edge(1)
    return writer.written()
