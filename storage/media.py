"""Files, kept in the database so that a backup is one file and no shared disk is needed."""

import hashlib
from datetime import datetime, timedelta

from sqlalchemy import delete, exists, select, update

from storage.sql import Store
from storage.tables.cards import NOTE_MEDIA
from storage.tables.engine import MEDIA
from storage.tables.imports import IMPORT_MEDIA

KEEP_LOOSE = timedelta(days=7)


class SqlMedia(Store):
    """Implements `MediaStore`."""

    def put(self, data: bytes, now: datetime) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not self.sql.run(update(MEDIA).where(MEDIA.c.digest == digest).values(stored_at=now)):
            self.sql.insert_if_new(MEDIA, digest=digest, size=len(data), stored_at=now, data=data)
        return digest

    def get(self, digest: str) -> bytes | None:
        data: bytes | None = self.sql.scalar(select(MEDIA.c.data).where(MEDIA.c.digest == digest))
        return data

    def prune(self, now: datetime) -> None:
        used = exists().where(NOTE_MEDIA.c.digest == MEDIA.c.digest)
        kept = exists().where(IMPORT_MEDIA.c.digest == MEDIA.c.digest)
        self.sql.run(delete(MEDIA).where(MEDIA.c.stored_at < now - KEEP_LOOSE, ~used, ~kept))
