"""Writes a mirror as a compressed collection of schema 11. This runs in the sandbox."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from bot.formats.anki.database import SCHEMA, sort_field_and_checksum, write_tables
from bot.formats.archive import MB, zstd
from core.engine.errors import Refusal
from core.engine.wording import tr
from core.sync.mirror import State
from core.sync.rows import Kind
from storage.db.snapshot import read_once
from storage.db.sql import Sql
from storage.features.sync.mirrors import SqlMirrors
from storage.features.sync.rows import SqlMirrorRows

_PAGE = 10_000


def pack(address: str, mirror_id: int, packed: Path) -> int:
    path = packed.with_suffix("")
    read_once(address, lambda sql: _write(sql, mirror_id, path))
    with path.open("rb") as source, zstd.ZstdFile(packed, "wb") as file:
        shutil.copyfileobj(source, file, MB)
    return path.stat().st_size


def _write(sql: Sql, mirror_id: int, path: Path) -> None:
    store = SqlMirrors(sql)
    mirror = store.get(mirror_id)
    if mirror is None or mirror.state not in (State.READY, State.REPLACED):
        raise Refusal(tr("Another device changed your collection during the download. Sync again."))
    rows = store.rows(mirror)
    note_types = rows.objects(Kind.NOTETYPE)
    tags = dict.fromkeys(_all(rows, Kind.TAG), 0)
    documents = rows.config(), note_types, rows.objects(Kind.DECK), rows.objects(Kind.PRESET), tags
    head = 1, mirror.crt, mirror.mod, mirror.scm, SCHEMA, 0, mirror.usn, mirror.mod
    notes = (
        (*note[:7], *sort_field_and_checksum(note[6], note_types.get(note[2], {})), *note[9:])
        for note in _all(rows, Kind.NOTE)
    )
    col = [(*head, *(to_json(document).decode() for document in documents))]
    cards, reviews = _all(rows, Kind.CARD), _all(rows, Kind.REVIEW)
    write_tables(path, {"col": col, "notes": notes, "cards": cards, "revlog": reviews})


def _all(rows: SqlMirrorRows, kind: Kind) -> Iterator[Any]:
    after = -(2**63)
    while page := rows.documents(kind, after, _PAGE):
        yield from from_json(f"[{','.join(document for _, document in page)}]")
        after = page[-1][0]
