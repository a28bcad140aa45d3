"""The handle that stores run statements through, and the SQL that differs between databases."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    Row,
    Select,
    Table,
    bindparam,
    insert,
    literal,
    type_coerce,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from storage.db.prepared import Prepared

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

Statement = Executable | Prepared
Values = Mapping[str, Any]
AnyRow = Row[*tuple[Any, ...]]
AnySelect = Select[*tuple[Any, ...]]

_IDS = ARRAY(BigInteger).with_variant(JSON(), "sqlite")


class Sql:
    """One open transaction. A statement on a turn's path is `Prepared`, with `bindparam`s."""

    def __init__(
        self,
        connection: Connection,
        driver: sqlite3.Connection | None = None,
        *,
        read_only: bool = False,
    ) -> None:
        self.connection, self._driver, self._read_only = connection, driver, read_only
        self._written: dict[object, int] = {}  # rows by table, where no other can have changed

    def version(self, *tables: Table) -> object:
        """While this stays equal, so do their rows. A write on PostgreSQL cannot know that."""
        if self._driver is None:
            return self._read_only or object()
        elsewhere = (rows for table, rows in self._written.items() if table not in tables)
        return self._driver.total_changes - sum(elsewhere)

    @property
    def is_sqlite(self) -> bool:
        return self.connection.dialect.name == "sqlite"

    def all(self, statement: Statement, **values: Any) -> Sequence[AnyRow]:
        return self._execute(statement, values)[0]

    def first(self, statement: Statement, **values: Any) -> AnyRow | None:
        rows = self._execute(statement, values)[0]
        return rows[0] if rows else None

    def scalar(self, statement: Statement, **values: Any) -> Any:
        rows = self._execute(statement, values)[0]
        return rows[0][0] if rows else None

    def scalars(self, statement: Statement, **values: Any) -> list[Any]:
        return [row[0] for row in self._execute(statement, values)[0]]

    def run(self, statement: Statement, **values: Any) -> int:
        """Execute a statement, and return the number of rows that it changed."""
        return self._execute(statement, values)[1]

    def run_each(self, statement: Executable, rows: Sequence[Values]) -> None:
        """Execute a statement for each set of values, of which there may be none."""
        if rows:
            self.connection.execute(statement, rows)

    def run_many(
        self, statement: Prepared, names: Sequence[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        """Execute a statement for each row, whose values are plain numbers, text or bytes."""
        if self._driver:
            statement.run_many(self._driver, self.connection.dialect, names, rows)
        elif rows:
            named = [dict(zip(names, row, strict=True)) for row in rows]
            self.connection.execute(statement.statement, named)

    def insert(self, table: Table, **values: Any) -> int:
        """Insert a row, and return its id."""
        return int(self._execute(_insert_returning(table), values)[0][0][0])

    def insert_all(self, table: Table, rows: Sequence[Values]) -> None:
        self.run_each(insert(table), rows)

    def insert_all_if_new(self, table: Table, rows: Sequence[Values]) -> None:
        self.run_each(self.conflicting_insert(table).on_conflict_do_nothing(), rows)

    def insert_all_for_ids(self, table: Table, rows: Sequence[Values]) -> list[int]:
        """Insert rows, and return their ids in the same order."""
        if not rows:
            return []
        # Both databases number the rows of one statement in order; RETURNING may shuffle them.
        return sorted(self.connection.execute(_insert_returning(table).statement, rows).scalars())

    def insert_if_new(self, table: Table, **values: Any) -> bool:
        """Insert a row and return True, or return False if a unique key is already taken."""
        return self._execute(_insert_if_new(table, self.is_sqlite), values)[1] > 0

    def upsert(self, table: Table, **values: Any) -> None:
        """Insert, or overwrite the given columns of the row that has this primary key."""
        self._execute(_upsert(table, tuple(values), self.is_sqlite), values)

    def conflicting_insert(self, table: Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that takes `on_conflict_...` clauses."""
        return conflicting(table, self.is_sqlite)

    def json_field(self, column: ColumnElement[str], name: str | int) -> ColumnElement[str]:
        """A top-level field or item, as text, of a column that holds JSON as text."""
        document = type_coerce(column, JSON) if self.is_sqlite else column.cast(JSON)
        field: ColumnElement[str] = document[name].as_string()
        return field

    def _execute(self, statement: Statement, values: Values) -> tuple[Sequence[AnyRow], int]:
        if isinstance(statement, Prepared):
            if self._driver:
                rows, changed = statement.run(self._driver, self.connection.dialect, values)
                if (table := statement.writes) is not None:
                    self._written[table] = self._written.get(table, 0) + changed
                return rows, changed
            statement = statement.statement
        result = self.connection.execute(statement, values)
        return result.all() if result.returns_rows else (), result.rowcount


class Store:
    """The base of every store."""

    def __init__(self, sql: Sql) -> None:
        self.sql = sql


def among(column: ColumnElement[int], ids: Collection[int] | str) -> ColumnElement[bool]:
    """`IN` for any number of ids, or for the parameter of this name. They go as one value."""
    listed = bindparam(ids, type_=_IDS) if isinstance(ids, str) else literal(list(ids), _IDS)
    return column.bool_op("")(_InList(listed))


class _InList(FunctionElement[Any]):
    inherit_cache = True


@compiles(_InList)
def _in_list(element: _InList, compiler: SQLCompiler, **options: Any) -> str:
    ids, is_sqlite = compiler.process(element.clauses, **options), compiler.dialect.name == "sqlite"
    return f"IN (SELECT value FROM json_each({ids}))" if is_sqlite else f"= ANY({ids})"


def conflicting(table: Table, is_sqlite: bool) -> "sqlite.Insert | postgresql.Insert":
    if is_sqlite:
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


@cache
def _insert_returning(table: Table) -> Prepared:
    return Prepared(insert(table).returning(table.c.id))


@cache
def _insert_if_new(table: Table, is_sqlite: bool) -> Prepared:
    statement = conflicting(table, is_sqlite).on_conflict_do_nothing()
    return Prepared(statement.execution_options(preserve_rowcount=True))


@cache
def _upsert(table: Table, columns: tuple[str, ...], is_sqlite: bool) -> Prepared:
    statement, keys = conflicting(table, is_sqlite), table.primary_key.columns
    changes = {name: statement.excluded[name] for name in columns if name not in keys}
    return Prepared(statement.on_conflict_do_update(index_elements=list(keys), set_=changes))
