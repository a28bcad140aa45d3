"""A chapter as pages that fit a phone."""

from core.engine.text import Text, pages, paragraphs, plain
from core.study.readings.reading import Chapter, ParagraphKind, shown

PAGE = 900  # characters
_ROOM_FOR_A_START = 200  # that a heading needs under it
_BREAK = 20  # the room that an empty line takes


def paginate(chapter: Chapter, video_url: str = "") -> list[Text]:
    """Pages end with a paragraph where they can, and never with a heading."""
    done: list[list[Text]] = [[]]
    used, after_heading = 0, False
    for paragraph, body in zip(
        chapter.paragraphs, shown(chapter.paragraphs, video_url), strict=True
    ):
        is_heading = paragraph.kind is ParagraphKind.HEADING
        for piece in pages(body, PAGE) if len(plain(body)) > PAGE else [body]:
            size = len(plain(piece))
            needed = size + (_ROOM_FOR_A_START if is_heading else 0)
            stays = after_heading and used < PAGE
            if used + needed > PAGE and used > PAGE // 2 and not stays:
                done.append([])
                used = 0
            done[-1].append(piece)
            used, after_heading = used + size + _BREAK, is_heading
    return [paragraphs(*page) for page in done]
