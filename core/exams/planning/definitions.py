"""Judges an outline's definitions as keys, which asks more of them than a card does."""

import regex

from core.exams.planning.standalone import capitalised, is_clean, points_away, stands_alone, tidied
from core.study.outline.keys import holds, key_of
from core.study.outline.types import Basis, Concept, Form
from core.study.prose.languages import Language
from core.study.prose.sentences import length_of

SENTENCE_WORDS = 45
TELLING_WORDS = 7  # a shorter definition seldom tells its concept from others

# Words that judge a thing or place it among others, and do not say what it is.
_PRAISE = regex.compile(
    r"^(?:\S+ ){0,3}(?:most common|versatile|useful|important|popular|contrary|opposite|variant"
    r"|similar|útil|importante)\b"
)
_GOES_ON = regex.compile(
    r",? (?!which|such as|for (?:ex|inst)|and (?:it|they|is|are)\b|como|es decir|y )\p{L}|:"
)


def is_usable(concept: Concept, language: Language) -> bool:
    """Whether its definition can be read, and marked against, with nothing around it."""
    text = concept.definition
    is_whole = is_clean(text) and not points_away(text, language) and "…" not in text
    return bool(concept.sentence) and (is_whole or concept.basis is Basis.CORRECTION)


def worth_of(concept: Concept) -> float:
    """How good a subject it makes, up to 1, by its importance and how sure its definition is."""
    worth = (0.6 + 0.4 * concept.importance) * concept.confidence**2
    if concept.basis is Basis.TEXT:
        worth *= 0.6 if _PRAISE.search(concept.definition) else 1
        worth *= 0.7 if length_of(concept.definition) < TELLING_WORDS else 1
        worth *= 0.7 if _is_cut(concept) else 1
        worth *= 1 if concept.marked else 0.8
    return worth


def meaning(concept: Concept, language: Language) -> str:
    """A definition as a point of a key: the book's whole sentence, if that reads well alone."""
    said = tidied(concept.sentence.text) if concept.sentence else ""
    if concept.basis is Basis.TEXT and length_of(said) <= SENTENCE_WORDS:
        is_subject = concept.key in " ".join(key_of(said).split()[: len(concept.key.split()) + 1])
        says_more = is_subject or concept.form is not Form.NOUN or _is_cut(concept)
        opening = " ".join(concept.definition.split()[:6])
        if says_more and holds(said, opening) and stands_alone(said, language):
            return capitalised(said)
    joint = " " if concept.form is Form.PREDICATE and concept.basis is Basis.TEXT else ": "
    return f"{capitalised(concept.term)}{joint}{concept.definition.rstrip('.')}."


def _is_cut(concept: Concept) -> bool:
    """Whether its sentence goes on after the definition, in words that may belong to it."""
    said = concept.sentence.clean if concept.sentence else ""
    return bool(_GOES_ON.match(said.partition(concept.definition)[2]))
