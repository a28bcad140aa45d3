"""The kinds of column that the tables share."""

from typing import Any

from sqlalchemy import BigInteger, Connection, Index, Integer, Table, TextClause, event
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

# SQLite counts up only a key whose type is spelled INTEGER, and PostgreSQL's has 32 bits.
BIG: Any = BigInteger().with_variant(Integer, "sqlite")

# For every table with an `id`: buttons and saved changes outlive rows, whose ids SQLite reuses.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def serial() -> Any:
    return Field(default=None, primary_key=True, sa_type=BIG)


def part_of(table: str, *, primary: bool = False, index: bool = True) -> Any:
    """A foreign key with ON DELETE CASCADE."""
    return Field(
        foreign_key=f"{table}.id", ondelete="CASCADE", primary_key=primary, index=index, sa_type=BIG
    )


def refers_to(table: str) -> Any:
    """A foreign key with ON DELETE SET NULL."""
    return Field(
        default=None, foreign_key=f"{table}.id", ondelete="SET NULL", index=True, sa_type=BIG
    )


def partial_index(name: str | None, *columns: str, where: TextClause) -> Index:
    """An index of some rows. `postgresql_where` would load that dialect, 2 MB, on SQLite too."""
    index = Index(name, *columns, sqlite_where=where)

    @event.listens_for(index, "before_create")
    def for_this_database(_index: Index, connection: Connection, **_: object) -> None:
        index.dialect_options[connection.dialect.name]["where"] = where

    return index


def table_of(model: type[SQLModel]) -> Table:
    """The Core table. Statements are built on it, since the ORM costs several times as much."""
    return SQLModel.metadata.tables[str(model.__tablename__)]
