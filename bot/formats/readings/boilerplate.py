"""Text that surrounds a book and is no part of it."""

import re
from dataclasses import replace

from bot.formats.readings import titles
from bot.formats.readings.document import Block, Document

_GUTENBERG_START = re.compile(
    r"\*{3}\s*START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*\s*THE SMALL PRINT", re.IGNORECASE
)
_GUTENBERG_END = re.compile(
    r"^\W*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE
)
_GUTENBERG_TITLE = re.compile(r"\bTitle: +(.+?)(?:\n|\s+Author:|$)")
_CREDIT = re.compile(r"\W*(?:produced by|e-?text prepared by|transcriber['’]s note)", re.IGNORECASE)
_IMPRINT = re.compile(
    r"©|\bcopyright (?:\(c\) )?\d{4}|all rights reserved|\bISBN[ :-]|gutenberg\.org|"
    r"^permission is (?:hereby )?granted|^printed in\b|^first published|tous droits réservés|"
    r"alle rechte vorbehalten",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?…:。！？।؟][\W_]{0,3}$")
_CONTENTS_LINE = re.compile(r"(?:[.·…] ?){4}\s*(?:\d{1,4}|[ivxl]{1,6})\s*$", re.MULTILINE)
_SHORTEST_SENTENCE = 25


def without_gutenberg(document: Document) -> Document:
    """Keep what lies between Project Gutenberg's header and its licence."""
    texts = [block.plain for block in document.blocks]
    start = next((at + 1 for at, body in enumerate(texts) if _GUTENBERG_START.search(body)), 0)
    ends = (at for at in range(start, len(texts)) if _GUTENBERG_END.search(texts[at]))
    end = next(ends, len(texts))
    named = _GUTENBERG_TITLE.search("\n".join(texts[:start]))
    if start and start < end and _CREDIT.match(texts[start]):
        start += 1
    return replace(
        document,
        title=named[1].strip() if named else document.title,
        blocks=document.blocks[start:end],
        contents=tuple(
            entry._replace(start=max(entry.start - start, 0))
            for entry in document.contents
            if entry.start < end
        ),
    )


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-5:]))


def is_prose(block: Block) -> bool:
    """Whether a block is the author's own sentences, and not a line of a title page."""
    line = block.line
    return (
        not block.is_heading
        and len(line) >= _SHORTEST_SENTENCE
        and ends_sentence(line)
        and not line.isupper()
        and not is_imprint(block)
        and not titles.label(line)
    )


def is_imprint(block: Block) -> bool:
    return bool(_IMPRINT.search(block.plain) or _CREDIT.match(block.plain))


def is_contents_line(line: str) -> bool:
    """Whether a row of dots leads to a page number."""
    return bool(_CONTENTS_LINE.search(line))
