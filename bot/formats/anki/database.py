"""Writes a collection's database, in the older schema that every Anki and AnkiDroid opens."""

import hashlib
import html
import json
import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from bot.formats.anki.collection import Collection
from bot.formats.anki.filters import without_tags
from bot.formats.anki.modern import Json
from bot.formats.anki.rows import FIELD_SEPARATOR, NoteRow

SCHEMA = 11
_TABLES = {
    "col": "crt mod scm ver dty usn ls conf:text models:text decks:text dconf:text tags:text",
    "notes": "guid:text mid mod usn tags:text flds:text sfld csum flags data:text",
    "cards": "nid did ord mod usn type queue due ivl factor reps lapses left odue odid flags"
    " data:text",
    "revlog": "cid usn ease ivl lastIvl factor time type",
}
INDEXES = (
    "ix_cards_nid ON cards (nid)",
    "ix_revlog_cid ON revlog (cid)",
    "ix_cards_sched ON cards (did, queue, due)",
    "ix_notes_csum ON notes (csum)",
    *(f"ix_{table}_usn ON {table} (usn)" for table in ("notes", "cards", "revlog")),
)
_UNSYNCED = -1
_MEDIA = re.compile(
    r"""<(?:img|audio|video|object|source)\b[^<>]*?\b(?:src|data)="""
    r"""(?:"([^"<]+)"|'([^'<]+)'|([^ <>]+))[^<>]*>""",
    re.IGNORECASE,
)
_UNSHOWN = re.compile(
    r"<!--.*?(?:-->|$)|<(style|script)\b.*?(?:</\1>|$)", re.IGNORECASE | re.DOTALL
)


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
    head = (1, int(created.timestamp()), changed * 1000, changed * 1000, SCHEMA, 0, 0, 0)
    history = (row for rows in collection.history.values() for row in rows)
    rows: Mapping[str, Iterable[tuple[object, ...]]] = {
        "col": [(*head, json.dumps(config), *map(json.dumps, documents), "{}")],
        "notes": (_note(row, collection.note_types[row.mid]) for row in collection.notes),
        "cards": ((*row[:5], _UNSYNCED, *row[5:]) for row in collection.cards),
        "revlog": ((*row[:2], _UNSYNCED, *row[2:]) for row in history),
    }
    write_tables(path, rows, INDEXES[:2])


def write_tables(
    path: Path, rows: Mapping[str, Iterable[Sequence[object]]], indexes: Iterable[str] = INDEXES
) -> None:
    """`rows` has the whole rows of `col`, `notes`, `cards` and `revlog`."""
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
        for index in indexes:
            database.execute(f"CREATE INDEX {index}")


def sort_field_and_checksum(flds: str, note_type: Json) -> tuple[str, int]:
    """The text that Anki sorts a note by, and the checksum by which it finds duplicates."""
    fields = flds.split(FIELD_SEPARATOR)
    first, at = _bare(fields[0]), (note_type.get("sortf") or 0) % len(fields)
    checksum = int(hashlib.sha1(first.encode(), usedforsecurity=False).hexdigest()[:8], 16)
    return _bare(fields[at]) if at else first, checksum


def _bare(field: str) -> str:
    """A field without its markup, but with the names of its media."""
    if "<" in field:
        field = _MEDIA.sub(lambda found: f" {found[1] or found[2] or found[3]} ", field)
        field = without_tags(_UNSHOWN.sub("", field))
    return html.unescape(field).replace("\xa0", " ") if "&" in field else field


def _note(row: NoteRow, note_type: Json) -> tuple[object, ...]:
    derived = sort_field_and_checksum(row.flds, note_type)
    return (*row[:4], _UNSYNCED, row.tags, row.flds, *derived, 0, "")
