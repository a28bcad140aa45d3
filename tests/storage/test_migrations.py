"""The migrations, the tables and the stated format agree."""

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

from storage.db.database import connect
from storage.schema import FORMAT, migrate, stored_format


async def test_the_migrations_build_exactly_the_declared_tables(settings):
    def empty(sql):
        SQLModel.metadata.drop_all(sql.connection)
        sql.connection.exec_driver_sql("DROP TABLE alembic_version")

    def differences(sql):
        return compare_metadata(MigrationContext.configure(sql.connection), SQLModel.metadata)

    def fine_print(sql):
        """What Alembic does not compare: the conditions of indexes, and which ids count on."""
        indexes = "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'"
        if sql.is_sqlite:
            what = "iif(type = 'index', sql, sql LIKE '%AUTOINCREMENT%')"
            indexes = f"SELECT name, {what} FROM sqlite_master"
        return {tuple(row) for row in sql.all(text(indexes)) if "alembic" not in row[0]}

    database = connect(settings.database)
    try:
        declared = await database.read(fine_print)
        await database.alter(empty)
        await database.alter(migrate)
        assert await database.read(stored_format) == FORMAT
        assert await database.read(differences) == []
        assert await database.read(fine_print) == declared
    finally:
        await database.close()
