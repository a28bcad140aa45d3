"""Reference lists, and the citations in running text that point into them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from bot.formats.readings.document import Block
from core.engine.text import Part, Style, cut, styled, text
from core.study.readings.reading import RUNNING_TEXT, ParagraphKind

_TITLE = regex.compile(
    r"(?:[\dIVX.]+\s+)?(?:(?:select(?:ed)?|chapter|cited) )?(?:references?(?: list| cited)?|"
    r"bibliograph(?:y|ie)|(?:works|literature) cited|sources|citations|(?:end ?|foot)?notes|"
    r"(?:further|suggested|recommended) readings?|références(?: bibliographiques)?|"
    r"literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|bibliograf[ií]a|obras citadas|"
    r"refer[eê]ncias(?: bibliográficas)?|riferimenti(?: bibliografici)?|literatuur|"
    r"(?:список )?литератур[аы]|библиография|参考文献|參考文獻|참고 ?문헌|المراجع)[.:]?",
    regex.IGNORECASE,
)
_YEAR = r"\b(?:1[5-9]|20)\d\d[a-z]?\b"
_NAME = r"\p{Lu}[\p{L}'’-]+"
_SOURCE = regex.compile(rf"{_YEAR}|https?://|\bdoi\b|\bISBN\b|\bn\.d\.|\b[Ii]bid\b|^\[\w{{1,8}}\]")
# An entry that needs no title over it: "Miller, G. A. (1956)." or "[4] G. Miller. … 1956".
_ENTRY = regex.compile(
    rf"{_NAME}(?: {_NAME})?, (?:\p{{Lu}}\.[ -]?){{1,3}}(?:[,&].{{0,300}}?)? ?\({_YEAR}[^()]*\)\.|"
    rf"\[\w{{1,8}}\] (?:\p{{Lu}}\.|{_NAME},).{{10,400}}{_YEAR}|https?://\S+$"
)
_AUTHORS = r"(?:\p{Ll}{2,3} )?\p{Lu}[^();\d]{0,90}"
_CITED = rf"(?:{_AUTHORS}, (?:{_YEAR}|n\.d\.)|{_NAME} et al\. {_YEAR})[^();]{{0,25}}"
_CITATION = regex.compile(
    rf"\((?:(?:see|e\.g\.|for example|cf\.),? (?:also )?)?{_CITED}(?:; ?{_CITED}){{0,12}}\)"
)
_NUMBERED_CITATION = regex.compile(r"(?<=\p{L}{3}\.? )\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3}){0,9}\]")
_LONGEST_ENTRY = 1_000  # characters
_ENTRIES = (*RUNNING_TEXT, ParagraphKind.FORMULA)


def with_references(blocks: Sequence[Block]) -> list[Block]:
    """Mark the entries of reference lists as such, and set citations as side remarks."""
    listed = set(_listed(blocks))
    marked = [
        block._replace(kind=ParagraphKind.REFERENCE)
        if block.kind in _ENTRIES and (at in listed or _ENTRY.match(block.plain))
        else block
        for at, block in enumerate(blocks)
    ]
    is_numbered = any(blocks[at].plain.startswith("[1]") for at in listed)
    patterns = (_CITATION, _NUMBERED_CITATION) if is_numbered else (_CITATION,)
    for pattern in patterns:
        marked = [_dimmed(one, pattern) if one.kind in RUNNING_TEXT else one for one in marked]
    return marked


def _listed(blocks: Sequence[Block]) -> Iterator[int]:
    """The blocks under a title such as "References", which may also head a lesson on pointers."""
    titled = [at for at, one in enumerate(blocks) if len(one.plain) < 50 and _is_title(one)]
    for start, limit in zip(titled, [*titled[1:], len(blocks)], strict=False):
        rank = blocks[start].rank if blocks[start].is_heading else None
        ends = (
            at
            for at in range(start + 1, limit)
            if blocks[at].is_heading and (rank is None or blocks[at].rank <= rank)
        )
        under = range(start + 1, next(ends, limit))
        for is_heading, group in groupby(under, lambda at: blocks[at].is_heading):
            places = [] if is_heading else [at for at in group if blocks[at].kind in _ENTRIES]
            cited = [at for at in places if _is_entry(blocks[at])]
            if cited and 2 * len(cited) >= cited[-1] + 1 - places[0]:
                is_whole = 2 * len(cited) >= len(places)
                yield from places if is_whole else range(places[0], cited[-1] + 1)


def _is_title(block: Block) -> bool:
    is_line = block.kind in (ParagraphKind.HEADING, ParagraphKind.PROSE)
    return is_line and bool(_TITLE.fullmatch(block.line))


def _is_entry(block: Block) -> bool:
    is_linked = any(span.link for span in block.text) and block.kind is not ParagraphKind.PROSE
    return len(block.plain) <= _LONGEST_ENTRY and (is_linked or bool(_SOURCE.search(block.plain)))


def _dimmed(block: Block, citation: "regex.Pattern[str]") -> Block:
    parts: list[Part] = []
    at = 0
    for found in citation.finditer(block.plain):
        start, end = found.span()
        parts += cut(block.text, at, start), styled(Style.DIM, cut(block.text, start, end))
        at = end
    return block._replace(text=text(*parts, cut(block.text, at))) if parts else block
