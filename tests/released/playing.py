"""Plays a script in this process, with a fixed clock and fixed chance.

A script is a shell session. `$ lorebound …` runs a command, and the lines under `$ lorebound chat`
are piped to it. `$ sleep HOURS` moves the clock. Lines before the first `$` are a remark.
"""

import contextlib
import io
import json
import lzma
import re
import shlex
from datetime import timedelta
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

from bot.adapters.terminal.conversation import Conversation
from bot.adapters.terminal.piped import Piped
from bot.app import open_app
from bot.cli import parser
from bot.settings import Settings
from bot.work.worker import Worker
from core.engine.events import Platform
from tests.pretend import Clock
from tests.released.stored import stored

RECORDED = Path(__file__).with_name("recorded")
RELEASES = sorted(RECORDED.iterdir())
HISTORY = "history.txt"  # makes the backup and the exports, and is not played again
NO_BUTTON = "There is no button"
SECONDS_A_LINE = 5


class Step(NamedTuple):
    """A line of a script, what it printed, and what was stored after it."""

    line: str
    printed: str
    stored: dict


class Pipe:
    """Both ends of the pipe. A line meets the same time and chance whatever came before it."""

    def __init__(self, lines, clock):
        self.clock, self.chance, self.steps = clock, Random(0), []
        self._lines, self._line, self._printed = iter(lines), "$ lorebound chat", ""
        self._database = database_path()

    def readline(self):
        self.steps.append(Step(self._line, self._printed, stored(self._database)))
        self._line, self._printed = next(self._lines, ""), ""
        self.clock.now = self.clock.now.replace(microsecond=0) + timedelta(seconds=SECONDS_A_LINE)
        self.chance.seed(self.clock.now.isoformat())
        return self._line

    def write(self, printed):
        self._printed += printed

    def flush(self):
        pass


def scripts(release):
    return sorted(path for path in (release / "scripts").iterdir() if path.name != HISTORY)


@cache
def recording(path):
    packed = path.read_bytes()
    return json.loads(lzma.decompress(packed) if path.suffix == ".xz" else packed)


def database_path():
    return Settings().data_dir / "lorebound.db"


async def chat(lines, clock):
    settings, pipe = Settings(), Pipe(lines, clock)
    async with open_app(settings, clock, pipe.chance) as app:
        front = Piped(pipe, pipe)
        conversation = Conversation(app.engine, front, settings.data_dir / "files")
        worker = Worker(app.engine, {Platform.TERMINAL: conversation})

        async def settled():
            await worker.drain()
            clock.now += timedelta(milliseconds=1)

        await front.run(conversation, settled)
    return pipe.steps


async def shell(clock, *words):
    """What `lorebound WORDS` prints. It must succeed."""
    arguments = parser().parse_args(map(str, words))
    with (
        mock.patch("bot.app.open_app", partial(open_app, clock=clock)),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        assert not await arguments.run(arguments, Settings()), printed.getvalue()
    return printed.getvalue()


def copy_files(release):
    """Put the files that a release's scripts name in the current folder."""
    for path in (release / "files").iterdir():
        unpack = lzma.decompress if path.suffix == ".xz" else bytes
        Path(path.name.removesuffix(".xz")).write_bytes(unpack(path.read_bytes()))


async def play(script):
    copy_files(script.parents[1])
    clock, steps = Clock(), []
    for block in re.split(r"^\$ ", script.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        command, *lines = filter(None, block.splitlines())
        program, *words = shlex.split(command)
        if program == "sleep":
            clock.now += timedelta(hours=float(*words))
        elif words == ["chat"]:
            steps += await chat(lines, clock)
        else:
            printed, results = await shell(clock, *words), stored(database_path())
            if "--json" in words:
                results["keys printed"] = [dict.fromkeys(json.loads(printed))]
            steps.append(Step(f"$ {command}", printed, results))
    return steps
