"""An import's changes to what was already stored, and how to take them back.

Each is made only if the row is still as the import found it, so a learner's later edit or
review always wins.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import and_, bindparam, delete, exists, select, update

from core.engine.documents import Codec
from core.library.cards.changes import merged_tags
from core.library.importing.anki_changes import Move
from core.library.importing.matching import CardState
from core.library.importing.planning import CardChange, HistoryChange, NoteChange, Plan
from core.study.cards.card import Owner
from core.study.scheduling.memory import Memory
from storage.db.prepared import Prepared
from storage.db.sql import Sql, among
from storage.features.importing.bulk import Values, insert_rows
from storage.features.importing.existing import chunks
from storage.features.importing.staging import keep_media, review_rows
from storage.study import rows
from storage.study.decks import SqlDecks
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.memory import MEMORY, REVIEW

_SET_CARD = update(CARD).where(CARD.c.id == bindparam("card"), CARD.c.content == bindparam("was"))
_SET_NOTE = Prepared(update(NOTE).where(NOTE.c.id == bindparam("note")))
_MINE = and_(MEMORY.c.card_id == bindparam("card"), MEMORY.c.learner_id == bindparam("learner"))
_UNTOUCHED = and_(_MINE, MEMORY.c.reps == bindparam("had"))


@dataclass(frozen=True, slots=True)
class MemoryChange:
    """A card's memory before, its count of reviews after, and the reviews that were merged in.

    `toggled` says whether it was suspended or unsuspended. Format 0001 did not note that.
    """

    card_id: int
    before: Memory | None
    reps: int
    source_ids: tuple[str, ...]
    toggled: bool = True


@dataclass(frozen=True, slots=True)
class Undo:
    """The before-images of one import."""

    cards: tuple[CardChange, ...] = ()
    notes: tuple[NoteChange, ...] = ()
    memories: tuple[MemoryChange, ...] = ()
    moves: tuple[Move, ...] = ()


UNDO = Codec(Undo, terse=True)


class Changes:
    """A plan's changes as rows, built before the write lock is taken."""

    def __init__(self, plan: Plan, learner_id: int | None) -> None:
        self._plan, self._learner_id = plan, learner_id
        cards = [_card_row(c.card_id, c.before, c.after) for c in plan.cards]
        self._columns = tuple(cards[0]) if cards else ()
        self._cards = [tuple(card.values()) for card in cards]
        self._media = [
            link for c in plan.cards for link in rows.media_values(c.note_id, [c.after.content])
        ]
        self._memories = [
            _memory_row(
                learner_id, change.card_id, change.before.schedule.reps, change.after.memory
            )
            for change in plan.histories
            if change.before
        ]
        self._reviews = [
            review | {"learner_id": learner_id, "card_id": change.card_id}
            for change in plan.histories
            for review in review_rows(change.after)
        ]
        memories = tuple(map(_memory_change, plan.histories))
        self.undo = UNDO.dump(
            Undo(tuple(plan.cards), tuple(plan.notes), memories, tuple(plan.moves))
        )

    def apply(self, sql: Sql) -> None:
        plan = self._plan
        if self._cards:
            sql.run_many(Prepared(_SET_CARD), self._columns, self._cards)
        _set_notes(sql, plan.notes)
        sql.run_each(update(MEMORY).where(_UNTOUCHED), self._memories)
        insert_rows(sql, REVIEW, self._reviews)
        keep_media(sql, self._media)
        for card_id, _, after, revived in plan.histories:
            if revived:
                ids = select(CARD.c.deck_id, CARD.c.note_id).where(CARD.c.id == card_id)
                for card in sql.all(ids):
                    values = rows.memory_values(after.memory) | card._asdict()
                    sql.upsert(MEMORY, learner_id=self._learner_id, card_id=card_id, **values)


