"""A prepared statement gives what SQLAlchemy itself gives for it."""

from datetime import date, timedelta
from random import Random

import pytest
from sqlalchemy import Column, Date, Integer, MetaData, Table, bindparam, select

from storage.db.database import connect
from storage.db.prepared import KEPT_PLANS, Prepared

DIARY = Table("diary", MetaData(), Column("id", Integer, primary_key=True), Column("day", Date))
DAYS = [date(2026, 1, 1) + timedelta(n) for n in range(2 * KEPT_PLANS)]
CHOSEN = (
    select(DIARY)
    .where(
        DIARY.c.day.in_(bindparam("days", expanding=True)),
        DIARY.c.id > bindparam("after"),
        DIARY.c.id.not_in(bindparam("without", expanding=True)),
        DIARY.c.id != 7,
    )
    .order_by(DIARY.c.id)
)


@pytest.fixture
async def database(tmp_path):
    database = connect(f"sqlite:///{tmp_path}/plain.db")
    await database.write(lambda sql: DIARY.create(sql.connection))
    await database.write(lambda sql: sql.insert_all(DIARY, [{"day": day} for day in DAYS]))
    yield database
    await database.close()


async def test_lists_of_any_length_are_converted_and_keep_their_places(database):
    chance, prepared = Random(1), Prepared(CHOSEN, lists=("days", "without"))

    def compare(sql):
        found = 0
        for length in (*range(len(DAYS)), 0, 1, 2):
            values = {
                "days": chance.sample(DAYS, length),
                "after": chance.randrange(9),
                "without": chance.sample(range(len(DAYS)), length % 4),
            }
            rows = sql.all(prepared, **values)
            assert rows == [tuple(row) for row in sql.all(CHOSEN, **values)]
            found += len(rows)
        return found

    assert await database.write(compare) > len(DAYS)
