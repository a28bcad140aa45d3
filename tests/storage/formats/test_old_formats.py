"""A database of each format that was ever released opens, whole.

On PostgreSQL it arrives as a backup does. A migration that drops or rewrites something on purpose
must say so here.
"""

import hashlib
import json
import lzma
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import create_engine, func, inspect, select
from sqlalchemy.pool import NullPool
from sqlmodel import SQLModel

from core.engine import executor
from core.engine.documents import Codec
from core.engine.events import Account, Place, Press, Sender
from core.engine.inputs import JobFailed
from core.engine.queue import OUTGOING, WorkKind
from core.engine.screen import Act, Screen
from core.engine.store import MEDIA
from core.library.cards import batches
from core.review import scoring
from storage.backups.manual import restore
from storage.db.database import SqliteDatabase, connect
from storage.features import exams, feed, goals
from storage.features.groups import roster
from storage.features.importing import changes, publishing
from storage.features.sync.mapping import links
from storage.features.sync.session import Progress
from storage.schema import FORMAT
from storage.study import learners, outlines, readings, rows
from storage.tables.engine import ACTIVITY, WORK
from tests.core.review.test_speech import MODELS
from tests.pretend import Person, check_fits
from tests.samples import ROOT
from tests.standins.openai import with_model
from tests.storage.formats import scenes
from tests.storage.formats.make import preferences
from tests.unsandboxed import imports_on_a_thread  # noqa: F401

FIXTURES = sorted(Path(__file__).parent.glob("*.db.xz"))
TABLES = SQLModel.metadata.tables

# How the SHA-256 of each released migration and fixture begins. None of them may change.
RELEASED = {
    "storage/migrations/versions/0001_first_format.py": "ab71d0c2558d517b",
    "tests/storage/formats/0001.db.xz": "af1d39066be644eb",
    "storage/migrations/versions/0002_second_format.py": "01a06146f9e46e30",
    "tests/storage/formats/0002.db.xz": "502aa395bf34cb09",
}

# Every column of documents, with its codec or with what finds that for a row.
DOCUMENTS = {
    "activity.document": lambda row, of: Codec(of.registry.activities[row.kind].states),
    "activity.place": Codec(Place),
    "card.content": rows.CONTENT,
    "channel.document": roster._CHANNEL_RULES,
    "chapter.document": readings.CHAPTERS,
    "chapter_outline.document": outlines._OUTLINES,
    "chapter_outline.terms": outlines._TERMS,
    "checkpoint.document": lambda row, of: CHECKPOINTS[of.kinds[row.activity_id]],
    "deck.options": rows.OPTIONS,
    "focus.screen": Codec(Screen),
    "goal_plan.document": goals._PLANS,
    "import_receipt.report": publishing.REPORT,
    "import_receipt.undo": changes.UNDO,
    "learner.settings": learners.SETTINGS,
    "memory.marks": rows.MARKS,
    "mirror.session": Codec(Progress),
    "model_reply.reply": Codec(dict),
    "outline.document": feed.OUTLINES,
    "outline.listing": feed._LISTINGS,
    "paper.document": exams._DOCUMENT,
    "preference.document": lambda row, of: of.preferences[row.name]._codec,
    "study_group.rules": roster._GROUP_RULES,
    "sync_link.document": links.LINK,
    "sync_mapping.document": links.AGREED,
    "work.payload": lambda row, of: payloads_of(row, of.registry),
}
NOT_OUR_FORMAT = ("inbox", "mirror_item", "mirror_staged")
CHECKPOINTS = dict.fromkeys(("review", "battle"), scoring._CHECKPOINT)
CHECKPOINTS["change cards"] = batches._BEFORE


def payloads_of(work, registry):
    match work.kind:
        case WorkKind.SEND:
            return OUTGOING
        case WorkKind.TASK:
            return registry.tasks[work.name].payloads
        case WorkKind.JOB:
            return registry.runners[work.name].job.payloads
    return None


