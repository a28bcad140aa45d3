"""Writes a collection's database, in the older schema that every Anki and AnkiDroid opens."""

import hashlib
import html
import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from bot.formats.anki.collection import Collection
from bot.formats.anki.filters import without_tags
from bot.formats.anki.modern import Json
from bot.formats.anki.rows import FIELD_SEPARATOR, NoteRow

_SCHEMA = 11
_TABLES = {
    "col": "crt mod scm ver dty usn ls conf:text models:text decks:text dconf:text tags:text",
    "notes": "guid:text mid mod usn tags:text flds:text sfld csum flags data:text",
    "cards": "nid did ord mod usn type queue due ivl factor reps lapses left odue odid flags"
    " data:text",
    "revlog": "cid usn ease ivl lastIvl factor time type",
}
_UNSYNCED = -1


def write_collection(path: Path, collection: Collection, changed: int) -> None:
    calendar = collection.calendar
    created = calendar.start_of(collection.first_day)
    config = {
        "schedVer": 2,
        "sched2021": True,
        "rollover": calendar.rollover,
        "creationOffset": -(calendar.local(created).utcoffset() or timedelta()) // timedelta(0, 60),
    }
    documents = collection.note_types, collection.decks, collection.presets
    head = (1, int(created.timestamp()), changed * 1000, changed * 1000, _SCHEMA, 0, 0, 0)
    history = (row for rows in collection.history.values() for row in rows)
    rows: Mapping[str, Iterable[tuple[object, ...]]] = {
        "col": [(*head, json.dumps(config), *map(json.dumps, documents), "{}")],
        "notes": (_note(row, collection.note_types[row.mid]) for row in collection.notes),
        "cards": ((*row[:5], _UNSYNCED, *row[5:]) for row in collection.cards),
        "revlog": ((*row[:2], _UNSYNCED, *row[2:]) for row in history),
    }
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE graves (usn integer, oid integer, type integer)")
        for table, listed in _TABLES.items():
            columns = [column.partition(":") for column in listed.split()]
            declared = ", ".join(
                f"{name} {kind or 'integer'} NOT NULL" for name, _, kind in columns
            )
            database.execute(f"CREATE TABLE {table} (id integer PRIMARY KEY, {declared})")
            database.executemany(
                f"INSERT INTO {table} VALUES (?{', ?' * len(columns)})", rows[table]
            )
        database.execute("CREATE INDEX ix_cards_nid ON cards (nid)")
        database.execute("CREATE INDEX ix_revlog_cid ON revlog (cid)")


def _note(row: NoteRow, note_type: Json) -> tuple[object, ...]:
    """A note's row, with the text that Anki sorts by and the checksum that finds duplicates."""
    fields = row.flds.split(FIELD_SEPARATOR)
    first, sorted_by = (
        html.unescape(without_tags(fields[at % len(fields)])) for at in (0, note_type["sortf"] or 0)
    )
    checksum = int(hashlib.sha1(first.encode(), usedforsecurity=False).hexdigest()[:8], 16)
    return (*row[:4], _UNSYNCED, row.tags, row.flds, sorted_by, checksum, 0, "")
