"""Finds quoted words again, after their reading was divided anew or read from a better file."""

import unicodedata
from typing import NamedTuple

import regex

from core.study.readings.store import ChapterEntry, Shelf

_NOT_LETTERS = regex.compile(r"\P{L}+")
_WORD = regex.compile(r"[\p{Ll}\p{Lu}]{4,}|\p{Lo}{2,4}")
_QUOTED = 60  # characters that are looked for
_MOST_CHAPTERS = 8  # that are loaded for one search


class Found(NamedTuple):
    """A paragraph, by its index in its chapter."""

    chapter: ChapterEntry
    paragraph: int


def bare(text: str) -> str:
    """Only the letters, so that spacing, hyphens, powers and note marks make no difference."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).casefold()


def find_passage(words: str, reading_id: int, number: int, shelf: Shelf) -> Found | None:
    """Where a reading has these words. They were in the chapter of this `number`, if not 0."""
    words, entries = words[:_QUOTED], shelf.contents(reading_id)
    for entry in entries[max(number - 1, 0) : number]:
        if found := _in_chapter(words, entry, shelf):
            return found
    by_id = {entry.id: entry for entry in entries}
    likely = shelf.mentioning(reading_id, words[: _QUOTED // 2], _WORD.findall(words), number)
    searches = (_in_chapter(words, by_id[one], shelf) for one in likely[:_MOST_CHAPTERS])
    return next(filter(None, searches), None)


def _in_chapter(words: str, entry: ChapterEntry, shelf: Shelf) -> Found | None:
    chapter, wanted = shelf.chapter(entry.id), bare(words)
    texts = [paragraph.plain for paragraph in chapter.paragraphs] if chapter else []
    exact = (at for at, text in enumerate(texts) if words in text)
    close = (at for at, text in enumerate(texts) if wanted and wanted in bare(text))
    at = next(exact, None)
    at = next(close, None) if at is None else at
    return None if at is None else Found(entry, at)
