"""Rules for every table, which a new one must keep too."""

from sqlalchemy import BigInteger, UniqueConstraint
from sqlmodel import SQLModel

import storage.tables  # noqa: F401  (completes the metadata)

TABLES = SQLModel.metadata.sorted_tables
LONGEST_NAME = 63  # PostgreSQL cuts a longer one


def test_deleting_a_row_finds_those_that_refer_to_it_by_an_index():
    def leading(table):
        unique = (key for key in table.constraints if isinstance(key, UniqueConstraint))
        return {key.columns[0].name for key in (table.primary_key, *table.indexes, *unique)}

    keys = [key for table in TABLES for key in table.foreign_keys]
    assert [str(k.parent) for k in keys if k.parent.name not in leading(k.parent.table)] == []
    assert {key.ondelete for key in keys} == {"CASCADE", "SET NULL"}


def test_ids_have_64_bits_on_postgresql_too():
    ids = [c for table in TABLES for c in table.c if c.name == "id" or c.foreign_keys]
    assert [str(column) for column in ids if not isinstance(column.type, BigInteger)] == []


def test_no_name_is_too_long_for_postgresql():
    names = [part.name for table in TABLES for part in (*table.indexes, *table.constraints)]
    assert len(max(names, key=len)) <= LONGEST_NAME


def test_no_id_is_given_out_twice():
    numbered = (table for table in TABLES if "id" in table.c)
    reusing = {t.name for t in numbered if not t.dialect_options["sqlite"]["autoincrement"]}
    assert reusing == {"seen_event"}  # whose ids only order its rows, and never leave the table
