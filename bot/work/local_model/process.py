"""Starts the local model's process at the first call, and stops it when calls stop coming."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bot.work.children import DIED, IDLE_SECONDS, child_command, child_environment
from bot.work.model import DEFAULT_DEADLINE, OpenAIModel
from core.study.model.port import Cause, Completion, ModelFailure, Request

MOST_THREADS = 8  # more gain nothing, since memory is what limits a model's speed


def usable_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MOST_THREADS)


@dataclass(eq=False)
class LocalModel:
    """The model of this `name`: a GGUF file, or one on Hugging Face, which is kept in `folder`.

    Calls take turns. The `deadline` counts neither that wait, nor a download, nor the start.
    """

    name: str
    folder: Path
    threads: int = field(default_factory=usable_threads)
    deadline: float = DEFAULT_DEADLINE
    idle_seconds: float = IDLE_SECONDS

    def __post_init__(self) -> None:
        self._child: _Child | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._turns = asyncio.Lock()

    @property
    def pid(self) -> int | None:
        """The id of its process, if that is running."""
        child = self._child
        return child.process.pid if child and child.process.poll() is None else None

    async def complete(self, request: Request) -> Completion:
        async with self._turns:
            if self._idle:
                self._idle.cancel()
            try:
                return await self._answer(request)
            finally:
                self._stop_later()

    def stop(self) -> None:
        """End the process. The next call starts another."""
        if self._idle:
            self._idle.cancel()
        if child := self._child:
            self._child = None
            child.end()

    async def _answer(self, request: Request) -> Completion:
        if self._child is None or self.pid is None:
            self.stop()
            self._child = _Child(self)
        child = self._child
        try:
            url = await child.url()
            client = OpenAIModel("local", f"{url}/v1", child.key, self.deadline, direct=True)
            return await client.complete(request)
        except ModelFailure as failure:
            if failure.cause in (Cause.LOCAL, Cause.UNREACHABLE):
                self.stop()
                detail = failure.detail if failure.cause is Cause.LOCAL else DIED
                raise ModelFailure(Cause.LOCAL, detail) from None
            raise

    def _stop_later(self) -> None:
        self._idle = asyncio.get_running_loop().call_later(self.idle_seconds, self._stop_if_started)

    def _stop_if_started(self) -> None:
        """A download goes on to its end, even if whoever waited for it has left."""
        if self._child and not self._child.answer.done():
            self._stop_later()
        else:
            self.stop()


class _Child:
    """One run of the server. Its random key keeps the machine's other programs out."""

    def __init__(self, model: LocalModel) -> None:
        self.key = secrets.token_hex(16)
        self.process = subprocess.Popen(
            child_command("bot.work.local_model.server"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=child_environment(),
            bufsize=0,
        )
        settings = {"name": model.name, "folder": str(model.folder), "threads": model.threads}
        self.answer = asyncio.create_task(self._exchange(settings | {"key": self.key}))

    async def url(self) -> str:
        answer = json.loads(await asyncio.shield(self.answer) or "{}")
        if "url" not in answer:
            raise ModelFailure(Cause.LOCAL, answer.get("fault", DIED))
        return str(answer["url"])

    def end(self) -> None:
        with self.process:  # which closes its pipes, and waits
            self.process.kill()

    async def _exchange(self, settings: dict[str, object]) -> bytes:
        assert self.process.stdin
        assert self.process.stdout
        with suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(settings).encode() + b"\n")
        try:
            return await asyncio.to_thread(self.process.stdout.readline)
        except asyncio.CancelledError:  # the bot is stopping, and would wait for that thread
            self.process.kill()
            raise
