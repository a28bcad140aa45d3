"""A learner's media folder: Anki's names for files in the media store."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import func, select, update

from core.sync.rows import MediaFile
from storage.db.batches import delete_some
from storage.db.sql import AnySelect, Sql, Store, among
from storage.engine.media import SqlMedia
from storage.tables.sync import MIRROR_MEDIA, UNMAPPED

_FILE = MIRROR_MEDIA.c
_FILES_A_BATCH = 20


class SqlMediaFolder(Store):
    """Implements `MediaFolder`."""

    def __init__(self, sql: Sql, learner_id: int) -> None:
        super().__init__(sql)
        self._learner_id, self._theirs = learner_id, _FILE.learner_id == learner_id
        self._files = select(*(_FILE[name] for name in MediaFile._fields)).where(self._theirs)

    def files(self, names: Collection[str]) -> dict[str, MediaFile]:
        """Deleted ones are left out."""
        named = self._read(self._files.where(_FILE.name.in_(names)))
        return {file.name: file for file in named if file.sha1}

    def put(self, name: str, data: bytes | None, now: datetime, *, arrived: bool = False) -> None:
        """Add, replace or with None delete a file. One that has `arrived` waits to be mapped."""
        sha1 = "" if data is None else hashlib.sha1(data, usedforsecurity=False).hexdigest()
        old = self.files([name]).get(name)
        if sha1 != (old.sha1 if old else ""):
            digest = "" if data is None else SqlMedia(self.sql).put(data, now)
            file = MediaFile(name, self.usn() + 1, sha1, digest, len(data or b""))
            self.sql.upsert(
                MIRROR_MEDIA, learner_id=self._learner_id, unmapped=arrived, **file._asdict()
            )
            SqlMedia(self.sql).release([old.digest] if old else [])

    def unmapped(self, limit: int) -> list[MediaFile]:
        return self._read(self._files.where(UNMAPPED).order_by(_FILE.usn).limit(limit))

    def mark_mapped(self, files: Sequence[MediaFile]) -> None:
        unchanged = among(_FILE.usn, [file.usn for file in files])
        self.sql.run(update(MIRROR_MEDIA).where(self._theirs, unchanged).values(unmapped=False))

    def usn(self) -> int:
        return self.sql.scalar(select(func.max(_FILE.usn)).where(self._theirs)) or 0

    def count(self) -> int:
        return int(self.sql.scalar(select(func.count()).where(self._theirs, _FILE.sha1 != "")))

    def changes(self, after_usn: int, limit: int) -> list[MediaFile]:
        return self._read(self._files.where(_FILE.usn > after_usn).order_by(_FILE.usn).limit(limit))

    def clear_some(self) -> bool:
        digests = delete_some(self.sql, MIRROR_MEDIA, self._theirs, _FILES_A_BATCH, _FILE.digest)
        SqlMedia(self.sql).release(digests)
        return bool(digests)

    def follow(self, other: "SqlMediaFolder") -> None:
        """Number both folders' files after all changes in either, ahead of their being joined."""
        ours, theirs = self.usn(), other.usn()
        if ours and theirs:
            past = max(ours, theirs)
            for which, step in ((self._theirs, past), (other._theirs, past + ours)):
                self.sql.run(update(MIRROR_MEDIA).where(which).values(usn=_FILE.usn + step))

    def _read(self, query: AnySelect) -> list[MediaFile]:
        return [MediaFile(*row) for row in self.sql.all(query)]
