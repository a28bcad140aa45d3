"""The key of a concept, which is the same for every spelling of its term."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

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
    word = regex.sub(r"['’]s$|[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))
    word = regex.sub(r"(?<=\w{3})[ei]x(?:es)?$", "ic", regex.sub(r"ies?$", "y", word))
    return _ENDING.sub("", word)


def holds(text: str, term: str) -> bool:
    """Whether the text has the term in it, in any spelling."""
    key = key_of(term)
    if regex.search(r"[\p{Han}\p{Katakana}\p{Thai}]", term):
        return term in text
    return bool(key) and f" {key} " in f" {key_of(text)} "
