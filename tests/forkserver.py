"""Starts the sandbox's children by forking a process that has their modules imported already.

A child is still a process of its own, which runs the sandbox's `serve` under its caps, on pickled
arguments. Only the start of a new Python is spared. A test marked `fresh_sandbox` gets that too.
"""

import asyncio
import gc
import importlib
import io
import os
import pickle
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from bot.work import sandbox

# What a target imports only once it runs, so that each child would import it again.
LATE_IMPORTS = {
    "bot.work.importing.child": (
        "aiosqlite",
        "sqlalchemy.dialects.sqlite.aiosqlite",
        "bot.formats.anki.reader",
        "bot.formats.readings.reader",
    ),
    "bot.sync.mapping.mapper": (
        "bot.sync.mapping.steps",
        "aiosqlite",
        "sqlalchemy.dialects.sqlite.aiosqlite",
    ),
    "bot.sync.packing": ("aiosqlite", "sqlalchemy.dialects.sqlite.aiosqlite"),
    "bot.formats.readings.reader": ("sentencex", "stopwordsiso"),
}


class ForkServer:
    """`start` stands in for the sandbox's own. The server's process begins with the first child."""

    def __init__(self):
        self._process = self._requests = None

    async def start(self, environment):
        if self._process is None:
            self._requests, theirs = socket.socketpair()
            with theirs:
                self._process = subprocess.Popen(  # noqa: ASYNC220  (it outlives the test's loop)
                    [sys.executable, "-m", "tests.forkserver"],
                    stdin=theirs,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd=Path(__file__).parents[1],
                    env=environment,
                )
        return Child(self._requests, environment)

    def close(self):
        if self._process is not None:
            self._requests.close()
            self._process.wait()


class Child:
    """As much of `asyncio.subprocess.Process` as the sandbox uses.

    A child that dies gives no output, which the sandbox takes for a crash whatever its status.
    """

    returncode = 0

    def __init__(self, requests, environment):
        self._requests, self._environment = requests, environment
        self._pid = self._output = self._input = None

    async def communicate(self, request):
        parts = io.BytesIO(request)
        pickle.load(parts)
        module = pickle.load(parts)[0].partition(":")[0]
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._requests, [b"."], [theirs.fileno()])
        ours.sendall(pickle.dumps((module, self._environment, Path.cwd())))
        self._output, self._input = await asyncio.open_connection(sock=ours)
        self._pid = int(await self._output.readline())
        self._input.write(request)
        with suppress(ConnectionError):
            return await self._output.read(), None
        return b"", None

    def kill(self):
        if self._pid and not self._output.at_eof():
            os.kill(self._pid, signal.SIGKILL)

    async def wait(self):
        if self._input:
            if self._pid:
                with suppress(ConnectionError):
                    await self._output.read()
            self._input.close()


def _serve_forks():
    requests = socket.socket(fileno=os.dup(0))
    while channels := socket.recv_fds(requests, 1, 1)[1]:
        with os.fdopen(channels[0], "rb") as channel, suppress(EOFError, ConnectionError):
            module, environment, folder = pickle.load(channel)
            for name in (module, *LATE_IMPORTS.get(module, ())):
                with suppress(Exception):  # the child meets it again, and reports it
                    importlib.import_module(name)
            gc.freeze()
            if os.fork() == 0:
                _be_child(channel.fileno(), environment, folder)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while os.wait():
            pass


def _be_child(channel, environment, folder):
    try:
        os.dup2(channel, 0)
        os.dup2(channel, 1)
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(folder)
        os.write(1, b"%d\n" % os.getpid())
        sandbox.serve()
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve_forks()
