import asyncio
import pkgutil

import pytest

from tests.bot.formats.anki.oracle import opened


@pytest.fixture(autouse=True, scope="module")
def _on_a_thread():
    """Spares each file a subprocess. tests/bot/importing and test_export.py run the real one."""

    async def isolated(target, *args, **_caps):
        return await asyncio.to_thread(pkgutil.resolve_name(target), *args)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.exporting.isolated", isolated)
        patch.setattr("bot.importing.running.isolated", isolated)
        patch.setattr("gc.freeze", lambda: None)
        yield


@pytest.fixture
def anki(tmp_path):
    with opened(tmp_path) as collection:
        yield collection
