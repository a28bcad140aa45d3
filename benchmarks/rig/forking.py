"""Starts `lorebound serve` from a process that has already done the imports.

They are most of a start, which a soak pays for at every kill. Nothing else is shared: that
process has read no setting and opened no database.
"""

import asyncio
import multiprocessing
import os
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from pkgutil import iter_modules

from benchmarks.rig.server import Server
from bot import wiring
from bot.cli import main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        "asyncpg",
        "openai",
        "bot.serving.server",
        "bot.sync.server",
        "bot.sync.settling",
        "bot.adapters.discord.adapter",
        "bot.adapters.telegram.adapter",
        *(module.name for module in iter_modules(wiring.__path__, "bot.wiring.")),
    ]
)


def _run(
    arguments: list[str], environment: Mapping[str, str], log: Path, out: socket.socket
) -> None:
    os.chdir(log.parent)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(out.fileno(), sys.stdout.fileno())
    with log.open("ab") as file:
        os.dup2(file.fileno(), sys.stderr.fileno())
    sys.exit(main(arguments))


class ForkedServer(Server):
    """A process of its own, like any other, that is up in a fraction of the time."""

    async def _launch(self) -> asyncio.StreamReader:
        ours, theirs = socket.socketpair()
        given = self._arguments, self._environment, self.log, theirs
        self._fork = _CONTEXT.Process(target=_run, args=given, daemon=True)
        with theirs:
            self._fork.start()
        output, self._socket = await asyncio.open_connection(sock=ours)
        return output

    async def _end(self) -> None:
        self._fork.kill()
        await asyncio.to_thread(self._fork.join)
        self._socket.close()

    @property
    def has_exited(self) -> bool:
        return not self._fork.is_alive()
