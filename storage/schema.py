"""Brings a database to this release's format."""

from pathlib import Path

from sqlalchemy import Column, MetaData, String, Table, inspect, select
from sqlmodel import SQLModel

import storage.tables  # noqa: F401  (completes the metadata)
from core.engine.errors import Refusal, Unavailable
from storage.backups import files
from storage.backups.automatic import keep_before
from storage.db.database import SqlDatabase, SqliteDatabase
from storage.db.sql import Sql
from storage.triggers import create_triggers, without_triggers

# The newest file in migrations/versions. Comparing with it spares each start Alembic's import.
FORMAT = "0002"

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))

NOT_OWNER = "That PostgreSQL user lacks a privilege. Make it the database's owner."
_SERVER_FAULTS = {  # by SQLSTATE, or its class
    "42704": "PostgreSQL does not know an option after the ? in its address. Remove that one.",
    "28": "PostgreSQL refused the user or the password.",
    "3D": "PostgreSQL has no database of that name. Make it with createdb.",
    "42": NOT_OWNER,
}


def stored_format(sql: Sql) -> str | None:
    """The database's format version, or None if it is empty."""
    if not inspect(sql.connection).has_table(VERSION.name):
        return None
    return str(sql.scalar(select(VERSION.c.version_num)))


async def format_of(database: SqlDatabase) -> str | None:
    """Read the format version without writing. Refuses clearly if the database cannot be used."""
    if isinstance(database, SqliteDatabase):
        return files.format_of(database.path)
    try:
        return await database.read(stored_format)
    except Exception as error:  # the driver raises kinds of its own while it connects
        cause = error.__cause__ if isinstance(error, Unavailable) else error
        state = str(getattr(getattr(cause, "orig", cause), "sqlstate", ""))
        faults = (said for code, said in _SERVER_FAULTS.items() if state.startswith(code))
        fault = next(faults, "PostgreSQL does not answer. See that it is running.")
        raise Refusal(f"{fault} Check LOREBOUND_DATABASE_URL.") from None


def refuse_newer(found: str, what: str) -> None:
    if found > FORMAT:
        raise Refusal(
            f"This {what} was written by a newer Lorebound (format {found}; this one reads up "
            f"to {FORMAT}). It was left untouched. Upgrade Lorebound to open it."
        )


async def prepare(database: SqlDatabase) -> None:
    found = await format_of(database)
    if found is None:
        await database.alter(create)
    elif found != FORMAT:
        refuse_newer(found, "database")
        if isinstance(database, SqliteDatabase):
            keep_before(database.path, f"format-{FORMAT}")
        await database.alter(migrate)


def migrate(sql: Sql) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": sql.connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with without_triggers(sql):
        command.upgrade(settings, "head")


def create(sql: Sql) -> None:
    if stored_format(sql) is None:  # another process may have got here first
        SQLModel.metadata.create_all(sql.connection, checkfirst=False)
        create_triggers(sql)
        VERSION.create(sql.connection)
        sql.insert_all(VERSION, [{"version_num": FORMAT}])
