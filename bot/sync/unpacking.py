"""Reads a collection's file into the mirror's rows. This runs in the sandbox."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from pydantic_core import from_json

from bot.formats.anki import modern
from bot.formats.anki.database import SCHEMA
from bot.sync.checking import collection_in
from core.sync.items import ROW_TYPES, Item, config_item, object_item, row_item, tag_item
from core.sync.rows import Kind

_TABLES = {Kind.NOTE: "notes", Kind.CARD: "cards", Kind.REVIEW: "revlog"}
_OBJECTS = Kind.NOTETYPE, Kind.DECK, Kind.PRESET
_BATCH_ROWS, _BATCH_BYTES = 1000, 2**20
_COLUMNS = {"last_ivl": "lastIvl"}
_BLANK_IN_NOTES = {"sfld": "''", "csum": "''", "flags": "0", "data": "''"}


def unpack(packed: Path, batches: Path) -> None:
    """Write the rows to `batches`, as one pickled list after another."""
    with collection_in(packed) as database, batches.open("wb") as file:
        batch: list[tuple[Any, ...]] = []
        size = 0
        for item in _items(database):
            batch.append(tuple(item))
            size += len(item.document or "")
            if len(batch) == _BATCH_ROWS or size >= _BATCH_BYTES:
                pickle.dump(batch, file)
                batch, size = [], 0
        pickle.dump(batch, file)


def _items(database: Connection) -> Iterator[Item]:
    """A device that has the file has all its rows, so none may have a usn that says otherwise."""
    schema, usn, *texts = database.execute(
        "SELECT ver, usn, conf, tags, models, decks, dconf FROM col"
    ).fetchone()
    if schema == SCHEMA:
        config, tags, *by_id = map(from_json, texts)
        objects = [list(each.values()) for each in by_id]
    else:
        config, objects = modern.whole_config(database), modern.whole_objects(database)
        tags = [name for (name,) in database.execute("SELECT tag FROM tags")]
    seen = max(usn - 1, 0)
    yield config_item(config, seen)
    for kind, found in zip(_OBJECTS, objects, strict=True):
        yield from (object_item(kind, each, seen) for each in found)
    yield from (tag_item(name, seen) for name in tags)
    for kind, table in _TABLES.items():
        rows = database.execute(f"SELECT {_columns(kind)} FROM {table} ORDER BY id")
        yield from (row_item(kind, row, seen) for row in rows)


def _columns(kind: Kind) -> str:
    """With their types made sure of, since add-ons put any type in any column."""
    blank = _BLANK_IN_NOTES if kind is Kind.NOTE else {}
    return ", ".join(
        blank.get(name)
        or f"CAST(coalesce([{_COLUMNS.get(name, name)}], '') AS {'TEXT' if of is str else 'INT'})"
        for name, of in ROW_TYPES[kind].__annotations__.items()
    )
