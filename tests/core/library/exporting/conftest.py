import asyncio
import pkgutil

import pytest

from tests.bot.formats.anki.oracle import opened


@pytest.fixture(autouse=True)
def _on_a_thread(monkeypatch):
    """Spares each file a second of start-up. tests/bot/test_export.py runs the real subprocess."""

    async def isolated(target, *args, **_caps):
        return await asyncio.to_thread(pkgutil.resolve_name(target), *args)

    monkeypatch.setattr("bot.exporting.isolated", isolated)
    monkeypatch.setattr("bot.importing.running.isolated", isolated)
    monkeypatch.setattr("gc.freeze", lambda: None)


@pytest.fixture
def anki(tmp_path):
    with opened(tmp_path) as collection:
        yield collection
