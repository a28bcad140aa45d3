"""A `lorebound serve` process that can be measured, killed and started again."""

import asyncio
import os
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

from bot.settings import Settings

ROOT = Path(__file__).resolve().parents[2]
START_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def cpu_seconds_of(pid: int) -> float:
    """Its own, and that of its children that have ended."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


class Server:
    """Its only platforms are the stand-ins that `environment` names. It logs to `self.log`."""

    def __init__(self, settings: Settings, environment: Mapping[str, str], role: str = "") -> None:
        self.up = asyncio.Event()
        self.log = settings.data_dir / "serve.log"
        self._arguments = ["serve", "--role", role] if role else ["serve"]
        served = sum(name.endswith(("_TOKEN", "_SYNC_PORT")) for name in environment)
        self._announcements = 1 if role else served
        self._environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("LOREBOUND", "OPENAI"))},
            "PYTHONPATH": str(ROOT),
            "no_proxy": "127.0.0.1",
            "LOREBOUND_DATA_DIR": str(settings.data_dir),
            "LOREBOUND_DATABASE_URL": settings.database,
            **environment,
        }

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def start(self) -> None:
        self._listening = asyncio.create_task(self._listen(await self._launch()))

    async def ready(self) -> None:
        try:
            await asyncio.wait_for(self.up.wait(), START_SECONDS)
        except TimeoutError:
            raise SystemExit(f"The bot did not come up:\n{self.log.read_text()[-2000:]}") from None

    async def kill(self) -> None:
        self.up.clear()
        self._listening.cancel()
        await self._end()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def megabytes(self) -> float:
        """Resident memory, without the short-lived subprocesses that parse files."""
        pages = Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6

    @property
    def cpu_seconds(self) -> float:
        return cpu_seconds_of(self._process.pid)

    async def _launch(self) -> asyncio.StreamReader:
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "bot", *self._arguments),
                cwd=self.log.parent,  # away from any .env with real tokens
                env=self._environment,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
            )
        assert self._process.stdout
        return self._process.stdout

    async def _end(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()

    async def _listen(self, output: asyncio.StreamReader) -> None:
        heard = 0
        async for line in output:
            heard += b" is up" in line
            if heard >= self._announcements:
                self.up.set()
