"""`/forget` leaves nothing of a learner, and takes nothing from anyone else."""

from sqlalchemy import select
from sqlmodel import SQLModel

from core.admin.store import ERASER
from core.engine.delivery import Delivery, Later
from core.engine.screen import Screen
from core.engine.store import MEDIA as FILES
from core.engine.text import text
from storage.features.admin import erasing
from storage.tables.cards import NOTE, NOTE_MEDIA
from storage.tables.engine import MEDIA
from storage.tables.memory import REVIEW
from tests.core.groups.scenes import Club, reviews_of, study


async def traces(world, *words):
    def holding(sql):
        tables = SQLModel.metadata.sorted_tables
        rows = ((t.name, repr(row).lower()) for t in tables for row in sql.all(select(t)))
        return {name for name, row in rows if any(word in row for word in words)}

    return await world.database.read(holding)


def attach_picture(turn):
    sql = turn.use(ERASER).sql
    note_id = sql.scalar(select(NOTE.c.id).where(NOTE.c.learner_id == turn.learner_id))
    digest = turn.use(FILES).put(b"a picture from my diary", turn.now)
    sql.insert_if_new(NOTE_MEDIA, note_id=note_id, digest=digest, name="page.png")


async def forget(person, settle=True):
    await person.send("/forget")
    await person.press("Delete…")
    await person.press("Delete everything", settle=settle)


async def test_an_export_is_offered_and_nothing_goes_unconfirmed(world, ada):
    await ada.has_cards({"Peru": "Lima"})
    await ada.send("/forget")
    await ada.press("Export first")
    assert ada.screen.media[0].name.endswith(".json")
    await ada.send("/forget")
    await ada.press("Delete…")
    question = ada.screen
    await ada.press("Keep my data")
    await ada.press("Delete everything", on=question)
    assert await traces(world, "lima")
    await forget(ada)
    assert not await world.rows(select(MEDIA.c.digest))


async def test_no_table_keeps_a_trace_and_the_group_keeps_its_own(world, monkeypatch):
    monkeypatch.setattr(erasing, "BATCH", 2)
    club = Club(world)
    await club.has_cards()
    zed, bob = club.member("Zéphyrine", is_admin=True), club.member("Bob")
    club.admin, alone = zed, zed.alone
    await club.play(3, {zed: (True, None), bob: (False, None)})
    await alone.has_cards({f"secret {n}": "diary" for n in range(5)}, deck="Diary")
    await alone.turn(attach_picture)
    await study(alone, 3, "Diary")
    await alone.upload("a.bin", b"\0diary")
    await alone.upload("b.bin", b"\0common")
    await bob.alone.upload("b.bin", b"\0common")
    world.receipts.append(Later(3600))
    await alone.turn(lambda turn: turn.send(Delivery(alone.place, Screen(text("diary")))))
    await world.worker.drain()
    bobs, account = await reviews_of(bob), zed.sender.account.id
    words = ("zéphyrine", "diary", f'"{account}"', f"'{account}'")
    assert {"activity", "card", "media", "work", "account"} <= await traces(world, *words)

    await forget(alone, settle=False)
    await world.restart()
    await world.worker.drain()

    assert "deleted everything" in alone.text
    assert await traces(world, *words) == set()
    assert await world.rows(select(MEDIA.c.data)) == [(b"\0common",)]
    assert await world.rows(select(REVIEW).order_by(REVIEW.c.id)) == bobs != []
    await alone.press("Start afresh")
    await club.play(3, {bob: (True, None)})
