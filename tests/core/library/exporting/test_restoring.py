import asyncio
import json
import random
import re
from datetime import date, datetime

import pytest
from sqlalchemy import select
from sqlmodel import SQLModel

from bot.app import open_app
from bot.formats.export.backup import read_backup
from bot.settings import Settings
from core.engine.errors import Refusal
from core.feed.concepts import Outline
from core.groups import membership
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS, DECKS
from core.study.people.groups import group_here
from storage.features.feed import outline_values
from storage.tables.cards import CARD, NOTE
from storage.tables.groups import GROUP
from storage.tables.memory import REVIEW
from storage.tables.people import LEARNER
from storage.takeout import restoring
from storage.takeout.matching import NEVER_RESTORED, same_by
from storage.takeout.media import files_of
from storage.takeout.scope import LEFT_OUT, Scope, parents, personal_tables, target_of
from tests.bot.formats.anki.oracle import PNG, opened
from tests.core.library.exporting.taking import take, take_json
from tests.core.library.importing.looking import bring, review_one, total
from tests.pretend import START, Clock, World

BOOK = "# Rivers\n\n## Sources\n\nRivers begin in the hills, where the rain gathers.\n"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("anki")) as anki:
        anki.col.media.write_data("a.png", PNG)
        anki.answer(anki.add('dog<img src="a.png">', "perro", deck="Spanish::Nouns").cards()[0], 4)
        return anki.export().read_bytes()


@pytest.fixture
async def backup(ada, package):
    """From the Ada of this test's own world."""
    return await export_after_a_little_of_everything(ada, package)


@pytest.fixture(scope="module")
def saved(tmp_path_factory, package):
    """The same from another server, made once. No test may change it."""

    async def make():
        clock = Clock()
        settings = Settings(data_dir=tmp_path_factory.mktemp("elsewhere"), database_url=None)
        async with open_app(settings, clock, random.Random(7)) as app:
            return await export_after_a_little_of_everything(World(app, clock).person(), package)

    return asyncio.run(make())


async def export_after_a_little_of_everything(ada, package):
    await bring(ada, "deck.apkg", package)
    await bring(ada, "rivers.md", BOOK)
    await ada.has_cards({"France": "Paris", "Perú": "Lima"})
    await ada.send("/settings new 7")
    await ada.send("/review Capitals")
    await ada.press("Show answer")
    await ada.press("Knew it")
    return await take_json(ada)


async def restore(person, data):
    await bring(person, "export.json", json.dumps(data))


def rows_of(data, name):
    table = data["tables"][name]
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def set_all(data, name, column, value):
    table = data["tables"][name]
    for row in table["rows"]:
        row[table["columns"].index(column)] = value


def without_ids(data):
    """The tables, with each reference replaced by the row that it leads to."""
    resolved, found = {}, {}
    for table in personal_tables():
        rows = rows_of(data, table.name)
        for row in rows:
            key = row.pop("id", None)
            for column in table.c:
                if (target := target_of(column)) is not None:
                    row[column.name] = resolved.get((target.name, row[column.name]))
            row |= {"sitting": abs(row.get("sitting", 0))}
            # What tells of the learner's arrival and of the restore itself cannot be the same.
            same = {"settings": json.loads(row["settings"])} if table is LEARNER else row
            resolved[table.name, key] = None if table.name == "file_import" else same
        if table.name not in (*NEVER_RESTORED, "file_import", "learner"):
            found[table.name] = sorted(map(str, rows))
    return found | {"media": data["media"]}


def counts(data):
    return {name: len(data[name]) for name in ("cards", "reviews", "readings")}


async def everything_of(person):
    scope = Scope(await person.learner_id())
    return {table.name: await person.world.rows(scope.rows(table)) for table in scope.tables}


def test_every_table_is_exported_or_a_groups_or_left_out_by_name():
    known = {table.name for table in personal_tables()} | set(LEFT_OUT) | {GROUP.name}
    for table in SQLModel.metadata.sorted_tables:
        if any(parent.name in known for _, parent in parents(table)):
            known.add(table.name)
    assert set(SQLModel.metadata.tables) == known


def test_every_exported_table_can_be_restored_in_order():
    tables = personal_tables()
    for at, table in enumerate(tables[1:], 1):
        assert set(same_by(table)) <= set(table.c.keys())
        assert not {target_of(column) for column in table.c} & set(tables[at:]), table.name


