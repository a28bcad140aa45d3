"""Brings a database to this release's format."""

from pathlib import Path

from sqlalchemy import Column, MetaData, String, Table, inspect, select
from sqlmodel import SQLModel

import storage.tables  # noqa: F401  (completes the metadata)
from core.engine.errors import Refusal
from storage.database import SqlDatabase
from storage.sql import Sql

# The newest file in migrations/versions. Comparing with it spares each start Alembic's import.
FORMAT = "0001"

MIGRATIONS = Path(__file__).parent / "migrations"
_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def stored_format(sql: Sql) -> str | None:
    """None for an empty database."""
    if not inspect(sql.connection).has_table(_VERSION.name):
        return None
    return str(sql.scalar(select(_VERSION.c.version_num)))


async def prepare(database: SqlDatabase) -> None:
    found = await database.read(stored_format)
    if found is not None and found > FORMAT:
        raise Refusal(
            f"This database was written by a newer Lorebound (format {found}; this one reads up "
            f"to {FORMAT}). It was left untouched. Upgrade Lorebound to open it."
        )
    if found != FORMAT:
        await database.alter(_create if found is None else migrate)


def migrate(sql: Sql) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": sql.connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")


def _create(sql: Sql) -> None:
    if stored_format(sql) is None:  # another process may have got here first
        SQLModel.metadata.create_all(sql.connection, checkfirst=False)
        _VERSION.create(sql.connection)
        sql.insert_all(_VERSION, [{"version_num": FORMAT}])
