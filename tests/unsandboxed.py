"""Import `imports_on_a_thread` into a module or a conftest.py to spare each file a subprocess.

Arguments and results are still pickled. The tests in tests/bot/commands start subprocesses.
"""

import asyncio
import pickle
import pkgutil

import pytest


async def on_a_thread(target, *args, **_caps):
    return _pickled(await asyncio.to_thread(pkgutil.resolve_name(target), *_pickled(args)))


def _pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(autouse=True, scope="module")
def imports_on_a_thread():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("bot.work.exporting.isolated", on_a_thread)
        patch.setattr("bot.work.importing.running.isolated", on_a_thread)
        patch.setattr("bot.work.drawing.isolated", on_a_thread)
        patch.setattr("bot.work.importing.refreshing.isolated", on_a_thread)
        patch.setattr("bot.sync.mapping.mapper.isolated", on_a_thread)
        patch.setattr("gc.freeze", lambda: None)
        yield