async def test_an_empty_learner_gets_everything_back(world, saved):
    bob = world.person("Bob")
    same_times = re.sub(
        r'("2027-01-11T)12:00:([\d.]+)Z"', r'\g<1>17:30:\2+05:30"', json.dumps(saved)
    )
    await bring(bob, "export.json", same_times)
    restored = await take_json(bob)
    assert without_ids(restored) == without_ids(saved)
    assert restored["readings"] == saved["readings"] != []
    assert rows_of(restored, "learner")[0]["settings"] == '{"new_per_day":7}'
    assert len(await take(bob, "Spanish anki")) > 0
    assert "1 card, 1 review, 1 media file" in bob.text


async def test_a_row_of_any_table_comes_back_once(world, ada, backup):
    """Features' tables are filled from their columns, so a new one is covered as it is."""
    samples = {int: 3, float: 0.5, bool: True, str: "é", date: START.date(), datetime: START}
    worded = {"kind": "matching", "cognitive": "factual"}
    checked = {
        "exercise": worded,
        "practice": worded,
        "outline": outline_values(Outline()),
        "goal": {"day": date(2030, 1, 1), "ended": False},  # one that is over is cleared away
    }
    scope, unproven = Scope(await ada.learner_id()), {*NEVER_RESTORED, "xp", "preference"}
    models = {model.__tablename__: model for model in SQLModel.__subclasses__()}

    def fill(sql):
        checked["chapter_media"] = {"digest": min(files_of(sql, scope))}  # a file that is there
        for table in personal_tables():
            ids = {
                column.name: to in scope.tables and sql.scalar(scope.rows(to, to.c.id))
                for column, to in parents(table)
            }
            if table.name in unproven or not all(ids.values()) or sql.first(scope.rows(table)):
                continue
            fields = models[table.name].model_fields
            required = (c.name for c in table.c if not c.nullable and c.name != "id")
            owner = {"learner_id": scope.learner_id} if "learner_id" in table.c else {}
            values = {name: samples[fields[name].annotation] for name in required}
            sql.insert_all(table, [values | checked.get(table.name, {}) | ids | owner])

    await world.database.write(fill)
    data, bob = await take_json(ada), world.person("Bob")
    assert rows_of(data, "exam_answer")
    for _ in range(2):
        await restore(bob, data)
        assert without_ids(await take_json(bob)) == without_ids(data)


async def test_restoring_into_the_learner_it_came_from_changes_nothing(world, ada, backup):
    await review_one(ada)
    before = await take_json(ada)
    await restore(ada, backup)
    assert without_ids(await take_json(ada)) == without_ids(before)


async def test_a_newer_backup_brings_its_progress_and_doubles_nothing(world, ada, backup):
    bob = world.person("Bob")
    await restore(bob, backup)
    await world.wait(days=1)
    await review_one(ada)
    await ada.has_cards({"Chile": "Santiago"})
    newer = await take_json(ada)
    await restore(bob, newer)
    assert without_ids(await take_json(bob)) == without_ids(newer)


async def test_what_both_sides_brought_in_by_themselves_is_not_doubled(world, saved):
    bob = world.person("Bob")
    await bob.has_cards({"France": "Paris", "Bob's own": "card"})
    await bring(bob, "rivers.md", BOOK)
    await restore(bob, saved)
    assert counts(await take_json(bob)) == counts(saved) | {"cards": len(saved["cards"]) + 1}


async def test_one_deck_restores_without_the_rest(world, ada, backup):
    bob = world.person("Bob")
    await restore(bob, await take_json(ada, "Spanish"))
    assert counts(await take_json(bob)) == {"cards": 1, "reviews": 1, "readings": 0}


async def test_a_groups_deck_comes_back_as_ones_own_and_is_never_written_to(world, ada):
    def share(turn):
        owner = Owner(group_id=group_here(turn).id)
        note = NoteDraft((CardDraft("Club", Content.basic("q", "a")),))
        turn.use(CARDS).add(owner, [note], turn.now)
        membership.enrol(turn, turn.learner_id, [turn.use(DECKS).ensure(owner, "Club").id])

    await ada.within(world.channel()).turn(share)
    await review_one(ada)
    data = await take_json(ada)
    bob = world.person("Bob")
    await restore(bob, data)
    assert counts(await take_json(bob)) == counts(data) == {"cards": 1, "reviews": 1, "readings": 0}

    set_all(data, "card", "ordinal", 5)
    await restore(ada, data)
    in_group = select(CARD.c.ordinal).join(NOTE).where(NOTE.c.group_id.is_not(None))
    assert await world.rows(in_group) == [(0,)]