class Opened:
    """The rows as they were written, beside a world that has opened them."""

    def __init__(self, path, world):
        self.world = world
        with create_engine(f"sqlite:///{path}", poolclass=NullPool).connect() as old:
            schema = inspect(old)
            self.queries = {
                name: select(*(TABLES[name].c[c["name"]] for c in schema.get_columns(name)))
                for name in schema.get_table_names()
                if name != "alembic_version"
            }
            self.rows = {name: old.execute(query).all() for name, query in self.queries.items()}
        self.kinds = {row.id: row.kind for row in self.rows["activity"]}
        self.preferences = preferences()

    registry = property(lambda self: self.world.engine.registry)


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def old_file(request, tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(lzma.decompress(request.param.read_bytes()))
    return path


@pytest.fixture
async def settings(settings, old_file):
    database = connect(settings.database)
    if isinstance(database, SqliteDatabase):
        database.path.write_bytes(old_file.read_bytes())
    else:
        await restore(database, old_file, old_file.parent, force=False)
    await database.close()
    return settings


@pytest.fixture
async def opened(world, old_file, monkeypatch):
    admins = await world.rows(select(ACTIVITY.c.account_id).where(ACTIVITY.c.kind == "admin"))
    monkeypatch.setenv("LOREBOUND_ADMINS", ",".join(f"telegram:{one}" for (one,) in admins))
    ((world.clock.now,),) = await world.rows(select(func.max(ACTIVITY.c.touched)))
    await world.restart()
    return Opened(old_file, world)


def is_within(old, new):
    """Whether nothing of a document was lost: a renamed field with a default still parses."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return all(map(is_within, old, new)) or sorted(map(str, old)) == sorted(map(str, new))
    return old == new


def test_the_current_format_has_a_fixture():
    assert FIXTURES[-1].name == f"{FORMAT}.db.xz"


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_format_is_never_edited(path):
    assert hashlib.sha256((ROOT / path).read_bytes()).hexdigest().startswith(RELEASED[path])


def test_every_table_has_rows(old_file):
    with closing(sqlite3.connect(old_file)) as old:
        names = {
            name
            for (name,) in old.execute("select name from sqlite_master where type = ?", ["table"])
        }
        assert [n for n in names if not old.execute(f'select 1 from "{n}"').fetchone()] == []
        if old.execute("select * from alembic_version").fetchone() == (FORMAT,):
            assert names >= set(TABLES)


async def test_every_row_is_kept(opened):
    for name, query in opened.queries.items():
        assert Counter(await opened.world.rows(query)) == Counter(opened.rows[name]), name


async def test_every_document_is_read_and_loses_nothing(opened):
    for name, table in TABLES.items():
        for row in await opened.world.rows(select(table)):
            for column, document in row._asdict().items():
                codec = DOCUMENTS.get(f"{name}.{column}")
                as_it_came = column == "source" or name in NOT_OUR_FORMAT
                if codec is None and not as_it_came:
                    assert not str(document).startswith('{"'), f"{name}.{column} has no codec"
                if (
                    name == "activity"
                    and row.version < opened.registry.activities[row.kind].version
                ):
                    continue  # its upgrade is tried when it resumes
                codec = codec(row, opened) if callable(codec) else codec
                if codec and document:
                    again = json.loads(codec.dump(codec.load(document)))
                    assert is_within(json.loads(document), again), (name, column, document)


async def test_every_conversation_goes_on(opened):
    """One of each phase takes a press of its first button, from its owner."""
    world, start, pressed = opened.world, opened.world.clock.now, set()
    for row in opened.rows["activity"]:
        live = await world.engine.read(lambda t, row=row: t.activities.load(row.id, lock=False))
        screen, place, phase = live.view(), live.saved.place, (row.kind, type(live.state))
        check_fits(screen)
        action = next((b.action for b in screen.buttons() if isinstance(b.action, Act)), None)
        if action and phase not in pressed:
            pressed.add(phase)
            owner = Sender(Account(place.platform, row.account_id or "1"), is_admin=True)
            await Person(world, owner, place).do(Press(screen.token(action)), settle=False)
    saved = select(ACTIVITY.c.kind).where(
        ACTIVITY.c.touched > start, ACTIVITY.c.id.in_(opened.kinds)
    )
    assert {kind for (kind,) in await world.rows(saved)} >= {kind for kind, _ in pressed} != set()


async def test_all_waiting_work_is_done(opened, monkeypatch):
    async def outcome(work, bench, run=executor._outcome):
        outcomes[work.name] = result = await run(work, bench)
        return result

    world, waiting, outcomes = opened.world, opened.rows["work"], {}
    monkeypatch.setattr(executor, "_outcome", outcome)
    models = MODELS | {"model": "stand-in"}
    async with with_model(world, monkeypatch, otherwise=scenes.model, **models):
        # A voice message is kept only briefly, and the fixture's scenes span months.
        await world.engine.write(lambda turn: turn.use(MEDIA).put(scenes.VOICE, turn.now))
        await world.worker.drain()
    assert set(outcomes) >= {row.name for row in waiting if row.kind == WorkKind.JOB}
    assert [result for result in outcomes.values() if isinstance(result, JobFailed)] == []
    assert "Time to study." in {d.screen.text[0].text for d in world.deliveries}
    world.clock.now = max(row.due for row in waiting) + timedelta(seconds=1)
    await world.worker.drain()
    left = await world.rows(select(WORK.c.id, WORK.c.revision))
    assert {(row.id, row.revision) for row in waiting} & set(left) == set()
