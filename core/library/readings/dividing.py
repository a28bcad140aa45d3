"""Dividing a reading's text into other chapters. No paragraph is lost or changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from core.engine.text import clip, text
from core.engine.wording import phrase
from core.study.readings.reading import MAX_TITLE, Chapter, Paragraph, ParagraphKind

_BETWEEN = " · "  # a chapter's title and that of a section which many chapters have


def split(chapter: Chapter, at: int) -> tuple[Chapter, Chapter]:
    """Two chapters, of which the second starts at this paragraph. A heading there names it."""
    first, rest = chapter.paragraphs[at], chapter.paragraphs[at:]
    title = str(_continued(chapter))
    if first.is_heading and len(rest) > 1:
        title, rest = clip(first.plain, MAX_TITLE), rest[1:]
    before = replace(chapter, paragraphs=chapter.paragraphs[:at])
    return before, Chapter(title, _from_level(1, rest), chapter.parts)


def joined(first: Chapter, second: Chapter) -> Chapter:
    """One chapter, in which the second is a section."""
    is_continued = second.title in (_continued(first), str(_continued(first)))
    added = second.paragraphs if is_continued else _as_section(second.title, second)
    return replace(first, paragraphs=(*first.paragraphs, *added))


def at_level(chapters: Sequence[Chapter], steps: int) -> list[Chapter]:
    """The text divided so many levels lower, at its headings, or if negative higher, by parts."""
    result = list(chapters)
    for _ in range(abs(steps)):
        result = _by_sections(result) if steps > 0 else _by_parts(result)
    return result


def skeleton(chapter: Chapter) -> Chapter:
    """The chapter with one empty paragraph for each stretch of text. It divides in the same way."""
    stretches = groupby(chapter.paragraphs, lambda one: one.is_heading)
    kept = (tuple(group) if are_headings else (Paragraph(()),) for are_headings, group in stretches)
    return replace(chapter, paragraphs=tuple(one for group in kept for one in group))


def _by_sections(chapters: Sequence[Chapter]) -> list[Chapter]:
    depth = max(len(chapter.parts) for chapter in chapters)
    divided = [one for chapter in chapters for one in _sections(chapter, depth)]
    seen = Counter(chapter.title for chapter in divided)
    return [
        replace(one, title=clip(f"{one.parts[-1]}{_BETWEEN}{one.title}", MAX_TITLE))
        if seen[one.title] > 1 and len(one.parts) > depth and one.parts[-1] != one.title
        else one
        for one in divided
    ]


def _sections(chapter: Chapter, depth: int) -> Iterator[Chapter]:
    """Its sections, all as deep as those of other chapters, so that one step up rejoins them."""
    body = _from_level(1, chapter.paragraphs)
    tops = [at for at, one in enumerate(body) if one.is_heading and one.level == 1]
    # A heading with nothing under it stays in the text before it.
    starts = [at for at, following in pairwise([*tops, len(body)]) if following > at + 1]
    if not starts:
        yield chapter
        return
    parts = (*chapter.parts, *[""] * (depth - len(chapter.parts)), chapter.title)
    if starts[0]:
        yield Chapter(chapter.title, body[: starts[0]], parts)
    for start, end in pairwise([*starts, len(body)]):
        title = clip(body[start].plain, MAX_TITLE)
        yield Chapter(title, _from_level(1, body[start + 1 : end]), parts)


def _by_parts(chapters: Sequence[Chapter]) -> list[Chapter]:
    depth = max(len(chapter.parts) for chapter in chapters)
    result: list[Chapter] = []
    for parts, group in groupby(chapters, lambda chapter: chapter.parts):
        if len(parts) < depth or not parts:
            result += group
            continue
        body: list[Paragraph] = []
        for chapter in group:
            title = chapter.title.removeprefix(parts[-1] + _BETWEEN)
            is_opening = title == parts[-1] and not body
            body += chapter.paragraphs if is_opening else _as_section(title, chapter)
        result.append(Chapter(parts[-1], tuple(body), tuple(filter(None, parts[:-1]))))
    return result


def _continued(chapter: Chapter) -> str:
    return phrase("{chapter} (continued)", chapter=clip(chapter.title, MAX_TITLE - 12))


def _as_section(title: str, chapter: Chapter) -> tuple[Paragraph, ...]:
    heading = Paragraph(text(title), ParagraphKind.HEADING, level=1)
    return heading, *_from_level(2, chapter.paragraphs)


def _from_level(top: int, paragraphs: Iterable[Paragraph]) -> tuple[Paragraph, ...]:
    """The paragraphs, with the highest of their headings at level `top`."""
    listed = list(paragraphs)
    highest = min((one.level for one in listed if one.is_heading), default=0)
    return tuple(
        replace(one, level=one.level - highest + top) if one.is_heading else one for one in listed
    )
