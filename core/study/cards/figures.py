"""Formulas and tables that are hard to read as a line of text, and so are sent as a picture too.

Nothing is stored for the picture: its key holds all that it is drawn from.
"""

import hashlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from core.engine.documents import Codec
from core.engine.screen import Media, MediaKind

MAX_FIGURES = 8  # in one picture

_KEY_MARK = "~"


@dataclass(frozen=True, slots=True)
class Figure:
    """A formula or a table, and the `words` that stand for it in a side's text."""

    words: str
    latex: str = ""
    rows: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class _Sheet:
    """The figures of one picture."""

    figures: tuple[Figure, ...]


_SHEET = Codec(_Sheet, terse=True)


def standing_in(plain: str, figures: Sequence[Figure]) -> tuple[Figure, ...]:
    """The figures whose words are in the text."""
    words = "".join(plain.split()) if figures else ""
    return tuple(each for each in dict.fromkeys(figures) if "".join(each.words.split()) in words)


def picture_of(figures: Sequence[Figure], plain: str) -> tuple[Media, ...]:
    """One picture of those figures that the text still has, so an edit never leaves a stale one."""
    if not (kept := standing_in(plain, figures)):
        return ()
    sheet = _SHEET.dump(_Sheet(kept[:MAX_FIGURES])).encode()
    key = hashlib.sha256(sheet).hexdigest()[:16] + _KEY_MARK + urlsafe_b64encode(sheet).decode()
    return (Media(key, MediaKind.PICTURE, "figure.png"),)


def is_figure(digest: str) -> bool:
    return _KEY_MARK in digest


def figures_in(key: str) -> tuple[Figure, ...]:
    return _SHEET.load(urlsafe_b64decode(key.partition(_KEY_MARK)[2]).decode()).figures
