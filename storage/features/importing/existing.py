"""What an owner already has, as an import compares it with a file."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import Row, Table, false, select

from core.library.importing.history import Logged
from core.library.importing.matching import CardState, Known, NoteState
from core.study.cards.card import DeckOptions, Owner
from core.study.people.learners import Learner
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Answer, Confidence, Quality, Rating, RecallStyle
from storage.db.sql import Sql
from storage.study import rows
from storage.study.decks import LIVE, SqlDecks
from storage.study.learners import SqlLearners
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA
from storage.tables.imports import IMPORT, IMPORT_MEDIA, IMPORT_SOURCE, ImportState
from storage.tables.memory import MEMORY, REVIEW

T = TypeVar("T")

_PER_QUERY = 5000
_KNOWN = (
    select(
        *(CARD.c[name] for name in ("id", "note_id", "ordinal", "position")),
        *(CARD.c[name] for name in CardState.__dataclass_fields__),
        DECK.c.name,
        NOTE.c.guid,
        NOTE.c.tags,
        NOTE.c.source.label("note_source"),
    )
    .join_from(CARD, DECK)
    .join(NOTE, NOTE.c.id == CARD.c.note_id)
    .where(LIVE)
)


class SqlHoldings:
    """Implements `Holdings`."""

    def __init__(self, sql: Sql, owner: Owner) -> None:
        self._sql, self._owner = sql, owner

    def learner(self) -> Learner | None:
        learner_id = self._owner.learner_id
        return None if learner_id is None else SqlLearners(self._sql).get(learner_id)

    def deck_options(self) -> dict[str, DeckOptions]:
        return {deck.name: deck.options for deck in SqlDecks(self._sql).owned_by(self._owner)}

    def fingerprints(self) -> dict[str, list[str]]:
        cards = select(DECK.c.name, CARD.c.original).join_from(CARD, DECK)
        decks = defaultdict(list)
        for name, original in self._sql.all(cards.where(LIVE, rows.owned_by(DECK, self._owner))):
            decks[name].append(original)
        return decks

    def cards(self, guids: Collection[str], decks: Collection[str]) -> list[Known]:
        live = self.deck_options().keys()
        if not live:
            return []
        found: dict[int, Row[Any]] = {}
        for table, column, values in (
            (DECK, DECK.c.name, live & set(decks)),
            (NOTE, NOTE.c.guid, guids),
        ):
            for some in chunks(list(values)):
                query = _KNOWN.where(rows.owned_by(table, self._owner), column.in_(some))
                found |= {row.id: row for row in self._sql.all(query)}
        return [_known(found[card_id]) for card_id in sorted(found)]

    def histories(self, card_ids: Collection[int]) -> dict[int, tuple[Memory | None, list[Logged]]]:
        memories: dict[int, Memory] = {}
        logs = defaultdict(list)
        for some in chunks(list(card_ids)):
            # The learner is checked here: in SQL, it would tempt the planner to the wrong index.
            for row in self._sql.all(select(MEMORY).where(MEMORY.c.card_id.in_(some))):
                if row.learner_id == self._owner.learner_id:
                    memories[row.card_id] = rows.memory_from(row)
            reviews = select(REVIEW).where(REVIEW.c.card_id.in_(some), REVIEW.c.voided == false())
            for row in self._sql.all(reviews.order_by(REVIEW.c.at)):
                if row.learner_id == self._owner.learner_id:
                    logs[row.card_id].append(logged(row))
        return {card_id: (memories.get(card_id), logs[card_id]) for card_id in card_ids}

    def media(self) -> dict[str, str]:
        return self._newest(IMPORT_MEDIA)

    def sources(self) -> dict[str, str]:
        return self._newest(IMPORT_SOURCE)

    def files_for(self, note_id: int, digests: Collection[str]) -> set[str]:
        """The files that a note shows, and those of `digests` that the owner imported.

        No other may be used, since the source of a restored note can name any file.
        """
        if not digests:
            return set()
        shown = select(NOTE_MEDIA.c.digest).where(NOTE_MEDIA.c.note_id == note_id)
        imported = select(IMPORT_MEDIA.c.digest).join_from(IMPORT_MEDIA, IMPORT)
        theirs = rows.owned_by(IMPORT, self._owner), IMPORT_MEDIA.c.digest.in_(digests)
        return {*self._sql.scalars(shown.union(imported.where(*theirs)))}

    def _newest(self, table: Table) -> dict[str, str]:
        _, key, value, *_ = table.c
        published = (
            select(key, value)
            .join_from(table, IMPORT)
            .where(rows.owned_by(IMPORT, self._owner), IMPORT.c.state == ImportState.PUBLISHED)
        )
        return {row[0]: row[1] for row in self._sql.all(published.order_by(IMPORT.c.id))}


def chunks(items: Sequence[T], size: int = _PER_QUERY) -> Iterator[Sequence[T]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def card_state(row: Row[Any]) -> CardState:
    content = rows.CONTENT.load(row.content)
    return CardState(content, row.original, row.unusable, row.source_id, row.source)


def _known(row: Row[Any]) -> Known:
    state = card_state(row)
    note = NoteState(tuple(row.tags.split()), row.note_source)
    return Known(row.id, row.note_id, row.guid, row.ordinal, row.name, row.position, state, note)


def logged(row: Row[Any]) -> Logged:
    answer = Answer(
        Quality(row.quality),
        Rating(row.rating),
        Confidence(row.confidence) if row.confidence else None,
        RecallStyle(row.style),
        row.typed,
        row.millis,
    )
    return Logged(row.at, answer, row.source_id)
