"""A cell's text as one side of a card."""

import re
from html import escape

from bot.formats.markup.figures import with_neighbours
from bot.formats.markup.html import html_to_side
from bot.formats.markup.maths import with_readable_maths
from core.engine.text import Span, Text, dim
from core.engine.wording import phrase_n
from core.study.cards.card import Side
from core.study.cards.figures import Figure

_TAGS = "b|i|u|s|em|strong|sub|sup|span|div|p|font|a|li|td|code|pre|ruby|small|mark|h[1-6]|style"
_MARKUP = re.compile(
    rf"<({_TAGS})(?:\s[^<>]*)?>.{{1,2000}}?</\1>|<img\s[^<>]*src="
    r"|\S\s?<br ?/?>\s?[^\s.,;:?!)\"'`”’]|[^\s\"'`“‘(]<br ?/?>"
    r"|\w&(?:nbsp|amp|quot|#\d+);|&nbsp;\w|\s&amp;\s|\[sound:",
    re.IGNORECASE | re.DOTALL,
)
_HAS_DELIMITERS = re.compile(r"\\[(\[]|\[(?:\$|latex)|[$`]")
_CHEMISTRY = re.compile(r"\\(?:ce|pu)\{(?:[^{}]|\{[^{}]*\})+\}")


class Cells:
    """Reads the cells of one file, and notes the pictures and sounds that it only names."""

    def __init__(self) -> None:
        self._missing: list[str] = []

    def side(self, cell: str, html: bool | None) -> Side:
        """A cell as a side.

        With `html` unknown, a lone `<b>` is text and `<b>this</b>` is markup.
        """
        if html is None and ("<" in cell or "&" in cell or "[" in cell) and _MARKUP.search(cell):
            return self.markup(cell.replace("\n", "<br>"))
        if html:
            return self.markup(cell)
        if "\\" in cell and not _HAS_DELIMITERS.search(cell):
            cell = _CHEMISTRY.sub(r"\\(\g<0>\\)", cell)
        spans: Text = (Span(cell),) if cell else ()
        if "\\" not in cell:
            return Side(spans)
        figures: list[Figure] = []
        spans = with_readable_maths(spans, figures)
        return Side(spans, figures=with_neighbours(figures, spans))

    def as_html(self, cell: str, html: bool | None) -> str:
        if html:
            return cell
        markup = html is None and _MARKUP.search(cell)
        return (cell if markup else escape(cell)).replace("\n", "<br>")

    def markup(self, html: str) -> Side:
        """HTML as a side. One that holds only a missing picture says so, and is not left empty."""
        known = len(self._missing)
        side = html_to_side(html, self._missing.append)
        if side or len(self._missing) == known:
            return side
        return Side(dim(f"[{self._missing[-1]}]"))

    def note(self, cell: str, html: bool | None) -> Side:
        """A side that is shown beside the answer, where a missing file is not worth a mention."""
        known = len(self._missing)
        side = self.side(cell, html)
        only_missing = len(self._missing) > known and side.plain == f"[{self._missing[-1]}]"
        return Side() if only_missing else side

    def notices(self) -> tuple[str, ...]:
        if not self._missing:
            return ()
        notice = phrase_n(
            "The file names {n} picture or sound that it does not hold. "
            "An Anki .apkg would bring them.",
            "The file names {n} pictures or sounds that it does not hold. "
            "An Anki .apkg would bring them.",
            len(set(self._missing)),
        )
        return (notice,)
