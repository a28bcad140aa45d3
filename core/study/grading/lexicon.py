"""Says whether a word exists, from the word lists that ship with pyspellchecker.

The library's own loader would hold each list as a dictionary of tens of megabytes. The lists are
sorted, a word to a line, so they are cut into compressed pages and searched by bisection. The pages
come to 8 MB, and wait in a temporary file.
"""

import atexit
import gzip
import io
import tempfile
import threading
import zlib
from bisect import bisect_right
from functools import cache, lru_cache
from importlib.resources import files
from typing import IO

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
    key = word.encode(errors="ignore")
    _, found, rest = _pages(language).around(key).partition(b'"%b": ' % key)
    return int(rest.partition(b"\n")[0].rstrip(b",}")) if found else 0


class _Pages:
    """One language's list, with the first word of each page."""

    def __init__(self, language: str, store: IO[bytes]) -> None:
        self._store, self._reading = store, threading.Lock()
        self._first_words: list[bytes] = []
        self._starts = [0]
        source = files("spellchecker") / "resources" / f"{language}.json.gz"
        with source.open("rb") as packed, gzip.open(packed) as lines:
            while page := lines.read(_PAGE_BYTES) + lines.readline():
                if b'"' in page:
                    self._first_words.append(page.split(b'"', 2)[1])
                    self._starts.append(self._starts[-1] + store.write(zlib.compress(page, 1)))
        store.flush()

    def around(self, word: bytes) -> bytes:
        at = max(bisect_right(self._first_words, word) - 1, 0)
        with self._reading:
            self._store.seek(self._starts[at])
            return zlib.decompress(self._store.read(self._starts[at + 1] - self._starts[at]))


@cache
def _pages(language: str) -> _Pages:
    try:
        pages = _Pages(language, store := tempfile.TemporaryFile())  # noqa: SIM115
    except OSError:  # a full or read-only disk must not stop the grading
        return _Pages(language, io.BytesIO())
    atexit.register(store.close)
    return pages
