"""Judges an outline's definitions as keys, which asks more of them than a card does."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

from core.exams.planning.standalone import capitalised, is_clean, points_away, stands_alone, tidied
from core.study.outline.keys import holds, key_of
from core.study.outline.types import Basis, Concept, Form, Passage
from core.study.prose.languages import Language
from core.study.prose.sentences import length_of

SENTENCE_WORDS = 45
MORE_SENTENCES = 2
NEARLY_SURE, SURE_UNMARKED = 0.62, 0.75
TELLING_WORDS = 7  # a shorter definition seldom tells its concept from others

# Words that judge a thing or place it among others, and do not say what it is.
_PRAISE = regex.compile(
    r"^(?:\S+ ){0,4}(?:the first to|most common|versatile|useful|important|popular"
    r"|contrary|opposite|variant|similar|fundamental|efficient|general"
    r"|alternative|more difficult|útil|importante)\b"
)
_GOES_ON = regex.compile(
    r",? (?!which|such as|for (?:ex|inst)|and (?:it|they|is|are)\b|como|es decir|y )\p{L}|:"
)
# A name in a program, the label of a step or a case, or a title.
_NO_TERM = regex.compile(
    r"\b\p{Ll}{2,}\p{Lu}\p{Ll}|_|^\p{L}+ \d$|^\p{Lu}\w+ing (?:an?|the) |^The \p{Lu}"
)
# It goes on from another sentence, remarks on the word, or gives only a class or a rank.
_NO_MEANING = regex.compile(
    r"(?i:we|to|others|some|they) |(?:Those|People) who |an? \w+ (?:one|term|word|concept)\b"
    r"|an? (?:\w+ )?(?:type|kind|form|part|example) of(?: [\w-]+){1,2}(?:;|$)"
    r"|the (?:first|second|third|last|next)(?: [\w-]+){1,3}$"
    r"|(?:each|all|both) of the |some(?:thing|one) |the most [\w-]+ [\w-]+$"
    r"|one of (?:\S+ ){1,2}most |an? (?:conclusion|fact|finding|discovery|topic) (?:that|which) "
    r"|(?:produc|caus|giv|leav|result|includ|promis|provid|allow)ing "
)
_ONE_SENSE = regex.compile(r"\((?:of|in) ")  # as a glossary says of a word that has several
_ELSEWHERE = regex.compile(r"(?i)\b(?:following|figur[ea]|table|chapter|section|code|we|now)\b")


class Explanation(NamedTuple):
    """A point of a key, and the sentences after the defining one that it quotes too."""

    text: str
    more: tuple[Passage, ...] = ()


def is_usable(concept: Concept, language: Language) -> bool:
    """Whether its definition can be read, and marked against, with nothing around it."""
    text = concept.definition
    is_whole = is_clean(text) and not points_away(text, language) and "…" not in text
    is_whole = is_whole and not _ONE_SENSE.match(text)
    is_meant = concept.marked or (
        concept.confidence >= SURE_UNMARKED and " of " not in concept.term
    )
    is_whole = is_whole and not (concept.basis is Basis.TEXT and _NO_MEANING.match(text))
    return bool(concept.sentence) and (
        (is_whole and is_meant and is_term(concept)) or concept.basis is Basis.CORRECTION
    )


def is_described(concept: Concept, language: Language) -> bool:
    """Whether a term with no sure definition is marked, and opens a sentence that tells of it."""
    if concept.is_sure or not concept.marked or concept.confidence < NEARLY_SURE:
        return False
    said = tidied(concept.sentence.text) if concept.sentence else ""
    opening = " ".join(said.split()[: len(concept.key.split()) + 1])
    return (
        is_usable(concept, language)
        and holds(opening, concept.term)
        and stands_alone(said, language)
    )


def is_term(concept: Concept) -> bool:
    return not _NO_TERM.search(concept.term)


def worth_of(concept: Concept) -> float:
    """How good a subject it makes, up to 1, by its importance and how sure its definition is."""
    worth = (0.6 + 0.4 * concept.importance) * concept.confidence**2
    if concept.basis is Basis.TEXT:
        worth *= 0.5 if _PRAISE.search(concept.definition) else 1
        worth *= 0.7 if length_of(concept.definition) < TELLING_WORDS else 1
        worth *= 0.7 if _is_cut(concept) else 1
        worth *= 1 if concept.marked else 0.8
    return worth


def explanation(concept: Concept, following: Sequence[Passage], language: Language) -> Explanation:
    """What a written answer should say of it. `following` is the rest of its paragraph."""
    said = tidied(concept.sentence.text) if concept.sentence else ""
    opening = " ".join(concept.definition.split()[:6])
    is_readable = length_of(said) <= SENTENCE_WORDS and stands_alone(said, language)
    is_readable = is_readable and not said.endswith(":")
    if concept.basis is not Basis.TEXT or not is_readable or not holds(said, opening):
        joint = " " if concept.form is Form.PREDICATE and concept.basis is Basis.TEXT else ": "
        return Explanation(f"{capitalised(concept.term)}{joint}{concept.definition.rstrip('.')}.")
    is_subject = concept.key in " ".join(key_of(said).split()[: len(concept.key.split()) + 1])
    if not is_subject and concept.form is Form.NOUN and not _is_cut(concept):
        return Explanation(f"{capitalised(concept.term)}: {concept.definition}.")
    if not is_subject and concept.form is Form.PREDICATE and not _is_cut(concept):
        return Explanation(f"{capitalised(concept.term)} {concept.definition}.")
    wanted = 0 if not _is_thin(concept) else 1 if concept.is_sure else MORE_SENTENCES
    more = tuple(takewhile(_goes_on, following[:wanted]))
    return Explanation(" ".join((capitalised(said), *(one.clean for one in more))), more)


def _is_thin(concept: Concept) -> bool:
    text = concept.definition
    return not concept.is_sure or length_of(text) < TELLING_WORDS or bool(_PRAISE.search(text))


def _goes_on(passage: Passage) -> bool:
    text = passage.clean
    is_plain = text.endswith(".") and is_clean(text) and length_of(text) <= SENTENCE_WORDS
    return is_plain and not _ELSEWHERE.search(text)


def _is_cut(concept: Concept) -> bool:
    """Whether its sentence goes on after the definition, in words that may belong to it."""
    said = concept.sentence.clean if concept.sentence else ""
    return bool(_GOES_ON.match(said.partition(concept.definition)[2]))
