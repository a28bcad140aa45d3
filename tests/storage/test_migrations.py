"""The migrations, the tables and the stated format agree."""

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from storage.database import connect
from storage.schema import FORMAT, migrate, stored_format


async def test_the_migrations_build_exactly_the_declared_tables(settings):
    def empty(sql):
        SQLModel.metadata.drop_all(sql.connection)
        sql.connection.exec_driver_sql("DROP TABLE alembic_version")

    def differences(sql):
        return compare_metadata(MigrationContext.configure(sql.connection), SQLModel.metadata)

    database = connect(settings.database)
    try:
        await database.alter(empty)
        await database.alter(migrate)
        assert await database.read(stored_format) == FORMAT
        assert await database.read(differences) == []
    finally:
        await database.close()
