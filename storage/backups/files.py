"""SQLite files, read without being changed and written whole or not at all."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from core.engine.errors import Refusal

PARTIAL = ".partial"


class Unreadable(Refusal):
    """A file is damaged, or is no database."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not a Lorebound database. Nothing was changed.")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a file read-only. An ordinary connection would rewrite its header and merge the WAL."""
    address = f"{path.absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Unreadable(path) from None
        raise Refusal(
            f"Working on {path} failed: {error}. Nothing was changed. Check that the disk has "
            "room, and who owns the folder."
        ) from None


def tables_in(path: Path) -> set[str]:
    if not path.exists():
        return set()
    with reading(path) as connection:
        found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {name for (name,) in found}


def format_of(path: Path) -> str | None:
    """A file's format version, or None if Lorebound did not write it."""
    if "alembic_version" not in tables_in(path):
        return None
    with reading(path) as connection:
        found = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
    return None if found is None else str(found)


def check_whole(path: Path) -> None:
    with reading(path) as connection:
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Unreadable(path)


def copy_into(source: Path, empty: Path) -> None:
    """Copy a consistent snapshot into an empty file, without blocking writers."""
    with reading(source) as connection:
        connection.execute("VACUUM INTO ?", (str(empty.absolute()),))


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, and that is gone afterwards."""
    with tempfile.TemporaryDirectory(PARTIAL, ".", folder) as own:
        path = Path(own, "copy.db")
        path.touch(mode=0o600)
        yield path


def publish(finished: Path, target: Path) -> None:
    """Give a file its name only once all of it is on the disk."""
    with finished.open("rb+") as file:
        os.fsync(file.fileno())
    finished.replace(target)
