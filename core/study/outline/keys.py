"""The key of a concept, which is the same for every spelling of its term."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from core.study.prose.languages import UNSPACED, folded

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’]s\b|\+\+|[#*](?!\w))?")
# Endings are cut alike from the singular and the plural, so a key need not be a word.
_ENDING = regex.compile(r"(?<=\w{3})(?:um|[aeiu]|(?<!s)s){1,4}$")


@lru_cache(maxsize=2000)
def key_of(term: str) -> str:
    """The term without case, accents, punctuation or number. Corrections are stored under it."""
    return " ".join(stem(word[0]) for word in words_in(term))


def words_in(text: str) -> Iterator[regex.Match[str]]:
    return _WORD.finditer(text)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = regex.sub(r"['’]s$", "", folded(word))
    word = regex.sub(r"(?<=\w{3})[ei]x(?:es)?$", "ic", regex.sub(r"ies?$", "y", word))
    return _ENDING.sub("", word)


def holds(text: str, *terms: str) -> bool:
    """Whether the text has any of the terms in it, in any spelling."""
    return any(
        term in text if UNSPACED.search(term) else has_key(key_of(text), key_of(term))
        for term in terms
    )


def has_key(words: str, key: str) -> bool:
    """Whether one key is a run of whole words in another."""
    return bool(key) and f" {key} " in f" {words} "


def keys_in(text: str, keys: Iterable[str]) -> dict[str, int]:
    """Where the text first has each key, other than inside a longer one. The longest come first."""
    words, found = f" {key_of(text)} ", {}
    for key in sorted((key for key in keys if f" {key} " in words), key=len, reverse=True):
        if (at := words.find(f" {key} ")) >= 0:
            found[key] = at
            words = words.replace(f" {key} ", f" {'|' * len(key)} ")
    return found
