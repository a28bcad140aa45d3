"""What a chapter's concepts build on: their order of teaching, and checks on earlier chapters."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from core.engine.text import clip
from core.feed.concepts import Check, Concept
from core.feed.outlining import maths
from core.feed.outlining.clues import clue_for
from core.feed.outlining.terms import rivals_for
from core.study.options.answers import stems
from core.study.outline import types as shared
from core.study.outline.grammar import grammar_of
from core.study.outline.keys import holds, keys_in
from core.study.outline.store import Entry
from core.study.prose.languages import language_of

TITLE_CHARS = 50
SAME_SENSE = 0.5  # the share of a definition's words that a chapter has if it means the same thing


class Earlier(NamedTuple):
    """An earlier chapter of the reading."""

    title: str
    outline: shared.Outline


def teaching_order(concepts: Sequence[Concept]) -> tuple[int, ...]:
    """The order of the text, except that what a concept builds on comes before it."""
    numbers = {concept.name: at for at, concept in enumerate(concepts)}
    order: list[int] = []
    seen = set[int]()

    def visit(at: int) -> None:
        if at not in seen:
            seen.add(at)
            needs = () if concepts[at].is_event else concepts[at].prerequisites
            for number in sorted(numbers[name] for name in needs if name in numbers):
                visit(number)
            order.append(at)

    for at in range(len(concepts)):
        visit(at)
    return tuple(order)


def needs_of(concepts: Sequence[Concept], earlier: Sequence[Entry]) -> list[tuple[Concept, Entry]]:
    """Each earlier chapter's term that a definition here uses, with the first that uses it.

    Terms of several words and those of the nearest chapters come first, as the most particular.
    """
    own = {concept.key for concept in concepts}
    entries = {entry.key: entry for entry in earlier if entry.key not in own}
    needs: dict[Entry, Concept] = {}
    for concept in (one for one in concepts if one.is_term):
        for key in keys_in(concept.definition, (*own, *entries)):
            if key in entries:
                needs.setdefault(entries[key], concept)
    ranked = sorted(needs, key=lambda entry: (" " not in entry.key, -entry.chapter_number))
    return [(needs[entry], entry) for entry in ranked]


def check_on(key: str, chapter: Earlier, needed_by: Concept, words: Set[str]) -> Iterator[Check]:
    """The check on an earlier chapter's concept, if a fair one can be made.

    `words` are the stems of the later chapter.
    """
    title, outline = chapter
    if (theirs := outline.concept(key)) is None:
        return
    if outline.is_maths and theirs not in maths.terms_of(outline):
        return
    clue = clue_for(
        theirs, grammar_of(language_of("", outline.language)), is_maths=outline.is_maths
    )
    if (
        clue
        and _has_its_sense(theirs, clue.text, words)
        and (rivals := rivals_for(theirs, clue.text, outline))
    ):
        check = Check.on(Concept(theirs.term, clue.text, clue.form), rivals)
        source = "" if holds(title, theirs.term) else clip(title, TITLE_CHARS)
        yield replace(check, needed_by=needed_by.identity, chapter=source)


def _has_its_sense(concept: shared.Concept, clue: str, words: Set[str]) -> bool:
    """A single word, such as "set", may mean something else in another chapter."""
    theirs = stems(clue) - {"that", "which"}
    return " " in concept.key or len(theirs & words) > SAME_SENSE * len(theirs)
