"""Import `imports_on_a_thread` into a module or a conftest.py to spare each file a subprocess.

tests/bot/importing and tests/bot/test_export.py run the real one.
"""

import asyncio
import pkgutil

import pytest


@pytest.fixture(autouse=True, scope="module")
def imports_on_a_thread():
    async def isolated(target, *args, **_caps):
        return await asyncio.to_thread(pkgutil.resolve_name(target), *args)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.work.exporting.isolated", isolated)
        patch.setattr("bot.work.importing.running.isolated", isolated)
        patch.setattr("gc.freeze", lambda: None)
        yield
