"""A learner's data, read for an export. It is long work, so it never runs in a turn."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Table, case, select

from core.study.cards.card import Content
from core.study.cards.drafts import (
    CardDraft,
    DeckDraft,
    DeckFile,
    MediaFile,
    NoteDraft,
    PastReview,
    fingerprint,
)
from core.study.readings.reading import ReadingFile
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Rating
from storage.db.sql import AnyRow, AnySelect, Sql
from storage.engine.media import SqlMedia
from storage.features.group_exams import is_open_to_anybody
from storage.study.readings import CHAPTERS
from storage.study.rows import CONTENT, OPTIONS, memory_from
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA
from storage.tables.exams import EXAM_ANSWER, EXAM_SITTING, PAPER
from storage.tables.imports import IMPORT_MEDIA, IMPORT_SOURCE
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import CHAPTER, CHAPTER_MEDIA, READING
from storage.takeout.scope import Scope

_BATCH = 2000


class Takeout:
    """One snapshot of what lies in a scope."""

    def __init__(self, sql: Sql, scope: Scope, now: datetime | None = None) -> None:
        """Given `now`, it holds back the marks of a group's exam that is still open."""
        self._sql, self._now = sql, now
        self.scope = scope

    def rows(self, table: Table) -> Iterator[AnyRow]:
        columns = _answers_as_of(self._now) if table is EXAM_ANSWER and self._now else ()
        return self._streamed(self.scope.rows(table, *columns))

    def cards(self) -> Iterator[tuple[AnyRow, str, Content, Memory]]:
        """Each card's row, with the name of its deck."""
        decks = {row.id: row.name for row in self.rows(DECK)}
        memories = {row.card_id: memory_from(row) for row in self.rows(MEMORY)}
        for row in self.rows(CARD):
            memory = memories.get(row.id) or Memory(position=row.position)
            yield row, decks[row.deck_id], CONTENT.load(row.content), memory

    def reviews(self) -> Iterator[AnyRow]:
        """The reviews in the scope, oldest first."""
        counted = select(REVIEW).where(self.scope.holds(REVIEW))
        return self._streamed(counted.order_by(REVIEW.c.at, REVIEW.c.id))

    def reviewed_cards(self) -> set[int]:
        reviewed = select(REVIEW.c.card_id).where(self.scope.holds(REVIEW)).distinct()
        return set(self._sql.scalars(reviewed))

    def tags(self) -> dict[int, list[str]]:
        notes = self._streamed(self.scope.rows(NOTE, NOTE.c.id, NOTE.c.tags))
        return {row.id: row.tags.split() for row in notes}

    def readings(self) -> Iterator[ReadingFile]:
        for row in self._sql.all(self.scope.rows(READING)) if READING in self.scope.tables else ():
            documents = select(CHAPTER.c.document).where(CHAPTER.c.reading_id == row.id)
            chapters = map(CHAPTERS.load, self._sql.scalars(documents.order_by(CHAPTER.c.number)))
            yield ReadingFile(row.title, tuple(chapters), row.language)

    def media_files(self) -> list[MediaFile]:
        """The media files in the scope. Of two with one name, the newer comes later."""
        rows = chain(self.rows(NOTE_MEDIA), self.rows(IMPORT_MEDIA))
        named = dict.fromkeys((row.digest, row.name) for row in rows)
        return [MediaFile(digest, name, 0) for digest, name in named]

    def pictures(self) -> list[MediaFile]:
        """The pictures of the readings in the scope."""
        rows = self.rows(CHAPTER_MEDIA) if CHAPTER_MEDIA in self.scope.tables else ()
        return [MediaFile(row.digest, row.name, 0) for row in rows]

    def media(self, digest: str) -> bytes | None:
        return SqlMedia(self._sql).get(digest)

    def deck_file(self, with_reviews: bool = True) -> DeckFile:
        history: defaultdict[int, list[PastReview]] = defaultdict(list)
        for review in self.reviews() if with_reviews else ():
            history[review.card_id].append(past_review(review))
        families: defaultdict[int, list[CardDraft]] = defaultdict(list)
        own = {deck.id for deck in self.rows(DECK) if deck.group_id is None}
        for row, deck, content, memory in self.cards():
            in_source = row.unusable and row.deck_id in own  # it has no memory here
            card = CardDraft(
                deck=deck,
                content=content,
                ordinal=row.ordinal,
                position=memory.position,
                schedule=None if in_source else memory.schedule,
                reviews=tuple(history.pop(row.id, ())),
                suspended=memory.suspended,
                unusable=row.unusable,
                edited=fingerprint(content) != row.original,
                source_id=row.source_id,
                source=row.source,
            )
            families[row.note_id].append(card)
        return DeckFile(
            notes=tuple(_note(row, families[row.id]) for row in self.rows(NOTE)),
            decks=tuple(
                DeckDraft(r.name, OPTIONS.load(r.options), r.source) for r in self.rows(DECK)
            ),
            media=tuple(Takeout(self._sql, Scope(self.scope.learner_id)).media_files()),
            shared={row.key: row.source for row in self.rows(IMPORT_SOURCE)},
        )

    def _streamed(self, statement: AnySelect) -> Iterator[AnyRow]:
        yield from self._sql.connection.execute(statement.execution_options(yield_per=_BATCH))


def _answers_as_of(now: datetime) -> list[ColumnElement[Any]]:
    """A mark tells its key, which members could pass on while others can still hand in."""
    held = EXAM_ANSWER.c.sitting_id.in_(
        select(EXAM_SITTING.c.id).join(PAPER).where(is_open_to_anybody(now))
    )
    unmarked = {"verdict": "", "marker": "", "feedback": "", "overruled": None}
    return [
        case((held, unmarked[c.name]), else_=c).label(c.name) if c.name in unmarked else c
        for c in EXAM_ANSWER.c
    ]


def past_review(row: Any) -> PastReview:
    return PastReview(
        row.at,
        Rating(row.rating),
        row.millis,
        row.source_id,
        row.source,
        Phase(row.phase),
        row.wait,
    )


def _note(row: AnyRow, cards: list[CardDraft]) -> NoteDraft:
    siblings = tuple(sorted(cards, key=lambda card: card.ordinal))
    return NoteDraft(siblings, row.guid, tuple(row.tags.split()), source=row.source)
