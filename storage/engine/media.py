"""Files, kept in the database so that a backup is one file and no shared disk is needed."""

import hashlib
from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import delete, exists, select, update

from storage.db.batches import delete_some
from storage.db.sql import Store
from storage.tables.cards import NOTE_MEDIA
from storage.tables.engine import LOOSE_FILE, MEDIA
from storage.tables.imports import IMPORT_MEDIA
from storage.tables.readings import CHAPTER_MEDIA
from storage.tables.sync import MIRROR_MEDIA

KEEP_LOOSE = timedelta(days=7)
KEEP_MADE = 3  # more than one, since an earlier one may still be on its way
LOOKED_AT, DELETED_BYTES = 500, 4 * 2**20  # in one batch

_UNNAMED = [
    ~exists().where(table.c.digest == MEDIA.c.digest)
    for table in (NOTE_MEDIA, IMPORT_MEDIA, CHAPTER_MEDIA, MIRROR_MEDIA, LOOSE_FILE)
]


class SqlMedia(Store):
    """Implements `MediaStore`."""

    def put(self, data: bytes, now: datetime) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not self.sql.run(update(MEDIA).where(MEDIA.c.digest == digest).values(stored_at=now)):
            self.sql.insert_if_new(MEDIA, digest=digest, size=len(data), stored_at=now, data=data)
        return digest

    def put_all(self, files: Iterable[bytes], now: datetime) -> None:
        """As `put`, in two statements however many files there are."""
        named = {hashlib.sha256(data).hexdigest(): data for data in files}
        renewed = update(MEDIA).where(MEDIA.c.digest.in_(named)).values(stored_at=now)
        known = set(self.sql.scalars(renewed.returning(MEDIA.c.digest)))
        new = [
            {"digest": digest, "size": len(data), "stored_at": now, "data": data}
            for digest, data in named.items()
            if digest not in known
        ]
        self.sql.insert_all_if_new(MEDIA, new)

    def put_sent(self, data: bytes, learner_id: int | None, now: datetime) -> str:
        digest = self.put(data, now)
        self.sql.insert(LOOSE_FILE, learner_id=learner_id, digest=digest, made=False, at=now)
        return digest

    def sent_by(self, learner_id: int, start: str) -> str | None:
        theirs = select(LOOSE_FILE.c.digest).filter_by(learner_id=learner_id, made=False)
        named = LOOSE_FILE.c.digest.startswith(start, autoescape=True)
        digest: str | None = self.sql.scalar(theirs.where(named).limit(1))
        return digest

    def put_made(self, data: bytes, learner_id: int, now: datetime) -> str:
        theirs = select(LOOSE_FILE.c.id).filter_by(learner_id=learner_id, made=True)
        older = self.sql.scalars(theirs.order_by(LOOSE_FILE.c.id.desc()).offset(KEEP_MADE - 1))
        dropped = delete(LOOSE_FILE).where(LOOSE_FILE.c.id.in_(older))
        self.release(self.sql.scalars(dropped.returning(LOOSE_FILE.c.digest)))
        digest = self.put(data, now)
        self.sql.insert(LOOSE_FILE, learner_id=learner_id, digest=digest, made=True, at=now)
        return digest

    def get(self, digest: str) -> bytes | None:
        data: bytes | None = self.sql.scalar(select(MEDIA.c.data).where(MEDIA.c.digest == digest))
        return data

    def release(self, digests: Iterable[str]) -> None:
        """Delete each of these files that no row refers to."""
        if wanted := set(digests):
            self.sql.run(delete(MEDIA).where(MEDIA.c.digest.in_(wanted), *_UNNAMED))

    def prune(self, now: datetime, after: str) -> str | None:
        before = now - KEEP_LOOSE
        if not after and delete_some(self.sql, LOOSE_FILE, LOOSE_FILE.c.at < before, LOOKED_AT):
            return after
        later = select(MEDIA.c.digest).where(MEDIA.c.digest > after).order_by(MEDIA.c.digest)
        window = self.sql.scalars(later.limit(LOOKED_AT))
        # In two steps, since the first reads only indexes and leaves few files to look into.
        unnamed = self.sql.scalars(later.where(MEDIA.c.digest.in_(window), *_UNNAMED))
        old = later.where(MEDIA.c.digest.in_(unnamed), MEDIA.c.stored_at < before)
        going, room = [], DELETED_BYTES
        for digest, size in self.sql.all(old.add_columns(MEDIA.c.size)):
            going.append(digest)
            if (room := room - size) <= 0:
                break
        self.release(going)
        last: str | None = going[-1] if room <= 0 else next(iter(window[LOOKED_AT - 1 :]), None)
        return last
