"""Mending lines that were broken to fit a page."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from core.engine.text import Span, Style, Text, cut, plain, text
from core.study.grading.lexicon import languages_of
from core.study.readings.reading import ParagraphKind

SOFT_HYPHEN = "\u00ad"

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffefー]")
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*(?=[-‐]$)")
_TAIL = 60  # characters at a line's end that decide how it is joined
# The second half of "pre- and post-war".
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "bzw", "и", "или"])
_MARKERS = {
    ParagraphKind.BULLET: regex.compile(
        r"\s*(?:[•◦▪▫■□●○‣∙·➢✓\uf000-\uf0ff]\s*|[-*+]\s+)(?=[^\s*])"
    ),
    ParagraphKind.STEP: regex.compile(r"\s*(?:\d{1,2}[.)]|\(\d{1,2}\))\s+(?=\S)"),
}


class Mender:
    """Joins the lines of one text.

    Its own spelling says whether a hyphen is part of a word, and failing that, the word lists.
    `hyphenated` says that its typesetter is known to break words.
    """

    def __init__(self, lines: Iterable[str], *, hyphenated: bool) -> None:
        self._hyphenated = hyphenated
        self._words = Counter(word for line in lines for word in _WORD.findall(line.casefold()))

    def join(self, before: str, after: str) -> str:
        if before.endswith(SOFT_HYPHEN):
            return before[:-1] + after
        if (head := _LAST_WORD.search(before[-_TAIL:])) and (tail := _WORD.match(after)):
            if tail[0] in _CONJUNCTIONS and not self._is_word(head[0] + tail[0]):
                return f"{before} {after}"
            return before + after if self._is_compound(head[0], tail[0]) else before[:-1] + after
        return run_on(before, after)

    def join_styled(self, lines: Sequence[Text]) -> Text:
        """Join lines that have styles. A term that is bold on both lines stays one span."""
        spans: list[Span] = []
        before = ""
        for line in filter(None, lines):
            after = plain(line)
            change = len(self.join(before, after)) - len(before) - len(after)
            if change < 0:
                spans[-1:] = cut((spans[-1],), 0, len(spans[-1].text) - 1)
            elif change > 0:
                link = line[0].link if line[0].link == spans[-1].link else ""
                spans.append(Span(" ", Style(spans[-1].style & line[0].style), link))
            spans += line
            before = after[-_TAIL:]
        return text(tuple(spans))

    def _is_compound(self, head: str, tail: str) -> bool:
        apart = self._words[f"{head}-{tail}".casefold()]
        together = self._words[f"{head}{tail}".casefold()]
        if apart or together:
            return apart > together
        if tail[0].isupper() != head.isupper():
            return True
        left, right = head.rpartition("-")[2].lower(), tail.partition("-")[0].lower()
        if self._is_word(left + right):
            return False
        if "-" in head + tail:
            return True
        if not self._hyphenated and {*languages_of(left)} & {*languages_of(right)}:
            return True
        # Each half was counted once for this very break.
        return all(len(half) > 3 and self._words[half.casefold()] > 1 for half in (head, tail))

    def _is_word(self, word: str) -> bool:
        return bool(self._words[word.casefold()] or languages_of(word.lower()))


def ends_in_broken_word(line: str, following: str) -> bool:
    return bool(_LAST_WORD.search(line[-_TAIL:])) and following[:1].islower()


def run_on(before: str, after: str) -> str:
    """Join two lines with a space, unless their script or a dash between them takes none."""
    if not before or not after:
        return before + after
    tight = before[-1] in "—-" and before[-2:-1].strip()
    unspaced = _UNSPACED.match(before[-1]) and _UNSPACED.match(after[0])
    return before + after if tight or unspaced else f"{before} {after}"


def item_number(line: str) -> int:
    """The number that a line has as an item of a list, or 0."""
    marker = _MARKERS[ParagraphKind.STEP].match(line)
    return int(marker[0].strip().strip("().")) if marker else 0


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
