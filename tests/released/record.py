"""Records what a release does, for every later version to be held to.

At the release, make `recorded/NAME/` with a copy of the last one's `files/`, `scripts/` and
`settings.env`, extend those to what is new, and run `python -m tests.released.record NAME`. A
recording is never made again.
"""

import asyncio
import json
import lzma
import os
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from bot.app import features
from bot.settings import Settings
from core.engine.registry import Registry
from tests.released import documents, interface
from tests.released.playing import HISTORY, NO_BUTTON, RECORDED, play, scripts


@contextmanager
def empty_home():
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("LOREBOUND_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("LOREBOUND_DATA_DIR", f"{folder}/data")
        patch.setenv("PYTHONPATH", str(Path.cwd()))
        patch.chdir(folder)
        yield patch


def played(script):
    steps = asyncio.run(play(script))
    if lost := [step.line for step in steps if NO_BUTTON in step.printed]:
        raise SystemExit(f"{script.name} presses buttons that are not there: {lost}")
    return steps


def changes(steps):
    """For each step, its line and those results that it changed."""
    before = {}
    for line, _, after in steps:
        names = sorted({*before, *after})
        yield line, {n: after.get(n, []) for n in names if after.get(n, []) != before.get(n, [])}
        before = after


def offered(release, registry):
    with empty_home() as patch:
        patch.delenv("LOREBOUND_DATA_DIR")
        defaults = interface.settings_in_force()
        shutil.copy(release / "settings.env", ".env")
        settings = interface.settings_in_force()
    if unset := [name for name, value in settings.items() if value == defaults[name]]:
        raise SystemExit(f"settings.env must give these a value other than the default: {unset}")
    return {
        "chat": interface.chat_commands(registry),
        "shell": {" ".join(line): interface.meaning(line) for line in interface.command_lines()},
        "settings": settings,
    }


def specimens(registry):
    used = Counter()
    versions = {f"activity {kind}": one.version for kind, one in registry.activities.items()}
    return {
        name: {"version": versions.get(name), "documents": [*documents.specimens(codec, used)]}
        for name, codec in documents.codecs(registry).items()
    }


def save(path, value):
    packed = json.dumps(value, ensure_ascii=False, indent=1).encode() + b"\n"
    path.write_bytes(lzma.compress(packed) if path.suffix == ".xz" else packed)


def record(release):
    with empty_home():
        registry = Registry(features(Settings()))
        history = played(release / "scripts" / HISTORY)
        for made in (Path("backup.db"), *Path().glob("export.*")):
            (release / "files" / f"{made}.xz").write_bytes(lzma.compress(made.read_bytes()))
    results = {HISTORY: history[-1].stored}
    for script in scripts(release):
        with empty_home():
            results[script.name] = [*changes(played(script))]
    save(release / "interface.json", offered(release, registry))
    save(release / "documents.json.xz", specimens(registry))
    save(release / "results.json.xz", results)


if __name__ == "__main__":
    record(RECORDED / sys.argv[1])
