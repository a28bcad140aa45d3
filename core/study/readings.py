"""Readings: books, articles and subtitles, as titled chapters of paragraphs."""

from dataclasses import dataclass
from enum import StrEnum

from core.engine.text import Text, plain


class ParagraphKind(StrEnum):
    """A paragraph's part in its chapter."""

    PROSE = "prose"
    HEADING = "heading"
    BULLET = "bullet"
    STEP = "step"  # an item of a numbered list
    CODE = "code"  # code or a table, to be shown as it is


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A list item's text leaves out its bullet or number."""

    text: Text
    kind: ParagraphKind = ParagraphKind.PROSE
    seconds: float | None = None  # where it starts in the video, for subtitles

    @property
    def plain(self) -> str:
        return plain(self.text)


@dataclass(frozen=True, slots=True)
class Chapter:
    """A titled run of paragraphs."""

    title: str
    paragraphs: tuple[Paragraph, ...]

    @property
    def plain(self) -> str:
        return "\n\n".join(paragraph.plain for paragraph in self.paragraphs)


@dataclass(frozen=True, slots=True)
class ReadingFile:
    """All that one book or article holds. `language` is an ISO 639-1 code, where it is known."""

    title: str
    chapters: tuple[Chapter, ...]
    language: str = ""
