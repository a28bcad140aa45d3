"""What every format is reduced to before it is divided into chapters."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.engine.screen import Media
from core.engine.text import Text, plain
from core.study.readings.reading import ParagraphKind


class Block(NamedTuple):
    """A paragraph.

    `rank` orders headings: the lower, the more the heading covers. Of a step, it is the number.
    """

    text: Text
    kind: ParagraphKind = ParagraphKind.PROSE
    rank: int = 0
    latex: tuple[str, ...] = ()
    picture: Media | None = None

    @property
    def plain(self) -> str:
        return plain(self.text)

    @property
    def line(self) -> str:
        return " ".join(self.plain.split())

    @property
    def is_heading(self) -> bool:
        return self.kind is ParagraphKind.HEADING


class Entry(NamedTuple):
    """A line of a contents list. `start` is the index of the block that it points to."""

    title: str
    depth: int
    start: int
    opens_page: bool = False  # it starts a page or a file, as a chapter does and a section need not


@dataclass(frozen=True, slots=True)
class Document:
    """Blocks in reading order, with the title and the contents list that the file declares."""

    blocks: tuple[Block, ...]
    title: str = ""
    contents: tuple[Entry, ...] = ()
    language: str = ""
    is_article: bool = False  # one chapter, whatever headings it has
    notices: tuple[str, ...] = ()


def body_length(blocks: Iterable[Block]) -> int:
    """The characters of text, headings aside. Not every script has words to count."""
    return sum(len(span.text) for block in blocks if not block.is_heading for span in block.text)
