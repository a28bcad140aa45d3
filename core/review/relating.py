"""Which cards are related enough to be asked together in a Combo."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from core.review.store import Traits
from core.study.grading.lexicon import frequency
from core.study.grading.meanings import stem
from core.study.grading.notes import is_grammar_note

COMMON = 1 / 3  # a tag on more of the cards than this names the deck, not a topic in it
RARE, EVERYDAY = 30_000, 400_000  # counts in the English corpus; an everyday word links nothing
TERM_WORDS = 3  # a side with no more words than this is what its card is about
FEWEST_SHARED = 3  # rare words that two longer sides must share

# A word long enough to carry meaning, or one Han character, which is a word by itself.
_WORD = regex.compile(r"\p{Han}|[^\W\d\p{Han}]{4,}")
_ASIDE = regex.compile(r"\([^()]*\)")
# Tags that say where a card stands in a course or in the schedule, and not what it is about.
_NO_TOPIC = regex.compile(r"leech|marked|todo|easy|hard|.*\d.*|.*(?:jlpt|hsk|vocab|level).*")


class _Words(NamedTuple):
    """A card's stems: those of its short sides, the rare ones, and all."""

    term: set[str]
    rare: set[str]
    every: set[str]


def related(card: Traits, others: Sequence[Traits]) -> list[int]:
    """The ids of the cards of one deck that could join `card` in a Combo, the closest first.

    One must mention the other's term, or they must share a topic's tag or several rare words.
    The rarer what they share, the closer. A sibling is the same fact again, so it is left out.
    """
    tagged = Counter(tag for other in others for tag in _tags(other))
    tags = {tag for tag in _tags(card) if tagged[tag] <= COMMON * len(others)}
    own = _words(card)
    shared = {
        other: _shared_words(own, _words(other)) | (tags & _tags(other))
        for other in others
        if other.note_id != card.note_id
    }
    spread = Counter(term for links in shared.values() for term in links)
    ranked = sorted(
        (-sum(1 / spread[term] for term in links), abs(other.note_id - card.note_id), other.card_id)
        for other, links in shared.items()
        if links
    )
    return [card_id for *_, card_id in ranked]


def _shared_words(one: _Words, other: _Words) -> set[str]:
    links = one.term & other.term
    for mine, theirs in ((one, other), (other, one)):
        links |= mine.term if mine.term <= theirs.every else set()
    rare = one.rare & other.rare
    return links | rare if links or len(rare) >= FEWEST_SHARED else set()


def _words(card: Traits) -> _Words:
    """Only the first two lines are read, which leaves out examples and notes."""
    found = _Words(set(), set(), set())
    lines = _ASIDE.sub("", card.words).split("\n")
    for side in [line for line in lines if line.strip() and not is_grammar_note(line)][:2]:
        for word in _WORD.findall(side):
            count = frequency(word, "en")
            found.every.add(stem(word))
            if count < RARE:
                found.rare.add(stem(word))
            if count < EVERYDAY and len(side.split()) <= TERM_WORDS:
                found.term.add(stem(word))
    return found


def _tags(card: Traits) -> set[str]:
    topics = (tag for tag in card.tags.split() if not _NO_TOPIC.fullmatch(tag.casefold()))
    return {f"#{tag}" for tag in topics if not is_grammar_note(tag)}
