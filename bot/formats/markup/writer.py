"""Collects text the way a browser lays it out: white space collapses and blocks start lines."""

import re

from core.engine.text import Span, Style, Text, text

_WHITE = re.compile(r"[ \t\n\r\f\xa0]+")
_MAX_BREAKS = 2


class Writer:
    """Breaks and spaces are held back until text follows, so none is left at either end."""

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._breaks = 0
        self._space: Span | None = None
        self._marker = ""

    def words(self, raw: str, style: Style, link: str = "") -> None:
        collapsed = _WHITE.sub(" ", raw)
        if collapsed.startswith(" "):
            self._space = self._space or Span(" ", style, link)
        if body := collapsed.strip(" "):
            self.verbatim(body, style, link)
            if collapsed.endswith(" "):
                self._space = Span(" ", style, link)

    def verbatim(self, body: str, style: Style, link: str = "") -> None:
        if self._spans and self._breaks:
            in_quote = Style.QUOTE in style and Style.QUOTE in self._spans[-1].style
            self._spans.append(Span("\n" * self._breaks, Style.QUOTE if in_quote else Style.PLAIN))
        elif self._spans and self._space:
            self._spans.append(self._space)
        if self._marker:
            self._spans.append(Span(self._marker, style & Style.QUOTE))
        self._spans.append(Span(body, style, link))
        self._breaks, self._space, self._marker = 0, None, ""

    def line_break(self) -> None:
        self._breaks = min(self._breaks + 1, _MAX_BREAKS)

    def edge(self, breaks: int) -> None:
        """The start or end of a block: 1 for a new line, 2 for a blank one."""
        if not self._marker:
            self._breaks = max(self._breaks, breaks)

    def item(self, marker: str) -> None:
        """Start a line with a bullet or number, if any text follows. Empty ends the item."""
        self._breaks = 1
        self._marker = marker

    def written(self) -> Text:
        spans = tuple(self._spans)
        return text(spans) if len(spans) > 1 else spans
