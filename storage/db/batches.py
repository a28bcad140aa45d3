"""Deleting a little at a time, so that no turn waits long for the write lock."""

from typing import Any

from sqlalchemy import ColumnElement, Table, and_, delete, select, tuple_

from storage.db.sql import Sql


def delete_some(
    sql: Sql,
    table: Table,
    which: ColumnElement[bool],
    limit: int,
    result: ColumnElement[Any] | None = None,
) -> list[Any]:
    """Delete up to `limit` rows, and return their `result` column. `which` should use an index."""
    key = list(table.primary_key)
    if not (chosen := sql.all(select(*key).where(which).limit(limit))):
        return []
    # SQLite finds a list of whole keys by a scan, and a list for each column by the index.
    rows = and_(*(part.in_({row[at] for row in chosen}) for at, part in enumerate(key)))
    if len(key) > 1:
        rows &= tuple_(*key).in_([tuple(row) for row in chosen])
    return sql.scalars(delete(table).where(rows).returning(key[0] if result is None else result))
