"""Captions, told by their label, and the pictures that they belong to."""

from collections import Counter
from collections.abc import Sequence

import regex

from bot.formats.readings.document import Block
from core.study.readings.figures import LABEL
from core.study.readings.reading import ParagraphKind

# After the number comes a mark or a capital: "Figure 3 shows that" is a sentence.
_CAPTION = regex.compile(
    rf"(?:{LABEL})"
    r"(?:\s*[.:|—–](?!\d)|\s+-|\s*$|\s+(?:\([a-z]\) )?[“«¿]?[\p{Lu}\p{Lo}]|\s+\(cr[eé]dit)"
)
_NO_PICTURE = regex.compile(r"\[.* · |(?i:listing)")
_LONGEST = 1_500  # characters
_ORNAMENT = 3  # a picture with no caption that is used so often only decorates


def is_caption(line: str) -> bool:
    return line[:1] == line[:1].upper() and len(line) <= _LONGEST and bool(_CAPTION.match(line))


def _is_named(block: Block) -> bool:
    """Whether it is the caption of a picture, and not of a listing or a slide's drawing."""
    return bool(block.text) and not _NO_PICTURE.match(block.plain)


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Give each caption the picture beside it. A block that is left empty keeps its place."""
    result = [
        block._replace(kind=ParagraphKind.FIGURE)
        if block.kind in (ParagraphKind.PROSE, ParagraphKind.HEADING) and is_caption(block.line)
        else block
        for block in blocks
    ]
    for side in (-1, 1):  # a caption is under its picture more often than over it
        for at, block in enumerate(result):
            beside = result[at + side] if 0 <= at + side < len(result) else block
            is_bare = block.kind is ParagraphKind.FIGURE and _is_named(block) and not block.picture
            if is_bare and beside.kind is ParagraphKind.FIGURE and not beside.text:
                result[at] = block._replace(picture=beside.picture)
                result[at + side] = beside._replace(picture=None)
    uses = Counter(block.picture for block in result if block.picture and not block.text)
    return [
        block._replace(picture=None)
        if block.picture and not block.text and uses[block.picture] > _ORNAMENT
        else block
        for block in result
    ]
