"""The sandbox's first look at an upload. The device is waiting, so this imports little."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bot.formats.anki.opening import opened
from bot.formats.archive import MB, zstd
from core.engine.errors import Refusal

MAX_COLLECTION = 1000 * MB  # unpacked
MAX_ROWS = {"notes": 500_000, "cards": 500_000, "revlog": 5_000_000}
_SCHEMAS = (11, 18)

TOO_LARGE = (
    f"Lorebound takes collections of up to {MAX_COLLECTION // MB:,} MB, {MAX_ROWS['cards']:,} "
    f"cards and {MAX_ROWS['revlog']:,} reviews. Nothing was replaced."
)
DAMAGED = "This collection is damaged, so nothing was replaced. Run Check Database, and try again."
TOO_NEW = "This collection is from a newer Anki than Lorebound can read. Nothing was replaced."


class Summary(NamedTuple):
    """A collection's `crt`, `mod`, `scm` and `usn`, its cards and reviews, and its bytes."""

    stamps: tuple[int, int, int, int]
    cards: int
    reviews: int
    size: int


def check(packed: Path) -> Summary:
    with collection_in(packed) as database:
        # The full check would find fault with the indexes, whose collation we only imitate.
        if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise Refusal(DAMAGED)
        schema, crt, mod, scm, usn = map(
            int, database.execute("SELECT ver, crt, mod, scm, usn FROM col").fetchone() or ()
        )
        if schema not in _SCHEMAS:
            raise Refusal(TOO_NEW)
        if not 0 <= usn < 2**30 or not all(0 <= stamp < 2**53 for stamp in (crt, mod, scm)):
            raise Refusal(DAMAGED)
        counts = [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in MAX_ROWS]
        if any(count > most for count, most in zip(counts, MAX_ROWS.values(), strict=True)):
            raise Refusal(TOO_LARGE)
        size = packed.with_suffix("").stat().st_size
        return Summary((crt, mod, scm, usn), counts[1], counts[2], size)


@contextmanager
def collection_in(packed: Path) -> Iterator[sqlite3.Connection]:
    """Unpack a collection beside its file, and open it."""
    path = packed.with_suffix("")
    try:
        with zstd.ZstdFile(packed) as source, path.open("wb") as file:
            while data := source.read(MB):
                if file.tell() + len(data) > MAX_COLLECTION:
                    raise Refusal(TOO_LARGE)
                file.write(data)
        with opened(path) as database:
            yield database
    except (zstd.ZstdError, EOFError, sqlite3.DatabaseError, ValueError, TypeError):
        raise Refusal(DAMAGED) from None
