"""Readings: books, articles and subtitles, as titled chapters of paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import parse_qsl, urlencode, urlsplit

from core.engine.screen import Media
from core.engine.text import Text, block, bold, dim, italic, link, plain, text
from core.study.cards.figures import Figure

MAX_TITLE = 150
MAX_CHAPTERS = 5_000
LONGEST_CHAPTER = 400_000  # characters, since a whole chapter is loaded to show each page
WORDS_A_MINUTE = 220
PICTURE_MARK = "[picture]"  # where one with no caption stands in the text

# Scripts with no spaces, in which two characters make about one word.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_ABOUT_THE_BOOK = re.compile(
    r"(?i)meta|(?:table of )?contents|preface|foreword|dedication|acknowledge?ments?|thanks|index"
    r"|licen[cs]e|copyright|disclaimer|contributing|colophon|bibliography|references|credits"
    r"|about the authors?|(?:more|further) (?:resources|reading)|see also|external links"
    r"|cover|title ?page|imprint|epigraph|also by .+|.*\bproject gutenberg\b.*\blicense"
)


class ParagraphKind(StrEnum):
    """A paragraph's role in its chapter."""

    PROSE = "prose"
    HEADING = "heading"
    BULLET = "bullet"
    STEP = "step"  # an item of a numbered list
    CODE = "code"  # shown as it is. Readings stored by the first release keep tables so too
    TABLE = "table"  # a line for each row, with " | " between its cells
    FORMULA = "formula"  # a formula that stands on a line of its own
    FIGURE = "figure"  # the caption of a figure or a table, with the picture if it was kept
    FOOTNOTE = "footnote"
    REFERENCE = "reference"  # an entry of a bibliography


RUNNING_TEXT = (ParagraphKind.PROSE, ParagraphKind.BULLET, ParagraphKind.STEP)


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph. A list item's text leaves out its bullet or number."""

    text: Text
    kind: ParagraphKind = ParagraphKind.PROSE
    seconds: float | None = None  # where it starts in the video, for subtitles
    level: int = 0  # of a heading: 1 for a section of its chapter, 2 below that; 0 if unknown
    latex: tuple[str, ...] = ()  # the source of each formula in it, where the file has one
    picture: Media | None = None  # of a figure, ready for a screen's `media`
    figures: tuple[Figure, ...] = ()  # its formulas or its table, where worth a drawn picture
    number: int = 0  # of a step, as it is printed; 0 if unknown

    @property
    def plain(self) -> str:
        return plain(self.text)

    @property
    def is_heading(self) -> bool:
        return self.kind is ParagraphKind.HEADING

    @property
    def is_list_item(self) -> bool:
        return self.kind in (ParagraphKind.BULLET, ParagraphKind.STEP)

    @property
    def is_running_text(self) -> bool:
        """Whether these are the author's own sentences, which a question can be asked on."""
        return self.kind in RUNNING_TEXT


@dataclass(frozen=True, slots=True)
class Chapter:
    """A titled run of paragraphs."""

    title: str
    paragraphs: tuple[Paragraph, ...]
    parts: tuple[str, ...] = ()  # the titles of the parts that it stands in, the largest first

    @property
    def plain(self) -> str:
        return "\n\n".join(paragraph.plain for paragraph in self.paragraphs if paragraph.text)

    @property
    def words(self) -> int:
        whole = self.plain
        return len(whole.split()) + len(_UNSPACED.findall(whole)) // 2

    @property
    def pictures(self) -> set[Media]:
        return {paragraph.picture for paragraph in self.paragraphs if paragraph.picture}


@dataclass(frozen=True, slots=True)
class ReadingFile:
    """All that one book or article holds. `language` is an ISO 639-1 code, where it is known."""

    title: str
    chapters: tuple[Chapter, ...]
    language: str = ""
    notices: tuple[str, ...] = ()  # sentences for the learner about the file as a whole


def is_about_the_book(title: str) -> bool:
    """Whether a chapter of this title is a preface, a licence or the like."""
    return bool(_ABOUT_THE_BOOK.fullmatch(title.rstrip(".")))


def figures_of(paragraphs: Iterable[Paragraph]) -> tuple[Figure, ...]:
    return tuple(figure for paragraph in paragraphs for figure in paragraph.figures)


def shown(paragraphs: Iterable[Paragraph], video_url: str = "") -> Iterator[Text]:
    """Each paragraph as it is read in chat, with its bullet, its number or its timestamp."""
    step = 0
    for paragraph in paragraphs:
        step = (paragraph.number or step + 1) if paragraph.kind is ParagraphKind.STEP else step
        match paragraph.kind:
            case ParagraphKind.HEADING:
                step = 0
                yield bold(paragraph.text)
            case ParagraphKind.BULLET:
                yield text("• ", paragraph.text)
            case ParagraphKind.STEP:
                yield text(f"{step}. ", paragraph.text)
            case ParagraphKind.CODE | ParagraphKind.TABLE:
                yield block(paragraph.plain)
            case ParagraphKind.FORMULA | ParagraphKind.FIGURE if not paragraph.text:
                yield dim(PICTURE_MARK)
            case ParagraphKind.FORMULA:
                yield paragraph.text
            case ParagraphKind.FIGURE:
                yield italic(paragraph.text)
            case ParagraphKind.FOOTNOTE | ParagraphKind.REFERENCE:
                yield dim(paragraph.text)
            case ParagraphKind.PROSE if paragraph.seconds is not None:
                yield text(timestamp(paragraph.seconds, video_url), " ", paragraph.text)
            case ParagraphKind.PROSE:
                step = 0
                yield paragraph.text


def timestamp(seconds: float, video_url: str = "") -> Text:
    """A time such as "1:05", linked to that moment if the video's address is known."""
    whole = int(seconds)
    hours, minutes = divmod(whole // 60, 60)
    clock = f"{hours}:{minutes:02}:{whole % 60:02}" if hours else f"{minutes}:{whole % 60:02}"
    if not video_url:
        return dim(clock)
    address = urlsplit(video_url)
    if not re.search(r"(?:^|\.)(?:youtube\.com|youtu\.be)$", address.hostname or ""):
        return link(clock, address._replace(fragment=f"t={whole}").geturl())
    query = [(name, value) for name, value in parse_qsl(address.query) if name != "t"]
    return link(clock, address._replace(query=urlencode([*query, ("t", whole)])).geturl())
