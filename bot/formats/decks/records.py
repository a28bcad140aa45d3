"""Cards that are not one to a line. Quizlet lets any mark stand between them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.formats.decks.rows import Row
from bot.formats.decks.separators import SAMPLE_CHARS, best_split, custom_marks

_QUOTED_CELL = re.compile(r'(?m)(?:^|[,;\t])"[^"]*(?:""|"$|"[,;\t])')
_TERM_ABOVE = re.compile(r"(?![#>*-]|\d+\n)[^\n]{0,80}[^\n.,;]\n[^\n]+")


class Marks(NamedTuple):
    """What stands between two cards, and within one."""

    between: str
    within: str


def find_marks(text: str) -> Marks | None:
    """The separators between and within cards. None if each line is a card, or there are none."""
    sample = text[:SAMPLE_CHARS].strip()
    custom = custom_marks(sample)
    for within in ("\t", *custom, " - ", ","):
        for between in (*custom, ";", "|", "\n"):
            if within in between or between in within:
                continue
            if _ends_cards(sample, Marks(between + "\n", within)):
                return Marks(between + "\n", within)
            if _runs_on(sample, Marks(between, within)):
                return Marks(between, within)
    return Marks("\n\n", "\n") if _has_terms_above(sample) else None


def split_cards(text: str, marks: Marks) -> Iterator[Row]:
    """The cards as rows. A piece with no separator continues the definition before it."""
    cards: list[str] = []
    for piece in filter(str.strip, (text.rstrip() + "\n").split(marks.between)):
        if cards and marks.within in cards[-1] and marks.within not in piece.strip("\n"):
            cards[-1] += marks.between + piece
        else:
            cards.append(piece.strip("\n"))
    return (Row(number, card.split(marks.within, 1)) for number, card in enumerate(cards, 1))


def _pieces(sample: str, between: str) -> list[str]:
    return [piece.strip("\n") for piece in sample.split(between) if piece.strip()]


def _ends_cards(sample: str, marks: Marks) -> bool:
    """Whether a mark at the end of a line, or a blank line, closes each card."""
    cards = _pieces(sample, marks.between)
    if marks.within == ",":
        whole = sum(bool(re.match(r'[^,\n"]+,[^\s"]', card)) and "\n" not in card for card in cards)
        return marks.between != "\n\n" and whole >= max(0.9 * len(cards), 2)
    whole = sum(card.count(marks.within) == 1 for card in cards)
    if marks.between == "\n\n" and not (marks.within == "\t" and "\n" in "".join(cards)):
        return False
    return whole >= max(0.9 * len(cards), 2) and not _QUOTED_CELL.search(sample)


def _runs_on(sample: str, marks: Marks) -> bool:
    """Whether many cards share a line."""
    cards = _pieces(sample, marks.between)
    divided = [card for card in cards if marks.within in card]
    if len(cards) <= 2 * sample.count("\n") + 1 or len(divided) < max(0.75 * len(cards), 2):
        return False
    is_prose = marks.within == "," and any(card.partition(",")[2][:1] == " " for card in divided)
    return not is_prose and not _QUOTED_CELL.search(sample)


def _has_terms_above(sample: str) -> bool:
    """Whether each paragraph is a term with its definition below, as copied from a web page."""
    cards = _pieces(sample, "\n\n")
    if len(cards) < 3 or sum(bool(_TERM_ABOVE.fullmatch(card)) for card in cards) < 0.9 * len(
        cards
    ):
        return False
    split = best_split(sample)
    return not (split and split.convincing and split.coverage > 0.6)
