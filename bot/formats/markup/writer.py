"""Collects text the way a browser lays it out: white space collapses and blocks start lines."""

import re

from core.engine.text import Span, Style, Text

_WHITE = re.compile(r"[ \t\n\r\f\xa0]+")
_MAX_BREAKS = 2
_PLAIN = Style.PLAIN
_QUOTE = int(Style.QUOTE)  # a flag's own operators cost more than all else here


class Writer:
    """Breaks and spaces are held back until text follows, so none is left at either end."""

    __slots__ = ("_breaks", "_link", "_marker", "_run", "_space", "_spans", "_style")

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._run: list[str] = []  # the span that is still growing, in this style and link
        self._style, self._link = _PLAIN, ""
        self._breaks = 0
        self._space: tuple[Style, str] | None = None
        self._marker = ""

    def words(self, raw: str, style: Style, link: str = "") -> None:
        if "  " in raw or not raw.isprintable():
            raw = _WHITE.sub(" ", raw)
        if raw[:1] == " " and not self._space:
            self._space = style, link
        if body := raw.strip(" "):
            self.verbatim(body, style, link)
            if raw[-1] == " ":
                self._space = style, link

    def verbatim(self, body: str, style: Style, link: str = "") -> None:
        if self._run and self._breaks:
            self._put("\n" * self._breaks, _quoted(int(style) & int(self._style)), "")
        elif self._run and self._space:
            self._put(" ", *self._space)
        if self._marker:
            self._put(self._marker, _quoted(int(style)), "")
        self._put(body, style, link)
        self._breaks, self._space, self._marker = 0, None, ""

    def line_break(self) -> None:
        if self._breaks < _MAX_BREAKS:
            self._breaks += 1

    def edge(self, breaks: int) -> None:
        """The start or end of a block: 1 for a new line, 2 for a blank one."""
        if breaks > self._breaks and not self._marker:
            self._breaks = breaks

    def item(self, marker: str) -> None:
        """Start a line with a bullet or number, if any text follows. Empty ends the item."""
        self._breaks = 1
        self._marker = marker

    def written(self) -> Text:
        if not self._run:
            return ()
        return (*self._spans, Span("".join(self._run), self._style, self._link))

    def _put(self, body: str, style: Style, link: str) -> None:
        if style != self._style or link != self._link:
            if self._run:
                self._spans.append(Span("".join(self._run), self._style, self._link))
            self._run, self._style, self._link = [body], style, link
        else:
            self._run.append(body)


def _quoted(style: int) -> Style:
    return Style.QUOTE if style & _QUOTE else _PLAIN
