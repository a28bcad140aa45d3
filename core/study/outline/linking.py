"""Applies corrections to an outline, and links it to the other chapters of its reading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from core.study.outline.store import Correction, Entry
from core.study.outline.types import Basis, Concept, Link, Outline


def corrected(outline: Outline, corrections: Mapping[str, Correction]) -> Outline:
    """The outline without the dropped concepts or any reference to them, and with the new words."""
    if not corrections:
        return outline
    gone = {key for key, correction in corrections.items() if correction.dropped}
    kept = (
        replace(
            reworded(concept, corrections.get(concept.key)),
            builds_on=tuple(key for key in concept.builds_on if key not in gone),
            contrasts=tuple(one for one in concept.contrasts if one.other not in gone),
        )
        for concept in outline.concepts
        if concept.key not in gone
    )
    return replace(
        outline,
        concepts=tuple(kept),
        dropped=tuple(concept.term for concept in outline.concepts if concept.key in gone),
    )


def reworded(concept: Concept, correction: Correction | None) -> Concept:
    if correction and correction.term:
        concept = replace(concept, term=correction.term)
    if correction and correction.definition:
        # Its cloze and its formal statement say what was corrected, so they go too.
        concept = replace(concept, cloze="", cloze_confidence=0, statement=(), stated="")
        meaning = correction.definition
        return replace(concept, definition=meaning, confidence=1, basis=Basis.CORRECTION)
    return concept


def linked(
    outline: Outline, number: int, index: Sequence[Entry], corrections: Mapping[str, Correction]
) -> Outline:
    """The outline of the chapter of this number, with links to what other chapters define."""
    own = {concept.key for concept in outline.defined}
    elsewhere: dict[str, Entry] = {}
    for entry in index:
        correction = corrections.get(entry.key, Correction(entry.key))
        if entry.chapter_number != number and entry.key not in own and not correction.dropped:
            elsewhere.setdefault(entry.key, replace(entry, term=correction.term or entry.term))
    concepts = (
        replace(concept, links=tuple(_links(concept, number, elsewhere)))
        for concept in outline.concepts
    )
    return replace(outline, concepts=tuple(concepts))


def _links(concept: Concept, number: int, elsewhere: Mapping[str, Entry]) -> Iterator[Link]:
    for use in concept.uses:
        if entry := elsewhere.get(use.key):
            earlier, passage = entry.chapter_number < number, concept.passages[use.passage]
            yield Link(entry.key, entry.term, entry.chapter_id, earlier, use.in_definition, passage)
