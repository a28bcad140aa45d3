"""Which rows of a backup a learner already has. Its ids name only its own rows."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from sqlalchemy import Table, UniqueConstraint

from storage.db.sql import Sql
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.engine import MEDIA
from storage.tables.feed import OUTLINE
from storage.tables.imports import IMPORT
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER, XP
from storage.tables.readings import CHAPTER, READING
from storage.takeout.checking import Values
from storage.takeout.media import MEDIA_LISTS, completed, files_of, linked_only_to, showing_only
from storage.takeout.scope import Scope, learner_column, parents, personal_tables, target_of

Tables: TypeAlias = Mapping[Table, Sequence[Values]]
_Parents: TypeAlias = Sequence[tuple[str, Table]]

# These reach other people, and a file cannot prove them. Nor is any part of a group restored.
NEVER_RESTORED = ("account", "enrolment", "card_flag")

# What makes two rows of a learner the same, where the table's own keys and times do not say.
_SAME_BY = {
    DECK: ("name",),
    NOTE: ("guid",),
    CARD: ("note_id", "ordinal"),
    CHAPTER: ("reading_id", "number"),
    READING: ("title", "created_at"),
    IMPORT: ("touched_at",),
    XP: ("day", "kind", "reason"),
}
_BEGINNINGS = ("at", "created_at", "started_at")


@dataclass
class Matches:
    """The rows of a backup, sorted into those that are new and those that have a twin here."""

    new: dict[Table, list[Values]] = field(default_factory=lambda: defaultdict(list))
    twins: dict[Table, list[tuple[Values, Values]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    ids: dict[Table, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))  # to ours
    completed: list[tuple[Values, Values]] = field(default_factory=list)  # cards that gain files


def same_by(table: Table) -> list[str]:
    if table in _SAME_BY:
        return list(_SAME_BY[table])
    unique = [key for key in table.constraints if isinstance(key, UniqueConstraint)]
    if "id" not in table.primary_key.columns:
        names = table.primary_key.columns.keys()
    elif unique:
        names = min(key.columns.keys() for key in unique)
    elif beginning := [name for name in _BEGINNINGS if name in table.c]:
        names = [*(column.name for column, _ in parents(table)), beginning[0]]
    else:
        names = [c.name for c in table.c if c.name != "id" and not (c.nullable and c.foreign_keys)]
    return [name for name in names if table.c[name] is not learner_column(table)]


def match(sql: Sql, learner_id: int, backup: Tables) -> Matches:
    return _Matcher(sql, Scope(learner_id), backup).run()


class _Matcher:
    def __init__(self, sql: Sql, scope: Scope, backup: Tables) -> None:
        self._sql, self._scope, self._backup = sql, scope, backup
        self._found = Matches()
        self._new_ids: defaultdict[Table, set[int]] = defaultdict(set)
        self._groups: defaultdict[Table, set[int]] = defaultdict(set)  # twins that a group owns

    def run(self) -> Matches:
        for row in self._backup.get(LEARNER, ())[:1]:
            self._found.ids[LEARNER][row["id"]] = self._scope.learner_id
        for table in personal_tables():
            if (
                table is not LEARNER
                and table.name not in NEVER_RESTORED
                and self._backup.get(table)
            ):
                self._match(table)
        self._link_media()
        return self._found

    def _link_media(self) -> None:
        found, brought = self._found, {row["digest"] for row in self._backup.get(MEDIA, ())}
        files = brought | files_of(self._sql, self._scope)
        found.new[CARD] = [linked_only_to(files, card) for card in found.new[CARD]]
        found.completed = list(completed(found.twins[CARD], files))
        for table in (CHAPTER, OUTLINE):
            found.new[table] = [showing_only(files, row) for row in found.new[table]]
        for table in MEDIA_LISTS:
            found.new[table] = [row for row in found.new[table] if row["digest"] in files]

    def _ours(self, table: Table, *names: str) -> list[Values]:
        statement = self._scope.rows(table, *(table.c[name] for name in names))
        return [row._asdict() for row in self._sql.all(statement)]

    def _match(self, table: Table) -> None:
        """Pair a table's rows with stored ones by key, in order, so that true repeats survive."""
        owner, names = learner_column(table), same_by(table)
        above = [(column.name, parent) for column, parent in parents(table) if column is not owner]
        waiting: defaultdict[Hashable, deque[Values]] = defaultdict(deque)
        for ours in self._ours(table, *(("id", *names) if table is REVIEW else ())):
            waiting[tuple(ours[name] for name in names)].append(ours)
        targets = [(name, target_of(table.c[name])) for name in names]
        ids, unmatched = self._found.ids, []
        for row in self._backup[table]:
            key = tuple(row[n] if to is None else ids[to].get(row[n], ()) for n, to in targets)
            if twins := waiting.get(key):
                self._pair(table, row, twins.popleft(), above)
            elif self._has_parents(row, above) and (
                owner is not None or not self._is_groups(row, above)
            ):
                unmatched.append(row)
        if table in (NOTE, READING) and unmatched and any(waiting.values()):
            unmatched = self._by_content(
                table, unmatched, [r for rs in waiting.values() for r in rs]
            )
        if table is MEMORY:  # a card that is here already has its memory, or else may have none
            unmatched = [row for row in unmatched if row["card_id"] in self._new_ids[CARD]]
        self._found.new[table] = unmatched
        self._new_ids[table] = {row["id"] for row in unmatched if "id" in row}

    def _has_parents(self, row: Values, above: _Parents) -> bool:
        ids, new = self._found.ids, self._new_ids
        return all(row[name] in new[parent] or row[name] in ids[parent] for name, parent in above)

    def _is_groups(self, row: Values, above: _Parents) -> bool:
        """Whether a row belongs to a group. One with no learner follows its first parent."""
        return any(row[name] in self._groups[parent] for name, parent in above[:1])

    def _pair(self, table: Table, row: Values, ours: Values, above: _Parents = ()) -> None:
        self._found.twins[table].append((row, ours))
        if "id" in row:
            self._found.ids[table][row["id"]] = ours["id"]
            is_own = ours.get("learner_id") == self._scope.learner_id
            if not is_own and (ours.get("group_id") or self._is_groups(row, above)):
                self._groups[table].add(row["id"])

    def _by_content(self, table: Table, theirs: list[Values], ours: list[Values]) -> list[Values]:
        """Match notes or readings by content, since separate imports share no key or time."""
        needed = (DECK, CARD) if table is NOTE else (CHAPTER,)
        our_words = _wordings(table, {each: self._ours(each) for each in needed})
        their_words = _wordings(table, {each: self._backup.get(each, ()) for each in needed})
        waiting: defaultdict[Any, deque[Values]] = defaultdict(deque)
        for row in ours:
            waiting[our_words.get(row["id"])].append(row)
        unmatched = []
        for row in theirs:
            if twins := waiting.get(their_words.get(row["id"], ())):
                self._pair(table, row, twins.popleft())
            else:
                unmatched.append(row)
        return unmatched


def _wordings(table: Table, rows: Tables) -> dict[int, frozenset[Hashable]]:
    """What each note or reading says."""
    parts: defaultdict[int, set[Hashable]] = defaultdict(set)
    if table is NOTE:
        decks = {deck["id"]: deck["name"] for deck in rows[DECK]}
        for card in rows[CARD]:
            parts[card["note_id"]].add(
                (decks.get(card["deck_id"]), card["ordinal"], card["content"])
            )
    else:
        for chapter in rows[CHAPTER]:
            parts[chapter["reading_id"]].add((chapter["number"], chapter["document"]))
    return {key: frozenset(found) for key, found in parts.items()}
