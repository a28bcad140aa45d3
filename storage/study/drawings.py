"""Which files belong together, so that a forged recipe cannot show somebody else's picture."""

from collections.abc import Collection

from sqlalchemy import exists, select

from storage.db.sql import Store
from storage.tables.cards import NOTE_MEDIA


class SqlDrawings(Store):
    """Implements `DrawingStore`."""

    def share_a_note(self, digests: Collection[str]) -> bool:
        first, *others = digests
        link = NOTE_MEDIA.alias()
        beside = (
            exists().where(link.c.note_id == NOTE_MEDIA.c.note_id, link.c.digest == digest)
            for digest in others
        )
        notes = select(NOTE_MEDIA.c.note_id).where(NOTE_MEDIA.c.digest == first, *beside)
        return self.sql.first(notes.limit(1)) is not None
