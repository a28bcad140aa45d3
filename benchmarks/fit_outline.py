"""Fits the outline's judges to textbooks that have glossaries, and writes their weights.

    python -m benchmarks.fit_outline BOOK KEY [BOOK KEY …]

A book has its terms in bold, and its key is as `benchmarks.glossary` reads it. A phrase counts as
a term if its chapter's glossary lists it. A wording or a passage counts as defining as far as it
has the rarer words of the glossary's meaning. That is a noisy guide, so `outline_labels.json` adds
verdicts from reading, model-labelled, under digests of the texts. docs/reference/outline.md names
the books.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.glossary import bare, with_glossaries
from bot.formats.readings.reader import read_reading
from core.exams.points import key_words
from core.study.outline import judging
from core.study.outline.clozes import passages_on
from core.study.outline.definitions.readings import readings_of
from core.study.outline.grammar import grammar_of
from core.study.outline.judging import signs
from core.study.outline.judging.weights import ALWAYS, Judge
from core.study.outline.keys import key_of
from core.study.outline.statements import Concordance
from core.study.outline.structure import Role, blocks_of, with_only
from core.study.outline.terms import Term
from core.study.outline.unmarked import defined_in
from core.study.prose.languages import language_of
from core.study.prose.sentences import sentences_of
from core.study.readings.reading import Chapter

FEWEST_BOOKS, FEWEST_CASES = 4, 12  # that show a sign; a rarer one belongs to its subject
READ = 3  # the weight of a verdict from reading, against one from the glossary
RIDGE = {Judge.TERM: 5, Judge.MEANING: 10, Judge.PASSAGE: 30}
SLIGHT = 0.03  # a smaller weight is left out
STEPS = 300

_LABELS = Path(__file__).with_name("outline_labels.json")
_ENGLISH = language_of("", "en")
_GRAMMAR = grammar_of(_ENGLISH)


class Case(NamedTuple):
    """What a judge is shown, and the right answer from 0 to 1."""

    judge: Judge
    signs: tuple[str, ...]
    label: float
    digest: str = ""


def digest_of(term: str, text: str) -> str:
    return sha256(f"{key_of(term)}\n{text}".encode()).hexdigest()[:10]


def cases_in(chapter: Chapter, glossary: Mapping[str, str]) -> Iterator[Case]:
    blocks = blocks_of(chapter)
    sentences = sentences_of(with_only(chapter, blocks, Role.TEXT), _ENGLISH)
    concordance = Concordance(sentences, blocks)
    for term, meaning in glossary.items():
        yield from _definitions(term, meaning, concordance)
    titles = (chapter.title, *(one.section for one in blocks if one.role is Role.HEADING))
    headings = [key_of(_GRAMMAR.without_article(title)) for title in titles]
    listed = {bare(term) for term in glossary}
    for statement in concordance.statements:
        for mention, said in defined_in(replace(statement, bold=()), concordance, _GRAMMAR):
            shown = signs.of_term(mention, said, headings, concordance, _GRAMMAR)
            yield Case(Judge.TERM, tuple(shown), key_of(mention.term) in listed)


def _definitions(term: str, meaning: str, concordance: Concordance) -> Iterator[Case]:
    name = term.partition(" (")[0]
    mentions = concordance.mentions(name)
    bold = (one for one in mentions if key_of(name) in map(bare, one.statement.bold))
    if not (introduced := next(bold, None)):
        return
    rarity = {
        word: math.log(1 + len(concordance.statements) / (1 + _uses(word, concordance)))
        for word in key_words(meaning, _ENGLISH) - key_words(name, _ENGLISH)
    }

    def case(judge: Judge, shown: Iterator[str], text: str) -> Case:
        shared = sum(rarity.get(word, 0) for word in key_words(text, _ENGLISH))
        label = (shared / max(sum(rarity.values()), 1) - 0.15) / 0.35
        return Case(judge, tuple(shown), min(max(label, 0), 1), digest_of(name, text))

    readings = tuple(readings_of(mentions, introduced, concordance, _GRAMMAR))
    for reading in readings:
        for one in (one for one in reading.meanings if one.text):
            shown = signs.of_meaning(one, reading, concordance, _GRAMMAR)
            yield case(Judge.MEANING, shown, one.text)
    found = Term(name, mentions, readings=readings)
    for passage, reading in passages_on(found, concordance, _GRAMMAR):
        shown = signs.of_passage(passage, reading, concordance, _GRAMMAR)
        yield case(Judge.PASSAGE, shown, " ".join(one.text for one in passage))


def _uses(word: str, concordance: Concordance) -> int:
    return sum(word in one.text for one in concordance.statements)


def fitted(
    judge: Judge, is_english: bool, books: Sequence[Sequence[Case]], labels: Mapping[str, int]
) -> dict[str, float]:
    """A ridge logistic regression. Each book's glossary has its own offset, which is left out."""
    rows: list[tuple[set[str], float, float]] = []
    seen: dict[str, set[int]] = defaultdict(set)
    for number, cases in enumerate(books):
        for case in (one for one in cases if one.judge is judge):
            shown = {ALWAYS, *(s for s in case.signs if is_english or not s.startswith("en "))}
            offsets = {f"#{number}"} | ({"#glossary"} if case.digest else set())
            rows.append((shown | offsets, case.label, 1))
            if case.digest in labels:
                rows.append((shown, labels[case.digest], READ))
            for sign in shown:
                seen[sign].add(number)
    times = Counter(sign for shown, _, _ in rows for sign in shown)
    kept = [
        sign
        for sign in sorted(times)
        if sign.startswith("#") or (len(seen[sign]) >= FEWEST_BOOKS and times[sign] >= FEWEST_CASES)
    ]
    weights = zip(kept, _descend(rows, kept, RIDGE[judge]), strict=True)
    return {s: round(w, 2) for s, w in weights if abs(w) >= SLIGHT and not s.startswith("#")}


