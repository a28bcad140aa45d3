"""Import `imports_on_a_thread` into a module or a conftest.py to spare each file a subprocess.

tests/bot/importing and tests/bot/test_export.py run the real one.
"""

import asyncio
import pkgutil

import pytest


async def on_a_thread(target, *args, **_caps):
    return await asyncio.to_thread(pkgutil.resolve_name(target), *args)


@pytest.fixture(autouse=True, scope="module")
def imports_on_a_thread():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.work.exporting.isolated", on_a_thread)
        patch.setattr("bot.work.importing.running.isolated", on_a_thread)
        patch.setattr("gc.freeze", lambda: None)
        yield
