"""The automatic backups that are kept beside a SQLite database."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.engine.errors import Refusal
from storage.backups.files import PARTIAL, copy_into, publish, reading, scratch_in

KEEP = timedelta(days=30)
_ABANDONED = timedelta(hours=1)
_HEADROOM = 50 << 20


def folder_of(database: Path) -> Path:
    return database.parent / "backups"


def kept(database: Path) -> list[Path]:
    """The automatic backups, the newest first. Files of any other name are left alone."""
    found = folder_of(database).glob(f"{database.stem}-auto-*.db")
    return sorted(found, key=lambda path: (path.stat().st_mtime, path.name), reverse=True)


def named_before(database: Path, change: str) -> Path:
    return _named(database, f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}-before-{change}")


def keep_before(database: Path, change: str) -> Path:
    target = named_before(database, change)
    with scratch_in(target.parent) as copy:
        copy_into(database, copy)
        publish(copy, target)
    return target


def keep_daily(database: Path, now: datetime, cap: int) -> Path | None:
    """Make today's backup and then prune old ones. Returns its path, or None if today has one."""
    target = _named(database, f"{now:%Y-%m-%d}")
    if target.exists():
        return None
    for leftover in target.parent.glob(f".*{PARTIAL}"):
        if _age(leftover, now) > _ABANDONED:
            shutil.rmtree(leftover)
    size = size_in_use(database)
    if size > cap:
        raise Refusal(
            f"The database takes {size / 2**20:,.1f} MB, more than all its backups may. "
            "Raise LOREBOUND_BACKUP_MB."
        )
    if size + _HEADROOM > shutil.disk_usage(target.parent).free:
        raise Refusal(f"The disk has no room for another {size / 2**20:,.1f} MB. Free some.")
    with scratch_in(target.parent) as copy:
        copy_into(database, copy)
        publish(copy, target)
    total = target.stat().st_size
    for older in kept(database):
        if older != target:
            total += older.stat().st_size
            if total > cap or _age(older, now) > KEEP:
                older.unlink()
    return target


def _named(database: Path, occasion: str) -> Path:
    folder_of(database).mkdir(exist_ok=True, mode=0o700)
    return folder_of(database) / f"{database.stem}-auto-{occasion}.db"


def _age(path: Path, now: datetime) -> timedelta:
    return now - datetime.fromtimestamp(path.stat().st_mtime, UTC)


def size_in_use(database: Path) -> int:
    with reading(database) as connection:
        pages, free, size = (
            int(connection.execute(f"PRAGMA {name}").fetchone()[0])
            for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size
