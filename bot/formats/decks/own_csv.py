"""The CSV that Lorebound exports: a row for each card, in plain text."""

import re
from itertools import groupby

from bot.formats.decks.rows import Row, split_rows
from core.engine.text import text
from core.study.cards import CardKind, Content, Side
from core.study.drafts import CardDraft, DeckFile, NoteDraft, Skipped

COLUMNS = ("front", "back", "extra", "deck", "tags", "guid", "answer")

_HEADER = re.compile('"?' + '"?([,;\t])"?'.join(COLUMNS) + '"?(?:\n|$)')
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r\n])")


def is_own_csv(content: str) -> bool:
    return bool(_HEADER.match(content))


def read_own_csv(content: str, deck: str) -> DeckFile:
    separator = content[content.index("front") + len("front") :].lstrip('"')[0]
    rows = [_unguarded(row) for row in split_rows(content, separator) if row.filled][1:]
    complete = [row for row in rows if row.cell(0) and row.cell(1)]
    notes = []
    for _, group in groupby(complete, key=lambda row: row.cell(5) or row.number):
        first, *_ = siblings = list(group)
        cards = (_card(row, ordinal, siblings, deck) for ordinal, row in enumerate(siblings))
        tags = tuple(first.cell(4).split())
        notes.append(NoteDraft(tuple(cards), first.cell(5), tags, f"line {first.number}"))
    skipped = (
        Skipped(f"line {row.number}", "One side has no text")
        for row in rows
        if not (row.cell(0) and row.cell(1))
    )
    return DeckFile(tuple(notes), skipped=tuple(skipped))


def _unguarded(row: Row) -> Row:
    """The export puts an apostrophe before what a spreadsheet would take for a formula."""
    return Row(row.number, [_GUARD.sub("", cell) for cell in row.cells])


def _card(row: Row, ordinal: int, siblings: list[Row], deck: str) -> CardDraft:
    front, back, extra = (Side(text(row.cell(column))) for column in range(3))
    kind = CardKind.BASIC
    if "[...]" in front.plain:
        kind = CardKind.CLOZE
    elif any(other is not row and other.cell(0) == back.plain for other in siblings):
        kind = CardKind.PAIRED
    return CardDraft(
        row.cell(3) or deck, Content(front, back, row.cell(6), extra, kind=kind), ordinal
    )