def _descend(
    rows: Sequence[tuple[set[str], float, float]], kept: Sequence[str], ridge: float
) -> list[float]:
    """Gradient descent with momentum, each weight's step scaled by how often its sign shows."""
    column = {sign: number for number, sign in enumerate(kept)}
    pairs = [(at, column[s]) for at, row in enumerate(rows) for s in sorted(row[0]) if s in column]
    row_of, column_of = np.array(pairs).T
    label, weight = np.array([row[1:] for row in rows]).T
    # Offsets are nearly free. The words of a whole sentence are many, and are held back more.
    pull = np.array([ridge * (1 + 2 * (" says " in sign)) for sign in kept], dtype=float)
    pull[[sign == ALWAYS or sign.startswith("#") for sign in kept]] = 0.1
    step = 1 / (pull + np.bincount(column_of, (weight * np.bincount(row_of) / 4)[row_of]))
    found = last = np.zeros(len(kept))
    for number in range(STEPS):
        ahead = found + (found - last) * number / (number + 3)
        error = weight * (1 / (1 + np.exp(-np.bincount(row_of, ahead[column_of]))) - label)
        last, found = found, ahead - step * (np.bincount(column_of, error[row_of]) + pull * ahead)
    return found.tolist()


def write(books: Sequence[Sequence[Case]]) -> None:
    verdicts = json.loads(_LABELS.read_bytes())
    labels = dict.fromkeys(verdicts["defines"].split(), 1)
    labels |= dict.fromkeys(verdicts["does not"].split(), 0)
    weights = {
        judge.named(is_english): fitted(judge, is_english, books, labels)
        for judge in Judge
        for is_english in (True, False)
    }
    text = json.dumps(weights, ensure_ascii=False, separators=(",", ":"))
    Path(judging.__file__).with_name("weights.json").write_text(f"{text}\n", encoding="utf-8")
    print(*(f"{name}: {len(each)} weights" for name, each in weights.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="BOOK KEY")
    files, books = parser.parse_args().files, []
    for book, key_file in zip(files[::2], files[1::2], strict=True):
        chapters = with_glossaries(read_reading(book, book.name), key_file)
        books.append([case for pair in chapters if len(pair[1]) > 5 for case in cases_in(*pair)])
    write(books)


if __name__ == "__main__":
    main()
