"""The subprocess of an import. It parses and writes, so the bot never holds a large deck."""

import asyncio
import gc
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.formats.anki.sources import standing
from bot.formats.detect import Format, detect
from bot.formats.intake import read_file
from bot.work.importing.restoring import preview_backup, restore
from bot.work.importing.running import PAUSE, Errand, in_batches
from core.engine.errors import Refusal
from core.library.importing.jobs import HOSTS_ONLY
from core.library.importing.planning import Plan, plan
from core.library.importing.previews import deck_preview, reading_preview, reading_report
from core.library.importing.report import BackupPreview, Preview, Report
from core.study.cards.drafts import DeckFile, MediaFile
from core.study.readings.reading import ReadingFile
from storage.db.database import SqlDatabase, connect
from storage.db.sql import Sql
from storage.features.importing.changes import Changes
from storage.features.importing.existing import SqlHoldings
from storage.features.importing.imports import clear
from storage.features.importing.publishing import (
    publish_cards,
    publish_reading,
    published_so_far,
    settle,
)
from storage.features.importing.staging import Claim, Stage, claim
from storage.study.readings import SqlShelf

T = TypeVar("T")

_TRIES = 3
_BATCH_BYTES = 4 << 20
_BATCH_FILES = 100


def examine(errand: Errand) -> Preview:
    found = detect(errand.path)
    if found is Format.EXPORT:
        backup = partial(preview_backup, path=errand.path, owner=errand.owner)
        return BackupPreview(_with_database(errand, backup))
    file = _read(errand, found)

    def preview(sql: Sql) -> Preview:
        if isinstance(file, ReadingFile):
            return reading_preview(file, reading_report(file, errand.owner, SqlShelf(sql)))
        planned = plan(file, errand.layout.deck, SqlHoldings(sql, errand.owner), standing)
        return deck_preview(planned, readable=found in (Format.TEXT, Format.DOCUMENT))

    return _with_database(errand, lambda database: database.read(preview))


def store(errand: Errand, import_id: int) -> Report:
    found = detect(errand.path)

    async def write(database: SqlDatabase) -> Report:
        held = await database.write(lambda sql: claim(sql, import_id, errand.now))
        if found is Format.EXPORT:
            return replace(await restore(database, errand.path, held), restored=True)
        file = _read(errand, found)
        if isinstance(file, ReadingFile):
            report = await database.read(
                lambda sql: reading_report(file, held.owner, SqlShelf(sql))
            )
            return await database.write(lambda sql: publish_reading(sql, held, file, report))
        for _ in range(_TRIES):
            if stored := await _store_cards(database, held, file, errand):
                return stored
        raise Refusal("Other imports kept getting in first. Nothing was imported. Try it again.")

    return _with_database(errand, write)


def _read(errand: Errand, found: Format) -> DeckFile | ReadingFile:
    """Read the file.

    An Anki package is read with garbage collection off, as nearly all stays in use.
    """
    if found is Format.ANKI_PACKAGE:
        gc.disable()
    try:
        return read_file(errand.path, found, errand.name, errand.layout, errand.scratch)
    finally:
        gc.freeze()
        gc.enable()


def _with_database(errand: Errand, use: Callable[[SqlDatabase], Awaitable[T]]) -> T:
    async def run() -> T:
        database = connect(errand.database)
        try:
            return await use(database)
        finally:
            await database.close()

    return asyncio.run(run())


async def _store_cards(
    database: SqlDatabase, held: Claim, file: DeckFile, errand: Errand
) -> Report | None:
    def clear_earlier_try(sql: Sql) -> bool:
        held.renew(sql)
        return clear(sql, held.import_id)

    def make_plan(sql: Sql) -> tuple[Plan, int]:
        planned = plan(file, errand.layout.deck, SqlHoldings(sql, held.owner), standing)
        return planned, published_so_far(sql, held.owner)

    await in_batches(lambda: database.write(clear_earlier_try))
    planned, seen = await database.read(make_plan)
    if planned.report.updated and not errand.may_update:
        raise Refusal(HOSTS_ONLY)
    stage = await database.write(partial(Stage, held=held, plan=planned))
    for files in _by_size(planned.media):
        loaded = [(media, (errand.scratch / media.digest).read_bytes()) for media in files]
        await database.write(partial(stage.write_media, files=loaded))
        await asyncio.sleep(PAUSE)
    for batch in stage.batches():
        await database.write(partial(stage.write, batch=batch))
    changes = Changes(planned, held.owner.learner_id)
    report = await database.write(lambda sql: publish_cards(sql, held, planned, changes, seen))
    if report and report.reviews:
        rest = partial(settle, import_id=held.import_id, learner_id=held.owner.learner_id)
        await in_batches(lambda: database.write(rest))
    return report


def _by_size(files: Sequence[MediaFile]) -> Iterator[list[MediaFile]]:
    batch: list[MediaFile] = []
    for file in files:
        batch.append(file)
        if len(batch) == _BATCH_FILES or sum(media.size for media in batch) >= _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
