"""A chapter as pages that fit a phone."""

from collections.abc import Iterator
from itertools import groupby

from core.dialogs.paging import Paging
from core.engine.text import Text, bold, clip, dim, pages, paragraphs, plain
from core.study.cards.card import Side
from core.study.readings.reading import Chapter, figures_of, shown

PAGE = 900  # characters
_ROOM_FOR_A_START = 200  # that a heading needs under it
_BREAK = 20  # the room that an empty line takes


def paginate(chapter: Chapter, video_url: str = "") -> list[Text]:
    return [page.text for page in illustrated(chapter, video_url)]


def illustrated(chapter: Chapter, video_url: str = "") -> list[Side]:
    """The pages, each with its picture and formulas if it has any.

    A page ends with a paragraph where it can, never with a heading, and always after a picture.
    """
    result = []
    for _, group in groupby(_pieces(chapter, video_url), lambda piece: piece[0]):
        _, indices, bodies = zip(*group, strict=True)
        picture = chapter.paragraphs[indices[-1]].picture
        figures = figures_of(chapter.paragraphs[indices[0] : indices[-1] + 1])
        result.append(Side(paragraphs(*bodies), (picture,) if picture else (), figures))
    return result or [Side()]


def first_paragraphs(chapter: Chapter, video_url: str = "") -> list[tuple[int, str]]:
    """For each page, the paragraph that it starts in and its first words."""
    by_page = groupby(_pieces(chapter, video_url), lambda piece: piece[0])
    firsts = (next(pieces) for _, pieces in by_page)
    return [(at, plain(body)[:40]) for _, at, body in firsts] or [(0, "")]


def page_with(chapter: Chapter, paragraph: int, words: str = "") -> int:
    """The page that has the paragraph or, if it runs over several, the start of these words."""
    found = [(page, plain(body)) for page, at, body in _pieces(chapter) if at == paragraph]
    starts = (page for page, body in found if words[:40] in body)
    return next(starts, found[0][0] if found else 0)


def page_text(title: str, body: Text, paging: Paging, ending: str = "") -> Text:
    """A page under its chapter's title. On the last, `ending` replaces the page number."""
    heading = dim(clip(title, 50)) if paging.number else bold(title)
    return paragraphs(heading, body, dim(ending) if ending and paging.is_last else paging.label)


def _pieces(chapter: Chapter, video_url: str = "") -> Iterator[tuple[int, int, Text]]:
    """Each paragraph, or part of a long one, after the number of its page and its own index."""
    page, used, after_heading = 0, 0, False
    for at, body in enumerate(shown(chapter.paragraphs, video_url)):
        is_heading = chapter.paragraphs[at].is_heading
        if at and chapter.paragraphs[at - 1].picture:
            page, used = page + 1, 0
        for piece in pages(body, PAGE) if len(plain(body)) > PAGE else [body]:
            size = len(plain(piece))
            needed = size + (_ROOM_FOR_A_START if is_heading else 0)
            stays = (after_heading and used < PAGE) or not chapter.paragraphs[at].text
            if used + needed > PAGE and used > PAGE // 2 and not stays:
                page, used = page + 1, 0
            yield page, at, piece
            used, after_heading = used + size + _BREAK, is_heading
