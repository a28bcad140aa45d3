"""Chapters' outlines, and corrections to their concepts."""

import hashlib
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import delete, select

from core.engine.documents import Codec
from core.study.outline.store import VERSION, Correction, Entry
from core.study.outline.structure import BACK_CHAPTERS, back_matter_role
from core.study.outline.types import Outline
from storage.db.sql import Store
from storage.tables.outlines import CHAPTER_OUTLINE, CONCEPT_CORRECTION
from storage.tables.readings import CHAPTER

_OUTLINES = Codec(Outline, terse=True)
_TERMS = Codec(dict[str, str])


class SqlOutlines(Store):
    """Implements `Outlines`."""

    def stamp(self, chapter_id: int) -> str:
        own = select(CHAPTER.c.reading_id, CHAPTER.c.document).where(CHAPTER.c.id == chapter_id)
        reading_id, document = self.sql.first(own) or (0, "")
        last = select(CHAPTER.c.title, CHAPTER.c.words).where(CHAPTER.c.reading_id == reading_id)
        for title, words in self.sql.all(
            last.order_by(CHAPTER.c.number.desc()).limit(BACK_CHAPTERS)
        ):
            document += f"|{words}" if back_matter_role(title) else ""
        return f"{VERSION}:{hashlib.sha256(document.encode()).hexdigest()[:16]}"

    def is_current(self, chapter_id: int) -> bool:
        return self._current("stamp", chapter_id) is not None

    def outline(self, chapter_id: int) -> Outline | None:
        document = self._current("document", chapter_id)
        return _OUTLINES.load(document) if document else None

    def save(self, chapter_id: int, stamp: str, outline: Outline) -> None:
        terms = _TERMS.dump({concept.key: concept.term for concept in outline.defined})
        document = _OUTLINES.dump(outline)
        self.sql.upsert(
            CHAPTER_OUTLINE, chapter_id=chapter_id, stamp=stamp, terms=terms, document=document
        )

    def index(self, reading_id: int) -> list[Entry]:
        chapters = (
            select(CHAPTER.c.id, CHAPTER.c.number, CHAPTER_OUTLINE.c.terms)
            .join_from(CHAPTER, CHAPTER_OUTLINE)
            .where(CHAPTER.c.reading_id == reading_id)
            .order_by(CHAPTER.c.number)
        )
        return [
            Entry(key, term, row.id, row.number)
            for row in self.sql.all(chapters)
            for key, term in _TERMS.load(row.terms).items()
        ]

    def corrections(self, reading_id: int, learner_id: int | None) -> dict[str, Correction]:
        row = CONCEPT_CORRECTION.c
        applying = (
            select(row.key, row.term, row.definition, row.dropped)
            .where(row.reading_id == reading_id, row.shared | (row.learner_id == (learner_id or 0)))
            .order_by(row.shared.desc(), row.at)
        )
        return {found.key: Correction(*found) for found in self.sql.all(applying)}

    def correct(
        self, reading_id: int, learner_id: int, correction: Correction, shared: bool, now: datetime
    ) -> None:
        self.restore(reading_id, learner_id, correction.key, shared)
        whose = {"reading_id": reading_id, "learner_id": learner_id, "shared": shared}
        self.sql.upsert(CONCEPT_CORRECTION, **whose, **asdict(correction), at=now)

    def restore(self, reading_id: int, learner_id: int, key: str, shared: bool) -> None:
        row = CONCEPT_CORRECTION.c
        own = row.learner_id == learner_id
        self.sql.run(
            delete(CONCEPT_CORRECTION).where(
                row.reading_id == reading_id, row.key == key, own | row.shared if shared else own
            )
        )

    def _current(self, column: str, chapter_id: int) -> str | None:
        row = CHAPTER_OUTLINE.c
        found: str | None = self.sql.scalar(
            select(row[column]).where(
                row.chapter_id == chapter_id, row.stamp == self.stamp(chapter_id)
            )
        )
        return found
