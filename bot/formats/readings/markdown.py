"""Markdown, by way of HTML."""

import re

from bot.formats.markup.markdown import markdown_to_html
from bot.formats.readings.document import Block, Document
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.wrapping import run_on
from core.engine.text import Part, cut, text
from core.study.readings import ParagraphKind

_FRONT_MATTER = re.compile(r"\s*---\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.) *\n")
_FIELD = r"""(?m)^{}: *["']?(.+?)["']? *$"""
_HEADING = re.compile(r"^#{1,6} +\S.*\n", re.MULTILINE)
_SIGNS = re.compile(r"^```|\]\((?:http|#)|\*\*\w[^*\n]*\*\*|^\|? *:?-{3,}:? *\|", re.MULTILINE)
_HEADING_ID = re.compile(r"^(#{1,6} .*?) \{[#.][^{}\n]*\} *$", re.MULTILINE)
_WIKI_LINK = re.compile(r"(?<![\w\]`])\[\[(?:[^\[\]|\n]+\|)?(\w[^\[\]|\n]*)\]\]")
_SHORTEST_WRAPPED_LINE = 50


def is_markdown(source: str) -> bool:
    """Whether its marks are frequent enough to be meant. A long text has a few by chance."""
    marks = 3 * len(_HEADING.findall(source)) + len(_SIGNS.findall(source))
    return bool(_FRONT_MATTER.match(source)) or marks >= 3 + len(source) // 20_000


def read_markdown(source: str) -> Document:
    front = _FRONT_MATTER.match(source)
    fields = front[1] if front else ""
    body = source[front.end() :] if front else source
    body = _WIKI_LINK.sub(r"\1", _HEADING_ID.sub(r"\1", body))
    page = read_page(parse(markdown_to_html(body)).body)
    blocks = tuple(_unwrapped(block) for block in page.blocks)
    return Document(blocks, _field(fields, "title"), language=_field(fields, "lang"))


def _field(fields: str, name: str) -> str:
    found = re.search(_FIELD.format(name), fields)
    return found[1] if found else ""


def _unwrapped(block: Block) -> Block:
    """Mend lines that an editor wrapped, and keep the short ones that were broken on purpose."""
    lines = block.plain.split("\n")
    if len(lines) == 1 or block.kind is ParagraphKind.CODE:
        return block
    wrapped = max(map(len, lines)) >= _SHORTEST_WRAPPED_LINE
    parts: list[Part] = []
    start = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        parts.append(cut(block.text, start, start + len(line)))
        start += len(line) + 1
        if following:
            is_tight = run_on(line, following) == line + following
            parts.append(("" if is_tight else " ") if wrapped or following[0].islower() else "\n")
    return block._replace(text=text(*parts))
