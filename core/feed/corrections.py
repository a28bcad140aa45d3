"""Applies what a learner or a host has dropped or corrected to the feed's concepts and checks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.feed.concepts import Check, Cloze, Concept, Form, key_in
from core.feed.outlining.links import FEWEST_RIVALS
from core.study.outline.keys import key_of
from core.study.outline.store import Correction
from core.study.prose.gaps import GAP

Corrections = Mapping[str, Correction]


def is_dropped(identity: str, corrections: Corrections) -> bool:
    correction = corrections.get(key_in(identity))
    return bool(correction and correction.dropped)


def corrected(concept: Concept, corrections: Corrections) -> Concept:
    """The concept in its new words, and with those of the others that it names."""
    if not corrections:
        return concept
    change = corrections.get(concept.key, Correction(concept.key))
    if change.definition and concept.steps:
        concept = replace(concept, steps=(), rivals=())
    if change.definition:
        cloze = Cloze(f"{GAP}: {change.definition}", concept.name)
        concept = replace(concept, definition=change.definition, form=Form.MEANING, cloze=cloze)
        concept = replace(concept, is_event=False)
    if change.term:
        named = concept.cloze and replace(concept.cloze, missing=change.term)
        concept = replace(concept, name=change.term, original_name=concept.name, cloze=named)
    return replace(
        concept,
        rivals=_renamed(concept.rivals, corrections, concept.name),
        prerequisites=_renamed(concept.prerequisites, corrections, concept.name),
        related=_renamed(concept.related, corrections, concept.name),
    )


def corrected_check(check: Check, corrections: Corrections) -> Check | None:
    """None if it has too few options left, or if its concept was dropped."""
    key = key_of(check.answer)
    change = corrections.get(key, Correction(key))
    if change.dropped or (change.term and not change.definition):  # its refresher has the old term
        return None
    if change.definition:
        concept = Concept(change.term or check.answer, change.definition)
        check = replace(Check.on(concept, check.rivals), needed_by=check.needed_by)
    rivals = _renamed(check.rivals, corrections, check.answer)
    return replace(check, rivals=rivals) if len(rivals) >= FEWEST_RIVALS else None


def _renamed(names: Sequence[str], corrections: Corrections, own: str) -> tuple[str, ...]:
    changes = ((name, corrections.get(key_of(name), Correction(""))) for name in names)
    kept = (change.term or name for name, change in changes if not change.dropped)
    return tuple(dict.fromkeys(name for name in kept if name != own))
