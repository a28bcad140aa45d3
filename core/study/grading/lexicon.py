"""Says whether a word exists, from the word lists that ship with pyspellchecker.

The library's own loader would hold each list as a dictionary of tens of megabytes. The lists are
sorted, a word to a line, so they are kept here as compressed pages and searched by bisection.
"""

import gzip
import zlib
from bisect import bisect_right
from functools import cache, lru_cache
from importlib.resources import files

import regex

_LANGUAGES = (
    (regex.compile(r"\p{Latin}"), ("en", "es", "fr", "de", "it", "pt", "nl")),
    (regex.compile(r"\p{Cyrillic}"), ("ru",)),
)
_PAGE_BYTES = 16_384


def languages_of(word: str) -> list[str]:
    """The languages whose list has this lower-case word."""
    return [
        language
        for script, languages in _LANGUAGES
        if script.match(word)
        for language in languages
        if frequency(word, language)
    ]


@lru_cache(maxsize=4096)
def frequency(word: str, language: str) -> int:
    """How often the word was seen in that language's corpus; 0 if it is not listed."""
    first_words, pages = _pages(language)
    key = word.encode(errors="ignore")
    page = zlib.decompress(pages[max(bisect_right(first_words, key) - 1, 0)])
    _, found, rest = page.partition(b'"%b": ' % key)
    return int(rest.partition(b"\n")[0].rstrip(b",}")) if found else 0


@cache
def _pages(language: str) -> tuple[list[bytes], list[bytes]]:
    first_words, pages = [], []
    source = files("spellchecker") / "resources" / f"{language}.json.gz"
    with source.open("rb") as packed, gzip.open(packed) as lines:
        while page := lines.read(_PAGE_BYTES) + lines.readline():
            if b'"' in page:
                first_words.append(page.split(b'"', 2)[1])
                pages.append(zlib.compress(page, 1))
    return first_words, pages
