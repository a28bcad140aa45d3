"""The points that a written answer should make, and a hint at which of them it has."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

from core.study.prose.languages import UNSPACED, WORD, Language, folded

SHORTEST_STEM = 4  # a shorter one would open many unrelated words
ENOUGH_WORDS = 4


@dataclass(frozen=True, slots=True)
class Point:
    """One thing to look for. `stems` are those of its key words that the question does not show."""

    text: str
    stems: tuple[str, ...] = ()

    def is_in(self, answer: str) -> bool:
        """Whether the answer uses enough of the key words. That says nothing of its being right."""
        words = folded(answer)
        found = sum(_uses(words, stem) for stem in self.stems)
        return bool(found) and found >= min(len(self.stems) * 0.4, ENOUGH_WORDS)


def points_of(texts: Iterable[str], prompt: str, language: Language) -> tuple[Point, ...]:
    shown = key_words(prompt, language)
    return tuple(
        Point(text, tuple(sorted(key_words(text, language) - shown)))
        for text in dict.fromkeys(texts)
    )


def key_words(text: str, language: Language) -> frozenset[str]:
    """The stems of all but the commonest words. Each opens every form of its word."""
    stems = set[str]()
    for word in WORD.findall(text.casefold().replace("-", " ")):
        if UNSPACED.match(word):
            stems.update(word[at : at + 2] for at in range(len(word) - 1))
        elif word not in language.stop and (len(word) > 2 or word.isdigit()):
            stems.add(_stem(word))
    return frozenset(stems)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    word = folded(regex.sub(r"['’]s$", "", word))
    stem = regex.sub(r"(?:ations?|ions?|ing|ie[sd]|e[sd]|ly|[aeosy])$", "", word)
    return stem[:7] if len(stem) >= 3 else word


def _uses(answer: str, stem: str) -> bool:
    if UNSPACED.match(stem):
        return stem in answer
    ending = "" if len(stem) >= SHORTEST_STEM else r"\p{L}{0,3}\b"
    return bool(regex.search(rf"\b{regex.escape(stem)}{ending}", answer))
