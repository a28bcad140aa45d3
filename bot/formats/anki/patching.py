"""Changing a few words in a note's fields, inside the HTML, maths and deletions around them."""

import html
import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import accumulate

from bot.formats.anki.rows import FIELD_SEPARATOR
from core.library.cards.formatting import Change, shared

_CONTEXT = 30  # letters either side of a change, by which its place is known
_TRIES = 4
_MARKUP = rf"<[^<>]*>|\[sound:[^\[\]]*\]|\{{\{{c[\d,]+::|\}}\}}|{FIELD_SEPARATOR}"
_PIECE = re.compile(rf"({_MARKUP}|&nbsp;|\s)|&#?\w+;|.")
_KEPT = re.compile(rf"<br\b[^<>]*>|({_MARKUP})")
_INLINE = r"(?:b|i|u|s|em|strong|span|font|a|code|sub|sup)\b[^<>]*>"
_CLOSING = re.compile(rf"(?:</{_INLINE}|\}}\}})*")
_OPENING = re.compile(rf"(?:<{_INLINE}|\{{\{{c[\d,]+::)+$")
_HOLE = "\ue003"
_EMPTIED = re.compile(rf"<(?!t[dh]\b)(\w+)\b[^<>]*>{_HOLE}+</\1>")


def patches(fields: str, shown: str, change: Change) -> Iterator[str]:
    """Ways to make a change to the text that the fields show. The caller must check each."""
    letters = [piece for piece in _PIECE.finditer(fields) if not piece[1]]
    written = "".join(html.unescape(letter[0])[:1] or "?" for letter in letters)
    parts = shown[: change.start], shown[change.start : change.end], shown[change.end :]
    left, old, right = ("".join(part.split()) for part in parts)
    for at in _places(written, left[-_CONTEXT:], old, right[:_CONTEXT]):
        if old:
            start, end = letters[at].start(), letters[at + len(old) - 1].end()
        elif at and left and (parts[1] or not parts[0][-1].isspace()):
            start = end = _after(fields, letters[at - 1].end(), change.new)
        elif at < len(letters) and right:
            start = end = _before(fields, letters[at].start(), change.new)
        else:
            continue
        # White space that goes with the words lies between them and their neighbours.
        if old and parts[1][0].isspace() and at:
            start = _after(fields, letters[at - 1].end(), "")
        if parts[1][-1:].isspace() and at + len(old) < len(letters):
            end = max(_before(fields, letters[at + len(old)].start(), ""), start)
        yield _spliced(fields, start, end, change.new)


def _places(written: str, left: str, old: str, right: str) -> list[int]:
    """The offsets of the old text, those where most of its context matches first."""

    def fit(at: int) -> int:
        behind, end = written[max(at - _CONTEXT, 0) : at], at + len(old)
        return shared(behind[::-1], left[::-1]) + shared(written[end : end + _CONTEXT], right)

    found = (at for at in range(len(written) + 1) if written.startswith(old, at))
    return nlargest(_TRIES, found, key=fit)


def _after(fields: str, end: int, new: str) -> int:
    """Where to insert new text: after the tags that close a word, unless it continues that word."""
    closing = _CLOSING.match(fields, end)
    return closing.end() if closing and not new[:1].isalnum() else end


def _before(fields: str, start: int, new: str) -> int:
    opening = _OPENING.search(fields, 0, start)
    return opening.start() if opening and not new[-1:].isalnum() else start


def _spliced(fields: str, start: int, end: int, new: str) -> str:
    """Markup among the old words stays, but for line breaks and elements that are left empty.

    The new words go outside any emphasis that ends among the old ones.
    """
    pieces = [piece for piece in _KEPT.findall(fields, start, end) if piece]
    steps = (bool(_OPENING.match(piece)) - bool(_CLOSING.fullmatch(piece)) for piece in pieces)
    depths = [0, *accumulate(steps)]
    words = html.escape(new, quote=False).replace("\n", "<br>").replace(FIELD_SEPARATOR, "")
    pieces.insert(depths.index(min(depths)), words)
    fields = _HOLE.join([fields[:start], *pieces, fields[end:]])
    while (smaller := _EMPTIED.sub(_HOLE, fields)) != fields:
        fields = smaller
    return fields.replace(_HOLE, "")
