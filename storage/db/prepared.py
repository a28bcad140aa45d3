"""Statements that every turn runs, compiled once and then given straight to SQLite's driver.

SQLAlchemy's work around a statement costs several times what SQLite takes to run it, and came to
a third of a turn. It still writes the SQL, and its column types still convert the values.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any

from sqlalchemy import Boolean, Date, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.dml import UpdateBase
from sqlalchemy.types import TypeEngine

_Converter = Callable[[Any], Any]
_Conversions = list[tuple[int, _Converter]]  # by position, for the few values that need one

KEPT_PLANS = 32  # for one statement: there is one for each length of its lists


@dataclass(frozen=True, slots=True)
class _Plan:
    text: str
    inputs: Sequence[str]
    constants: dict[str, Any]
    items: dict[str, Sequence[str]]  # the parameters that each list is spread over
    going_in: _Conversions
    coming_out: _Conversions
    row: Callable[[Iterable[Any]], Any]


class Prepared:
    """A statement that is compiled once. `lists` names its expanding parameters."""

    def __init__(
        self, statement: Select[*tuple[Any, ...]] | UpdateBase, lists: Sequence[str] = ()
    ) -> None:
        self.statement, self._lists = statement, lists
        self.writes = statement.table if isinstance(statement, Insert | Update) else None
        self._plan = lru_cache(KEPT_PLANS)(self._compile)

    def run(
        self, driver: sqlite3.Connection, dialect: Dialect, values: Mapping[str, Any]
    ) -> tuple[list[Any], int]:
        """The rows, and the number of rows that were changed."""
        lengths = [len(values[name]) for name in self._lists] if self._lists else ()
        plan = self._plan(dialect, tuple(values), *lengths)
        given = {**plan.constants, **values}
        for name, items in plan.items.items():
            given.update(zip(items, values[name], strict=True))
        inputs = _converted(map(given.__getitem__, plan.inputs), plan.going_in)
        rows, changed = execute(driver, plan.text, inputs)
        if plan.coming_out:
            rows = [_converted(row, plan.coming_out) for row in rows]
        return list(map(plan.row, rows)), changed

    def run_many(
        self,
        driver: sqlite3.Connection,
        dialect: Dialect,
        names: Sequence[str],
        rows: Iterable[Sequence[Any]],
    ) -> None:
        """Run it for each row of values, which give every parameter and need no conversion."""
        plan = self._plan(dialect, tuple(names))
        try:
            driver.executemany(plan.text, map(itemgetter(*map(names.index, plan.inputs)), rows))
        except sqlite3.Error as error:
            raise DBAPIError.instance(plan.text, None, error, sqlite3.Error) from error

    def _compile(self, dialect: Dialect, names: tuple[str, ...], *lengths: int) -> _Plan:
        compiled = self.statement.compile(dialect=dialect, column_keys=list(names))
        assert isinstance(compiled, SQLCompiler)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        constants |= {c.key: getattr(c.default, "arg") for c in compiled.insert_prefetch}  # noqa: B009
        blanks = {name: [None] * length for name, length in zip(self._lists, lengths, strict=True)}
        expanded = compiled.construct_expanded_state(dict.fromkeys(binds) | blanks)
        items: dict[str, Sequence[str]] = {
            name: expanded.parameter_expansion[name] for name in self._lists
        }
        binds |= {item: binds[name] for name in items for item in items[name]}
        inputs, columns = expanded.positiontup or (), self.statement.exported_columns
        return _Plan(
            text=expanded.statement,
            inputs=inputs,
            constants=constants,
            items=items,
            going_in=_placed(_to_driver(binds[name].type, dialect) for name in inputs),
            coming_out=_placed(
                c.type.dialect_impl(dialect).result_processor(dialect, None) for c in columns
            ),
            row=partial(tuple.__new__, namedtuple("row", map(str, columns.keys()), rename=True)),
        )


def execute(
    driver: sqlite3.Connection, text: str, inputs: Sequence[Any] = ()
) -> tuple[list[Any], int]:
    """Run SQL on the driver, raising the same errors as SQLAlchemy would."""
    try:
        cursor = driver.execute(text, inputs)
        return cursor.fetchall(), cursor.rowcount
    except sqlite3.Error as error:
        raise DBAPIError.instance(text, None, error, sqlite3.Error) from error


def _to_driver(kind: TypeEngine[Any], dialect: Dialect) -> _Converter | None:
    """A flag or a day is mostly the same as last time, and finding it is quicker than Python."""
    convert = kind.dialect_impl(dialect).bind_processor(dialect)
    return lru_cache(4)(convert) if convert and isinstance(kind, Boolean | Date) else convert


def _placed(converters: Iterable[_Converter | None]) -> _Conversions:
    return [(at, convert) for at, convert in enumerate(converters) if convert]


def _converted(raw: Iterable[Any], conversions: _Conversions) -> list[Any]:
    values = list(raw)
    for at, convert in conversions:
        values[at] = convert(values[at])
    return values
