"""Copies every row of one database into an empty one, between SQLite and PostgreSQL."""

from collections.abc import Iterator

from sqlalchemy import LargeBinary, Table, column, delete, func, insert, select, table, text
from sqlmodel import SQLModel

from storage.db.sql import Sql
from storage.triggers import without_triggers

_ROWS, _FILES = 1000, 4
_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


def transfer(source: Sql, target: Sql) -> None:
    with without_triggers(target):
        for each in SQLModel.metadata.sorted_tables:
            for rows in _batches(source, each):
                target.insert_all(each, rows)
            if each.autoincrement_column is not None and (last := _last_id(source, each)):
                _count_on(target, each, last)


def _batches(sql: Sql, source: Table) -> Iterator[list[dict[str, object]]]:
    size = _FILES if any(isinstance(c.type, LargeBinary) for c in source.c) else _ROWS
    with sql.connection.execute(select(source).execution_options(yield_per=size)) as result:
        for rows in result.partitions():
            yield [row._asdict() for row in rows]


def _last_id(sql: Sql, counted: Table) -> int:
    """The highest id ever given out. A deleted row's id may still be on a button."""
    highest = sql.scalar(select(func.max(counted.autoincrement_column)))
    if sql.is_sqlite:
        given = sql.scalar(select(_COUNTERS.c.seq).where(_COUNTERS.c.name == counted.name))
    else:
        given = sql.scalar(
            text(f"SELECT last_value FROM {_sequence(sql, counted)} WHERE is_called")
        )
    return max(highest or 0, given or 0)


def _count_on(sql: Sql, counted: Table, last: int) -> None:
    if not sql.is_sqlite:
        sql.run(text(f"ALTER SEQUENCE {_sequence(sql, counted)} RESTART WITH {last + 1:d}"))
    elif counted.dialect_options["sqlite"]["autoincrement"]:
        sql.run(delete(_COUNTERS).where(_COUNTERS.c.name == counted.name))
        sql.run(insert(_COUNTERS).values(name=counted.name, seq=last))


def _sequence(sql: Sql, counted: Table) -> str:
    (key,) = counted.primary_key
    return str(sql.scalar(select(func.pg_get_serial_sequence(counted.name, key.name))))
