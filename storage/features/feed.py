"""Outlines, concept cards, runs, and the evidence on what works."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from sqlalchemy import BindParameter, and_, bindparam, case, false, func, or_, select, true, update

from core.engine.documents import Codec
from core.feed.concepts import Cognitive, Outline
from core.feed.exercises.exercise import Kind
from core.feed.exercises.rating import Result
from core.feed.placement import Past, Placement
from core.feed.progress import ConceptCard, Listing, Progress, holding, renewed
from core.feed.usefulness import Cell, Evidence, Sample
from core.study.scheduling.queue import Line
from core.study.scheduling.ratings import Quality
from storage.db.columns import BIG
from storage.db.sql import AnyRow, Store
from storage.study.decks import LIVE
from storage.tables.cards import CARD, DECK
from storage.tables.feed import (
    CONCEPT_CARD,
    EXERCISE,
    EXERCISE_CONCEPT,
    FEED_RUN,
    OUTLINE,
    PLACEMENT,
    PLACEMENT_CONCEPT,
    PRACTICE,
)
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import CHAPTER

OUTLINES = Codec(Outline, terse=True)
_LISTINGS = Codec(Listing)

# Only so much of the past counts, as what works for a learner can change.
PRACTICES_KEPT = 2000
EXERCISES_KEPT = 400

_LEARNER: BindParameter[int] = bindparam("learner", type_=BIG)
_CARDS = (
    select(*(CONCEPT_CARD.c[name] for name in ConceptCard._fields))
    .join_from(CONCEPT_CARD, CARD)
    .join(DECK, DECK.c.id == CARD.c.deck_id)
    .where(CONCEPT_CARD.c.learner_id == _LEARNER, LIVE)
)
_CHAPTERS = select(CHAPTER.c.id).where(CHAPTER.c.reading_id == bindparam("reading"))
_SHOWN = _CARDS.where(CONCEPT_CARD.c.shown == true())
_LISTED = (
    select(OUTLINE.c.chapter_id, OUTLINE.c.listing)
    .join_from(OUTLINE, CHAPTER)
    .where(CHAPTER.c.reading_id == bindparam("reading"))
    .order_by(CHAPTER.c.number)
)
_OF_READING = _CARDS.where(CONCEPT_CARD.c.chapter_id.in_(_CHAPTERS))
_IN_REVIEW = MEMORY.c.line.in_([Line.FLAGGED.value, Line.REVIEW.value])
_DUE = (
    _SHOWN.join(MEMORY, and_(MEMORY.c.card_id == CARD.c.id, MEMORY.c.learner_id + 0 == _LEARNER))
    .where(
        CONCEPT_CARD.c.chapter_id.in_(_CHAPTERS),
        or_(MEMORY.c.buried_until.is_(None), MEMORY.c.buried_until <= bindparam("today")),
        or_(
            and_(_IN_REVIEW, MEMORY.c.due_day <= bindparam("today")),
            and_(MEMORY.c.line == Line.STEPS.value, MEMORY.c.due <= bindparam("now")),
            MEMORY.c.line == Line.NEW.value,
        ),
    )
    .order_by(MEMORY.c.due.nulls_last(), CARD.c.id)
    .limit(bindparam("limit"))
)

_RIGHT = [quality.value for quality in Quality if quality.right]
_NEXT_REVIEW = (
    select(case((REVIEW.c.quality.in_(_RIGHT), 1), else_=0))
    .where(
        REVIEW.c.card_id == PRACTICE.c.card_id,
        REVIEW.c.learner_id + 0 == _LEARNER,  # `+ 0` keeps SQLite to the card's few reviews
        REVIEW.c.voided == false(),
        REVIEW.c.day > PRACTICE.c.day,
    )
    .order_by(REVIEW.c.at, REVIEW.c.id)
    .limit(1)
)
_OUTCOMES = (
    select(PRACTICE.c.kind, PRACTICE.c.cognitive, _NEXT_REVIEW.scalar_subquery().label("value"))
    .where(PRACTICE.c.learner_id == _LEARNER)
    .order_by(PRACTICE.c.day.desc())
    .limit(PRACTICES_KEPT)
    .subquery()
)
_LATEST = (
    select(EXERCISE)
    .where(EXERCISE.c.learner_id == _LEARNER)
    .order_by(EXERCISE.c.at.desc(), EXERCISE.c.id.desc())
)
_ENGAGEMENTS = (
    _LATEST.with_only_columns(
        EXERCISE.c.kind, EXERCISE.c.cognitive, EXERCISE.c.engagement.label("value")
    )
    .limit(EXERCISES_KEPT)
    .subquery()
)
_RETENTION, _ENGAGEMENT = (
    select(c.kind, c.cognitive, func.count(), func.sum(c.value), func.sum(c.value * c.value))
    .where(c.value.is_not(None))
    .group_by(c.kind, c.cognitive)
    for c in (_OUTCOMES.c, _ENGAGEMENTS.c)
)


class SqlConcepts(Store):
    """Implements `ConceptStore`."""

    def outline(self, chapter_id: int) -> Outline | None:
        stored = select(OUTLINE.c.document).where(OUTLINE.c.chapter_id == chapter_id)
        document = self.sql.scalar(stored)
        return OUTLINES.load(document) if document else None

    def add_outline(self, chapter_id: int, outline: Outline) -> None:
        if not self.sql.insert_if_new(OUTLINE, chapter_id=chapter_id, **outline_values(outline)):
            stored = self._locked(chapter_id)
            if outline.stamp not in ("", stored.stamp):
                self._save(chapter_id, renewed(stored, outline))

    def outdate(self, chapter_ids: Sequence[int]) -> None:
        for chapter_id in chapter_ids:
            if (stored := self._locked(chapter_id)).stamp:
                self._save(chapter_id, replace(stored, stamp=""))

    def move(self, chapter_ids: Sequence[int], to: int) -> None:
        for chapter_id in chapter_ids:
            concepts, column = self._locked(chapter_id).concepts, CONCEPT_CARD.c.number
            theirs = (CONCEPT_CARD.c.chapter_id == chapter_id, column.between(0, len(concepts) - 1))
            if numbers := self.sql.scalars(select(column).where(*theirs).distinct()):
                target = self._locked(to)
                self._save(to, holding(target, [concepts[number] for number in numbers]))
                moved = {old: new for new, old in enumerate(numbers, len(target.concepts))}
                there = {"chapter_id": to, "number": case(moved, value=column)}
                self.sql.run(update(CONCEPT_CARD).where(*theirs).values(there))

    def progress(self, learner_id: int, reading_id: int) -> Progress:
        listings = {
            chapter_id: _LISTINGS.load(listing)
            if listing
            else Listing.of(self.outline(chapter_id) or Outline())
            for chapter_id, listing in self.sql.all(_LISTED, reading=reading_id)
        }
        rows = self.sql.all(_OF_READING, learner=learner_id, reading=reading_id)
        return Progress(listings, [ConceptCard(*row) for row in rows])

    def learners(self, reading_id: int) -> list[int]:
        theirs = select(CONCEPT_CARD.c.learner_id).where(CONCEPT_CARD.c.chapter_id.in_(_CHAPTERS))
        return self.sql.scalars(theirs.distinct(), reading=reading_id)

    def finished(self, learner_id: int, reading_id: int) -> set[int]:
        progress = self.progress(learner_id, reading_id)
        return {chapter_id for chapter_id in progress.listings if not progress.unmet(chapter_id)}

    def cards(self, learner_id: int, chapter_id: int) -> list[ConceptCard]:
        of_chapter = _CARDS.where(CONCEPT_CARD.c.chapter_id == chapter_id)
        return [ConceptCard(*row) for row in self.sql.all(of_chapter, learner=learner_id)]

    def set_card(self, learner_id: int, card: ConceptCard) -> None:
        self.sql.upsert(CONCEPT_CARD, learner_id=learner_id, **card._asdict())

    def mark_shown(self, learner_id: int, card_id: int) -> None:
        theirs = (CONCEPT_CARD.c.card_id == card_id, CONCEPT_CARD.c.learner_id == learner_id)
        self.sql.run(update(CONCEPT_CARD).where(*theirs).values(shown=True))

    def due(
        self, learner_id: int, reading_id: int, now: datetime, today: date, limit: int
    ) -> list[ConceptCard]:
        rows = self.sql.all(
            _DUE, learner=learner_id, reading=reading_id, now=now, today=today, limit=limit
        )
        return [ConceptCard(*row) for row in rows]

    def _locked(self, chapter_id: int) -> Outline:
        stored = select(OUTLINE.c.document).where(OUTLINE.c.chapter_id == chapter_id)
        return OUTLINES.load(self.sql.scalar(stored.with_for_update()) or "{}")

    def _save(self, chapter_id: int, outline: Outline) -> None:
        self.sql.upsert(OUTLINE, chapter_id=chapter_id, **outline_values(outline))


class SqlRuns(Store):
    """Implements `RunStore`."""

    def begin(
        self, learner_id: int, now: datetime, chapter_id: int | None, deck_id: int | None
    ) -> int:
        source = {"chapter_id": chapter_id, "deck_id": deck_id}
        return self.sql.insert(FEED_RUN, learner_id=learner_id, started_at=now, **source)

    def last_chapter(self, learner_id: int, reading_id: int) -> int | None:
        latest = (
            select(FEED_RUN.c.chapter_id)
            .where(FEED_RUN.c.learner_id == learner_id, FEED_RUN.c.chapter_id.in_(_CHAPTERS))
            .order_by(FEED_RUN.c.started_at.desc(), FEED_RUN.c.id.desc())
        )
        chapter_id: int | None = self.sql.scalar(latest.limit(1), reading=reading_id)
        return chapter_id

    def has_run_on(self, learner_id: int, deck_id: int) -> bool:
        theirs = (FEED_RUN.c.learner_id == learner_id, FEED_RUN.c.deck_id == deck_id)
        return self.sql.first(select(FEED_RUN.c.id).where(*theirs).limit(1)) is not None

    def add_placement(self, run_id: int, placement: Placement, card_ids: Sequence[int]) -> None:
        placement_id = self.sql.insert(
            PLACEMENT,
            run_id=run_id,
            position=placement.position,
            kind=placement.exercise.kind.value,
            reason=placement.reason,
            confidence=placement.confidence,
            origin=placement.origin.value,
        )
        about = [{"placement_id": placement_id, "card_id": card_id} for card_id in card_ids]
        self.sql.insert_all(PLACEMENT_CONCEPT, about)

    def add_result(
        self,
        learner_id: int,
        now: datetime,
        result: Result,
        cognitive: Cognitive,
        card_ids: Sequence[int],
    ) -> None:
        figures = ("score", "passed", "attempts", "hints", "seconds", "baseline", "engagement")
        exercise_id = self.sql.insert(
            EXERCISE,
            learner_id=learner_id,
            at=now,
            kind=result.kind.value,
            cognitive=cognitive.value,
            support=result.support.value,
            rating=result.rating and result.rating.value,
            **{name: getattr(result, name) for name in figures},
        )
        tested = [{"exercise_id": exercise_id, "card_id": card_id} for card_id in card_ids]
        self.sql.insert_all(EXERCISE_CONCEPT, tested)

    def practised(
        self, learner_id: int, card_id: int, day: date, kind: Kind | None, cognitive: Cognitive
    ) -> None:
        write = self.sql.upsert if kind else self.sql.insert_if_new
        how = {"kind": kind.value if kind else "", "cognitive": cognitive.value}
        write(PRACTICE, learner_id=learner_id, day=day, card_id=card_id, **how)

    def past(self, learner_id: int, limit: int) -> list[Past]:
        rows = self.sql.all(_LATEST.limit(limit), learner=learner_id)
        return [Past(Kind(row.kind), row.score if row.attempts else None) for row in rows]

    def evidence(self, learner_id: int) -> Evidence:
        return Evidence(
            _samples(self.sql.all(_RETENTION, learner=learner_id)),
            _samples(self.sql.all(_ENGAGEMENT, learner=learner_id)),
        )


def outline_values(outline: Outline) -> dict[str, int | str]:
    """The columns of an outline's row, apart from its chapter."""
    return {
        "concepts": len(outline.concepts),
        "document": OUTLINES.dump(outline),
        "listing": _LISTINGS.dump(Listing.of(outline)),
    }


def _samples(rows: Iterable[AnyRow]) -> dict[Cell, Sample]:
    return {
        (Kind(kind) if kind else None, Cognitive(cognitive)): Sample(*map(float, sums))
        for kind, cognitive, *sums in rows
    }
