"""Markdown with no notation for cards, in which a heading or a list item asks the question."""

import re
from collections import Counter
from textwrap import dedent

from bot.formats.decks.markdown_lines import Line, Pair, lines_of

_HEADING = re.compile(r"(#{1,6}) +")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) +")
_FEWEST = 3


def outline_cards(markdown: str) -> list[Pair]:
    """A card for each heading of the commonest level, or else each item with text under it."""
    lines = list(lines_of(markdown))
    levels = Counter(found[1] for line in lines if (found := line.matches(_HEADING)))
    level = max(levels, key=lambda marks: (levels[marks], marks), default="#")
    headed = _cards(lines, re.compile(f"{level} +"), re.compile(rf"#{{1,{len(level)}}} "))
    listed = _cards(lines, _ITEM, re.compile(r"\S"))
    for cards in (listed, headed) if len(listed) > 2 * len(headed) else (headed, listed):
        answered = sum(bool(card.back) for card in cards)
        if answered >= _FEWEST and 2 * answered > len(cards):
            return cards
    return []


def _cards(lines: list[Line], opening: re.Pattern[str], closing: re.Pattern[str]) -> list[Pair]:
    sections: list[list[Line]] = []
    for line in lines:
        if not sections or line.matches(closing):
            sections.append([])
        sections[-1].append(line)
    return [
        Pair(
            first.number, first.text[mark.end() :], dedent("\n".join(x.text for x in rest)).strip()
        )
        for first, *rest in sections
        if (mark := first.matches(opening))
    ]
