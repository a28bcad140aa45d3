"""Checks a collection's file, and reads it into the mirror's rows. This runs in the sandbox."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection, DatabaseError
from typing import Any, NamedTuple

from pydantic_core import from_json

from bot.formats.anki import modern
from bot.formats.anki.opening import opened
from bot.formats.archive import MB, zstd
from core.engine.errors import Refusal
from core.engine.wording import phrase
from core.sync.items import ROW_TYPES, Item, config_item, object_item, row_item, tag_item, with_usn
from core.sync.rows import Kind

MAX_COLLECTION = 1000 * MB  # unpacked
MAX_ROWS = {"notes": 500_000, "cards": 500_000, "revlog": 5_000_000}
_OLD_SCHEMA, _NEW_SCHEMA = 11, 18  # of a kept collection, and of an upload

TOO_LARGE = phrase(
    "Lorebound takes collections of up to {size:,} MB, {cards:,} cards and {reviews:,} reviews. "
    "Nothing was replaced.",
    size=MAX_COLLECTION // MB,
    cards=MAX_ROWS["cards"],
    reviews=MAX_ROWS["revlog"],
)
DAMAGED = phrase(
    "This collection is damaged, so nothing was replaced. Run Check Database, and try again."
)
TOO_NEW = phrase(
    "This collection is from a newer Anki than Lorebound can read. Nothing was replaced."
)

_TABLES = {Kind.NOTE: "notes", Kind.CARD: "cards", Kind.REVIEW: "revlog"}
_OBJECTS = Kind.NOTETYPE, Kind.DECK, Kind.PRESET
_BATCH_ROWS, _BATCH_BYTES = 1000, 2**20
_BLANK_IN_NOTES = {"sfld": "''", "csum": "''", "flags": "0", "data": "''"}


class Summary(NamedTuple):
    """A collection's `crt`, `mod`, `scm` and `usn`, its cards and reviews, and its bytes."""

    stamps: tuple[int, int, int, int]
    cards: int
    reviews: int
    size: int


def check(packed: Path) -> Summary:
    with _collection_in(packed) as database:
        # The full check would find fault with the indexes, whose collation we only imitate.
        if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise Refusal(DAMAGED)
        schema, crt, mod, scm, usn = map(
            int, database.execute("SELECT ver, crt, mod, scm, usn FROM col").fetchone() or ()
        )
        if schema not in (_OLD_SCHEMA, _NEW_SCHEMA):
            raise Refusal(TOO_NEW)
        if not 0 <= usn < 2**30 or not all(0 <= stamp < 2**53 for stamp in (crt, mod, scm)):
            raise Refusal(DAMAGED)
        counts = [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in MAX_ROWS]
        if any(count > most for count, most in zip(counts, MAX_ROWS.values(), strict=True)):
            raise Refusal(TOO_LARGE)
        list(_items(database, rows_of_each=1))  # what cannot be read must fail now, not in the job
        size = packed.with_suffix("").stat().st_size
        return Summary((crt, mod, scm, usn), counts[1], counts[2], size)


def unpack(packed: Path, batches: Path) -> None:
    """Write the rows to `batches`, as one pickled list after another."""
    with _collection_in(packed) as database, batches.open("wb") as file:
        batch: list[tuple[Any, ...]] = []
        size = 0
        for item in _items(database):
            batch.append(tuple(item))
            size += len(item.document or "")
            if len(batch) == _BATCH_ROWS or size >= _BATCH_BYTES:
                pickle.dump(batch, file)
                batch, size = [], 0
        pickle.dump(batch, file)


@contextmanager
def _collection_in(packed: Path) -> Iterator[Connection]:
    """Unpack a collection beside its file, and open it."""
    path = packed.with_suffix("")
    try:
        with zstd.ZstdFile(packed) as source, path.open("wb") as file:
            while data := source.read(MB):
                if file.tell() + len(data) > MAX_COLLECTION:
                    raise Refusal(TOO_LARGE)
                file.write(data)
        with opened(path) as database:
            yield database
    except (zstd.ZstdError, EOFError, DatabaseError, ValueError, TypeError, KeyError):
        raise Refusal(DAMAGED) from None


def _items(database: Connection, rows_of_each: int = -1) -> Iterator[Item]:
    """A device that has the file has all its rows, so none may have a usn that says otherwise."""
    schema, usn, *texts = database.execute(
        "SELECT ver, usn, conf, tags, models, decks, dconf FROM col"
    ).fetchone()
    if schema == _OLD_SCHEMA:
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
        rows = database.execute(
            f"SELECT {_columns(kind)} FROM {table} ORDER BY id LIMIT {rows_of_each}"
        )
        yield from (row_item(kind, row, seen) for row in rows)


def _columns(kind: Kind) -> str:
    """With their types made sure of, since add-ons put any type in any column."""
    blank = _BLANK_IN_NOTES if kind is Kind.NOTE else {}
    return ", ".join(
        blank.get(name) or f"CAST(coalesce([{name}], '') AS {'TEXT' if of is str else 'INT'})"
        for name, of in with_usn(kind, [*ROW_TYPES[kind].__annotations__.items()], ("usn", int))
    )
