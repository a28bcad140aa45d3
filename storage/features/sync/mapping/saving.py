"""Writes what the mapper has changed in a batch of families."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Executable, bindparam, delete, select, update

from core.library.importing.history import History
from core.library.importing.refreshing import RENDERING
from core.study.cards.card import Owner
from core.study.scheduling.memory import Memory
from storage.db.sql import Sql, among
from storage.features.importing.bulk import Values, insert_rows, insert_with_ids
from storage.features.importing.staging import keep_media, review_rows
from storage.features.library.cards import SqlCare
from storage.features.sync.mapping.families import BIN, Family, OurCard, OurNote
from storage.features.sync.mapping.links import LINK, Pair
from storage.study import rows
from storage.tables.cards import CARD, DECK, NOTE, DeckState
from storage.tables.imports import IMPORT, IMPORT_SOURCE, ImportState
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.sync_mapping import SYNC_FILE_USE, SYNC_LINK

_IMPORT_KEY = "sync"
_LONGEST_NAME = 255

_SET_NOTE = update(NOTE).where(NOTE.c.id == bindparam("note"))
_SET_CARD = update(CARD).where(CARD.c.id == bindparam("card"))
_MINE = MEMORY.c.card_id == bindparam("card"), MEMORY.c.learner_id == bindparam("learner")
_SET_MEMORY, _DROP_MEMORY = update(MEMORY).where(*_MINE), delete(MEMORY).where(*_MINE)
_SET_REVIEW = update(REVIEW).where(REVIEW.c.id == bindparam("review"))


class Saving:
    """The rows are built before the write lock is taken. Of a group's, only the learner's own."""

    def __init__(self, families: Sequence[Family], learner_id: int, now: datetime) -> None:
        self._families, self._owner, self._now = families, Owner(learner_id), now
        self._new_notes: list[tuple[Values, OurNote]] = []
        self._new_cards: list[tuple[Values, OurNote, OurCard]] = []
        self._new_memories: list[tuple[Values, OurNote, OurCard]] = []
        self._new_reviews: list[tuple[Values, OurCard]] = []
        self._media: list[tuple[Values, OurNote]] = []
        self._updates: dict[tuple[Executable, tuple[str, ...]], list[Values]] = {}
        self._moves: dict[int, int] = {}
        self._new_pairs: list[tuple[Pair, OurCard]] = []
        for link, note in ((family.link, family.ours) for family in families if family.ours):
            unnumbered = (pair for pair in (link.pairs if link else ()) if not pair.card_id)
            self._new_pairs += zip(unnumbered, (c for c in note.cards if not c.id), strict=True)
            if note.group_id is None:
                self._note(note)
            for card in note.cards:
                self._progress(note, card)

    def save(self, sql: Sql, mapping_id: int) -> None:
        insert_with_ids(sql, NOTE, [values for values, _ in self._new_notes])
        for values, note in self._new_notes:
            note.id = values.pop("id")
        cards = [values | {"note_id": note.id} for values, note, _ in self._new_cards]
        insert_with_ids(sql, CARD, cards)
        for values, (_, _, card) in zip(cards, self._new_cards, strict=True):
            card.id = values["id"]
        for pair, card in self._new_pairs:
            pair.card_id = card.id
        memories = [v | {"card_id": c.id, "note_id": n.id} for v, n, c in self._new_memories]
        insert_rows(sql, MEMORY, memories)
        insert_rows(sql, REVIEW, [v | {"card_id": card.id} for v, card in self._new_reviews])
        keep_media(sql, [values | {"note_id": note.id} for values, note in self._media])
        for (statement, _), changes in self._updates.items():
            sql.connection.execute(statement, changes)
        self._move(sql)
        self._save_links(sql, mapping_id)

    def _note(self, note: OurNote) -> None:
        values: Values = {"tags": rows.joined_tags(note.state.tags), "source": note.state.source}
        if note.stored is None:
            values |= rows.owner_values(self._owner) | {"guid": note.guid, "created_at": self._now}
            self._new_notes.append((values, note))
        elif note.state != note.stored:
            self._update(_SET_NOTE, note=note.id, **values)
        for card in note.cards:
            state, (ordinal, deck_id, was, _) = card.state, card.stored or (0, 0, None, None)
            values = {"ordinal": card.ordinal, "unusable": state.unusable, "source": state.source}
            values |= {"original": state.original, "source_id": state.source_id}
            if was is None or was.content != state.content:
                values |= rows.content_values(state.content)
                self._media += [(file, note) for file in rows.media_values(0, [state.content])]
            if was is None:
                values |= {"deck_id": card.deck_id, "position": card.position}
                self._new_cards.append((values, note, card))
                continue
            if (card.ordinal, state) != (ordinal, was):
                self._update(_SET_CARD, card=card.id, **values)
            if card.deck_id != deck_id:
                self._moves[card.id] = card.deck_id

    def _progress(self, note: OurNote, card: OurCard) -> None:
        learner_id = self._owner.learner_id
        _, deck_id, _, was = card.stored or (0, card.deck_id, None, None)
        if card.memory and was is None:
            ids = {"learner_id": learner_id, "deck_id": deck_id}
            self._new_memories.append((rows.memory_values(card.memory) | ids, note, card))
        elif card.memory and card.memory != was:
            values = rows.memory_values(card.memory)
            self._update(_SET_MEMORY, card=card.id, learner=learner_id, **values)
        elif was and not card.memory:
            self._update(_DROP_MEMORY, card=card.id, learner=learner_id)
        for values in review_rows(History(Memory(), card.arrived)) if card.arrived else ():
            self._new_reviews.append((values | {"learner_id": learner_id}, card))
        for review_id, anki_id in card.named.items():
            self._update(_SET_REVIEW, review=review_id, source_id=str(anki_id))

    def _update(self, statement: Executable, **values: object) -> None:
        self._updates.setdefault((statement, tuple(values)), []).append(values)

    def _move(self, sql: Sql) -> None:
        bin_id = self._bin(sql) if BIN in self._moves.values() else BIN
        for deck_id in set(self._moves.values()):
            card_ids = [key for key, goal in self._moves.items() if goal == deck_id]
            for table, column in ((CARD, CARD.c.id), (MEMORY, MEMORY.c.card_id)):
                moved = update(table).where(among(column, card_ids))
                sql.run(moved.values(deck_id=deck_id or bin_id))

    def _bin(self, sql: Sql) -> int:
        """One for all the batches of a run."""
        same = select(DECK.c.id).filter_by(learner_id=self._owner.learner_id, hidden_at=self._now)
        found: int | None = sql.scalar(same.filter_by(state=DeckState.DELETED.value))
        return found or SqlCare(sql).bin(self._owner, self._now)

    def _save_links(self, sql: Sql, mapping_id: int) -> None:
        links: dict[int, Values] = {}
        uses, dropped = [], [family.replaces for family in self._families if family.replaces]
        for family in self._families:
            link, note, document = family.link, family.ours, ""
            if link and note:
                link.note_id = note.id
            if link and (note or family.theirs):
                document = LINK.dump(link)
            if document != family.stored:
                dropped.append(family.anki_id)
                if link and document:
                    key = {"mapping_id": mapping_id, "anki_id": link.anki_id}
                    dropped.append(link.anki_id)
                    values = {"note_id": link.note_id, "guid": link.guid, "document": document}
                    links[link.anki_id] = {**key, **values}
                    uses += [key | {"name": n} for n in link.files if len(n) <= _LONGEST_NAME]
        if dropped:
            theirs = SYNC_LINK.c.mapping_id == mapping_id, among(SYNC_LINK.c.anki_id, dropped)
            sql.run(delete(SYNC_LINK).where(*theirs))
        insert_rows(sql, SYNC_LINK, list(links.values()))
        sql.insert_all_if_new(SYNC_FILE_USE, uses)


def keep_note_types(sql: Sql, learner_id: int, sources: Mapping[str, str], now: datetime) -> None:
    """Store them as an import does, so that `/export` can give synced notes back."""
    own = {"learner_id": learner_id, "key": _IMPORT_KEY, "state": ImportState.PUBLISHED}
    import_id = sql.scalar(select(IMPORT.c.id).filter_by(**own))
    import_id = import_id or sql.insert(IMPORT, **own, touched_at=now)
    for key, source in sources.items():
        sql.upsert(IMPORT_SOURCE, import_id=import_id, key=key, source=source, rendering=RENDERING)
