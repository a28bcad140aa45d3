"""How far `/make`, with no model, agrees with a book's authors on what its terms are.

`python -m benchmarks.glossary [BOOK KEY]` reads the book, and a JSON file that lists its chapters
as `{"title": …, "glossary": {term: meaning}}`. With no arguments it takes the shared psychology
sample, with its bold terms and without. `--cards` prints each card, to be judged by reading.
"""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rig.targets import MISSED
from bot.formats.readings.reader import read_reading
from core.engine.text import Style
from core.exams.cards.drafting import Draft, drafts_by_rule
from core.exams.paper import Material, Source
from core.study.outline.keys import key_of
from core.study.prose.gaps import GAP
from core.study.readings.reading import Chapter, ReadingFile

# The share of the glossary that gets a card, and the share of the cards that are on the glossary.
WITH_BOLD, WITHOUT_BOLD = (0.85, 0.75), (0.4, 0.5)

_SHARED = Path(os.environ.get("LOREBOUND_SHARED") or Path(__file__).resolve().parents[2] / "shared")
_SAMPLE = _SHARED / "samples/textbook"


def measure(book: Path, key_file: Path, show_cards: bool) -> bool:
    """Print one book's figures, and say whether they reach the targets."""
    reading = read_reading(book, book.name)
    terms = covered = cards = on_term = 0
    for chapter, listed in with_glossaries(reading, key_file):
        glossary = {bare(term) for term in listed}
        drafts = drafts_by_rule(Material(Source(reading.title, 1, chapter.title), chapter))
        asked = [bare(_term_of(draft)) for draft in drafts]
        terms, covered = terms + len(glossary), covered + len(glossary.intersection(asked))
        cards, on_term = cards + len(asked), on_term + sum(one in glossary for one in asked)
        for draft, term in zip(drafts, asked, strict=True) if show_cards else ():
            print("+" if term in glossary else "-", draft.front, "→", draft.back)
    found, right = covered / max(terms, 1), on_term / max(cards, 1)
    least_found, least_right = WITH_BOLD if _bold_spans(reading) * 2 > terms else WITHOUT_BOLD
    print(
        f"{book.name}: {found:.0%} of {terms} terms get a card (target {least_found:.0%}),"
        f" and {right:.0%} of {cards} cards are on one (target {least_right:.0%})"
    )
    return found >= least_found and right >= least_right


def with_glossaries(
    reading: ReadingFile, key_file: Path
) -> Iterator[tuple[Chapter, dict[str, str]]]:
    chapters = {key_of(chapter.title): chapter for chapter in reading.chapters}
    for listed in json.loads(key_file.read_text(encoding="utf-8")):
        if (chapter := chapters.get(key_of(listed["title"]))) is None:
            sys.exit(f"{reading.title} has no chapter called “{listed['title']}”.")
        yield chapter, listed["glossary"]


def _term_of(draft: Draft) -> str:
    return draft.back if GAP in draft.front else draft.front


def bare(term: str) -> str:
    """The term, singular or plural, without an abbreviation in brackets."""
    return key_of(re.sub(r" ?\([^()]*\)", "", term))


def _bold_spans(reading: ReadingFile) -> int:
    prose = (one for chapter in reading.chapters for one in chapter.paragraphs)
    return sum(Style.BOLD in span.style for one in prose for span in one.text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="BOOK KEY")
    parser.add_argument("--cards", action="store_true")
    given = parser.parse_args()
    key = _SAMPLE / "psychology-key.json"
    files = given.files or [_SAMPLE / "psychology.md", key, _SAMPLE / "psychology-plain.md", key]
    if len(files) % 2 or not all(file.is_file() for file in files):
        parser.error("name a book and its key file, or set LOREBOUND_SHARED for the sample")
    pairs = zip(files[::2], files[1::2], strict=True)
    reached = [measure(book, key_file, given.cards) for book, key_file in pairs]
    return 0 if all(reached) else MISSED


if __name__ == "__main__":
    sys.exit(main())
