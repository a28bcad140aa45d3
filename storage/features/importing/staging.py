"""Writing an import's new cards where nobody can see them yet.

Rows are built between transactions, so the write lock is held only to insert them.
"""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Insert, Select, bindparam, exists, insert, literal, select, update

from core.engine.errors import Refusal
from core.engine.wording import phrase
from core.library.importing.history import History, first_history
from core.library.importing.planning import Plan
from core.study.cards.card import Owner, deck_paths
from core.study.cards.drafts import CardDraft, DeckDraft, MediaFile
from core.study.scheduling.fsrs_state import Schedule
from core.study.scheduling.memory import Memory
from storage.db.sql import Sql
from storage.engine.media import SqlMedia
from storage.features.importing.bulk import Values, enlarge_cache, insert_rows, insert_with_ids
from storage.features.importing.existing import chunks
from storage.study import rows
from storage.study.cards import next_position
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA, DeckState
from storage.tables.imports import IMPORT, IMPORT_MEDIA, ImportState
from storage.tables.memory import MEMORY, REVIEW

# GUIDs are random, so each commit rewrites most of their index. Batches grow along with it.
BATCH_ROWS, LARGEST_BATCH = 1000, 3000
_NOTES_FOR_A_ROW = 20

_UNSTUDIED = (None, Schedule())
_STOPPED = phrase("The import was stopped, and nothing of it was kept.")


class Claim(NamedTuple):
    """The right to write an import. A later claim, as after a crash, ends this one."""

    import_id: int
    key: str
    owner: Owner
    now: datetime

    def renew(self, sql: Sql, **changes: Any) -> None:
        held = update(IMPORT).where(
            IMPORT.c.id == self.import_id,
            IMPORT.c.key == self.key,
            IMPORT.c.state == ImportState.STAGED,
        )
        if not sql.run(held.values(touched_at=self.now, **changes)):
            raise Refusal(_STOPPED)


def claim(sql: Sql, import_id: int, now: datetime) -> Claim:
    key = secrets.token_hex(8)
    waiting = update(IMPORT).where(IMPORT.c.id == import_id, IMPORT.c.state == ImportState.STAGED)
    row = sql.first(waiting.values(key=key).returning(IMPORT.c.learner_id, IMPORT.c.group_id))
    if row is None:
        raise Refusal(_STOPPED)
    return Claim(import_id, key, Owner(row.learner_id, row.group_id), now)


@dataclass
class Batch:
    """Rows that still lack their ids, each beside the row that will supply them."""

    percent: int = 0
    notes: list[Values] = field(default_factory=list)
    cards: list[tuple[Values, Values]] = field(default_factory=list)
    media: list[tuple[Values, Values]] = field(default_factory=list)
    memories: list[tuple[Values, Values]] = field(default_factory=list)
    reviews: list[tuple[Values, Values]] = field(default_factory=list)
    decks: Sequence[Values] = ()
    homes: list[tuple[Values, Values]] = field(default_factory=list)  # each card and its deck


