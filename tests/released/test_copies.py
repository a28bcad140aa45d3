"""A release's backup and its JSON export open whole, on either database."""

import json
import re
from pathlib import Path

import pytest

from tests.pretend import Clock
from tests.released.playing import HISTORY, RELEASES, copy_files, recording, shell
from tests.released.stored import differences, stored
from tests.storage.formats.test_old_formats import is_within
from tests.unsandboxed import imports_on_a_thread  # noqa: F401

GIVEN_ANEW = re.compile(r"(\w+_)?id|card|sitting|created_at")  # by an import


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, settings):
    copy_files(request.param)
    return request.param


async def assert_holds_the_history(release):
    """By what is stored, and by what a new export has beside the release's."""
    clock = Clock()
    await shell(clock, "backup", "again.db")
    expected = recording(release / "results.json.xz")[HISTORY]
    assert all(expected[name] for name in ("reviews", "chapters", "media", "sittings", "exercises"))
    assert differences(expected, stored("again.db")) == []

    await shell(clock, "export", "again.json")
    old, new = read("export.json"), read("again.json")
    for key in ("cards", "reviews", "readings", "media"):
        assert is_within(without_ids(old[key]), without_ids(new[key])), key
    for name, table in old["tables"].items():
        now = rows_of(new["tables"][name])
        assert len(now) >= len(table["rows"]), name
        for row in rows_of(table):
            assert any(is_within(row, other) for other in now), (name, row)


def read(name):
    return json.loads(Path(name).read_bytes())


def rows_of(table):
    return without_ids(dict(zip(table["columns"], row, strict=True)) for row in table["rows"])


def without_ids(rows):
    """With documents parsed, since they may gain fields."""
    return [
        {
            name: json.loads(value) if str(value).startswith('{"') else value
            for name, value in row.items()
            if not GIVEN_ANEW.fullmatch(name)
        }
        for row in rows
    ]


async def test_the_backup_is_restored(release):
    await shell(Clock(), "restore", "backup.db")
    await assert_holds_the_history(release)


async def test_the_export_is_imported(release):
    await shell(Clock(), "import", "export.json")
    await assert_holds_the_history(release)
