"""Cards as a CSV that spreadsheets open safely and that we read back."""

import csv
import re
from typing import TextIO

from bot.formats.decks.own_csv import COLUMNS, WRONG_OPTIONS
from core.library.exporting.order import Tally
from core.study.cards.drafts import DeckFile

_FORMULA = re.compile(r"^(?='*[=+\-@\t\r\n])")


def as_text(cell: str) -> str:
    """The cell with an apostrophe in front, if a spreadsheet would take it for a formula."""
    return _FORMULA.sub("'", cell)


def write_csv(file: TextIO, deck_file: DeckFile) -> Tally:
    # Quoted throughout: where a spreadsheet splits at semicolons, no cell may begin mid-text.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    has_choices = any(card.content.wrong_options for n in deck_file.notes for card in n.cards)
    csv.writer(file).writerow((*COLUMNS, WRONG_OPTIONS) if has_choices else COLUMNS)
    written = textless = 0
    for note in deck_file.notes:
        for card in note.cards:
            if card.unusable:
                continue
            content = card.content
            front, back, extra = content.front.plain, content.back.plain, content.extra.plain
            if not (front and back):
                textless += 1
                continue
            cells = front, back, extra, card.deck, " ".join(note.tags), note.guid, content.answer
            wrong = ("\n".join(content.wrong_options),) if has_choices else ()
            writer.writerow(map(as_text, (*cells, *wrong)))
            written += 1
    return Tally(written, textless=textless)
