"""Makes a chapter's outline."""

from collections.abc import Sequence

from core.study.outline.keys import key_of
from core.study.outline.types import SURE, Basis, Concept, Outline, Passage
from core.study.prose.analysis import analyse
from core.study.readings.reading import Chapter


def outline_of(chapter: Chapter, language: str = "") -> Outline:
    """The outline, with no links to other chapters. The result is deterministic."""
    analysis = analyse(chapter, language)
    concepts = {
        key_of(one.term): Concept(
            key_of(one.term),
            one.term,
            definition=one.meaning,
            confidence=SURE,
            basis=Basis.TEXT,
            sentence=Passage(one.sentence.text, one.sentence.paragraph),
            position=one.sentence.paragraph,
        )
        for one in analysis.definitions
    }
    return Outline(analysis.language.code, tuple(concepts.values()), is_story=analysis.is_story)


def outlines_from(chapters: Sequence[Chapter]) -> list[Outline]:
    """The outlines of several chapters, for one call of the sandbox."""
    return [outline_of(chapter) for chapter in chapters]
