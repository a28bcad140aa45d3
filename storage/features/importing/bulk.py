"""Inserting thousands of rows. On SQLite, SQLAlchemy costs more for each than the database."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import Table

from storage.db.sql import Sql

Values = dict[str, Any]


def enlarge_cache(sql: Sql) -> None:
    """Enlarge SQLite's cache for an import's own connection, as 2 MB do not hold the indexes."""
    if sql.is_sqlite:
        sql.connection.exec_driver_sql("PRAGMA cache_size = -64000")


def insert_rows(sql: Sql, table: Table, rows: Sequence[Values]) -> None:
    """Insert rows in bulk. They must have the same keys, and leave no column to a default."""
    if not sql.is_sqlite or not rows:
        sql.insert_all(table, rows)
        return
    dialect = sql.connection.dialect
    columns = []
    for name in rows[0]:
        values = list(map(itemgetter(name), rows))
        if convert := table.c[name].type.dialect_impl(dialect).bind_processor(dialect):
            converted = {value: convert(value) for value in set(values)}
            values = list(map(converted.__getitem__, values))
        columns.append(values)
    names = ", ".join(map(dialect.identifier_preparer.quote, rows[0]))
    statement = f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(columns))})"
    sql.connection.exec_driver_sql(statement, list(zip(*columns, strict=True)))


def insert_with_ids(sql: Sql, table: Table, rows: Sequence[Values]) -> None:
    """Insert rows in bulk, and set each one's "id"."""
    ids: Sequence[int]
    if sql.is_sqlite:  # under its write lock, ids run on without a gap
        insert_rows(sql, table, rows)
        last = sql.connection.exec_driver_sql("SELECT last_insert_rowid()").scalar_one()
        ids = range(last + 1 - len(rows), last + 1)
    else:
        ids = sql.insert_all_for_ids(table, rows)
    for row, row_id in zip(rows, ids, strict=True):
        row["id"] = row_id