def move_cards(sql: Sql, owner: Owner, moves: Sequence[Move]) -> None:
    """Move cards between a learner's live decks."""
    if not moves:
        return
    ids = {deck.name: deck.id for deck in SqlDecks(sql).owned_by(owner)}
    routes = defaultdict(list)
    for card_id, before, after in moves:
        if before in ids and after in ids:
            routes[ids[before], ids[after]].append(card_id)
    for (start, goal), card_ids in routes.items():
        for some in chunks(card_ids):
            for table, card in ((CARD, CARD.c.id), (MEMORY, MEMORY.c.card_id)):
                # Adding 0 keeps the planner off the deck's index, which would scan the whole deck.
                unmoved = update(table).where(card.in_(some), table.c.deck_id + 0 == start)
                sql.run(unmoved.values(deck_id=goal))


def take_back(sql: Sql, undo: Undo, owner: Owner) -> None:
    """Undo an import's changes. A card that was reviewed since keeps its merged history."""
    learner_id = owner.learner_id
    move_cards(sql, owner, [Move(card_id, after, before) for card_id, before, after in undo.moves])
    theirs = exists().where(DECK.c.id == CARD.c.deck_id, rows.owned_by(DECK, owner))
    cards = [_card_row(c.card_id, c.after, c.before) for c in undo.cards]
    sql.run_each(_SET_CARD.where(theirs), cards)
    _set_notes(sql, [replace(c, before=c.after, after=c.before) for c in undo.notes], owner)
    for change in undo.memories:
        ids = {"card": change.card_id, "learner": learner_id}
        found = sql.first(select(MEMORY).where(_UNTOUCHED), **ids, had=change.reps)
        if found is None:
            continue
        if (was := change.before) is None:
            sql.run(delete(MEMORY).where(_MINE), **ids)
        else:
            memory = replace(rows.memory_from(found), schedule=was.schedule, marks=was.marks)
            memory = replace(memory, suspended=was.suspended) if change.toggled else memory
            sql.run(update(MEMORY).where(_MINE), **ids, **rows.memory_values(memory))
        merged = REVIEW.c.card_id == change.card_id, REVIEW.c.source_id.in_(change.source_ids)
        sql.run(delete(REVIEW).where(*merged, REVIEW.c.learner_id + 0 == learner_id))


def _set_notes(sql: Sql, changes: Sequence[NoteChange], owner: Owner | None = None) -> None:
    """Tags that were added or removed since a change was worked out stay so."""
    for some in chunks(changes):
        ids = among(NOTE.c.id, [change.note_id for change in some])
        notes = select(NOTE.c.id, NOTE.c.tags, NOTE.c.learner_id, NOTE.c.group_id).where(ids)
        now = {
            note_id: tags.split()
            for note_id, tags, *whose in sql.all(notes)
            if owner is None or owner == Owner(*whose)
        }
        values = [_note_row(c, now[c.note_id]) for c in some if c.note_id in now]
        sql.run_many(_SET_NOTE, ("note", "tags", "source"), values)


def _card_row(card_id: int, old: CardState, new: CardState) -> Values:
    return {
        "card": card_id,
        "was": rows.CONTENT.dump(old.content),
        "original": new.original,
        "unusable": new.unusable,
        "source_id": new.source_id,
        "source": new.source,
        **rows.content_values(new.content),
    }


def _note_row(change: NoteChange, now: Sequence[str]) -> tuple[int, str, str]:
    tags = rows.joined_tags(merged_tags(change.before.tags, change.after.tags, now))
    return change.note_id, tags, change.after.source


def _memory_row(learner_id: int | None, card_id: int, reps: int, memory: Memory) -> Values:
    return {"learner": learner_id, "card": card_id, "had": reps, **rows.memory_values(memory)}


def _memory_change(change: HistoryChange) -> MemoryChange:
    merged = tuple(past.source_id for _, past in change.after.reviews)
    before, after = change.before, change.after.memory
    toggled = before is not None and before.suspended != after.suspended
    return MemoryChange(change.card_id, before, after.schedule.reps, merged, toggled)
