"""A deck's lessons: its subdecks, or else its numbered tags, or else runs of cards."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from core.engine.wording import synonyms, tr
from core.study.cards.card import SUBDECK, Deck
from core.study.cards.selection import Selection

CARDS_A_LESSON = 20
MOST_RUNS = 100

_NUMBER = re.compile(r"([0-9]{1,9})")


class Placed(NamedTuple):
    """A card's deck and tags."""

    card_id: int
    deck_id: int
    tags: Sequence[str]


class Lesson(NamedTuple):
    """Cards that are released together."""

    title: str
    selection: Selection
    card_ids: Sequence[int]


def lesson_pattern() -> re.Pattern[str]:
    """Finds "lesson:3" or "lesson 3", in English or the current language, and gives the number."""
    words = "|".join(map(re.escape, synonyms("lesson")))
    return re.compile(rf"(?<!\S)(?:{words})[: ] ?([0-9]{{1,4}})(?!\S)", re.IGNORECASE)


def lessons_of(top: Deck, decks: Sequence[Deck], cards: Sequence[Placed]) -> list[Lesson]:
    """Divide `cards`, in their source's order, into lessons.

    A card may be in none, or in several.
    """
    if len(found := _by_subdeck(top, decks, cards) or _by_tag(top, cards)) > 1:
        return sorted(found, key=lambda lesson: _natural(lesson.title))
    size = max(CARDS_A_LESSON, -(-len(cards) // MOST_RUNS))
    runs = ((at, cards[at : at + size]) for at in range(0, len(cards), size))
    return [
        Lesson(
            tr("Cards {first}–{last}", first=at + 1, last=at + len(run)),
            Selection(top.id, span=(at + 1, at + len(run))),
            [card.card_id for card in run],
        )
        for at, run in runs
    ]


def _by_subdeck(top: Deck, decks: Sequence[Deck], cards: Sequence[Placed]) -> list[Lesson]:
    """A lesson for each subdeck, at the first level at which the deck branches."""
    tree = {deck.id: deck for deck in top.tree_in(decks)}
    ids = {deck.name: deck.id for deck in tree.values()}
    paths = {deck_id: deck.paths for deck_id, deck in tree.items()}
    for depth in range(len(top.paths), max(map(len, paths.values()))):
        filed = defaultdict(list)
        for card in cards:
            if len(path := paths[card.deck_id]) > depth and path[depth] in ids:
                filed[path[depth]].append(card.card_id)
        if len(filed) > 1:
            return [
                Lesson(name.rpartition(SUBDECK)[2], Selection(ids[name]), card_ids)
                for name, card_ids in filed.items()
            ]
    return []


def _by_tag(top: Deck, cards: Sequence[Placed]) -> list[Lesson]:
    """Tags that differ only in a number, if most cards have one."""
    tagged: dict[str, list[int]] = defaultdict(list)
    for card in cards:
        for tag in card.tags:
            tagged[tag].append(card.card_id)
    series: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for tag in filter(_NUMBER.search, tagged):
        series[_NUMBER.sub("#", tag)][tag] = tagged[tag]
    common = (tags for tags in series.values() if 2 * sum(map(len, tags.values())) > len(cards))
    longest: dict[str, list[int]] = max(common, key=len, default={})
    return [Lesson(tag, Selection(top.id, tag), card_ids) for tag, card_ids in longest.items()]


def _natural(title: str) -> list[str]:
    """A sort key that puts "Lesson 2" before "Lesson 10"."""
    return [part.zfill(9) if part.isdecimal() else part.casefold() for part in _NUMBER.split(title)]
