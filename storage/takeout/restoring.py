"""Writes a backup's new rows: cards hidden and in batches, then all the rest in one transaction."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from sqlalchemy import Table, bindparam, false, func, select, update

from core.library.importing.report import Report
from storage.db.sql import Sql
from storage.features.importing.bulk import insert_rows, insert_with_ids
from storage.features.importing.existing import chunks
from storage.features.importing.publishing import (
    is_overtaken,
    publish_for_good,
    show_decks,
)
from storage.features.importing.staging import Claim
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA, DeckState
from storage.tables.exams import PAPER
from storage.tables.imports import IMPORT, ImportState
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER, XP
from storage.takeout.checking import Values
from storage.takeout.matching import Matches, Tables
from storage.takeout.scope import learner_column, parents, personal_tables, target_of

Step: TypeAlias = Callable[[Sql], object]

BATCH_ROWS = 1000

# These go in hidden wherever the row that they hang from is new.
_HIDDEN_WITH = {NOTE_MEDIA: ("note_id", NOTE), MEMORY: ("card_id", CARD), REVIEW: ("card_id", CARD)}
# Whatever the file says. A code would let a paper pass for a group's.
_FIXED: dict[Table, Values] = {
    IMPORT: {"state": ImportState.PUBLISHED},
    PAPER: {"code": None, "deadline": None},
    REVIEW: {"voided": False},
}


def newer_memories(matches: Matches) -> list[tuple[Values, Values]]:
    return [
        (row, ours)
        for row, ours in matches.twins[MEMORY]
        if row["last_at"] and (ours["last_at"] is None or row["last_at"] > ours["last_at"])
    ]


class Restoring:
    """One attempt at a restore.

    Until `publish`, the import's sweep can remove all that it wrote.
    """

    def __init__(self, held: Claim, backup: Tables, matches: Matches) -> None:
        self._held, self._backup, self._matches = held, backup, matches
        self._me = held.owner.learner_id
        self._ids = matches.ids
        self._stages: dict[int, int] = {}  # each deck's hidden stand-in
        self._homes = {card["id"]: card for card in matches.new[CARD]}
        self._notes = {note["id"]: note for note in matches.new[NOTE]}
        self._late = {
            table: rows for table, rows in matches.new.items() if table not in (DECK, NOTE, CARD)
        }

    def hidden_steps(self) -> Iterator[Step]:
        """The steps that write hidden rows.

        Each is one transaction, to run before taking the next.
        """
        return (partial(self._while_held, step) for step in self._steps())

    def _while_held(self, step: Step, sql: Sql) -> None:
        self._held.renew(sql)
        step(sql)

    def _steps(self) -> Iterator[Step]:
        yield self._stage_decks
        for cards in chunks(self._matches.new[CARD], BATCH_ROWS):
            yield partial(self._stage_cards, cards)
        for table, (column, parent) in _HIDDEN_WITH.items():
            staged = {row["id"] for row in self._matches.new[parent]} & self._ids[parent].keys()
            rows = self._late.get(table, [])
            self._late[table] = [row for row in rows if row[column] not in staged]
            for batch in chunks([row for row in rows if row[column] in staged], BATCH_ROWS):
                yield partial(insert_rows, table=table, rows=self._values(table, batch))

    def publish(self, sql: Sql, report: Report, seen: int) -> bool:
        """Make the restore visible. False if another import came in since the rows were matched."""
        if is_overtaken(sql, self._held.owner, seen):
            return False
        publish_for_good(sql, self._held, report)
        self._take_settings(sql)
        show_decks(sql, self._held)
        for table in personal_tables():
            self._insert(sql, table, self._late.get(table, []))
        self._take_progress(sql)
        _overwrite(sql, CARD, self._matches.completed, "content")
        return True

    def _stage_decks(self, sql: Sql) -> None:
        """Create the hidden decks to restore into, for `show_decks` to merge or publish."""
        needed = {card["deck_id"] for card in self._homes.values()}
        decks = [d for d in self._backup.get(DECK, ()) if d["id"] in needed or self._is_new(d)]
        hidden = {"state": DeckState.STAGED, "hidden_at": self._held.now}
        values = [row | hidden for row in self._values(DECK, decks)]
        for deck, staged in zip(decks, sql.insert_all_for_ids(DECK, values), strict=True):
            self._stages[deck["id"]] = staged
            self._ids[DECK].setdefault(deck["id"], staged)

    def _is_new(self, deck: Values) -> bool:
        return deck["id"] not in self._ids[DECK]

    def _stage_cards(self, cards: Sequence[Values], sql: Sql) -> None:
        """Write hidden cards with their notes, since the sweep finds notes by their cards."""
        notes = {card["note_id"] for card in cards} - self._ids[NOTE].keys()
        self._insert(sql, NOTE, [self._notes[key] for key in sorted(notes)])
        self._insert(sql, CARD, cards)

    def _insert(self, sql: Sql, table: Table, rows: Sequence[Values]) -> None:
        needs = [
            (c.name, self._ids[to]) for c, to in parents(table) if c is not learner_column(table)
        ]
        rows = [row for row in rows if all(row[name] in known for name, known in needs)]
        values = self._values(table, rows)
        if "id" in table.c:
            insert_with_ids(sql, table, values)
            self._ids[table] |= {
                old["id"]: new["id"] for old, new in zip(rows, values, strict=True)
            }
        else:
            sql.insert_all_if_new(table, values)

    def _values(self, table: Table, rows: Sequence[Values]) -> list[Values]:
        """The rows with their references mapped to this learner's own rows, and to no others."""
        lookups = {c.name: self._ids[to] for c in table.c if (to := target_of(c)) is not None}
        fixed = dict(_FIXED.get(table, {}))
        if (owner := learner_column(table)) is not None:
            fixed[owner.name] = self._me
        if table in (DECK, CARD):
            fixed["import_id"] = self._held.import_id
        if table in (CARD, MEMORY):
            lookups["deck_id"] = self._stages
        translated = []
        for row in rows:
            values = {name: value for name, value in row.items() if name != "id"}
            if table is MEMORY:
                values |= {
                    name: self._homes[row["card_id"]][name] for name in ("deck_id", "note_id")
                }
            if "sitting" in values:  # an activity's id, which a later one here must not share
                values["sitting"] = -abs(values["sitting"])
            for name, known in lookups.items():
                values[name] = known.get(values[name])
            translated.append(values | fixed)
        return translated

    def _take_settings(self, sql: Sql) -> None:
        """Merge settings. Where both sides have one, the side with more reviews wins."""
        new = len(self._matches.new[REVIEW]) - len(self._late[REVIEW])
        counted = REVIEW.c.learner_id == self._me, REVIEW.c.voided == false()
        ours = sql.scalar(select(func.count()).where(*counted)) - new
        leads = ours == 0 or len(self._backup.get(REVIEW, ())) > ours
        me = LEARNER.c.id == self._me
        for row in self._backup.get(LEARNER, ())[:1]:
            both = [sql.scalar(select(LEARNER.c.settings).where(me)), row["settings"]]
            weaker, stronger = map(json.loads, both if leads else both[::-1])
            merged = json.dumps(weaker | stronger, separators=(",", ":"))
            sql.run(update(LEARNER).where(me).values(settings=merged))
        for table, twins in self._matches.twins.items() if leads else ():
            if "id" not in table.c and [to for _, to in parents(table)] == [LEARNER]:
                _overwrite(sql, table, twins)

    def _take_progress(self, sql: Sql) -> None:
        # A card that was reviewed since the matching keeps that review's state.
        _overwrite(sql, MEMORY, newer_memories(self._matches), "reps")
        earned = self._matches.twins[XP]
        _overwrite(sql, XP, [(row, ours) for row, ours in earned if row["amount"] > ours["amount"]])


def _overwrite(
    sql: Sql, table: Table, twins: Sequence[tuple[Values, Values]], *unchanged: str
) -> None:
    """Give our rows the plain values of their twins in the backup."""
    names = [column.name for column in table.c if not (column.primary_key or column.foreign_keys)]
    keys = [*table.primary_key.columns.keys(), *unchanged]
    changes = [
        {name: row[name] for name in names} | {f"our_{key}": ours[key] for key in keys}
        for row, ours in twins
    ]
    if names:
        which = (table.c[key] == bindparam(f"our_{key}") for key in keys)
        sql.run_each(update(table).where(*which), changes)
