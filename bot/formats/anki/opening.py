"""Opens a collection's SQLite file, trusting nothing in it. This belongs in the sandbox."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    # Anki marks its files as having a write-ahead log, which only `immutable` passes over.
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        database.text_factory = lambda raw: raw.decode(errors="replace").replace("\0", "")
        database.create_collation("unicase", lambda left, right: (left > right) - (left < right))
        database.execute("PRAGMA trusted_schema = OFF")
        if database.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
            raise sqlite3.DatabaseError("a view could run for ever, and Anki makes none")
        yield database
