"""The triggers that note what changes for learners who sync with Anki, whoever writes it.

For anybody else each costs one look into an empty part of an index. They are no part of a
format: they are dropped before a migration or a copy, and made again after it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from storage.db.sql import Sql
from storage.tables.sync_mapping import Changed


class _Watch(NamedTuple):
    """After `event` on `table`, each mapping `m` that meets `whose` is told of `row_id`."""

    table: str
    event: str
    whose: str
    kind: Changed
    row_id: str
    tables: str = "sync_mapping m"


_OWN = "m.learner_id = {row}.learner_id"
_ENROLLED = "m.learner_id = e.learner_id AND e.deck_id = {row}.id"
_NOTE_OF_REVIEW = "(SELECT note_id FROM card WHERE id = {row}.card_id)"


def _linked(note_id: str) -> str:
    return f"m.id IN (SELECT mapping_id FROM sync_link WHERE note_id = {note_id})"


def _of_decks(event: str, kind: Changed, row_id: str) -> Iterator[_Watch]:
    """The owner, and those enrolled. With `IN`, SQLite would build a table for each deck."""
    yield _Watch("deck", event, _OWN, kind, row_id)
    yield _Watch("deck", event, _ENROLLED, kind, row_id, "enrolment e, sync_mapping m")


_WATCHES = (
    *(
        _Watch("memory", event, _OWN, Changed.NOTE, "{row}.note_id")
        for event in ("INSERT", "UPDATE", "DELETE")
    ),
    *(
        _Watch("review", event, _OWN, Changed.NOTE, _NOTE_OF_REVIEW)
        for event in ("INSERT", "UPDATE OF voided")
    ),
    *(
        _Watch("card", event, _linked("{row}.note_id"), Changed.NOTE, "{row}.note_id")
        for event in ("UPDATE OF content, deck_id", "DELETE")
    ),
    _Watch("note", "UPDATE OF tags, source", _linked("{row}.id"), Changed.NOTE, "{row}.id"),
    *_of_decks("UPDATE OF state", Changed.DECK, "{row}.id"),
    *_of_decks("UPDATE OF name, options", Changed.SETTINGS, "0"),
    *(
        _Watch("enrolment", event, _OWN, Changed.DECK, "{row}.deck_id")
        for event in ("INSERT", "DELETE")
    ),
    _Watch("learner", "UPDATE OF settings", "m.learner_id = {row}.id", Changed.SETTINGS, "0"),
)
_PREFIX = "sync_watch_"


def create_triggers(sql: Sql) -> None:
    run = sql.connection.exec_driver_sql
    for number, (table, event, whose, kind, row_id, tables) in enumerate(_WATCHES):
        name, row = f"{_PREFIX}{number}", "OLD" if event == "DELETE" else "NEW"
        told = f"FROM {tables} WHERE m.live AND {whose.format(row=row)}"
        insert = (
            "INSERT INTO sync_change (mapping_id, kind, row_id, version)"
            f" SELECT m.id, {kind.value}, {row_id.format(row=row)}, 1 {told}"
            " ON CONFLICT (mapping_id, kind, row_id)"
            " DO UPDATE SET version = sync_change.version + 1"
        )
        trigger = f"CREATE TRIGGER {name} AFTER {event} ON {table} FOR EACH ROW"
        if sql.is_sqlite:
            run(f"{trigger} WHEN EXISTS (SELECT 1 {told}) BEGIN {insert}; END")
        else:
            run(
                f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql"
                f" AS $$ BEGIN {insert}; RETURN NULL; END $$"
            )
            run(f"{trigger} EXECUTE FUNCTION {name}()")


@contextmanager
def without_triggers(sql: Sql) -> Iterator[None]:
    run = sql.connection.exec_driver_sql
    if sql.is_sqlite:
        listed, drop = "sqlite_master WHERE type = 'trigger'", "DROP TRIGGER {}"
    else:
        listed = "(SELECT tgname AS name FROM pg_trigger) AS triggers"
        drop = "DROP FUNCTION {} CASCADE"
    for (name,) in run(f"SELECT name FROM {listed}").all():
        if name.startswith(_PREFIX):
            run(drop.format(name))
    yield
    create_triggers(sql)
