"""Keeps a second server, or a restore, off a SQLite file that is being served."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from core.engine.errors import Refusal


def lock_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.lock")


@contextmanager
def exclusively(path: Path, advice: str) -> Iterator[None]:
    """Hold an exclusive lock on `path`, or refuse with `advice`.

    The lock is SQLite's own, on an empty file, so it works anywhere and ends with its process.
    """
    with ExitStack() as stack:
        try:
            lock = sqlite3.connect(lock_of(path), timeout=0, isolation_level=None)
            stack.callback(lock.close)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Refusal(f"Another Lorebound is already serving {path}. {advice}") from None
            raise Refusal(
                f"I cannot write {lock_of(path)}. Check who owns it and its folder."
            ) from None
        yield
