"""A Markdown file of cards as a deck."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.formats.decks.cells import Cells
from bot.formats.decks.markdown_cards import DeckTag, Grid, find_cards
from bot.formats.decks.markdown_lines import Gapped, Pair
from bot.formats.decks.notes import clozed, two_sided
from bot.formats.decks.rows import Row, place_name
from bot.formats.decks.table import Table, read_tables, under_header
from bot.formats.markup.markdown import markdown_to_html
from core.engine.text import clip
from core.engine.wording import phrase
from core.study.cards.card import SUBDECK, Content, Side
from core.study.cards.drafts import DeckFile, NoteDraft, Skipped
from core.study.cards.expected_answer import gist
from core.study.cards.file_layout import Direction, Layout

_NO_GAP = phrase("It has nothing in [brackets] to hide")
_SAMPLE_CHARS = 200_000
_INTRODUCTION_CHARS = 500
_OBSIDIAN = re.compile(r"(?m)#flashcards\b|<!--SR:|<!--ID: \d|^(?:tags:.*| *- )flashcards\b")
_LOGSEQ = re.compile(
    r"(?im)(?<![^\s?？])#card(?:-reverse)?(?![\w/-])(?! *\{)|\[\[card\]\]|\{\{cloze "
)
_WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|]*+\|)?(?![\d\s,.]*+\])([^\[\]]++)\]\]")
_NOT_PLAIN = re.compile(r"[\n\\`*_~$<>&\[#|]|^[-+=\d]")


def is_declared(markdown: str) -> bool:
    """Whether the text has the tags by which Obsidian or Logseq would find cards in it."""
    return bool(_OBSIDIAN.search(markdown) or _LOGSEQ.search(markdown))


def card_share(markdown: str) -> float:
    """How much of the text is cards, from 0 to 1. A note tagged as flashcards counts as all."""
    sample = markdown[:_SAMPLE_CHARS]
    cards = tables = 0
    for found in find_cards(sample):
        match found:
            case Pair(front=front, back=back) if front and back:
                cards += len(front) + len(back) + 6
            case Gapped(source=source) if "{{c" in source:
                cards += len(source)
            case Grid(rows):
                tables += sum(len(cell) + 3 for row in rows for cell in row.cells)
    if (cards or tables) and is_declared(sample):
        return 1.0
    whole = len(re.sub(r"(?m)^#.*|^[ \t|:-]+$| {2,}", "", sample)) or 1
    if whole - cards - tables > _INTRODUCTION_CHARS:  # articles have tables too
        tables //= 3
    return min((cards + tables) / whole, 1.0)


def read_markdown(markdown: str, deck: str, layout: Layout, pairs: Sequence[Pair] = ()) -> DeckFile:
    """Read Markdown as a deck, of `pairs` if they are found already.

    In an Obsidian note that has cards, tables are left out as prose.
    """
    cells = Cells()
    notes: list[NoteDraft | Skipped] = []
    tables = []
    for found in pairs or find_cards(markdown):
        match found:
            case DeckTag(path):
                deck = path.strip("/").replace("/", SUBDECK) or deck
            case Grid(rows):
                tables.append(_table(rows, deck, layout))
            case Pair():
                notes.append(_pair(found, deck, layout.direction, cells))
            case Gapped(line, source, extra):
                cards = clozed(deck, source, lambda part: _side(part, cells), _side(extra, cells))
                where = place_name("line", line)
                no_gap = Skipped(where, _NO_GAP)
                notes.append(NoteDraft(cards, where=where) if cards else no_gap)
    tabled = read_tables([] if notes and _OBSIDIAN.search(markdown) else tables, layout)
    return DeckFile(
        (*(note for note in notes if isinstance(note, NoteDraft)), *tabled.notes),
        skipped=(*(note for note in notes if isinstance(note, Skipped)), *tabled.skipped),
        notices=cells.notices() or tabled.notices,
        columns=tabled.columns,
        turnable=True,
    )


def _pair(pair: Pair, deck: str, direction: Direction, cells: Cells) -> NoteDraft | Skipped:
    where = place_name("line", pair.line)
    front, back = _side(pair.front, cells), _side(pair.back, cells)
    if not (front and back):
        words = clip(front.plain or back.plain, 40)
        if front:
            return Skipped(where, phrase("“{words}” has no answer", words=words))
        return Skipped(where, phrase("“{words}” has no question", words=words))
    content = Content(front, back, gist(back.text))
    cards = two_sided(deck, content, Direction.BOTH if pair.both_ways else direction)
    return NoteDraft(cards, where=where)


def _table(rows: list[Row], deck: str, layout: Layout) -> Table:
    has_header = rows[0].filled > 0 and layout.header is not False
    table = under_header(deck, rows, Layout(header=has_header), "line")
    body = [Row(row.number, [_html(cell) for cell in row.cells]) for row in table.rows]
    return replace(table, rows=body, html=True)


def _side(markdown: str, cells: Cells) -> Side:
    """Markdown as a side. One such as `*` or `>`, which would render empty, is kept as text."""
    return cells.markup(_html(markdown)) or cells.side(markdown, html=False)


def _html(markdown: str) -> str:
    if not _NOT_PLAIN.search(markdown):
        return markdown
    linked = _WIKI_LINK.sub(lambda link: f"![](<{link[2]}>)" if link[1] else link[2], markdown)
    return markdown_to_html(linked, inline="\n" not in linked)
