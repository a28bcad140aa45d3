"""Reading a deck from text, in whichever notation it is written."""

import re
import unicodedata
from statistics import median

from bot.formats.decks.anki_text import anki_table, is_anki_text
from bot.formats.decks.delimited import delimited_table, is_delimited
from bot.formats.decks.headings import find_header
from bot.formats.decks.markdown import card_share, is_declared, read_markdown
from bot.formats.decks.markdown_outline import outline_cards
from bot.formats.decks.own_csv import is_own_csv, read_own_csv
from bot.formats.decks.records import find_marks
from bot.formats.decks.separators import SAMPLE_CHARS, best_split
from bot.formats.decks.table import read_tables
from core.study.cards.drafts import DeckFile
from core.study.cards.file_layout import Layout

_QUESTION_AND_ANSWER = re.compile(r"[^\t?]+\? +[\w\"“(][^\t?]{0,200}")
_FENCED = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)
# A tag that stands as it does in a note, and not in a table's cell.
_OWN_LINE = re.compile(
    r"(?im)^<!--ID: |^[> ]*#flashcards\S*$"
    r"|^[ \t]*- .*(?:#card|\[\[card|\{\{cloze )|^[^\t\n]* #card\S*$"
)
_MARKDOWN_MARKS = re.compile(r"(?m)^(?:[QC]:|\?\??\s*$|[\s|:]*-{2,}[\s:]*\||#flashcards)")


def is_deck(text: str) -> bool:
    """Whether the text is cards rather than prose. A bare list of words is meant as cards too."""
    text = _as_typed(text)
    declared = is_own_csv(text) or is_anki_text(text)
    return declared or is_delimited(text) or card_share(text) >= 0.5 or _is_word_list(text)


def read_deck(text: str, deck: str, layout: Layout) -> DeckFile:
    """Read text as a deck. `deck` takes the cards for which the text names no deck."""
    if is_own_csv(text):
        return read_own_csv(unicodedata.normalize("NFC", text), deck)
    text = _as_typed(text)
    if is_anki_text(text):
        return read_tables([anki_table(text, deck, layout)], layout)
    if layout.purpose and not is_deck(text) and (outline := outline_cards(text)):
        return read_markdown(text, deck, layout, outline)
    if _is_markdown(text):
        return read_markdown(text, deck, layout)
    return read_tables([delimited_table(text, deck, layout)], layout)


def _as_typed(text: str) -> str:
    """The text without what copying adds, and with a tab where only "?" parts the sides."""
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1] if "```" not in fenced[1] else text
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u200b", "")
    lines = [line for line in text[:SAMPLE_CHARS].split("\n") if line.strip()]
    if len(lines) > 1 and all(map(_QUESTION_AND_ANSWER.fullmatch, lines)):
        return text.replace("? ", "?\t")
    return text


def _is_markdown(text: str) -> bool:
    """Whether the text is Markdown cards, and not a CSV that has `::`, `==` or clozes in a cell."""
    split = best_split(text)
    if is_declared(sample := text[:SAMPLE_CHARS]) and _OWN_LINE.search(sample):
        return card_share(text) > 0
    if (marks := find_marks(text)) and marks.within == "\t":
        return False
    if split and split.separator in ",;\t" and "{{c" in text and find_header(split.rows) == 0:
        return False
    if not split or not split.convincing:
        return card_share(text) > 0
    is_table = split.separator == "\t" or (split.separator in ",;" and not split.spaced)
    if is_table and split.coverage >= 0.8:
        return False
    is_marked = "::" in split.separator or "==" in split.separator or "{{c1::" in text
    return bool(is_marked or _MARKDOWN_MARKS.search(text)) and card_share(text) > 0


def _is_word_list(text: str) -> bool:
    lines = [line for line in text[:SAMPLE_CHARS].split("\n") if line.strip()]
    is_prose = any(len(line) > 60 or line.rstrip()[-1] in ".。" for line in lines)
    return not lines or (not is_prose and median(len(line.split()) for line in lines) <= 3)
