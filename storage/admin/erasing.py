"""Deletes a learner in batches. What refers to them by a foreign key is found by that key."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, delete, exists, func, or_, select, tuple_, update

from core.engine.work import WorkKind
from storage.sql import Store
from storage.tables.admin import UPLOAD
from storage.tables.cards import NOTE, NOTE_MEDIA
from storage.tables.engine import ACTIVITY, FOCUS, MEDIA, WORK
from storage.tables.groups import GROUP, MEMBER
from storage.tables.imports import IMPORT, IMPORT_MEDIA
from storage.tables.memory import REVIEW
from storage.tables.people import ACCOUNT, LEARNER
from storage.tables.readings import READING
from storage.takeout.scope import learner_column, personal_tables

BATCH = 200
_FILES_A_BATCH = 20
_DIGEST = re.compile(r"\b[0-9a-f]{64}\b")
_LAST = (LEARNER, ACCOUNT, MEMBER)  # they lead to the traces that have no foreign key
_ONE_AT_A_TIME = (READING, IMPORT)
_NAMING_FILES = (NOTE_MEDIA, IMPORT_MEDIA, UPLOAD)
# The fields in which a round's state names a member, and what is put there instead.
_NAME_FIELDS, _HOST_FIELD = ("name", "calibrated"), "host"
_NO_NAME, _NO_ACCOUNT = "A member", "0"


class SqlEraser(Store):
    """Implements `Eraser`."""

    def erase_some(self, learner_id: int) -> bool:
        # Reviews and notes go before decks, one of which would take them all along at once.
        stages = (self._conversations, self._files, self._reviews, self._notes, self._rest)
        if any(stage(learner_id) for stage in stages):
            return False
        accounts = self.sql.all(select(ACCOUNT).where(ACCOUNT.c.learner_id == learner_id))
        for account in accounts:
            self._waiting_messages(account.platform, account.external_id)
        self._names_in_groups(learner_id, [account.external_id for account in accounts])
        self.sql.run(delete(LEARNER).where(LEARNER.c.id == learner_id))
        return True

    def _conversations(self, learner_id: int) -> bool:
        """They go first, and their running jobs with them. They name exports and charts."""
        theirs = ACTIVITY.c.learner_id == learner_id
        gone = self._take(ACTIVITY, theirs, _FILES_A_BATCH, ACTIVITY.c.document)
        shown = select(FOCUS.c.screen).join(ACCOUNT).where(ACCOUNT.c.learner_id == learner_id)
        documents = (*gone, *filter(None, self.sql.scalars(shown)))
        self._release(digest for document in documents for digest in _DIGEST.findall(document))
        return bool(gone)

    def _files(self, learner_id: int) -> bool:
        for table, theirs in (
            (UPLOAD, UPLOAD.c.learner_id == learner_id),
            (IMPORT_MEDIA, IMPORT_MEDIA.c.import_id.in_(_ids(IMPORT, learner_id))),
        ):
            if self._take_files(table, theirs):
                return True
        return False

    def _notes(self, learner_id: int) -> bool:
        if not (ids := self.sql.scalars(_ids(NOTE, learner_id).limit(BATCH))):
            return False
        if not self._take_files(NOTE_MEDIA, NOTE_MEDIA.c.note_id.in_(ids)):
            self.sql.run(delete(NOTE).where(NOTE.c.id.in_(ids)))
        return True

    def _reviews(self, learner_id: int) -> bool:
        return bool(self._take(REVIEW, REVIEW.c.learner_id == learner_id, BATCH, REVIEW.c.id))

    def _rest(self, learner_id: int) -> bool:
        for table in reversed(personal_tables()):
            if table not in _LAST and (owner := learner_column(table)) is not None:
                limit = 1 if table in _ONE_AT_A_TIME else BATCH
                if self._take(table, owner == learner_id, limit, owner):
                    return True
        return False

    def _take_files(self, table: Table, which: ColumnElement[bool]) -> bool:
        digests = self._take(table, which, _FILES_A_BATCH, table.c.digest)
        self._release(digests)
        return bool(digests)

    def _take(
        self, table: Table, which: ColumnElement[bool], limit: int, result: ColumnElement[Any]
    ) -> list[Any]:
        """Delete some rows, and give one column of them."""
        key = list(table.primary_key)
        if not (chosen := self.sql.all(select(*key).where(which).limit(limit))):
            return []
        # SQLite finds a list of whole keys by a scan, and a list for each column by the index.
        narrowed = (part.in_({row[at] for row in chosen}) for at, part in enumerate(key))
        rows = and_(*narrowed, tuple_(*key).in_([tuple(row) for row in chosen]))
        return self.sql.scalars(delete(table).where(rows).returning(result))

    def _release(self, digests: Iterable[str]) -> None:
        """A file stays if anyone else has the same one."""
        if wanted := set(digests):
            unused = (~exists().where(t.c.digest == MEDIA.c.digest) for t in _NAMING_FILES)
            self.sql.run(delete(MEDIA).where(MEDIA.c.digest.in_(wanted), *unused))

    def _waiting_messages(self, platform: str, account: str) -> None:
        aside = WORK.c.payload.contains(_field("recipient", account), autoescape=True)
        theirs = and_(WORK.c.lane == platform, or_(WORK.c.name == account, aside))
        self.sql.run(delete(WORK).where(WORK.c.kind == WorkKind.SEND, theirs))

    def _names_in_groups(self, learner_id: int, accounts: Sequence[str]) -> None:
        name = self.sql.scalar(select(LEARNER.c.name).where(LEARNER.c.id == learner_id))
        changes = {_field(field, name): _field(field, _NO_NAME) for field in _NAME_FIELDS if name}
        changes |= {_field(_HOST_FIELD, own): _field(_HOST_FIELD, _NO_ACCOUNT) for own in accounts}
        groups = select(GROUP.c.key).join(MEMBER).where(MEMBER.c.learner_id == learner_id)
        for key in self.sql.scalars(groups):
            there = ACTIVITY.c.place.contains(_field("group", key), autoescape=True)
            for old, new in changes.items():
                naming = ACTIVITY.c.document.contains(old, autoescape=True)
                rounds = update(ACTIVITY).where(ACTIVITY.c.learner_id.is_(None), there, naming)
                self.sql.run(rounds.values(document=func.replace(ACTIVITY.c.document, old, new)))


def _ids(table: Table, learner_id: int) -> Any:
    return select(table.c.id).where(table.c.learner_id == learner_id)


def _field(name: str, value: str) -> str:
    return f'"{name}":{json.dumps(value, ensure_ascii=False)}'
