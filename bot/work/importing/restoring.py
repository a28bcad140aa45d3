"""Restores one of our own JSON exports, inside an import's subprocess."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from sqlalchemy.exc import DataError, IntegrityError

from bot.formats.export.backup import Backup, read_backup
from bot.work.importing.running import PAUSE, in_batches
from core.engine.errors import Refusal
from core.engine.wording import phrase, tr
from core.library.importing.report import Report
from core.study.cards.card import SUBDECK, Owner
from storage.db.database import SqlDatabase
from storage.db.sql import Sql
from storage.engine.media import SqlMedia
from storage.features.importing.imports import clear
from storage.features.importing.publishing import published_so_far
from storage.features.importing.staging import Claim
from storage.tables.cards import CARD, DECK
from storage.tables.memory import REVIEW
from storage.tables.readings import CHAPTER
from storage.takeout.matching import Matches, match
from storage.takeout.restoring import Restoring, newer_memories

_NO_UNDO = phrase("A restore adds what is missing here and removes nothing. It cannot be undone.")
_OVERTAKEN = phrase(
    "Your cards changed while I was restoring, so nothing was restored. Try it again."
)
_PERSONAL = phrase(
    "A JSON export is one learner's, so a group cannot take it. Export the deck as .apkg."
)
_UNFIT = phrase(
    "This export has rows that do not fit together, so nothing was restored. Export it again."
)
_BATCH_BYTES = 4 << 20


async def preview_backup(database: SqlDatabase, path: Path, owner: Owner) -> Report:
    backup = read_backup(path)
    matches, _ = await database.read(partial(_match, owner=owner, backup=backup))
    return _report(backup, matches)


async def restore(database: SqlDatabase, path: Path, held: Claim) -> Report:
    backup = read_backup(path)

    def clear_earlier_try(sql: Sql) -> bool:
        held.renew(sql)
        return clear(sql, held.import_id)

    await in_batches(lambda: database.write(clear_earlier_try))
    matches, seen = await database.read(partial(_match, owner=held.owner, backup=backup))
    report, restoring = _report(backup, matches), Restoring(held, backup.tables, matches)
    try:
        for files in _by_size(list(backup.media.values())):
            await database.write(partial(_keep, held=held, files=files))
            await asyncio.sleep(PAUSE)
        for step in restoring.hidden_steps():
            await database.write(step)
            await asyncio.sleep(PAUSE)
        if not await database.write(partial(restoring.publish, report=report, seen=seen)):
            raise Refusal(_OVERTAKEN)
    except (IntegrityError, DataError):
        raise Refusal(_UNFIT) from None
    return report


def _match(sql: Sql, owner: Owner, backup: Backup) -> tuple[Matches, int]:
    if owner.learner_id is None:
        raise Refusal(_PERSONAL)
    return match(sql, owner.learner_id, backup.tables), published_so_far(sql, owner)


def _report(backup: Backup, matches: Matches) -> Report:
    updated = len(newer_memories(matches))
    known = sum(not card["unusable"] for card, _ in matches.twins[CARD])
    tops = (deck["name"].partition(SUBDECK)[0] for deck in backup.tables.get(DECK, ()))
    return Report(
        title=tr("Lorebound export"),
        cards=sum(not card["unusable"] for card in matches.new[CARD]),
        updated=updated,
        duplicates=known - updated,
        reviews=len(matches.new[REVIEW]),
        media=len(backup.media) if matches.new[CARD] else 0,
        chapters=len(matches.new[CHAPTER]),
        notices=(_NO_UNDO,),
        decks=tuple(dict.fromkeys(tops)),
    )


def _keep(sql: Sql, held: Claim, files: Sequence[bytes]) -> None:
    for content in files:
        SqlMedia(sql).put(content, held.now)


def _by_size(files: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    start = size = 0
    for end, content in enumerate(files, 1):
        size += len(content) + _BATCH_BYTES // 100
        if size >= _BATCH_BYTES or end == len(files):
            yield files[start:end]
            start, size = end, 0
