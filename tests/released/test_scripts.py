"""Scripts that were written for a release store, line by line, what they stored then.

If one fails after a screen has changed, `Screen` and `Button` say how to keep it working.
"""

import sys

import pytest

from bot.work.sandbox import isolated
from tests.conftest import POSTGRES
from tests.released.playing import NO_BUTTON, RELEASES, play, recording, scripts
from tests.released.stored import differences
from tests.unsandboxed import imports_on_a_thread, on_a_thread  # noqa: F401

SCRIPTS = [script for release in RELEASES for script in scripts(release)]


@pytest.fixture
def no_subprocesses(monkeypatch):
    for module in [module for name, module in sys.modules.items() if name.startswith("bot.")]:
        if vars(module).get("isolated") is isolated:
            monkeypatch.setattr(module, "isolated", on_a_thread)


@pytest.mark.skipif(bool(POSTGRES), reason="the results are read from the SQLite file")
@pytest.mark.usefixtures("settings", "no_subprocesses")
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
async def test_a_script_stores_what_it_stored(script, caplog):
    recorded = recording(script.parents[1] / "results.json.xz")[script.name]
    expected = {name: [] for _, changed in recorded for name in changed}
    steps = await play(script)
    for at, (step, (line, changed)) in enumerate(zip(steps, recorded, strict=True)):
        expected |= changed
        lately = "".join(f"› {one.line}\n{one.printed}" for one in steps[max(at - 2, 0) : at + 1])
        assert step.line == line, "a recorded script must not be edited"
        assert NO_BUTTON not in step.printed, lately
        assert differences(expected, step.stored) == [], lately
    assert not [record for record in caplog.records if record.exc_info], caplog.text
