"""Markdown, by way of HTML."""

import re
from itertools import pairwise

from bot.formats.markup.markdown import markdown_to_html
from bot.formats.readings.document import Block, Document
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.wrapping import run_on, split_lines
from core.engine.text import Part, plain, text
from core.study.readings.reading import ParagraphKind

_FRONT_MATTER = re.compile(r"\s*---\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.) *\n")
_FIELD = r"""(?m)^{}: *["']?(.+?)["']? *$"""
_HEADING = re.compile(r"^#{1,6} +\S.*\n", re.MULTILINE)
_SIGNS = re.compile(r"^```|\]\((?:http|#)|\*\*\w[^*\n]*\*\*|^\|? *:?-{3,}:? *\|", re.MULTILINE)
_HEADING_ID = re.compile(r"^(#{1,6} .{1,300}?) \{[#.][^{}\n]*\} *$", re.MULTILINE)
_WIKI_LINK = re.compile(r"(?<![\w\]`])\[\[(?:[^\[\]|\n]{1,200}\|)?(\w[^\[\]|\n]{0,200})\]\]")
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
    return found[1].strip() if found else ""


def _unwrapped(block: Block) -> Block:
    """Mend lines that an editor wrapped, and keep the short ones that were broken on purpose."""
    if "\n" not in block.plain or block.kind is ParagraphKind.CODE:
        return block
    lines = split_lines(block.text)
    wrapped = max(len(plain(line)) for line in lines) >= _SHORTEST_WRAPPED_LINE
    parts: list[Part] = [lines[0]]
    for above, line in pairwise(lines):
        before, after = plain(above), plain(line)
        gap = "" if run_on(before, after) == before + after else " "
        parts += (gap if wrapped or after[:1].islower() else "\n", line)
    return block._replace(text=text(*parts))
