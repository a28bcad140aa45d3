"""What is worth a screen in a mathematical chapter, where most sentences lean on their letters."""

from collections.abc import Iterator

import regex

from core.feed.outlining.clues import is_complete
from core.feed.outlining.passages import FACT_CHARS
from core.study.outline.building import MANY_LABELLED, VERY_SURE
from core.study.outline.clozes import gapped
from core.study.outline.formal import MOST_GAPS
from core.study.outline.formal_parts import LABEL
from core.study.outline.keys import holds
from core.study.outline.types import Basis, Concept, Outline
from core.study.prose.gaps import GAP
from core.study.readings.reading import Chapter

RESULT_REACH = 25  # paragraphs; a later result rests on too much that has not been taught

# Words, and not "the point" before a colon, or a term run into its letter, as in "transpose A".
_WORDS = regex.compile(r"(?!the |.* (?:\p{L}|modulo|by|of|on|at|to|from)$).*(?:\p{Ll}{3}|\p{Lo})")
_DEFINES = regex.compile(
    rf"^In an? {GAP},|^(?:An? |The )?{GAP}(?:: [Aa]n? |(?: \S+){{0,6}}? (?:is an?|is the|gives"
    rf"|means|indicates|shows|states|equals|consists)\b(?! (?:term|basic)\b))"
    rf"|^(?:\S+ ){{5}}.*\b(?:called|known as) (?:an? |the )?{GAP}"
    rf"|\b(?:is|are) (?:an? )?{GAP} if\b"
)
_LEADS_ON = regex.compile(
    r"\b(?:following|follows|above|previous)\b|[\n□]|\bi\.e\.$"
    r"|^(?:These|This|Such|Otherwise|All other|The triple)\b[^.]*\.$"
)
_CITES = regex.compile(r"(?i)\b(?:theorem|lemma|proposition|corollary|satz) \(?\d")


def terms_of(outline: Outline) -> list[Concept]:
    """Where a book labels its definitions, what it names in passing belongs to an example."""
    terms = [one for one in outline.concepts if _is_term(one, outline.language)]
    labelled = [one for one in terms if one.is_labelled or one.basis is Basis.GLOSSARY]
    return labelled if sum(GAP in one.cloze for one in labelled) >= MANY_LABELLED else terms


def _is_term(concept: Concept, language: str) -> bool:
    """Whether the text defines it. Much else is in bold or italics there, for stress."""
    if not _WORDS.match(concept.term) or LABEL.fullmatch(concept.term):
        return False
    if concept.statement or concept.basis is Basis.GLOSSARY:
        return True
    line = concept.cloze or (
        gapped(concept.sentence.text, concept.term) if concept.sentence else ""
    )
    if _LEADS_ON.search(line) or line.count(GAP) > MOST_GAPS:
        return False
    line = line if GAP in line else f"{GAP}: {concept.definition}"
    is_defined = _DEFINES.search(line) if language == "en" else concept.is_sure
    return bool(is_defined) and (concept.marked or concept.confidence >= VERY_SURE)


def results_on(concept: Concept, chapter: Chapter) -> Iterator[int]:
    """The paragraphs soon after its definition that each state a whole theorem about it."""
    for at, paragraph in enumerate(chapter.paragraphs[concept.position :][:RESULT_REACH]):
        if (label := LABEL.match(paragraph.plain)) and label["result"]:
            words = paragraph.plain[label.end() :]
            is_whole = len(words) in FACT_CHARS and is_complete(words) and not _CITES.search(words)
            if is_whole and holds(words, concept.term):
                yield concept.position + at
