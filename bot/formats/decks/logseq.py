"""Cards that are tagged `#card`, as in Logseq: a block is the front, and its children the back."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import dedent

from bot.formats.decks.markdown_lines import Gapped, Line, Pair, deletion

_TAG = re.compile(r"(?i)(?<![^\s?？])#card(-reverse)?(?![\w/-])|#?\[\[card\]\]")
_CODE = re.compile(r"`[^`]*`")
_CLOZE = re.compile(r"\{\{cloze +((?:[^{}]|\{[^{}]*\})+)\}\}")
_BULLET = re.compile(r"\s*[-*+](?:\s+|$)")
_HEADING = re.compile(r"#{1,6} +")
_PROPERTY = re.compile(r"\s*(?:- )?[A-Za-z][\w.-]*::(?: |$)|\s*(?::LOGBOOK:|CLOCK: |:END:|\^\d+$)")


def is_tagged(lines: Sequence[Line]) -> bool:
    return any(map(_is_card, lines))


def tagged_cards(lines: Sequence[Line]) -> Iterator[Pair | Gapped]:
    """The tagged blocks. Outside a list, the back is the rest of the tag's paragraph."""
    kept = [line for line in lines if not line.matches(_PROPERTY) or _is_card(line)]
    blocks = _blocks(kept)
    for at, block in enumerate(blocks):
        tagged = next((place for place, line in enumerate(block) if _is_card(line)), None)
        if tagged is None:
            continue
        children = _children(blocks, at)
        end = len(block) if children or _CLOZE.search(_source(block)) else tagged + 1
        front, back = _own_text(block[:end]), _outline(children) or _own_text(block[end:])
        if not (back or block[0].matches(_BULLET)):
            back = "".join(map(_source, blocks[at + 1 : at + 2]))
        if _CLOZE.search(front):
            yield Gapped(block[0].number, _CLOZE.sub(_deletion, front), _revealed(back))
        else:
            tag = _TAG.search(block[tagged].text)
            yield Pair(block[0].number, front, _revealed(back), both_ways=bool(tag and tag[1]))


def _is_card(line: Line) -> bool:
    if line.in_code or not ("card" in line.text.lower() or "{{cloze" in line.text):
        return False
    text = _CODE.sub("", line.text)
    tag = _TAG.search(text)  # prose may mention one, but hardly in a list or last on its line
    is_set = tag and (_BULLET.match(text) or not text[tag.end() :].strip(" ").partition("#")[0])
    return bool(is_set or _CLOZE.search(text))


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Each item of a list with the lines that continue it, and each paragraph."""
    blocks: list[list[Line]] = []
    is_open = in_code = False
    for line in lines:
        if not line.text and not line.in_code:
            is_open = is_open and bool(_BULLET.match(blocks[-1][0].text))
            continue
        is_item = not (in_code and line.in_code) and _BULLET.match(line.text)
        leaves_list = is_open and _BULLET.match(blocks[-1][0].text) and line.text[:1].strip()
        if is_item or not is_open or (leaves_list and not line.in_code):
            blocks.append([])
        blocks[-1].append(line)
        is_open, in_code = True, line.in_code and not (in_code and "```" in line.text)
    return blocks


def _children(blocks: Sequence[list[Line]], at: int) -> list[list[Line]]:
    below = (blocks[after] for after in range(at + 1, len(blocks)))
    return list(takewhile(lambda block: _depth(block) > _depth(blocks[at]), below))


def _depth(block: Sequence[Line]) -> int:
    """How far an item is indented. A paragraph is above every item."""
    text = block[0].text.expandtabs(4)
    return len(text) - len(text.lstrip()) if _BULLET.match(text) else -1


def _own_text(block: Sequence[Line]) -> str:
    if not block:
        return ""
    first, _, rest = _source(block).partition("\n")
    for mark in (_BULLET, _HEADING):
        first = first[found.end() :] if (found := mark.match(first)) else first
    return f"{first.strip()}\n{dedent(rest)}".strip()


def _outline(children: Sequence[Sequence[Line]]) -> str:
    """An only child's text, or else the children as a list."""
    filled = [child for child in children if _own_text(child)]
    if len(filled) == 1:
        return _own_text(filled[0])
    return dedent("\n".join(map(_source, filled)).expandtabs(4))


def _source(block: Sequence[Line]) -> str:
    return "\n".join(line.text if line.in_code else _TAG.sub("", line.text) for line in block)


def _deletion(cloze: re.Match[str]) -> str:
    """Logseq hides all of a block's clozes on one card. Two backslashes start a hint."""
    hidden, _, hint = cloze[1].strip().partition("\\\\")
    return deletion(1, hidden.strip(), hint.strip())


def _revealed(markdown: str) -> str:
    return _CLOZE.sub(lambda cloze: cloze[1].partition("\\\\")[0].strip(), markdown)
