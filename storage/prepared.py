"""Statements that every turn runs, compiled once and then given straight to SQLite's driver.

SQLAlchemy's work around a statement costs several times what SQLite takes to run it, and came to
a third of a turn. It still writes the SQL, and its column types still convert the values.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Dialect, Select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.dml import UpdateBase

_Converter = Callable[[Any], Any] | None


@dataclass(frozen=True, slots=True)
class _Plan:
    text: str
    inputs: list[tuple[str, _Converter]]
    constants: dict[str, Any]
    outputs: list[_Converter]
    row: Any


class Prepared:
    """A statement with no `IN` list among its parameters. `Sql` takes it like any other."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | UpdateBase) -> None:
        self.statement = statement
        self._plans: dict[tuple[str, ...], _Plan] = {}

    def run(
        self, driver: sqlite3.Connection, dialect: Dialect, values: Mapping[str, Any]
    ) -> tuple[list[Any], int]:
        """The rows, and the number of rows that were changed."""
        names = tuple(values)
        plan = self._plans.get(names) or self._plans.setdefault(names, self._plan(dialect, names))
        given = {**plan.constants, **values}
        inputs = [convert(given[name]) if convert else given[name] for name, convert in plan.inputs]
        try:
            cursor = driver.execute(plan.text, inputs)
            rows = cursor.fetchall()
        except sqlite3.Error as error:
            raise DBAPIError.instance(plan.text, None, error, sqlite3.Error) from error
        converted = (
            [convert(v) if convert else v for convert, v in zip(plan.outputs, row, strict=True)]
            for row in rows
        )
        return list(map(plan.row._make, converted)), cursor.rowcount

    def _plan(self, dialect: Dialect, names: tuple[str, ...]) -> _Plan:
        compiled = self.statement.compile(dialect=dialect, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        assert not compiled.post_compile_params, "an IN list cannot be prepared"
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        constants |= {c.key: getattr(c.default, "arg") for c in compiled.insert_prefetch}  # noqa: B009
        columns = self.statement.exported_columns
        return _Plan(
            text=compiled.string,
            inputs=[
                (name, binds[name].type.dialect_impl(dialect).bind_processor(dialect))
                for name in compiled.positiontup or ()
            ],
            constants=constants,
            outputs=[c.type.dialect_impl(dialect).result_processor(dialect, None) for c in columns],
            row=namedtuple("row", map(str, columns.keys()), rename=True),
        )
