"""A PostgreSQL cluster of the run's own, with durability on."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

from benchmarks.rig.server import cpu_seconds_of, free_port

_OWNER = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root


def _programs() -> Path:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or (debian and debian[-1])):
        raise SystemExit("This needs PostgreSQL's server programs: apt-get install postgresql")
    return Path(initdb).resolve().parent


class Cluster:
    """It listens on loopback, and is removed when the block ends."""

    def __init__(self) -> None:
        self._programs, self._port = _programs(), free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"

    async def __aenter__(self) -> Self:
        self._folder = tempfile.mkdtemp(prefix="lorebound-postgres.")
        if _OWNER:
            shutil.chown(self._folder, _OWNER)
        await self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8")
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.stop("immediate")
        finally:
            shutil.rmtree(self._folder)

    async def start(self) -> None:
        options = f"-p {self._port} -k {self._folder} -c listen_addresses=127.0.0.1"
        await self._run("pg_ctl", "-l", "log", "-o", options, "-w", "start")

    async def stop(self, mode: str) -> None:
        """`fast` is an orderly shutdown, and `immediate` a crash."""
        await self._run("pg_ctl", "-m", mode, "-w", "stop")

    def dump(self, path: Path) -> None:
        """Keep what the database holds, for `psql`."""
        subprocess.run([self._programs / "pg_dump", "-f", path, self.url], check=True)

    @property
    def cpu_seconds(self) -> float:
        master = Path(self._folder, "data", "postmaster.pid").read_text().split()[0]
        seconds = cpu_seconds_of(int(master))
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # it has just ended
                if f"PPid:\t{master}\n" in (process / "status").read_text():
                    seconds += cpu_seconds_of(int(process.name))
        return seconds

    async def _run(self, program: str, *arguments: str) -> None:
        process = await asyncio.create_subprocess_exec(
            *(self._programs / program, "-D", f"{self._folder}/data", *arguments),
            cwd=self._folder,
            user=_OWNER,
            stdout=asyncio.subprocess.DEVNULL,
        )
        if await process.wait():
            raise SystemExit(f"{program} {arguments[-1]} failed.")
