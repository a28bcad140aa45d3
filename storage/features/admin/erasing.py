"""Deletes a learner in batches. What refers to them by a foreign key is found by that key."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, delete, func, or_, select, update

from core.engine.events import Account
from core.engine.queue import WorkKind
from core.study.model.token_caps import CARRIED_FOR
from storage.db.batches import delete_some
from storage.db.sql import Store
from storage.engine.media import SqlMedia
from storage.features.sync.logins import SqlLogins
from storage.features.sync.mapping.mappings import SqlMappings
from storage.features.sync.mirrors import SqlMirrors
from storage.study.learners import SqlLearners
from storage.tables.cards import NOTE, NOTE_MEDIA
from storage.tables.engine import ACTIVITY, FOCUS, INBOX, LOOSE_FILE, WORK
from storage.tables.groups import GROUP, MEMBER
from storage.tables.imports import IMPORT, IMPORT_MEDIA
from storage.tables.memory import REVIEW
from storage.tables.people import ACCOUNT, LEARNER
from storage.tables.readings import CHAPTER, CHAPTER_MEDIA, READING
from storage.tables.usage import CARRIED_TOKENS, MODEL_USAGE
from storage.takeout.scope import learner_column, personal_tables

BATCH = 200
_FILES_A_BATCH = 20
_DIGEST = re.compile(r"\b[0-9a-f]{64}\b")
_LAST = (LEARNER, ACCOUNT, MEMBER)  # last, as they lead to rows with no foreign key
_ONE_AT_A_TIME = (READING, IMPORT)
# The fields in which a round's state names a member, and what is put there instead.
_NAME_FIELDS, _HOST_FIELD = ("name", "calibrated"), "host"
_NO_NAME, _NO_ACCOUNT = "A member", "0"


class SqlEraser(Store):
    """Implements `Eraser`."""

    def erase_some(self, learner_id: int, now: datetime) -> bool:
        # Reviews and notes go before decks, one of which would take them all along at once.
        stages = (self._conversations, self._mirrors, self._mappings, self._files, self._reviews)
        if any(stage(learner_id) for stage in (*stages, self._notes, self._rest)):
            return False
        accounts = SqlLearners(self.sql).accounts(learner_id)
        for account in accounts:
            self._waiting_messages(account.platform, account.id)
        self._names_in_groups(learner_id, [account.id for account in accounts])
        self._carry_tokens(learner_id, accounts, now)
        self.sql.run(delete(LEARNER).where(LEARNER.c.id == learner_id))
        return True

    def _conversations(self, learner_id: int) -> bool:
        """Delete a batch of activities, with their jobs. These go first, as they refer to files."""
        theirs = ACTIVITY.c.learner_id == learner_id
        gone = delete_some(self.sql, ACTIVITY, theirs, _FILES_A_BATCH, ACTIVITY.c.document)
        shown = select(FOCUS.c.screen).join(ACCOUNT).where(ACCOUNT.c.learner_id == learner_id)
        documents = (*gone, *filter(None, self.sql.scalars(shown)))
        SqlMedia(self.sql).release(
            digest for document in documents for digest in _DIGEST.findall(document)
        )
        return bool(gone)

    def _mirrors(self, learner_id: int) -> bool:
        SqlLogins(self.sql).remove(learner_id)
        mirrors = SqlMirrors(self.sql)
        mirrors.discard_all(learner_id)
        return mirrors.sweep(learner_id) or mirrors.media(learner_id).clear_some()

    def _mappings(self, learner_id: int) -> bool:
        mappings = SqlMappings(self.sql)
        mappings.end(learner_id)
        return mappings.sweep(learner_id)

    def _files(self, learner_id: int) -> bool:
        chapters = select(CHAPTER.c.id).where(CHAPTER.c.reading_id.in_(_ids(READING, learner_id)))
        for table, theirs in (
            (CHAPTER_MEDIA, CHAPTER_MEDIA.c.chapter_id.in_(chapters)),
            (LOOSE_FILE, LOOSE_FILE.c.learner_id == learner_id),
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
        return bool(delete_some(self.sql, REVIEW, REVIEW.c.learner_id == learner_id, BATCH))

    def _rest(self, learner_id: int) -> bool:
        for table in reversed(personal_tables()):
            if table not in _LAST and (owner := learner_column(table)) is not None:
                limit = 1 if table in _ONE_AT_A_TIME else BATCH
                if delete_some(self.sql, table, owner == learner_id, limit):
                    return True
        return False

    def _take_files(self, table: Table, which: ColumnElement[bool]) -> bool:
        digests = delete_some(self.sql, table, which, _FILES_A_BATCH, table.c.digest)
        SqlMedia(self.sql).release(digests)
        return bool(digests)

    def _carry_tokens(self, learner_id: int, accounts: Sequence[Account], now: datetime) -> None:
        calls = MODEL_USAGE.c.learner_id == learner_id, MODEL_USAGE.c.at > now - CARRIED_FOR
        spent = select(func.sum(MODEL_USAGE.c.tokens), func.max(MODEL_USAGE.c.at)).where(*calls)
        ((tokens, last),) = self.sql.all(spent)
        for account in accounts if tokens else ():
            self.sql.insert(CARRIED_TOKENS, account=str(account), tokens=tokens, at=last)

    def _waiting_messages(self, platform: str, account: str) -> None:
        aside = WORK.c.payload.contains(_field("recipient", account), autoescape=True)
        theirs = and_(WORK.c.lane == platform, or_(WORK.c.name == account, aside))
        self.sql.run(delete(WORK).where(WORK.c.kind == WorkKind.SEND, theirs))
        self.sql.run(delete(INBOX).where(INBOX.c.account == f"{platform}:{account}"))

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
