"""Keeps a second server, or a restore, off a SQLite file that is being served."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from core.engine.errors import Refusal


@contextmanager
def exclusively(path: Path, advice: str) -> Iterator[None]:
    """The lock is SQLite's own, on an empty file: it works anywhere, and dies with its process."""
    with ExitStack() as stack:
        try:
            lock = sqlite3.connect(f"{path.resolve()}.lock", timeout=0, isolation_level=None)
            stack.callback(lock.close)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Refusal(f"Another Lorebound is already serving {path}. {advice}") from None
            raise Refusal(f"I cannot write in {path.parent}. Check who owns it.") from None
        yield
