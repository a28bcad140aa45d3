"""Markdown, by way of HTML."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from bot.formats.markup.dollars import dollar_maths
from bot.formats.readings.document import Block, Document
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.latex import delimited
from bot.formats.readings.pictures import Gallery
from bot.formats.readings.wrapping import Mender, split_lines
from core.engine.text import lines, plain
from core.study.readings.reading import ParagraphKind

_FRONT_MATTER = re.compile(r"\s*--- *\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.) *\n")
_FIELD = r"""(?m)^{}: *["']?(.+?)["']? *$"""
_HEADING = re.compile(r"^#{1,6} +\S.*\n", re.MULTILINE)
_LONE_HEADING = re.compile(r"(?:\A|\n\r?\n)#{1,6} +\w.{0,150}(?=\n)")
_SIGNS = re.compile(r"^```|\]\((?:http|#)|\*\*\w[^*\n]*\*\*|^\|? *:?-{3,}:? *\|", re.MULTILINE)
_HEADING_ID = re.compile(r"^(#{1,6} .{1,300}?) \{[#.][^{}\n]*\} *$", re.MULTILINE)
_WIKI_LINK = re.compile(r"(?<![\w\]`])\[\[(?:[^\[\]|\n]{1,200}\|)?(\w[^\[\]|\n]{0,200})\]\]")
_SHORTEST_WRAPPED_LINE = 50
_VERBATIM = (ParagraphKind.CODE, ParagraphKind.TABLE, ParagraphKind.FORMULA)


def is_markdown(source: str) -> bool:
    """Whether its marks are frequent enough to be meant. A long text has a few by chance."""
    marks = 3 * len(_HEADING.findall(source)) + len(_SIGNS.findall(source))
    lone = len(_LONE_HEADING.findall(source))
    has_headings = lone >= (2 if source.startswith("#") else 3) and 2 * lone > source.count("\n#")
    return bool(_FRONT_MATTER.match(source)) or has_headings or marks >= 3 + len(source) // 20_000


def read_markdown(source: str, gallery: Gallery | None = None) -> Document:
    front = _FRONT_MATTER.match(source)
    fields = front[1] if front else ""
    body = source[front.end() :] if front else source
    body = _WIKI_LINK.sub(r"\1", _HEADING_ID.sub(r"\1", body))
    page = read_page(parse(_parser().render(body)).body, (gallery or Gallery()).add_address)
    mender = Mender(body.splitlines() if "-\n" in body else (), hyphenated=False)
    blocks = tuple(_unwrapped(block, mender) for block in page.blocks)
    return Document(blocks, _field(fields, "title"), language=_field(fields, "lang"))


@cache
def _parser() -> MarkdownIt:
    """Unlike a card's Markdown, a reading's has footnotes, and its formulas keep their source."""

    def kept(latex: str, options: dict[str, bool]) -> str:
        return delimited(escape(latex), display=options["display_mode"])

    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.use(dollar_maths, kept)
    return parser.use(footnote_plugin, inline=False)


def _field(fields: str, name: str) -> str:
    found = re.search(_FIELD.format(name), fields)
    return found[1].strip() if found else ""


def _unwrapped(block: Block, mender: Mender) -> Block:
    """Mend lines that an editor wrapped, and keep the short ones that were broken on purpose."""
    if "\n" not in block.plain or block.kind in _VERBATIM:
        return block
    typed = split_lines(block.text)
    wrapped = max(len(plain(line)) for line in typed) >= _SHORTEST_WRAPPED_LINE
    groups = [[typed[0]]]
    for line in typed[1:]:
        if wrapped or plain(line)[:1].islower():
            groups[-1].append(line)
        else:
            groups.append([line])
    return block._replace(text=lines(*map(mender.join_styled, groups)))