async def test_no_id_in_a_file_reaches_another_learner(world, ada, backup):
    chance, eve = random.Random(2), world.person("Eve")
    before = await everything_of(ada)
    for _ in range(3):
        data = json.loads(json.dumps(backup))
        for name in chance.sample(["learner", "deck", "note", "card", "reading", "file_import"], 2):
            data["tables"][name]["rows"] = []  # what referred to them now names Ada's own rows
        await restore(eve, data)
    assert await everything_of(ada) == before
    ours = await everything_of(eve)
    assert ours["deck"]
    for table in personal_tables():
        for column in table.c:
            if (target := target_of(column)) is not None and target.name in before:
                adas = {row.id for row in before[target.name]}
                assert not adas & {getattr(row, column.name) for row in ours[table.name]}


async def test_a_restore_that_fails_leaves_nothing(world, saved, monkeypatch):
    def fail(*_args):
        raise Refusal("The disk is full.")

    monkeypatch.setattr(restoring.Restoring, "_take_progress", fail)
    tables = CARD, NOTE, REVIEW
    before = [await total(world, table) for table in tables]
    bob = world.person("Bob")
    await restore(bob, saved)
    assert "The disk is full." in bob.text
    await world.wait(minutes=1)
    assert [await total(world, table) for table in tables] == before


def read(data, tmp_path, encoding="utf-8"):
    path = tmp_path / "export.json"
    path.write_text(data if isinstance(data, str) else json.dumps(data), encoding)
    return read_backup(path)


def test_the_file_may_be_saved_again_by_any_editor(saved, tmp_path):
    pretty = json.dumps(saved, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(pretty, tmp_path, encoding) == read(saved, tmp_path)


def test_a_file_that_cannot_be_right_is_refused_with_the_cause(saved, tmp_path):
    mention = '{"front":{"text":[["x",512,"role:1"]]},"back":{},"answer":""}'
    for name, column, value in [
        ("review", "rating", 9),
        ("card", "content", mention),
        ("memory", "stability", None),
        ("learner", "settings", '{"zone":"Nowhere/Land"}'),
        ("note", "id", 1),
        ("review", "day", "11/01/2027"),
    ]:
        data = json.loads(json.dumps(saved))
        set_all(data, name, column, value)
        with pytest.raises(Refusal, match=f"in its table “{name}”, .*row [12]"):
            read(data, tmp_path)
    for data, cause in [
        (saved | {"version": 2}, "newer Lorebound"),
        (saved | {"media": [saved["media"][0] | {"base64": "AAAA"}]}, "pictures or sounds"),
        (json.dumps(saved)[:-40], "cut short"),
        ("[" * 100_000, "not JSON"),
    ]:
        with pytest.raises(Refusal, match=cause):
            read(data, tmp_path)


def test_any_value_anywhere_is_read_or_refused(saved, tmp_path):
    chance, outcomes = random.Random(4), set()
    values = [None, -1, 2**70, 1e308, "", "\0", "\ud800", "{}", "[]", [], {}, True, "0001-01-01"]
    for _ in range(60):
        data = json.loads(json.dumps(saved))
        data["tables"] = dict([chance.choice([t for t in data["tables"].items() if t[1]["rows"]])])
        holder, key = data, chance.choice(["tables"] * 8 + ["media", "version"])
        while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.9:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice(values)
        try:
            outcomes.add(type(read(data, tmp_path).media))
        except Refusal:
            outcomes.add(Refusal)
    assert outcomes == {dict, Refusal}


async def picture_of(person):
    await person.send("/cards dog")
    await person.press("1")
    (picture,) = person.screen.media
    return await person.world.engine.media(picture.digest)


async def test_naming_somebody_elses_file_neither_shows_nor_exports_it(world, backup):
    bob = world.person("Bob")
    await restore(bob, backup | {"media": []})
    assert await picture_of(bob) is None
    assert (await take_json(bob))["media"] == []


async def test_a_later_backup_brings_the_files_that_the_first_left_out(world, saved):
    bob = world.person("Bob")
    await restore(bob, saved | {"media": []})
    await restore(bob, saved)
    assert await picture_of(bob) == PNG
    assert (await take_json(bob))["media"] == saved["media"]


async def test_a_file_that_the_learner_has_need_not_be_brought_again(world, saved):
    bob = world.person("Bob")
    await bob.send("/add")
    await bob.upload("mine.png", PNG, caption="a dot")
    await restore(bob, saved | {"media": []})
    assert await picture_of(bob) == PNG
