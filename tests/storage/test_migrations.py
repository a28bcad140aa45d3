"""The migrations, the tables and the stated format agree."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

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


async def test_saved_changes_of_the_first_format_never_reach_a_later_note(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(lzma.decompress((Path(__file__).parent / "formats/0001.db.xz").read_bytes()))
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        ((last,),) = old.execute("select max(id) from note")
        (first,), (reborn,) = old.execute("select id from note order by id limit 2")
        old.execute("pragma foreign_keys = on")
        old.execute("delete from note where id = ?", [last])
        old.execute("update note set created_at = '2000-01-01' where id = ?", [first])
        old.execute("update note set created_at = '2999-01-01' where id = ?", [reborn])
        old.execute(
            "insert into checkpoint select 9999, min(id), ? from activity where kind = ?",
            [
                json.dumps({"verb": "tag", "tags": [[first, ["a"]], [reborn, ["b"]]]}),
                "change cards",
            ],
        )
    database = connect(f"sqlite:///{path}")
    await database.alter(migrate)
    await database.close()
    with closing(sqlite3.connect(path)) as new:
        note = "insert into note (guid, tags, source, created_at) values ('', '', '', '')"
        assert new.execute(note).lastrowid > last
        ((saved,),) = new.execute("select document from checkpoint where id = 9999")
        assert json.loads(saved)["tags"] == [[first, ["a"]]]
