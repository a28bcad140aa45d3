"""Plain text: wrapped by hand or not, with or without empty lines between its paragraphs."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.formats.readings import titles
from bot.formats.readings.boilerplate import ends_sentence, is_contents_line
from bot.formats.readings.document import Block, Document, body_length
from bot.formats.readings.wrapping import Mender, ends_in_broken_word, item_number, list_item
from core.engine.text import Text, italic, text
from core.study.readings.reading import MAX_TITLE, ParagraphKind

_WRAP_WIDTHS = range(36, 133)
_FULL_LINE = 0.8  # of the width; nobody wraps exactly
_LONGEST_LISTING = 5_000
_LONGEST_PARAGRAPH = 20_000
_DOUBLE_WIDTH = re.compile("[\u2e80-\ud7a3\uff01-\uff60]")
_UNDERLINE = re.compile(r"([=\-~*^#_+\"])\1{2,}")
_ORNAMENT = re.compile(r"[\W_]*|\[Illustration\b[^\]]*\]\W*|(?:Page|-) \d+(?: of \d+| -)?")
_UNDERSCORED = re.compile(r"(?<!\w)_([^_\s][^_]{0,300}?)_(?!\w)")
_DRAWN = re.compile(r"\S {3,}\S|[|+][-=]{3}|[{};]$|^\s*[$>#] ")


@dataclass(frozen=True, slots=True)
class _Layout:
    """How this text was typed. `width` is 0 where each paragraph is one long line."""

    width: int
    spaced: bool  # empty lines divide the paragraphs
    mender: Mender


def read_plain(source: str) -> Document:
    lines = [line.rstrip() for line in source.expandtabs(4).splitlines()]
    lines = [line for line in lines if not is_contents_line(line)]
    if _is_double_spaced(lines):
        lines = [line for at, line in enumerate(lines) if line or not lines[at - 1]]
    runs = list(_runs(lines))
    width = _wrap_width(lines)
    spaced = sum(map(len, runs)) < 25 * len(runs) and len(runs) > 1
    layout = _Layout(width, spaced, Mender(lines if width else (), hyphenated=False))
    underlines: list[str] = []
    blocks = [block for run in runs for block in _blocks(run, layout, underlines)]
    return Document(tuple(block for block in blocks if not _ORNAMENT.fullmatch(block.line)))


def as_typed(document: Document) -> Document:
    """Read again, as plain text, a document that is really one long preformatted block."""
    longest = max((len(block.plain) for block in document.blocks if _is_code(block)), default=0)
    if longest <= max(0.9 * body_length(document.blocks), _LONGEST_LISTING):
        return document
    source = "\n\n".join(block.plain for block in document.blocks)
    return replace(document, blocks=read_plain(source).blocks, contents=())


def _is_code(block: Block) -> bool:
    return block.kind is ParagraphKind.CODE


def _runs(lines: Sequence[str]) -> Iterator[list[str]]:
    run: list[str] = []
    for line in (*lines, ""):
        if line:
            run.append(line)
        elif run:
            yield run
            run = []


def _is_double_spaced(lines: Sequence[str]) -> bool:
    """Whether an empty line follows every line, even in the middle of a sentence."""
    filled = [at for at, line in enumerate(lines) if line]
    broken = sum(not lines[at - 1] and lines[at].lstrip()[0].islower() for at in filled)
    return broken > 0.4 * len(filled) and _wrap_width(lines) > 0


def _columns(line: str) -> int:
    return len(line) + len(_DOUBLE_WIDTH.findall(line))


def _wrap_width(lines: Sequence[str]) -> int:
    filled = [line for line in lines if line]
    lengths = sorted(map(_columns, filled))
    width = lengths[len(lengths) * 95 // 100] if lengths else 0
    full = [line for line in filled if _columns(line) >= _FULL_LINE * width]
    unfinished = sum(not ends_sentence(line) for line in full)
    return width if width in _WRAP_WIDTHS and unfinished > len(full) / 2 else 0


def _blocks(run: list[str], layout: _Layout, underlines: list[str]) -> Iterator[Block]:
    overlined = len(run) > 2 and _UNDERLINE.fullmatch(run[0].strip())
    rest = run[1:] if overlined else run
    if len(rest) > 1 and _UNDERLINE.fullmatch(rest[1].strip()) and len(rest[0]) <= MAX_TITLE:
        style = rest[1].strip()[0] * (2 if overlined else 1)
        if style not in underlines:
            underlines.append(style)
        yield Block(text(rest[0].strip()), ParagraphKind.HEADING, underlines.index(style) + 1)
        run = rest[2:]
    if len(run) > 1 and sum(bool(_DRAWN.search(line)) for line in run) > 0.6 * len(run):
        yield Block(text(textwrap.dedent("\n".join(run))), ParagraphKind.CODE)
        return
    for paragraph in _paragraphs(run, layout):
        item = list_item(paragraph)
        is_title = len(run) == 1 and titles.label(paragraph)
        kind, body = item if item and not is_title else (ParagraphKind.PROSE, paragraph)
        yield Block(_with_italics(body), kind, item_number(paragraph))


def _paragraphs(run: Sequence[str], layout: _Layout) -> Iterator[str]:
    paragraph = previous = ""
    for raw in run:
        line = " ".join(raw.split())
        if not paragraph:
            paragraph = line
        elif len(paragraph) > _LONGEST_PARAGRAPH or _starts_afresh(
            paragraph, previous, raw, layout
        ):
            yield paragraph
            paragraph = line
        elif _is_wrapped(previous, line, layout.width):
            paragraph = layout.mender.join(paragraph, line)
        else:
            paragraph = f"{paragraph}\n{line}"
        previous = raw
    if paragraph:
        yield paragraph


def _is_wrapped(previous: str, line: str, width: int) -> bool:
    """Whether the line's first word had no room on the line before."""
    if ends_in_broken_word(previous, line):
        return True
    needed = _columns(previous) + 1 + min(_columns(line.split()[0]), 20)
    return width > 0 and needed >= (0.5 if line[0].islower() else _FULL_LINE) * width


def _starts_afresh(paragraph: str, previous: str, raw: str, layout: _Layout) -> bool:
    line = raw.strip()
    wrapped = _is_wrapped(previous, line, layout.width)
    if list_item(line) and (not wrapped or ends_sentence(previous) or list_item(paragraph)):
        return True
    if titles.label(line) and (not wrapped or titles.label(paragraph)):
        return True
    if label := titles.label(paragraph):
        is_subtitle = not label.rest and not _is_wrapped(raw, "A", layout.width)
        return not wrapped and not (is_subtitle and layout.spaced and layout.width > 0)
    if layout.spaced:
        return not layout.width and max(len(previous), len(line)) >= _WRAP_WIDTHS.stop
    return not wrapped or (
        raw[0].isspace() and not previous[0].isspace() and not list_item(paragraph)
    )


def _with_italics(body: str) -> Text:
    pieces = _UNDERSCORED.split(body)
    return text(*(italic(piece) if at % 2 else piece for at, piece in enumerate(pieces)))
