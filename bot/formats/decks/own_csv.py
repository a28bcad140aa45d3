"""The CSV that Lorebound exports: a row for each card, in plain text."""

import re
from itertools import groupby
from typing import NamedTuple

from bot.formats.decks.rows import TORN, Row, place_name, split_rows
from core.engine.text import text
from core.engine.wording import phrase
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.choices import tidy_options
from core.study.cards.drafts import CardDraft, DeckFile, NoteDraft, Skipped

COLUMNS = ("front", "back", "extra", "deck", "tags", "guid", "answer")
WRONG_OPTIONS = "wrong options"  # one more column, in a file that has choice cards

_HEAD_CHARS = 2000
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r\n])")


class _Entry(NamedTuple):
    line: int
    front: str
    back: str
    extra: str
    deck: str
    tags: str
    guid: str
    answer: str
    wrong_options: str = ""


def is_own_csv(content: str) -> bool:
    return _header(content) is not None


def read_own_csv(content: str, deck: str) -> DeckFile:
    header = _header(content)
    assert header
    separator, last_line, places = header
    rows = [
        row
        for row in split_rows(content, separator)
        if row.number > last_line and row.filled and row.cells != ["```"]
    ]
    entries = [_entry(row, places) for row in rows if not row.is_torn]
    complete = [entry for entry in entries if entry.front and entry.back]
    notes = []
    for _, group in groupby(complete, key=lambda entry: entry.guid or entry.line):
        first, *_ = siblings = list(group)
        cards = (_card(entry, ordinal, siblings, deck) for ordinal, entry in enumerate(siblings))
        tags = tuple(first.tags.split())
        notes.append(NoteDraft(tuple(cards), first.guid, tags, place_name("line", first.line)))
    skipped = (
        Skipped(place_name("line", entry.line), phrase("One side has no text"))
        for entry in entries
        if not (entry.front and entry.back)
    )
    torn = (Skipped(place_name("line", row.number), TORN) for row in rows if row.is_torn)
    return DeckFile(tuple(notes), skipped=(*torn, *skipped))


def _header(content: str) -> tuple[str, int, list[int]] | None:
    """The separator, the header's line and each column's place, as a spreadsheet left them."""
    for separator in ",;\t":
        for row in split_rows(content[:_HEAD_CHARS], separator):
            names = [cell.strip().lower() for cell in row.cells]
            if set(COLUMNS) <= set(names):
                present = (name for name in (*COLUMNS, WRONG_OPTIONS) if name in names)
                return separator, row.number, [names.index(name) for name in present]
    return None


def _entry(row: Row, places: list[int]) -> _Entry:
    """A row's values, without the apostrophe that the export puts before a would-be formula."""
    return _Entry(row.number, *(_GUARD.sub("", row.cell(place)) for place in places))


def _card(entry: _Entry, ordinal: int, siblings: list[_Entry], deck: str) -> CardDraft:
    kind = CardKind.BASIC
    if "[...]" in entry.front:
        kind = CardKind.CLOZE
    elif any(other is not entry and other.front == entry.back for other in siblings):
        kind = CardKind.PAIRED
    front, back, extra = (Side(text(words)) for words in (entry.front, entry.back, entry.extra))
    wrong = tidy_options(entry.wrong_options.split("\n"))
    content = Content(front, back, entry.answer, extra, kind=kind, wrong_options=wrong)
    return CardDraft(entry.deck or deck, content, ordinal)
