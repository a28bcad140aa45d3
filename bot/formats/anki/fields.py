"""Our formatted text as the HTML of an Anki field, with or without cloze deletions."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from core.engine.screen import Media, MediaKind
from core.engine.text import Span, Style, Text, cut, plain
from core.study.cards.card import Content, Side

NameMedia: TypeAlias = Callable[[Media], str]

_TAGS = {
    Style.BOLD: "b",
    Style.ITALIC: "i",
    Style.UNDERLINE: "u",
    Style.STRIKE: "s",
    Style.CODE: "code",
    Style.DIM: "small",
    Style.BLOCK: "pre",
    Style.QUOTE: "blockquote",
}
_CONTROL = re.compile("[\0-\x08\x0b-\x1f]")
_GAP = re.compile(r"\[([^\[\]]*)\]")


class _Deletion(NamedTuple):
    start: int
    end: int
    number: int
    hint: str


def side_html(side: Side, name: NameMedia) -> str:
    """A formula that was kept for drawing goes back as LaTeX."""
    markup = _text_html(side.text)
    for figure in sorted(side.figures, key=lambda figure: -len(figure.words)):
        if figure.latex:
            latex = html.escape(" ".join(_CONTROL.sub("", figure.latex).split()), quote=False)
            markup = markup.replace(_span_html(Span(figure.words)), f"\\({latex}\\)")
    return markup + media_html(side.media, name)


def media_html(media: Sequence[Media], name: NameMedia) -> str:
    return "".join(
        f"[sound:{name(item)}]"
        if item.kind in (MediaKind.SOUND, MediaKind.VIDEO)
        else f'<div><img src="{html.escape(name(item))}"></div>'
        for item in media
    )


def cloze_html(whole: Text, cards: Mapping[int, Content]) -> str | None:
    """The text with the deletions that give these cards, by ordinal, if there are such."""
    words = plain(whole)
    found = [_deletions(words, content, ordinal + 1) for ordinal, content in cards.items()]
    deletions = sorted((gap for gaps in found for gap in gaps), key=lambda d: (d.start, -d.end))
    if not all(found) or any(
        a.start < b.start < a.end < b.end for a in deletions for b in deletions
    ):
        return None
    edges = sorted({0, len(words), *(edge for gap in deletions for edge in gap[:2])})
    pieces = []
    for start, end in pairwise(edges):
        piece = cut(whole, start, end)
        if any(gap.start <= start < gap.end for gap in deletions):  # bold only marked the gap
            piece = tuple(span._replace(style=span.style & ~Style.BOLD) for span in piece)
        pieces += [f"{{{{c{gap.number}::" for gap in deletions if gap.start == start]
        pieces.append(_text_html(piece).replace("::", ":&#58;").replace("}", "&#125;"))
        pieces += [gap.hint + "}}" for gap in reversed(deletions) if gap.end == end]
    return "".join(pieces)


def _deletions(whole: str, content: Content, number: int) -> list[_Deletion]:
    """Where the gaps of a card's front lie in the whole text, or else where its answer does."""
    front = content.front.plain
    deletions: list[_Deletion] = []
    gaps = [gap for gap in _GAP.finditer(front) if gap[1] == "..." or gap[0] not in whole]
    between = zip(
        [0, *(gap.end() for gap in gaps)], [*(g.start() for g in gaps), None], strict=True
    )
    first, *others = (front[start:end] for start, end in between)
    at = len(first)
    for gap, following in zip(gaps, others, strict=True):
        is_last = gap is gaps[-1]
        end = whole.rfind(following, at + 1) if is_last else whole.find(following, at + 1)
        if end < 0 or not whole.startswith(first):
            deletions = []
            break
        hint = "" if gap[1] == "..." else "::" + html.escape(gap[1], quote=False)
        deletions.append(_Deletion(at, end, number, hint))
        at = end + len(following)
    if not deletions and content.answer and (start := whole.find(content.answer)) >= 0:
        return [_Deletion(start, start + len(content.answer), number, "")]
    return deletions


def _text_html(text: Text) -> str:
    return "".join(map(_span_html, text))


def _span_html(span: Span) -> str:
    markup = html.escape(_CONTROL.sub("", span.text), quote=False)
    if not span.style & Style.BLOCK:
        markup = markup.replace("  ", "&nbsp; ").replace("\n", "<br>")
    if span.link:
        markup = f'<a href="{html.escape(span.link)}">{markup}</a>'
    for style, tag in _TAGS.items() if span.style else ():
        if span.style & style:
            markup = f"<{tag}>{markup}</{tag}>"
    return markup