class Stage:
    """The hidden decks of one import, and the rows that go into them."""

    def __init__(self, sql: Sql, held: Claim, plan: Plan) -> None:
        held.renew(sql)
        enlarge_cache(sql)
        self._held, self._plan = held, plan
        self._first_position = next_position(sql)

    def batches(self) -> Iterator[Batch]:
        decks = self._decks()
        for some in chunks([*decks.values()], BATCH_ROWS):
            yield Batch(decks=some)
        owner, additions = self._held.owner, self._plan.additions
        batch, size = Batch(), BATCH_ROWS
        for place, (note, guid, note_id) in enumerate(additions):
            parent: Values = {"id": note_id}
            if note_id is None:
                parent = rows.note_values(owner, note, self._held.now)
                parent["guid"] = guid or secrets.token_hex(8)
                batch.notes.append(parent)
            if self._plan.file.media:
                shown = rows.media_values(0, [card.content for card in note.cards])
                batch.media += [(media, parent) for media in shown]
            for card in note.cards:
                position = self._first_position + (
                    place if card.position is None else card.position
                )
                values = rows.card_values(card, 0, 0, position)
                values["import_id"] = self._held.import_id
                batch.cards.append((values, parent))
                batch.homes.append((values, decks[card.deck]))
                has_past = card.reviews or card.suspended or card.schedule not in _UNSTUDIED
                if has_past and owner.learner_id is not None:
                    self._remember(batch, card, values)
            if len(batch.cards) + len(batch.reviews) >= size or place + 1 == len(additions):
                batch.percent = 100 * (place + 1) // len(additions)
                yield batch
                batch = Batch()
                size = min(max(place // _NOTES_FOR_A_ROW, BATCH_ROWS), LARGEST_BATCH)

    def write(self, sql: Sql, batch: Batch) -> None:
        self._held.renew(sql, percent=batch.percent)
        insert_with_ids(sql, DECK, batch.decks)
        insert_with_ids(sql, NOTE, batch.notes)
        for row, deck in batch.homes:
            row["deck_id"] = deck["id"]
        for row, note in (*batch.cards, *batch.media):
            row["note_id"] = note["id"]
        insert_with_ids(sql, CARD, [card for card, _ in batch.cards])
        for row, card in batch.memories:
            row.update(card_id=card["id"], note_id=card["note_id"], deck_id=card["deck_id"])
        for row, card in batch.reviews:
            row["card_id"] = card["id"]
        insert_rows(sql, MEMORY, [row for row, _ in batch.memories])
        if batch.cards and (learner := self._held.owner.learner_id):
            first = batch.cards[0][0]["id"]
            sql.run(_new_memories(), learner=learner, imported=self._held.import_id, first=first)
        insert_rows(sql, REVIEW, [row for row, _ in batch.reviews])
        keep_media(sql, [row for row, _ in batch.media])

    def write_media(self, sql: Sql, files: Sequence[tuple[MediaFile, bytes]]) -> None:
        self._held.renew(sql)
        SqlMedia(sql).put_all((data for _, data in files), self._held.now)
        own = {"import_id": self._held.import_id}
        sql.insert_all(IMPORT_MEDIA, [own | {"name": f.name, "digest": f.digest} for f, _ in files])

    def _decks(self) -> dict[str, Values]:
        """The decks that get cards, and their parents, by name."""
        plan = self._plan
        drafts = {draft.name: draft for draft in plan.file.decks}
        wanted = dict.fromkeys(card.deck for added in plan.additions for card in added.note.cards)
        wanted |= dict.fromkeys(move.after for move in plan.moves)
        names = dict.fromkeys(path for name in wanted for path in deck_paths(name))
        return {name: self._deck(drafts.get(name) or DeckDraft(name)) for name in names}

    def _deck(self, draft: DeckDraft) -> Values:
        return {
            **rows.owner_values(self._held.owner),
            "name": draft.name,
            "options": rows.OPTIONS.dump(draft.options),
            "paused": False,
            "source": draft.source,
            "state": DeckState.STAGED.value,
            "hidden_at": self._held.now,
            "import_id": self._held.import_id,
        }

    def _remember(self, batch: Batch, draft: CardDraft, card: Values) -> None:
        """Add a card's memory and reviews to a batch.

        Reviews stay voided until they are published.
        """
        learner = {"learner_id": self._held.owner.learner_id}
        history = first_history(draft, card["position"], self._plan.schedulers[draft.deck])
        if not draft.unusable:
            batch.memories.append((rows.memory_values(history.memory) | learner, card))
        hidden = learner | {"voided": True}
        batch.reviews += [(review | hidden, card) for review in review_rows(history)]


@cache
def _new_memories() -> Insert:
    """An INSERT of memory rows for new cards. The database builds them faster than we can."""
    blank = {name: v for name, v in rows.memory_values(Memory()).items() if v is not None}
    columns = {name: literal(value, MEMORY.c[name].type) for name, value in blank.items()} | {
        "learner_id": bindparam("learner", type_=MEMORY.c.learner_id.type),
        "card_id": CARD.c.id,
        "rank": CARD.c.position.label("rank"),
        **{name: CARD.c[name] for name in ("deck_id", "note_id", "position")},
    }
    new = select(*columns.values()).where(
        CARD.c.import_id == bindparam("imported"),
        CARD.c.id >= bindparam("first"),
        CARD.c.unusable == "",
        ~exists().where(MEMORY.c.card_id == CARD.c.id),
    )
    return insert(MEMORY).from_select(list(columns), new)


def review_rows(history: History) -> list[Values]:
    return [
        rows.review_values(review) | {"source_id": past.source_id, "source": past.source}
        for review, past in history.reviews
    ]


def keep_media(sql: Sql, links: Sequence[Values]) -> None:
    if links:
        sql.connection.execute(sql.conflicting_insert(NOTE_MEDIA).on_conflict_do_nothing(), links)


def cards_of(import_id: int) -> Select[Any]:
    return select(CARD.c.id).where(CARD.c.import_id == import_id)
