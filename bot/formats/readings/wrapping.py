"""Mending lines that were broken to fit a page."""

from collections import Counter
from collections.abc import Iterable

import regex

from core.engine.text import Span, Text, text
from core.study.readings.reading import ParagraphKind

SOFT_HYPHEN = "\u00ad"

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffefー]")
_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")
_LAST_WORD = regex.compile(r"(?r)\p{L}+(?:-\p{L}+)*(?=-$)")
_MARKERS = {
    ParagraphKind.BULLET: regex.compile(
        r"\s*(?:[•◦▪▫■□●○‣∙·➢✓\uf000-\uf0ff]\s*|[-*+]\s+)(?=[^\s*])"
    ),
    ParagraphKind.STEP: regex.compile(r"\s*(?:\d{1,2}[.)]|\(\d{1,2}\))\s+(?=\S)"),
}


class Mender:
    """Joins the lines of one text. Its own spelling says whether a hyphen is part of a word."""

    def __init__(self, lines: Iterable[str], *, hyphenated: bool) -> None:
        self._hyphenated = hyphenated
        self._words = Counter(word for line in lines for word in _WORD.findall(line.casefold()))

    def join(self, before: str, after: str) -> str:
        if before.endswith(SOFT_HYPHEN):
            return before[:-1] + after
        if (head := _LAST_WORD.search(before[-60:])) and (tail := _WORD.match(after)):
            return before + after if self._is_compound(head[0], tail[0]) else before[:-1] + after
        return run_on(before, after)

    def _is_compound(self, head: str, tail: str) -> bool:
        apart = self._words[f"{head}-{tail}".casefold()]
        together = self._words[f"{head}{tail}".casefold()]
        if apart or together:
            return apart > together
        if not self._hyphenated or "-" in head + tail or tail[0].isupper() != head.isupper():
            return True
        # Each half was counted once for this very break.
        return all(len(half) > 3 and self._words[half.casefold()] > 1 for half in (head, tail))


def run_on(before: str, after: str) -> str:
    """Join two lines with a space, unless their script or a dash between them takes none."""
    if not before or not after:
        return before + after
    tight = before[-1] in "—-" and before[-2:-1].strip()
    unspaced = _UNSPACED.match(before[-1]) and _UNSPACED.match(after[0])
    return before + after if tight or unspaced else f"{before} {after}"


def list_item(line: str) -> tuple[ParagraphKind, str] | None:
    """The kind of list that a line's marker shows, and the line without it."""
    for kind, marker in _MARKERS.items():
        if found := marker.match(line):
            return kind, line[found.end() :]
    return None


def split_lines(body: Text) -> list[Text]:
    lines: list[list[Span]] = [[]]
    for span in body:
        for at, piece in enumerate(span.text.split("\n")):
            if at:
                lines.append([])
            lines[-1].append(span._replace(text=piece))
    return [text(tuple(line)) for line in lines]
